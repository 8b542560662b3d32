"""The driver for small games, whose rules are a few plain functions on one record of state.

It plays them in batches, steps them for `Env` and `play`, and fills the table of moves. Begin with game.py.
"""
