"""Nothing that user code played is reused once that code plays otherwise, and no job costs another its result."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import SHORT, contents, games_in, write

import simsorry
from simsorry import InputError, Rules

AGENT = """
import pathlib, numpy
w = numpy.load(pathlib.Path(__file__).with_name("w.npy"))
def score(options):
    return w * options.own.sum(axis=1)
"""
TWO_PAWNS = Rules.load("classic", players=2, pawns=2)


def train(weight, folder="."):
    Path(folder).mkdir(exist_ok=True)
    np.save(Path(folder, "w.npy"), weight)
    return write(f"{folder}/agent.py", AGENT)


def rate_of(result, name="agent"):
    return next(found["win_rate"]["value"] for found in result["strategies"] if found["name"] == name)


def test_a_retrained_plugin_gets_a_new_folder_and_the_old_one_is_kept(cli):
    command = "compare agent.py greedy --pawns 2 --games 400 --json"
    train(1)
    bad = cli(command).json
    before = contents(bad["out"])
    train(-1)
    outcome = cli(command)
    assert rate_of(bad) + 0.2 < rate_of(outcome.json) == rate_of(cli(command, "--no-save").json)
    assert (outcome.json["out"], "plays otherwise" in outcome.err) == (bad["out"] + "-2", True)
    assert cli(command).json == outcome.json | {"games_per_second": None}
    train(1)
    assert cli(command).json == bad | {"games_per_second": None}
    assert contents(bad["out"]) == before


@pytest.mark.parametrize(
    "command",
    [
        "run agent.py greedy --games",
        "run rollout:agent.py greedy --set max_turns=12 --set start_move=count --games",
        "run agent.py greedy --rounds 2 --games",
        "sweep agent.py greedy --rotate --vary jump_own=true,false --games",
    ],
)
def test_a_named_folder_extends_only_while_the_plugin_plays_the_same(command, cli):
    train(1)
    assert [cli(command, games, "--pawns", 2, "--out", "run").status for games in (4, 8)] == [0, 0]
    before, _ = contents("run"), train(-1)
    outcome = cli(command, 16, "--pawns", 2, "--out", "run")
    assert (outcome.status, "plays otherwise" in outcome.err, contents("run")) == (2, True, before)


def closure(late):
    def score(options):
        return np.where(options.turn > 120, late, -1) * options.own.sum(axis=1)

    return score


def test_functions_that_differ_only_late_in_the_game_do_not_share_games():
    one, two = (simsorry.simulate([closure(late), "greedy"], games=200) for late in (1, -1))
    assert one.to_dict()["out"] != two.to_dict()["out"]
    assert two.to_pandas().equals(simsorry.simulate([closure(-1), "greedy"], games=200, save=False).to_pandas())
    assert not one.to_pandas().equals(two.to_pandas())


def test_two_copies_of_a_plugin_each_load_their_own_data():
    result = simsorry.compare([train(1, "a"), train(-1, "b")], rules=TWO_PAWNS, games=400, save=False).to_dict()
    assert rate_of(result, "agent#2") > 0.6


def test_rows_never_contradict_their_summary(monkeypatch):
    weight = [1]

    def score(options):
        return weight[0] * options.own.sum(axis=1)

    unsaved, saved = (simsorry.simulate(score, rules=TWO_PAWNS, games=50, save=save) for save in (False, True))
    monkeypatch.setattr("simsorry.experiments.saved_runs._ROOM_FOR_GAMES", 0)
    too_large, weight[0] = simsorry.simulate(score, rules=TWO_PAWNS, games=50, save=False), -1
    assert unsaved.to_pandas().equals(games_in(saved.to_dict()["out"]))
    with pytest.raises(InputError, match="plug-in has changed"):
        too_large.to_pandas()
    shutil.rmtree(Path(saved.to_dict()["out"], "games"))
    with pytest.raises(InputError, match="have changed since"):
        saved.to_pandas()


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "tune --against agent.py --games 240",
        "design --strategy agent.py --minimise turns --generations 1 --games 48 --set max_turns=30",
    ],
)
def test_a_job_does_not_reuse_steps_that_another_model_played(command, cli):
    command, _ = f"{command} --players 2 --pawns 2 --json", train(1)
    first, named = cli(command).json, cli(command, "--out", "named").json
    before, _ = contents("named"), train(-1)
    assert cli(command).json["out"] != first["out"] != named["out"]
    assert (cli(command, "--out", "named").status, contents("named")) == (2, before)


JOBS = {
    "tune --games 240": ".toml",
    "train --games 24": ".npz",
    "design --goal turns<=30 --generations 1 --games 96": ".toml",
}


@pytest.mark.slow
@pytest.mark.parametrize("command", JOBS)
def test_another_jobs_result_is_never_lost(command, cli):
    command, file = f"{command} --players 2 --pawns 1", Path("mine" + JOBS[command])
    assert cli(command, "--out", "folder").status == 0
    before, other = contents("folder"), cli(command, "--out", "folder", "--seed", 1)
    assert (other.status, "another job" in other.err) == (2, True)
    assert (cli(command, "--out", "folder").status, contents("folder")) == (0, before)

    assert [cli(command, "--out", file).err for _ in range(2)] == ["", ""]
    earlier = file.read_bytes()
    assert "is kept as mine.earlier-1" in cli(command, "--out", file, "--seed", 1).err
    assert file.with_stem("mine.earlier-1").read_bytes() == earlier != file.read_bytes()
    assert sorted(path.name for path in Path().iterdir()) == ["folder", f"mine.earlier-1{file.suffix}", file.name]


def test_reports_on_other_games_get_other_folders():
    runs = [simsorry.simulate(settings=SHORT, games=30, seed=seed, save=False) for seed in (0, 1)]
    assert len({simsorry.report(run).to_dict()["out"] for run in runs}) == 2


# As a product of matrices does, it rounds the last rows of a batch otherwise than the rest.
WAVERING = AGENT.replace("axis=1)", "axis=1) * (1 + 1e-15 * (numpy.arange(len(options)) >= len(options) // 4 * 4))")


def test_rounding_that_depends_on_the_batch_is_no_change_and_a_new_model_is(cli):
    train(-1.0), write("agent.py", WAVERING)
    command = "run agent.py --pawns 2 --out run --games"
    assert cli(command, 3000).status == 0
    assert not games_in("run")[:2048].equals(
        simsorry.simulate("agent.py", settings={"pawns": 2}, games=2048).to_pandas()
    )
    assert cli(command, 4000).status == 0
    np.save("w.npy", 1.0)
    assert cli(command, 5000).status == 2


@pytest.mark.slow
def test_a_report_notices_new_data_for_another_size_of_table():
    write("agent.py", AGENT.replace("return w *", "return w[options.rules.players] *"))
    findings = []
    for weight, out in ((-1, "report"), (1, "report"), (1, "fresh")):
        np.save("w.npy", [0, 0, weight, -1, -1])
        rules = Rules.load("express", players=3)
        findings.append(simsorry.report(rules=rules, strategy="agent.py", games=96, out=out).to_dict()["sections"])
    assert findings[0] != findings[1] == findings[2]


def test_another_report_in_a_folder_is_kept():
    earlier = Path(simsorry.report(rules="express", games=24, out="folder").to_dict()["out"]).read_bytes()
    simsorry.report(rules="express", games=48, out="folder")
    assert Path("folder/report.earlier-1.html").read_bytes() == earlier != Path("folder/report.html").read_bytes()
