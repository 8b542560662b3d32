"""Slips, `casual` and `fitted`."""

import json
import shutil

import numpy as np
import pytest
from helpers import EXAMPLE, ROOT, SHORT, games_in, write

import simsorry
from simsorry import InputError
from simsorry.kinds.board.settings.board import read_board
from simsorry.rules.loading import load_rules
from simsorry.strategies import fitting, tuning
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.starts import stretched

BOARDS = ["classic", "retro", "modern", "partnership", "points", "rivals"]
SMALL_BOARD = {"board.side_length": 9, "board.slides": [], "players": 2}
BRIEF = {name: getattr(tuning, name) for name in ("BRIEF_GENERATIONS", "BRIEF_PAIRS")}  # As users have them.
BUDGET = fitting.BUDGET
PICK_A_CARD = ROOT / "benchmarks/variants/pick-a-card.toml"
STALLER = "[weights]\nout = -100\n"


def covers(found, truth):
    return found["low"] <= truth <= found["high"]


def win_rate(name, others, games, **more):
    result = simsorry.compare([name], against=others, games=games, seed=77, save=False, **more)
    return result.to_dict()["strategies"][0]["win_rate"]


@pytest.mark.parametrize(
    ("text", "spec", "share"),
    [
        (STALLER, "a.toml", 0),
        (f"slips = 0.3\n{STALLER}", "a.toml", 0.3),
        (f'{STALLER}Slips = "30%"\n', "a.toml", 0.3),
        (STALLER, "sloppy:a.toml", 0.15),
        (f"slips = 0.2\n{STALLER}", "sloppy:sloppy:a.toml", 1 - 0.8 * 0.85**2),
        (f"slips = 1\n{STALLER}", "a.toml", 1),
    ],
)
def test_that_share_of_choices_slips_and_never_to_a_pass(text, spec, share):
    """A player who would always pass can leave Start only by a slip."""
    write("a.toml", text)
    settings = SHORT | {"must_move": False, "max_turns": 60}
    found = simsorry.count("started", given="could_start", strategy=spec, settings=settings, games=4000).to_dict()
    assert covers(found["share"], share)
    assert found["moves"] > 8000


def test_a_slip_takes_every_move_alike():
    write("a.toml", "slips = 1\n[weights]\nbumps = 50\nprogress = 1")
    given = "options = 2 and could_back and could_forward"
    assert covers(simsorry.count("action = 'back'", given=given, strategy="a.toml", games=2000).to_dict()["share"], 0.5)


@pytest.mark.parametrize("rules", [load_rules("points", must_move=False), load_rules("express")], ids=repr)
def test_slips_are_the_same_inside_the_tile_and_through_python(rules):
    write("level.py", "def score(options):\n    return options.random * 0")
    fused, stepped, sloppy, sober = (
        simsorry.simulate(spec, rules=rules, games=200, save=False).to_pandas()["turns"].tolist()
        for spec in ("sloppy:random", "sloppy:level.py", "sloppy:greedy", "greedy")
    )
    assert fused == stepped
    assert sloppy != sober


@pytest.mark.slow
@pytest.mark.parametrize("name", ["greedy", EXAMPLE])
def test_slips_lose_games_and_a_run_keeps_them(name):
    assert win_rate(f"sloppy:{name}", name, 8000)["high"] < 0.25
    run = simsorry.simulate(f"sloppy:{name}", games=20, out="run")
    again = [simsorry.replay("run", game, plugins=[EXAMPLE]).to_dict()["turns"] for game in range(20)]
    assert again == run.to_pandas()["turns"].tolist()


@pytest.mark.parametrize("value", ["15", "-0.1", '"often"', "[0.1]"])
def test_slips_must_be_a_share(value):
    with pytest.raises(InputError, match=r"a\.toml: slips is"):
        load_strategy(write("a.toml", f"slips = {value}\n{STALLER}"), load_rules())


def test_a_printed_strategy_keeps_its_slips(cli):
    write("mine.toml", cli("strategies sloppy:casual").out)
    assert load_strategy("mine.toml", load_rules()).slips == pytest.approx(1 - 0.85**2)


@pytest.mark.parametrize("edition", BOARDS)
def test_casual_lies_between_random_and_expert_and_finishes(edition):
    fair = 1 / load_rules(edition).side_count
    assert win_rate("casual", "random", 1000, rules=edition)["low"] > fair
    assert win_rate("casual", "expert", 2000, rules=edition)["high"] < fair
    assert simsorry.simulate("casual", rules=edition, games=2000, save=False).to_dict()["turns_p95"]["high"] <= 500


