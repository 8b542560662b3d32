"""Slips, `casual` and `fitted`."""

import json
import shutil

import numpy as np
import pytest
from helpers import EXAMPLE, SHORT, games_in, write

import simsorry
from simsorry import InputError, Rules
from simsorry.strategies import fitting
from simsorry.strategies.catalogue import load_strategy

BOARDS = ["classic", "retro", "modern", "partnership", "points", "rivals"]
SMALL_BOARD = {"board.side_length": 9, "board.slides": [], "players": 2}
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


@pytest.mark.parametrize("rules", [Rules.load("points", must_move=False), Rules.load("express")], ids=repr)
def test_slips_are_the_same_inside_the_tile_and_through_python(rules):
    write("level.py", "def score(options):\n    return options.random * 0")
    fused, stepped, sloppy, sober = (
        simsorry.simulate(spec, rules=rules, games=200, save=False).to_pandas()["turns"].tolist()
        for spec in ("sloppy:random", "sloppy:level.py", "sloppy:greedy", "greedy")
    )
    assert fused == stepped
    assert sloppy != sober


@pytest.mark.parametrize("name", ["greedy", EXAMPLE])
def test_slips_lose_games_and_a_run_keeps_them(name):
    assert win_rate(f"sloppy:{name}", name, 8000)["high"] < 0.25
    run = simsorry.simulate(f"sloppy:{name}", games=20, out="run")
    again = [simsorry.replay("run", game, plugins=[EXAMPLE]).to_dict()["turns"] for game in range(20)]
    assert again == run.to_pandas()["turns"].tolist()


@pytest.mark.parametrize("value", ["15", "-0.1", '"often"', "[0.1]"])
def test_slips_must_be_a_share(value):
    with pytest.raises(InputError, match=r"a\.toml: slips is"):
        load_strategy(write("a.toml", f"slips = {value}\n{STALLER}"), Rules.load())


def test_a_printed_strategy_keeps_its_slips(cli):
    write("mine.toml", cli("strategies sloppy:casual").out)
    assert load_strategy("mine.toml", Rules.load()).slips == pytest.approx(1 - 0.85**2)


@pytest.mark.parametrize("edition", BOARDS)
def test_casual_lies_between_random_and_expert_and_finishes(edition):
    fair = 1 / Rules.load(edition)._sides
    assert win_rate("casual", "random", 1000, rules=edition)["low"] > fair
    assert win_rate("casual", "expert", 2000, rules=edition)["high"] < fair
    assert simsorry.simulate("casual", rules=edition, games=2000, save=False).to_dict()["turns_p95"]["high"] <= 500


def fits():
    return sorted(fitting.cache_folder().glob("fitted/*"))


def weights(name, **settings):
    return load_strategy(name, Rules.load("classic", **settings)).weights


def test_fitted_is_the_shipped_file_where_there_is_one():
    for settings in ({}, {"players": 3}, {"max_turns": 300, "scoring": True}):
        assert weights("fitted", **settings) == weights("expert", **settings)
    assert not fits()


def test_a_fit_beats_expert_and_is_the_same_on_any_threads(monkeypatch, cli):
    monkeypatch.setattr(fitting, "BUDGET", 100_000_000)
    found = simsorry.compare(["fitted", "expert"], against="greedy", settings=SMALL_BOARD, games=40_000, threads=1)
    [pair] = found.to_dict()["pairs"]
    assert (pair["a"], pair["shown"]) == ("fitted", True)
    first = weights("fitted", **SMALL_BOARD)
    shutil.rmtree(fitting.cache_folder())
    assert weights("fitted", **SMALL_BOARD) == first != weights("expert", **SMALL_BOARD)


def test_a_fit_that_is_no_better_is_not_used(monkeypatch):
    monkeypatch.setattr(fitting, "tuned", lambda *arguments: {"progress": -1.0})
    assert weights("fitted", jump_own=False) == weights("expert", jump_own=False)


@pytest.fixture
def rigged(monkeypatch):
    """Each fit gives other weights, so that it shows which one is used."""
    made = []

    def fit(rules, start, workers):
        made.append(rules)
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
    monkeypatch.setattr("simsorry.api.casting.QUICK_GAMES", 0)
    six_sides = Rules.load("classic", pawns=1, **{"board.sides": 6})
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


def test_few_games_go_without_a_fit_and_say_so(rigged, cli):
    hurried = cli("ask --change pawns=2 --games 100 --json").json
    assert (hurried["stand_in"], rigged) == (True, [])
    assert "expert stands in for fitted" in hurried["answer"]
    assert "expert stands in for fitted" in " ".join(cli("ask --change pawns=2 --games 100").out.split())
    weights("fitted", pawns=2)
    assert not cli("ask --change pawns=2 --games 100 --json").json["stand_in"]


def test_design_fits_once_for_each_size_and_then_each_finalist(rigged, monkeypatch):
    monkeypatch.setattr("simsorry.api.casting.QUICK_GAMES", 0)
    rules = Rules.load("classic", pawns=1)
    found = simsorry.design(maximise="depth", at="players=2,3", rules=rules, games=200, generations=2).to_dict()
    assert rigged[:2] == [Rules.load(rules, players=count) for count in (2, 3)]
    finalists = {Rules.load(rules, **each["set"], players=count) for each in found["finalists"] for count in (2, 3)}
    assert set(rigged[2:]) == finalists - set(rigged[:2]) != set()
    assert len(rigged) == len(set(rigged))
