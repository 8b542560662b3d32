"""A small agent that the tests of `Env` share."""


def score(options):
    """With many ties, which the game's own luck must break alike."""
    return (options.bumped * 9 - options.own.sum(axis=1) + options.random * 8) // 4


def played_out(env):
    options = env.options
    while not env.done.all():
        options = env.step(score(options))
    return env.to_pandas()