def fits():
    return sorted(fitting.cache_folder().glob("fitted/*"))


def weights(name, **settings):
    return load_strategy(name, load_rules("classic", **settings)).weights


def test_fitted_is_the_shipped_file_where_there_is_one():
    for settings in ({}, {"players": 3}, {"max_turns": 300, "scoring": True}):
        assert weights("fitted", **settings) == weights("expert", **settings)
    assert not fits()


@pytest.mark.slow
def test_a_fit_beats_expert_and_is_the_same_on_any_threads(monkeypatch, cli):
    monkeypatch.setattr(fitting, "BUDGET", 100_000_000)
    found = simsorry.compare(["fitted", "expert"], against="greedy", settings=SMALL_BOARD, games=40_000, threads=1)
    [pair] = found.to_dict()["pairs"]
    assert (pair["a"], pair["shown"]) == ("fitted", True)
    first = weights("fitted", **SMALL_BOARD)
    shutil.rmtree(fitting.cache_folder())
    assert weights("fitted", **SMALL_BOARD) == first != weights("expert", **SMALL_BOARD)


def test_a_fit_that_is_no_better_is_not_used(monkeypatch):
    for tuner in ("tuned", "tuned_briefly"):
        monkeypatch.setattr(fitting, tuner, lambda *arguments: {"progress": -1.0})
    monkeypatch.setattr(fitting, "BUDGET", 50_000_000)
    assert weights("fitted", jump_own=False) == weights("expert", jump_own=False)
    rules = load_rules(jump_own=False)
    assert load_strategy("fitted", rules, fitting.Fitter(effort="short")).weights["progress"] > 0


class Fits(list):
    """The rules of each fit that was made, and beside them its effort."""

    def __init__(self):
        self.efforts = []


@pytest.fixture
def rigged(monkeypatch):
    """Each fit gives other weights, so that it shows which one is used."""
    made = Fits()

    def fit(rules, starts, workers, effort):
        made.append(rules)
        made.efforts.append(effort)
        return {"progress": 1.0, "bumps": 10.0 * len(made)}

    monkeypatch.setattr(fitting, "_fit", fit)
    return made


def test_the_cache_is_checked(rigged):
    assert weights("fitted", pawns=2)["bumps"] == weights("fitted", pawns=2)["bumps"] == 10
    [path] = fits()
    whole = path.read_text()
    for count, damage in enumerate([whole[:-9], whole.replace("10.0", "11.0"), "", json.dumps([1, 2, 3]), "\0"], 2):
        path.write_text(damage)
        assert weights("fitted", pawns=2)["bumps"] == 10 * count
    weights("fitted", pawns=1)
    [other] = set(fits()) - {path}
    other.write_text(path.read_text())
    assert weights("fitted", pawns=1)["bumps"] == 80


def test_a_cache_that_cannot_be_written_costs_one_fit(rigged, cli):
    write(fitting.cache_folder(), "a file is in the way")
    outcome = cli("run fitted fitted --pawns 5 --set jump_own=false --games 10 --no-save")
    assert (outcome.status, len(rigged)) == (0, 1)
    assert "SIMSORRY_CACHE" in outcome.err


def test_a_question_on_tables_fits_each_up_to_four_players(rigged, monkeypatch):
    monkeypatch.setattr("simsorry.api.call.QUICK_GAMES", 0)
    six_sides = load_rules("classic", pawns=1, **{"board.sides": 6})
    simsorry.ask("six-players", rules=six_sides, games=100)
    assert [rules.players for rules in rigged] == [4]
    simsorry.ask("players", rules=six_sides, games=100)
    assert [rules.players for rules in rigged] == [4, 2, 3]


def test_a_run_keeps_its_fit(rigged):
    simsorry.simulate("fitted", settings=SHORT | {"pawns": 2}, games=100, out="run")
    before = games_in("run")
    shutil.rmtree(fitting.cache_folder())
    assert simsorry.replay("run", 7).to_dict()["turns"] == before["turns"][7]
    simsorry.simulate("fitted", settings=SHORT | {"pawns": 2}, games=200, out="run")
    write("first.toml", "[weights]\nprogress = 1\nbumps = 10")
    alike = simsorry.simulate("first.toml", settings=SHORT | {"pawns": 2}, games=200, save=False).to_pandas()
    assert np.array_equal(games_in("run")["turns"], alike["turns"])


