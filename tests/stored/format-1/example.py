"""An example plug-in: `simsorry compare strategies/example.py:score greedy`."""


def score(options):
    """Runs for Home, counts a bump as 20 steps, and takes a win when it sees one."""
    steps_left = options.own.sum(axis=1)
    return options.wins * 1000 + options.bumped * 20 - steps_left
