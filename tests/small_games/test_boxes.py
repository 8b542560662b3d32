"""Shakin', Card Revenge and Sliders: whole games against the reference, and what their players may see."""

import os
import subprocess

import numpy as np
import pytest
import reference_boxes
from helpers import COMMAND, games_in

import simsorry
from simsorry.answers.questions import FOR_ANY_GAME
from simsorry.core.luck import words
from simsorry.core.players import Player
from simsorry.core.records import winners
from simsorry.core.workers import Workers
from simsorry.experiments.lab import Lab
from simsorry.games.pace import USUAL_PACE
from simsorry.games.whole_games import play_games
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules
from simsorry.small_game_driver.game import SmallGame
from simsorry.strategies.catalogue import load_strategy
from simsorry.studies.metrics import Cast
from simsorry.studies.study import Study

KEY = (11, 12)


class Table:
    """One game of the engine, which the reference is led through."""

    def __init__(self, kind, moves):
        self.kind, self.moves = kind, moves

    @property
    def state(self):
        """The state at the next choice, after its luck."""
        return self.moves[0][0]["state"]

    def luck(self, turn, number, count):
        return int(words(KEY, self.moves[0][0]["deal"], turn * 8 + number)[0]) * count >> 32

    def choose(self, turn, seat, offered):
        game, option = self.moves.pop(0)
        theirs = [self.kind.rules.moves[move] for move in self.kind.options(np.array([game])).options["card"]]
        assert (game["turns"], game["seat"], sorted(theirs)) == (turn, seat, sorted(offered))
        return self.kind.rules.moves[option["card"]]


@pytest.mark.parametrize(
    ("edition", "games", "settings"),
    [
        ("shakin", 20, {}),
        ("shakin", 20, {"seats": "blue,green,red", "faces.blank": 0, "action_die.sorry": 5}),
        ("revenge", 4, {}),
        ("revenge", 4, {"players": 2}),
        ("revenge", 8, {"players": 3, "numbers": 3, "copies": 2, "hand": 4, "reverse_on": 2, "wilds.plain": 0}),
        ("sliders", 4, {}),
        ("sliders", 30, {"players": 2, "steps": 3}),
        ("sliders", 3, {"seats": "blue,yellow,green", "scatter.blue": 0.8, "restitution": 1, "lane": 0.3}),
    ],
)
def test_whole_games_agree_with_the_reference(edition, games, settings):
    rules = load_rules(edition, **settings)
    kind, names = kind_of(rules), ["random", "expert", "greedy", "random"][: rules.players]
    records, logs = kind.new_games(np.arange(games)), [[] for _ in range(games)]
    for run in kind.batch([load_strategy(name, rules).player(rules) for name in names], records, KEY).log():
        for game, before, option in zip(*run, strict=True):
            logs[game].append((before, option))
    for moves, winner in zip(logs, winners(records), strict=True):
        assert getattr(reference_boxes, edition)(rules, Table(kind, moves)) == winner
        assert not moves


@pytest.mark.parametrize(("edition", "games"), [("shakin", 200_000), ("revenge", 4000), ("sliders", 2000)])
def test_expert_beats_greedy(edition, games):
    result = simsorry.compare(["expert"], against="greedy", rules=edition, games=games, save=False)
    assert result.to_dict()["strategies"][0]["win_rate"]["low"] > 0.25


def test_half_the_scatter_wins_more():
    settings = {"players": 2, "scatter.red": 0.15}
    steady, usual = (
        simsorry.simulate("expert", rules="sliders", settings=each, games=4000, save=False).to_dict()["seats"][0][
            "win_rate"
        ]
        for each in (settings, {"players": 2})
    )
    assert steady["low"] > usual["high"]


def test_results_give_the_share_of_ties(cli):
    share = cli("run --rules sliders --games 600 --out run --json").json["counted"]["tiebreak"]
    counted = cli("count --run run --json", "action = 'tiebreak'").json["share_of_games"]
    assert share["value"] == games_in("run")["with_tiebreak"].mean() == counted["value"] > 0.05
    assert "of the games end with tiebreak" in cli("summary run").out
    assert cli("sweep --vary rules=shakin,sliders --games 20 --out both").out.count("end with tiebreak") == 1
    assert games_in("both")["with_tiebreak"].notna().all()


@pytest.mark.slow
def test_a_slide_ends_in_the_same_place_on_a_generic_processor():
    command = [*COMMAND, "run", "expert", "random", "--rules", "sliders", "--games", "2000", "--out"]
    for folder, more in (("here", {}), ("generic", {"NUMBA_CPU_NAME": "generic"})):
        subprocess.run([*command, folder], env=os.environ | more, check=True, capture_output=True)
    assert games_in("here").equals(games_in("generic"))


