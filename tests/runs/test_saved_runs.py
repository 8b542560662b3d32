"""Saved runs: the same rows however they were played, and nothing lost when something dies."""

import dataclasses
import errno
import json
import os
import signal
import stat
from itertools import pairwise
from pathlib import Path

import duckdb
import pandas
import pyarrow.parquet as pq
import pytest
from helpers import EXAMPLE, SHORT, contents, games_in, parts_in, started, wait_for, write

import simsorry
from simsorry import InputError, Rules
from simsorry.games.positions import describe
from simsorry.rules.editions import EDITIONS, editions_of
from simsorry.runs.journal import Journal
from simsorry.runs.locks import claimed
from simsorry.studies import replaying

SHORT_RUN = ["run", "greedy", "random", "--pawns", "1"]


def short(games, out, **more):
    return simsorry.simulate(["greedy", "random"], settings=SHORT, games=games, out=out, **more)


def stable(result):
    return {key: value for key, value in result.to_dict().items() if key in ("games", "turns", "seats", "turns_p95")}


def edit_manifest(folder, **changes):
    path = Path(folder) / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_threads_and_extension_change_no_row():
    one, two = short("1M", "one", threads=1), short("1M", "two", threads=2)
    short("100k", "grown")
    grown = short("1M", "grown")
    assert games_in("one").equals(games_in("two"))
    assert games_in("one").equals(games_in("grown"))
    assert games_in("one")["game"].tolist() == list(range(1_000_000))
    assert stable(one) == stable(two) == stable(grown) == stable(simsorry.open_run("grown"))
    assert not games_in("one")[:1000].equals(short(1000, "other", seed=1).to_pandas())


def test_a_smaller_run_reports_on_the_first_games_and_deletes_nothing():
    short(70_000, "run")
    before, fewer = contents("run"), short(1000, "run")
    assert fewer.to_dict()["games_per_second"] is None
    assert stable(fewer) == stable(short(1000, None, save=False))
    assert fewer.to_pandas().equals(games_in("run")[:1000])
    assert contents("run") == before
    assert simsorry.open_run("run").to_dict()["games"] == 70_000


def test_the_summary_is_that_of_the_rows():
    result = simsorry.simulate(rules="partnership", settings={"max_turns": 280}, games=3000, out="run").to_dict()
    rows = games_in("run")
    assert 0 < result["unfinished"] == rows["winner"].isna().sum() == rows["winner_strategy"].isna().sum()
    assert [seat["wins"] for seat in result["seats"]] == [(rows["winner"] % 2 == seat % 2).sum() for seat in range(4)]
    assert result["turns"]["value"] == pytest.approx(rows["turns"].mean())
    assert result["turns_median"]["value"] == rows["turns"].quantile(0.5, interpolation="lower")


def test_a_mixed_grid_has_one_schema_that_other_tools_read():
    vary = {"rules": ["classic", "points"], "players": [2, 3], "jump_own": [True, False]}
    run = simsorry.sweep("greedy", vary=vary, games=50, detail=True, out="grid")
    schemas = [pq.read_schema(path) for path in parts_in("grid")]
    assert len(schemas) == 8
    assert all(schema.equals(schemas[0]) and "uint" not in str(schema) for schema in schemas)
    rows = games_in("grid")
    assert rows["game"].is_unique
    assert rows.equals(run.to_pandas())
    assert rows["home_2"].isna().equals(rows["set_players"] == 2)
    assert rows["score_0"].isna().equals(rows["set_rules"] == "classic")
    query = "select count(*), sum(turns), count(home_2), sum(set_jump_own::int) from 'grid/games/*.parquet'"
    assert duckdb.sql(query).fetchall() == [(400, rows["turns"].sum(), 200, 200)]
    assert simsorry.open_run("grid").to_dict()["cells"][5]["detail"] == run.to_dict()["cells"][5]["detail"]


def test_unsaved_games_can_still_be_had():
    run = short(70_000, None, save=False)
    assert not Path("runs").exists()
    assert run.to_pandas().equals(short(70_000, "run").to_pandas())


@pytest.mark.parametrize(
    ("other", "differs"),
    [
        ({"seed": 1}, "seed"),
        ({"detail": True}, "--detail"),
        ({"rotate": True}, "seating"),
        ({"rules": "modern"}, "rules"),
    ],
)
def test_another_run_is_refused_untouched(other, differs):
    short(100, "run")
    before = contents("run")
    with pytest.raises(InputError, match=f"another run .*{differs}"):
        short(100, "run", **other)
    assert contents("run") == before