def test_nothing_is_fitted_for_a_command_that_is_refused(rigged, cli):
    for command in (
        "sweep fitted --vary pawns=2,99",
        "run fitted nobody --pawns 2",
        "ask --change pawns=2 --panel nobody",
    ):
        assert cli(command).status == 2
    assert cli("design --pawns 2 --maximise depth --goal 'per_game(slidd)>=1'").status == 2
    assert not rigged


def depth_in(report):
    [figures] = next(each for each in report["sections"] if each["title"] == "Luck and skill")["figures"].values()
    return next(figure for figure in figures if figure["label"] == "depth")["estimate"]


def depth_after(change, **more):
    found = simsorry.ask(change=change, panel=False, **more).to_dict()
    return next(effect for effect in found["effects"] if effect["metric"] == "depth")["changed"]


def test_the_games_decide_how_long_a_fit_is(rigged, cli, monkeypatch):
    monkeypatch.setattr("simsorry.api.call.QUICK_GAMES", 100)
    monkeypatch.setattr("simsorry.answers.questions.LOOKUP_GAMES", 240)
    for command in ("--change pawns=1 --games 100", "--change pawns=1 --games 101", "--explain jump_own"):
        assert cli(f"ask {command} --json").json["stand_in"] is False
    assert rigged.efforts == ["short", "full", "short"]


@pytest.mark.slow
@pytest.mark.usefixtures("without_pictures")
@pytest.mark.parametrize(
    "command",
    [
        "ask luck",
        "ask first --strategy mine=fitted",
        "report --out found.md",
        "design --maximise depth --generations 1 --no-panel --strategy mine=fitted",
    ],
)
def test_no_answer_depends_on_the_cache(command, cli):
    def answer():
        shutil.rmtree("runs", ignore_errors=True)
        return cli(command, "--players", 2, "--pawns", 1, "--set", "hand=2", "--games", 240, "--json").json

    cold, short_fits = answer(), fits()
    assert answer() == cold
    assert fits() == short_fits != []
    shutil.rmtree(fitting.cache_folder())
    weights("fitted", players=2, pawns=1, hand=2)
    assert not set(fits()) & set(short_fits)
    assert answer() == cold
    assert cold["stand_in"] is False


def test_no_fit_is_used_in_the_place_of_a_longer_or_a_shorter_one(rigged):
    efforts, rules = ["short", "full", "rough"], load_rules(pawns=2)
    found = [load_strategy("fitted", rules, fitting.Fitter(effort=effort)).weights["bumps"] for effort in efforts * 2]
    assert (found, rigged.efforts) == ([10, 20, 30] * 2, efforts)


def test_rules_that_need_their_opening_do_not_share_a_fit(rigged):
    no_way_out = {"cards.1.start": False, "cards.2.start": False, "deck": "sorry=0", "pawns": 1, "players": 2}
    found = [weights("fitted", **no_way_out, opening={"red": at, "yellow": "40"})["bumps"] for at in ("10", "20")]
    assert found == [10, 20]


def test_a_short_fit_finds_the_depth_that_expert_misses(monkeypatch):
    """A full fit gives 0.32, `expert` 0.15, and the best shipped file 0.26. This is the short fit that users get."""
    monkeypatch.setattr(fitting, "BUDGET", BUDGET)
    for name, value in BRIEF.items():
        monkeypatch.setattr(tuning, name, value)
    found = simsorry.ask("luck", rules=PICK_A_CARD, games=12_000, panel=False).to_dict()
    assert found["effects"][-1]["metric"] == "depth"
    assert found["effects"][-1]["difference"]["value"] == pytest.approx(0.32, abs=0.04)


@pytest.mark.parametrize("effort", ["rough", "full"])
def test_a_fit_does_not_begin_from_an_expert_that_plays_the_rules_badly(effort):
    rules = load_rules("modern", hand=2, players=2)
    fitted = load_strategy("fitted", rules, fitting.Fitter(effort=effort))
    assert (
        win_rate(fitted, "casual", 2000, rules=rules)["low"] > win_rate("expert", "casual", 2000, rules=rules)["high"]
    )