def test_nothing_that_a_player_gets_depends_on_another_hand():
    rules = load_rules("revenge", players=3)
    kind = kind_of(rules)
    found = kind.options(kind.new_games(np.arange(200)))
    changed = found.games.copy()
    changed["state"]["cards"][:, [1, 2]] = changed["state"]["cards"][:, [2, 1]]
    assert not np.array_equal(changed["state"]["cards"], found.games["state"]["cards"])
    other = kind.options(changed)

    def views(each):
        yield from kind.observed(each.games, each.games["seat"]).values()
        yield from (field(each) for field in kind.plugin_fields.values())
        yield from (kind.scores(each), kind.own_scores(each), kind.games_after(each.games, each.owners, each.options))
        yield np.array([kind.seen_text(game) for game in each.games])

    assert all(np.array_equal(one, two) for one, two in zip(views(found), views(other), strict=True))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("revenge --set hand=16", "too few"),
        ("revenge --set presses=0,0", "some press"),
        ("revenge --set wilds.joker=1", "joker"),
        ("revenge --players 5", "up to four"),
        ("revenge --pawns 3", "no meaning"),
        ("shakin --set faces.red=0 --set faces.yellow=0 --players 2", "no die can go Home"),
        ("sliders --set rings=0.5,0.2", "outwards"),
        ("sliders --set scatter.red=nan", "scatter.red"),
        ("sliders --set steps=2.5", "steps"),
    ],
)
def test_values_that_make_no_game_are_refused(settings, cause, cli):
    outcome = cli(f"run --games 1 --rules {settings}")
    assert (outcome.status, outcome.err.count("\n"), cause in outcome.err) == (2, 1, True)


@pytest.mark.parametrize("column", ["at_home", "reached_home", "home_0"])
def test_a_count_of_pawns_in_home_is_refused(column):
    with pytest.raises(simsorry.InputError, match=f"Shakin' has no column {column}"):
        simsorry.count(f"{column} = 3", rules="shakin", games=10)


def test_an_action_that_only_a_board_has_is_refused(cli):
    assert "unknown action 'sorry'" in cli("count \"action = 'sorry'\" --rules shakin --games 10").err


@pytest.mark.parametrize(("rules", "offered"), [("shakin", "greedy, expert or"), ("express", "greedy or")])
def test_a_refused_strategy_is_answered_with_those_that_the_game_has(rules, offered, cli):
    assert f"use random, {offered} a plug-in" in cli(f"run champion --rules {rules} --games 10").err


def test_the_table_of_moves_names_every_move_of_a_game_with_over_127():
    moves = simsorry.simulate("random", rules="revenge", games=20).trace().read_all().to_pandas()
    assert moves["card"].notna().all()
    assert {"press", "stop", "victim_1"} <= set(moves["action"])


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("ask 'what if the deck was longer'", "as in --change numbers=12"),
        ("ask 'what if there were 8 sorry cards'", "or change numbers, copies, wilds"),
        ("ask lucck", "did you mean 'luck'?"),
        ("ask pawns", "simsorry: pawns has no meaning"),
        ("ask", "revenge has no board, so most of these are refused"),
        ("rules --sheet", "`simsorry rules revenge` prints"),
    ],
)
def test_advice_fits_a_game_without_a_board(command, advice, cli):
    outcome = cli(f"{command} --rules revenge")
    assert advice in " ".join((outcome.out + outcome.err).split())


def test_a_review_does_not_say_that_the_judge_differed_from_itself(cli):
    review = cli("replay --deal 0 --seat expert --rules revenge --players 2 --review --games 50").out
    assert ("was expert itself" in review, "differed" in review) == (True, False)


def test_the_questions_that_are_advised_need_no_board(cli):
    names = FOR_ANY_GAME.replace(",", "").replace(" or", "").split()[1:]
    assert [cli("ask --rules shakin --games 48", name).status for name in names] == [0, 0, 0]


def test_games_with_a_large_state_are_played_in_small_batches_with_the_same_rows(monkeypatch):
    rules, sizes = load_rules("revenge"), []
    whole = play_games(rules, [Player()] * 4, np.arange(250), KEY, first_seat=np.arange(250) % 4).columns
    batch, room = SmallGame.batch, 100 * kind_of(rules).code.records.game.itemsize
    monkeypatch.setattr("simsorry.small_game_driver.game._BYTES_IN_A_BATCH", room)
    monkeypatch.setattr(SmallGame, "batch", lambda *given: sizes.append(len(given[2])) or batch(*given))
    cut = play_games(rules, [Player()] * 4, np.arange(250), KEY, first_seat=np.arange(250) % 4).columns
    assert sizes == [100, 100, 50]
    assert all(np.array_equal(whole[name], cut[name]) for name in whole)


@pytest.mark.parametrize(
    ("edition", "games"), [("shakin", 480_000), ("revenge", 240_000), ("sliders", 30_000), ("parcheesi", 240_000)]
)
def test_a_question_plays_fewer_games_where_a_move_is_slow(edition, games):
    assert Study.sized(Lab(Workers(1)), load_rules(edition), Cast(), None, 480_000, USUAL_PACE).games == games