def test_a_folder_with_something_else_is_refused_untouched(tmp_path):
    write("notes.txt", "mine")
    for out in (".", "notes.txt", "notes.txt/run"):
        with pytest.raises(InputError, match="choose"):
            short(100, out)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_newer_formats_and_other_engines():
    short(100, "run")
    edit_manifest("run", engine_version=0)
    assert simsorry.open_run("run").to_dict()["games"] == 100
    before = contents("run")
    for action in (lambda: short(200, "run"), lambda: simsorry.replay("run", 0)):
        with pytest.raises(InputError, match="engine version 0"):
            action()
    assert contents("run") == before
    edit_manifest("run", format=2)
    before = contents("run")
    for action in (lambda: short(200, "run"), lambda: simsorry.open_run("run")):
        with pytest.raises(InputError, match="upgrade"):
            action()
    assert contents("run") == before


def test_damaged_and_missing_parts_are_named_and_played_again(cli):
    short(330_000, "run")
    rows, (first, second, third, fourth, _, last) = games_in("run"), parts_in("run")
    flipped = bytearray(first.read_bytes())
    flipped[len(flipped) // 2] ^= 1
    first.write_bytes(flipped)
    second.write_bytes(second.read_bytes()[:-10])
    third.write_bytes(fourth.read_bytes())
    last.unlink()
    summary = cli("summary run --json").json
    assert (summary["damaged"], summary["missing"]) == ([first.name, second.name, third.name], [last.name])
    assert (summary["games"], summary["complete"]) == (2 * 65_536, False)
    assert len(simsorry.open_run("run").to_pandas()) == 2 * 65_536
    assert second.name in cli("summary run").out
    short(330_000, "run")
    assert games_in("run").equals(rows)


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_is_finished_by_the_same_command(how, cli):
    arguments = [*SHORT_RUN, "--games", "4M", "--out", "run"]
    process = started(*arguments)
    wait_for(lambda: len(parts_in("run")) >= 2)
    process.send_signal(signal.SIGSTOP)  # So that it cannot finish while the second command tries.
    second = cli("", *arguments)
    process.send_signal(how)
    process.send_signal(signal.SIGCONT)
    assert "another command is writing" in second.err
    _, err = process.communicate()
    if how == signal.SIGINT:
        assert (process.returncode, err.splitlines()[-1]) == (130, " ".join(["simsorry", *arguments]))
    assert 0 < len(games_in("run")) < 4_000_000
    assert cli("", *arguments).status == 0
    assert games_in("run").equals(short("4M", "whole").to_pandas())
    assert sorted(path.name for path in Path("run").iterdir()) == ["games", "run.json"]


def test_ctrl_c_stops_endless_games():
    process = started(
        "run",
        "random",
        "--set",
        "max_turns=1000000",
        "--set",
        "may_pass_turn_off=true",
        "--set",
        "land_on_own=bump",
        "--pawns",
        8,
        "--out",
        "run",
    )
    wait_for(Path("run/games").exists)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert process.returncode == 130


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "run greedy random --pawns 1 --games 200k",
        "compare greedy random --pawns 1 --games 200k",
        "sweep --vary pawns=1..3 --games 2k",
        "design --goal turns<=60 --players 2 --pawns 2 --games 2k --generations 2",
        "report --rules express --games 500",
        "tune --players 2 --pawns 1 --games 20k",
        "train --players 2 --pawns 1 --games 2k",
    ],
)
def test_after_a_full_disk_the_same_command_finishes(command, cli, monkeypatch):
    def answer(folder):
        ignored = ("out", "games_per_second", "repeat")
        return json.loads(
            cli(command, "--json", "--out", folder).out, object_hook=lambda d: {k: d[k] for k in d if k not in ignored}
        )

    whole, calls, fsync = answer("whole"), [], os.fsync

    def filling(file):
        is_file = stat.S_ISREG(os.fstat(file).st_mode)
        calls.extend([file] * is_file)
        if is_file and len(calls) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(file)

    monkeypatch.setattr(os, "fsync", filling)
    failed = cli(command, "--out", "cut")
    assert (failed.status, failed.err.count("\n")) == (1, 1)
    assert answer("cut") == whole
    with claimed(Path("cut")):
        assert cli(command, "--out", "cut").status == 2


def cards_in(steps):
    return sum(step["card"] is not None for step in steps)


def rolls_in(steps):
    """With two dice, a step begins a roll unless it plays on with what the step before has left."""
    dice = [step for step in steps if step["step"] == "card"]
    goes_on = (one["card"] and len(two["hand"]) == len(one["hand"]) - 1 for one, two in pairwise(dice))
    return len(dice) - sum(map(bool, goes_on))


