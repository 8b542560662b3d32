"""A game can be played, hinted at and taken back with no terminal, as a page would do it."""

from pathlib import Path

import pytest

from simsorry import InputError
from simsorry.api.call import Call
from simsorry.core.game_kind import PawnMove
from simsorry.games.positions import beginning_at
from simsorry.rules.loading import load_rules
from simsorry.tabletop.game_in_progress import GameInProgress
from simsorry.tabletop.saved_game import SavedGame, read_game


@pytest.fixture
def begin(capsys):
    def begin(rules, at_a_table):
        Path("game").mkdir()
        opponent = None if at_a_table else call.load("greedy", rules).player(rules)
        saved = SavedGame(rules, ["you", "other"], 0, at_a_table)
        return GameInProgress(Path("game"), saved, [None, opponent])

    with Call(threads=1) as call:
        yield begin
    assert capsys.readouterr().out == ""


def test_a_move_is_saved_at_once_and_can_be_taken_back(begin):
    game = begin(load_rules(players=2), at_a_table=False)
    options, events = game.live.options, list(game.live.events)
    game.choose(1)
    assert read_game("game").events == game.live.events != events
    assert game.undo() == options[1].words
    assert (game.live.options, read_game("game").events) == (options, events)
    with pytest.raises(InputError, match="nothing to take back"):
        game.undo()
    with pytest.raises(InputError, match="no such move"):
        game.choose(len(options))
    with pytest.raises(InputError, match="deals the cards"):
        game.tell([0])


def test_options_give_their_squares_and_a_hint_ranks_them(begin):
    rules = beginning_at(load_rules(), "red:13,40 yellow:18,S", "red", None)
    game = begin(rules, at_a_table=True)
    game.tell([rules.card_number(3)])
    assert {move.pawns for move in game.live.options} == {
        (PawnMove("red", "13", "16", "19"), PawnMove("yellow", "18", "S", "S", is_bumped=True)),
        (PawnMove("red", "40", "43", "43"),),
    }
    with Call(threads=1) as call:
        hint = game.hint(call.lab(0), call.judge("greedy", rules))
    assert [judged.move.text for judged in hint.moves] == ["13->19", "40->43"]
