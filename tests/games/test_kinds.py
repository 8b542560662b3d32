"""One harness for every edition, through the interface that each kind of game meets and nothing else."""

import numpy as np
import pytest
from helpers import ROOT

from simsorry import Rules
from simsorry.core.game_kind import Ability
from simsorry.core.players import Player
from simsorry.core.plugin_fields import view_of
from simsorry.core.records import by_side, winners
from simsorry.core.weights import greedy_weights
from simsorry.games.kinds import kind_of
from simsorry.games.positions import describe, held_cards, read_position, text_of
from simsorry.games.whole_games import play_games
from simsorry.rules.layers import EDITIONS

KEY = (11, 12)


@pytest.fixture(params=EDITIONS)
def kind(request):
    return kind_of(Rules.load(request.param))


def mixed(kind):
    return [Player(None if seat % 2 else greedy_weights(kind.rules)) for seat in range(kind.rules.players)]


def logged(kind, deals, players=None):
    """The games as they ended, and for each its (record before, option) of every move."""
    games, steps = kind.new_games(np.array(deals)), [[] for _ in deals]
    for run in kind.batch(players or mixed(kind), games, KEY).log():
        for game, before, option in zip(*run, strict=True):
            steps[game].append((before, option))
    return games, steps


def test_the_log_tells_the_game_that_is_played(kind):
    games, steps = logged(kind, range(5))
    rows = play_games(kind.rules, mixed(kind), np.arange(5), KEY).columns
    assert np.array_equal(winners(games), rows["winner"])
    for at, moves in enumerate(steps):
        texts = [text_of(kind.rules, record) for move in moves for record in move]
        assert texts[1:-1:2] == texts[2::2]
        assert texts[-1] == text_of(kind.rules, games[at])
        assert rows["cards"][at] == sum(describe(kind.rules, *move).card is not None for move in moves)
        assert rows["turns"][at] == moves[-1][0]["turns"]


def test_a_side_has_won_when_its_pawns_are_home(kind):
    games = kind.batch(mixed(kind), kind.new_games(np.arange(300)), KEY).play()
    home = by_side(kind.rules, kind.standing(games["pawns"])[0])
    assert np.array_equal(
        home == kind.rules._pawns_needed, winners(games)[:, None] % kind.rules._sides == np.arange(kind.rules._sides)
    )
    assert (kind.standing(kind.new_games(np.arange(1))["pawns"])[1] > 0).all()


def test_each_move_is_among_the_options_of_its_position_in_text(kind):
    rules, (_, [moves]) = kind.rules, logged(kind, [3])
    for before, option in moves[:: max(len(moves) // 40, 1)]:
        made, text = describe(rules, before, option), text_of(rules, before)
        held = [rules._kind(card) for card in held_cards(rules, before) or [made.card] if card]
        game = kind.game_at(read_position(text, rules)[1], int(before["seat"]), held, made.step)
        untouched, found = game.tobytes(), kind.options(game)
        assert (len(held) <= kind.most_held, game.tobytes()) == (True, untouched)
        assert made.text == "stop" or made in [describe(rules, found.games[0], each) for each in found.options]


def test_a_game_goes_on_from_any_option(kind):
    _, [moves] = logged(kind, [4])
    for before, option in (moves[len(moves) // 2], moves[-1]):
        found = kind.options(np.array([before]))
        after = kind.games_after(found.games, found.owners, found.options)
        assert np.array_equal(after["pawns"], found.options["pawns"])
        at = [describe(kind.rules, found.games[0], each) for each in found.options].index(
            describe(kind.rules, before, option)
        )
        assert (winners(after)[at] >= 0) == (before is moves[-1][0])
        assert (winners(kind.batch(mixed(kind), after, KEY).play()) >= 0).all()


def test_choosing_in_python_plays_the_games_that_choosing_in_the_kernel_does(kind):
    def by_scores(decisions):
        assert all(
            len(getattr(view_of(decisions, kind.plugin_fields), name)) == len(decisions.options)
            for name in ("own", "card")
        )
        return kind.scores(decisions)

    stepping = [
        Player(each.weights, by_scores if each.weights else lambda d: np.zeros(len(d.options))) for each in mixed(kind)
    ]
    deals = np.arange(9000 if kind.has(Ability.WEIGHTS) else 300)
    one, two = (play_games(kind.rules, players, deals, KEY).columns for players in (mixed(kind), stepping))
    assert all(np.array_equal(one[name], two[name]) for name in one)
    assert [len(moves) for moves in logged(kind, range(3), stepping)[1]] == [
        len(moves) for moves in logged(kind, range(3))[1]
    ]


def test_a_game_does_not_depend_on_its_batch(kind):
    many, few = (
        play_games(kind.rules, mixed(kind), deals, KEY).columns
        for deals in (np.arange(10_000), np.arange(9990, 10_000))
    )
    assert all(np.array_equal(many[name][-10:], few[name]) for name in many)


NEEDING = {
    Ability.BOARD: "board --plot board.png",
    Ability.CARDS: "ask card-worth --games 8",
    Ability.DETAIL: "run --detail --games 8",
    Ability.WEIGHTS: "run cautious --games 8",
}


@pytest.mark.parametrize("ability", Ability)
def test_what_it_says_it_can_do_works_and_the_rest_is_refused(kind, ability, cli):
    outcome = cli(NEEDING[ability], "--rules", kind.rules.name)
    assert (outcome.status, "has no meaning in" in outcome.err) == ((0, False) if kind.has(ability) else (2, True))


def test_only_the_rules_and_the_games_ask_which_kind_it_is():
    asking = {path.parent.name for path in (ROOT / "simsorry").rglob("*.py") if "rules.dice" in path.read_text()}
    assert asking == {"rules", "express", "games"}
