def score(options):
    return (options.card == "roll") == (options.state["pot"] < 25)