@pytest.mark.parametrize(("side_length", "safety"), [(2, 0), (10, 5), (30, 5), (15, 30)])
def test_stretched_weights_keep_both_ends_of_the_route(side_length, safety):
    old = load_rules().board
    shape = {"sides": 4, "side_length": side_length, "safety": safety, "turn_off": 0, "entry": 1, "slides": []}
    new = read_board(shape)
    found = stretched({"squares": list(range(old.home)), "bumps": 3}, old, new)
    squares = found["squares"]
    assert (found["bumps"], len(squares), squares) == (3, new.home, sorted(squares))
    assert (squares[0], squares[safety + 1], squares[-2:]) == (0, old.safety + 1, [old.home - 2, old.home - 1])


@pytest.mark.slow
@pytest.mark.usefixtures("without_pictures")
def test_games_too_long_for_a_short_fit_have_no_depth_except_in_design(rigged, monkeypatch):
    monkeypatch.setattr(fitting, "_COSTLIEST_SHORT", 1)
    nulls, rules = dict.fromkeys(("value", "low", "high")), load_rules(**SHORT)
    report = simsorry.report(rules=rules, games=240, out="long.md").to_dict()
    skill = next(each for each in report["verdicts"] if each["topic"] == "skill")
    assert (depth_in(report), skill["verdict"], report["stand_in"]) == (nulls, "unknown", False)
    assert "too long for a short fit" in skill["text"]
    assert depth_after({"pawns": 1}, games=100) == nulls
    assert "too long for a short fit" in simsorry.ask("luck", rules=rules, games=100).to_dict()["answer"]
    assert set(rigged.efforts) == {"short"}
    found = simsorry.design(maximise="depth", rules=rules, games=200, generations=1, panel=False).to_dict()
    assert all(each["metrics"]["depth"]["value"] is not None for each in found["finalists"])
    assert rigged.efforts[-1] == "full"


@pytest.mark.usefixtures("without_pictures")
def test_each_number_of_pawns_in_a_report_has_its_own_fit(rigged, monkeypatch):
    monkeypatch.setattr("simsorry.api.call.QUICK_GAMES", 0)
    simsorry.report(settings={"players": 2}, games=24, panel=False, out="report.md")
    assert [(rules.pawns, effort) for rules, effort in zip(rigged, rigged.efforts, strict=True)] == [
        (pawns, "short") for pawns in (2, 3, 5)
    ]


def test_design_fits_once_for_each_size_and_then_each_finalist(rigged, monkeypatch):
    monkeypatch.setattr("simsorry.api.call.QUICK_GAMES", 0)
    rules = load_rules("classic", pawns=1)
    found = simsorry.design(maximise="depth", at="players=2,3", rules=rules, games=200, generations=2).to_dict()
    made = list(zip(rigged, rigged.efforts, strict=True))
    given = [load_rules(rules, players=count) for count in (2, 3)]
    assert made[:2] == [(each, "short") for each in given]
    finalists = {load_rules(rules, **each["set"], players=count) for each in found["finalists"] for count in (2, 3)}
    assert {each for each, effort in made if effort == "full"} == finalists | set(given) != set(given)
    assert finalists <= {each for each, effort in made if effort == "short"}
    assert len(made) == len(set(made))


@pytest.mark.parametrize(("most", "effort"), [(12, "short"), (2, "rough")])
def test_a_search_never_judges_a_hand_by_weights_for_no_hand(most, effort, rigged, monkeypatch):
    monkeypatch.setattr("simsorry.studies.designing._MOST_SHORT_FITS", most)
    rules = load_rules(**SHORT)
    simsorry.design(maximise="depth", vary="hand=0..2", rules=rules, games=200, generations=1, panel=False)
    assert set(rigged[:3]) == {load_rules(rules, hand=hand) for hand in range(3)}
    assert rigged.efforts[:3] == [effort] * 3


def test_a_finalist_has_the_depth_that_ask_gives_its_rules(monkeypatch):
    """`expert` plays hands badly where pawns leave Start by the count."""
    monkeypatch.setattr(fitting, "BUDGET", 20_000_000)
    rules = load_rules("modern", players=2, pawns=3)
    fixed = {f"cards.{card.name}.copies": [card.copies] for card in rules.cards}
    brief = {"vary": fixed | {"hand": [0, 3]}, "rules": rules, "games": 3000, "generations": 1, "panel": False}
    best = simsorry.design(maximise="depth", **brief).to_dict()["finalists"][0]
    assert best["set"] == {"hand": 3}
    asked = depth_after({"hand": 3}, rules=rules, games=3000)
    assert best["metrics"]["depth"]["value"] == pytest.approx(asked["value"], abs=0.05)
    assert asked["low"] > 2 * win_rate("expert", "casual", 3000, rules=rules, settings={"hand": 3})["high"] - 1