def check_replays(run, plugins=(), played_in=cards_in):
    rows = run.to_pandas()
    for row in rows.iloc[[0, len(rows) // 2, -1]].itertuples():
        game = simsorry.replay(run, row.game, plugins=plugins).to_dict()
        assert (game["winner"], game["turns"]) == (None if pandas.isna(row.winner) else row.winner, row.turns)
        assert played_in(game["steps"]) == row.cards
        assert game["seats"][0]["strategy"] == row.strategy_0


@pytest.mark.slow
@pytest.mark.parametrize("edition", EDITIONS)
def test_every_edition_replays_with_every_kind_of_strategy(edition):
    kinds = ["random", "greedy", EXAMPLE] + ["expert"] * (edition != "express")
    kinds += ["lookahead:expert"] * (edition in editions_of("board") and edition != "parcheesi")
    run = simsorry.compare(kinds, rules=edition, games=1, settings={"max_turns": 150})
    played_in = rolls_in if edition == "parcheesi" else cards_in
    check_replays(run, [EXAMPLE], played_in)
    check_replays(simsorry.simulate(rules=edition, games=3, rounds=3), played_in=played_in)


@pytest.mark.parametrize("name", ["champion", "perfect", "rollout:expert", "forgetful:champion"])
def test_strong_players_replay(name):
    check_replays(
        simsorry.simulate([name, "greedy"], rules=Rules.load("classic", reshuffle="always", **SHORT), games=3)
    )


def test_a_run_keeps_its_rules_and_strategies():
    run = simsorry.simulate(
        [write("a.toml", "[weights]\nbumps = 3"), "random"], rules=write("r.toml", "pawns = 2"), games=20
    )
    os.remove("a.toml"), os.remove("r.toml")
    check_replays(run)


@pytest.mark.slow
def test_opening_a_run_runs_no_code(cli):
    source = "open('ran', 'w').close()\ndef score(options):\n    print('noise')\n    return options.random\n"
    assert (
        cli("run random --games 9 --pawns 1 --out run --json", write("mine.py", source) + ":score").json["games"] == 9
    )
    os.remove("ran")
    for command in ("summary run", "export run --per-game", "plot run", "report run --out r.html"):
        assert started(*command.split()).wait() == 0
    assert "--plugin" in cli("replay run 0").err
    assert "hash" in cli("replay run 0 --plugin", write("other.py", source + "#")).err
    assert not Path("ran").exists()
    assert cli("replay run 0 --json --plugin mine.py").json["game"] == 0


def test_picking_a_game(cli):
    rows = simsorry.simulate(settings=SHORT | {"max_turns": 60}, games=200, out="run").to_pandas()
    assert cli("replay run --longest --json").json["game"] == rows["turns"].idxmax()
    assert cli("replay run --unfinished --json").json["game"] == rows["winner"].isna().idxmax()
    assert "no game 200" in cli("replay run 200").err
    assert "red:S yellow:S" in cli("replay run 0 --turn 0").out


def test_one_turn_of_a_long_game_puts_only_that_turn_into_words(cli, monkeypatch):
    stalling = write("stall.toml", "[weights]\nprogress = -1")
    cli(f"run {stalling} --set must_move=false --set max_turns=30000 --games 1 --out run")
    described = []
    monkeypatch.setattr(replaying, "describe", lambda *step: described.append(step) or describe(*step))
    assert "yellow plays" in cli("replay run 0 --turn 29999").out
    assert 0 < len(described) < 10
    assert "moves are left out here" in cli("replay run 0").out


@pytest.mark.parametrize("own", ["expert.toml", "expert.py"])
def test_a_users_file_does_not_pass_for_the_built_in_of_its_name(own, cli):
    write("expert.toml", "[weights]\nbumps = 1"), write("expert.py", Path(EXAMPLE).read_text())
    assert cli(f"run {own} greedy --games 8 --out run").status == 0
    assert "differs in strategies" in cli("run expert greedy --games 16 --out run").err


def test_a_step_that_was_kept_in_another_shape_is_played_again():
    old, new = (dataclasses.make_dataclass("Step", [(name, int)]) for name in ("turns", "cards"))
    assert Journal(Path()).remember("step", lambda: [old(1)], list[old]) == [old(1)]
    assert Journal(Path()).remember("step", lambda: [old(2)], list[old]) == [old(1)]
    assert Journal(Path()).remember("step", lambda: [new(3)], list[new]) == [new(3)]
