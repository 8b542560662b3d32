"""`ludo-stars` against the package ludo-king-engine, which shares no code and no author with ours.

Its stars lie one square earlier than ours. It also takes a pawn that should end on its turn-off one square further.
Its rule for a third 6 is skipped when the rolls are given, so only single moves are compared.
"""

import random
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from ludo_engine.core.game import LudoGame
from ludo_engine.models import PlayerColor

from simsorry.kinds.board.rules.records import PASS
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules

ROLLS, DECISIONS = 200_000, 100_000  # A decision is a roll with a choice of moves.
RULES = load_rules("ludo-stars", **{"board.safe": [2, 9]})
COLOURS = [PlayerColor.RED, PlayerColor.GREEN, PlayerColor.YELLOW, PlayerColor.BLUE]
TURN_OFF = RULES.board.track


def progress_of(seat, square):
    """They number the track from our square 1, the Home column from 100, and Start as -1."""
    if square < 0:
        return 0
    return TURN_OFF + square - 99 if square >= 100 else RULES.board.progress(seat, square + 1)


def pawns_of(game):
    return [[progress_of(seat, token.position) for token in each.tokens] for seat, each in enumerate(game.players)]


def outcome(pawns, goes_again):
    return tuple(tuple(sorted(own)) for own in pawns), bool(goes_again)


def their_outcomes(game, moves):
    """Gives what each of their moves would lead to, from what they say of it. It is not made."""
    for move in moves:
        pawns, seat = pawns_of(game), game.current_player_index
        pawns[seat][move.token_id] = progress_of(seat, move.target_position)
        for token in move.captured_tokens:
            pawns[COLOURS.index(token.player_color)][token.token_id] = 0
        yield tuple(tuple(sorted(own)) for own in pawns)


def decisions(chance):
    """Plays their games at random, and yields each roll with all that it offers and with what the chosen move did."""
    while True:
        game = LudoGame(COLOURS)
        while not game.game_over:
            pawns, seat, roll = pawns_of(game), game.current_player_index, chance.randint(1, 6)
            moves = game.get_valid_moves(game.get_current_player(), roll)
            offered = set(their_outcomes(game, moves))
            result = game.play_turn(chance.choice(moves).token_id if moves else None, roll)
            yield pawns, seat, roll, offered, outcome(pawns_of(game), result.extra_turn)


def as_they_play(pawns, seat, option):
    """Gives the pawns after one of our options, with their extra step from the turn-off, which then bumps nobody."""
    after = option["pawns"].tolist()
    if option["action"] != PASS and option["a"]["to"] == TURN_OFF:
        after = [list(own) for own in pawns]
        after[seat] = option["pawns"][seat].tolist()
        after[seat][option["a"]["pawn"] % RULES.pawns] += 1
    return tuple(tuple(sorted(own)) for own in after)


@pytest.mark.slow
def test_single_moves_agree():
    theirs = list(islice(decisions(random.Random(0)), ROLLS))
    games = kind_of(RULES).new_games(np.arange(len(theirs)))
    games["pawns"], games["seat"] = [each[0] for each in theirs], [each[1] for each in theirs]
    games["card"] = [each[2] - 1 for each in theirs]
    found, seen = kind_of(RULES).options(games), Counter()
    for (pawns, seat, roll, offered, made), first, count in zip(theirs, found.firsts, found.counts, strict=True):
        options = found.options[first : first + count]
        meets_the_quirk = TURN_OFF - roll in pawns[seat]
        ours = {as_they_play(pawns, seat, option): bool(option["again"]) for option in options}
        # In our rules a stack on the turn-off may forbid the move that they carry past it.
        if ours.keys() != (offered or {made[0]}):
            stacks = [own.count(RULES.board.progress(at, RULES.board.square(seat, 0))) for at, own in enumerate(pawns)]
            assert meets_the_quirk and max(stacks) > 1, (pawns, seat, roll)
            seen["blocked on the turn-off"] += 1
        elif not meets_the_quirk:
            assert ours[made[0]] == made[1], (pawns, seat, roll)
            seen.update(alike=1, choices=int(count > 1))
    assert seen["choices"] > DECISIONS, seen
