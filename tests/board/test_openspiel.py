"""`maedn` against OpenSpiel's game of that name, which shares no code and no author with ours."""

import random

import numpy as np
import pytest

import simsorry
from simsorry.core.records import WON, taken
from simsorry.kinds.board.rules.records import PASS
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules

DECISIONS = 100_000
GAMES_AT_ONCE = 200


def their_actions(found):
    """0 is a pass. Any other is 1 plus the steps that the pawn has come, the entry being the first."""
    pawns = found.games["pawns"][found.owners].reshape(len(found.owners), -1)
    moves = found.options["action"] != PASS
    return moves * (1 + pawns[np.arange(len(pawns)), found.options["a"]["pawn"] * moves].astype(int))


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_list_of_legal_moves_agrees(players):
    theirs = pytest.importorskip("pyspiel").load_game("maedn", {"players": players})
    kind, chance = kind_of(load_rules("maedn", players=players, start_on_entry=False)), random.Random(players)
    decisions = wins = 0
    while decisions < DECISIONS:
        games, states = (
            kind.new_games(np.arange(GAMES_AT_ONCE)),
            [theirs.new_initial_state() for _ in range(GAMES_AT_ONCE)],
        )
        while states:
            games["card"] = [chance.randrange(6) for _ in states]
            found, picks = kind.options(games), []
            ours = np.split(their_actions(found), found.firsts[1:])
            for state, roll, seat, first, own in zip(
                states, games["card"], games["seat"], found.firsts, ours, strict=True
            ):
                state.apply_action(int(roll))
                assert (state.current_player(), state.legal_actions()) == (seat, sorted(own.tolist())), str(state)
                picks.append(first + (pick := chance.randrange(len(own))))
                state.apply_action(int(own[pick]))
            games = kind.games_after(found.games, found.owners[picks], found.options[picks])
            won = games["status"] == WON
            assert won.tolist() == [state.is_terminal() for state in states]
            assert games["seat"][won].tolist() == [
                np.argmax(state.returns()) for state in states if state.is_terminal()
            ]
            decisions, wins = decisions + len(states), wins + won.sum()
            games, states = taken(games, np.flatnonzero(~won)), [state for state in states if not state.is_terminal()]
    assert wins >= GAMES_AT_ONCE


@pytest.mark.parametrize(("players", "rolls", "error"), [(2, 152.4, 0.2), (3, 274.0, 0.8), (4, 435.0, 1.4)])
def test_random_games_last_as_long_as_there(players, rolls, error):
    settings = {"players": players, "start_on_entry": False}
    ours = simsorry.simulate("random", rules="maedn", settings=settings, games=50_000, save=False).to_pandas()["cards"]
    assert abs(ours.mean() - rolls) < 3 * np.hypot(error, ours.sem())
