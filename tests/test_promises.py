"""What a release keeps for good: its public surface, and the files that users stored with it."""

import hashlib
import inspect
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import typer
from helpers import COMMAND, ROOT, games_in, matches_record, write

import simsorry
from simsorry import own_game
from simsorry.cli import build
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules
from simsorry.small_game_driver.game_files import HOOKS
from simsorry.strategies.features import FEATURES
from simsorry.strategies.solver import solution_path

RELEASES = {"1.0.0": "98753621dab23eb6", "1.1.0": "695a726edccf5783", "1.2.0": "e426a5841c20b12e"}
# A default that gave wrong results may change. Ten seconds a turn charged nothing for a card that draws again.
CORRECTED_DEFAULTS = {"*pace=10": "*pace=None"}
STORED = ROOT / "tests/stored"
POSITION = "'red:S,S,14,z2 yellow:S,40,41,H'"
FEW = "--players 2 --pawns 1 --games 48"
FIRST_RUNS = {
    "run": "run weights.toml network.npz --rules rules.toml --detail --games 40",
    "match": "run greedy random --rules points --to-score 100 --games 5",
    "express": "run example.py greedy --rules express --games 20",
    "compare": "compare lookahead:weights.toml greedy --vary deck=deck.csv --vary pawns=1,2 --games 20",
    "sweep": "sweep greedy random --rotate --vary jump_own=true,false --precision 1% --games 20",
}
SECOND_RUNS = {
    "tokens": "run weights.toml tokens.npz --rules tokens.toml --detail --games 20",
    "hands": "run hands.npz sloppy:greedy --pawns 2 --set hand=2 --set board.side_length=8 --set board.slides=[]",
    "dice": "run casual --rules dice.toml --games 20",
    "position": f"run expert casual --position {POSITION} --turn yellow --games 20",
    "named": "compare bold=greedy expert --pawns 2 --vary weights.bold.bumps=0,40 --games 20",
}
THIRD_RUNS = {
    "effects": "run knowing.toml casual --rules invented.toml --detail --games 20",
    "sizes": "sweep greedy --rules invented.toml --vary players=2..4 --games 20",
    "spin": "run expert greedy --rules spin --deck deck.xlsx --games 20",
    "stacks": "run stacks.npz knowing.toml --rules ludo-stars --players 2 --pawns 2 --games 20",
    "two-dice": "compare expert greedy --rules parcheesi --games 20",
    "even": "run casual --rules even.toml --pace games.csv --games 20",
    "shakin": "run expert greedy --rules shakin --set faces.blank=1 --games 20",
    "revenge": "compare expert random --rules revenge --vary hand=3,5 --games 20",
    "sliders": "run expert random --rules sliders --players 2 --set scatter.red=0.15 --games 20",
    "own": "run bold.py expert --rules pig.py --set goal=50 --games 20",
}
RUNS = {"format-1": FIRST_RUNS, "1.1.0": SECOND_RUNS, "1.2.0": THIRD_RUNS}  # These are by their folders.
# Each game was left paused. With its command goes what would be typed to play on.
PLAYED_GAMES = {
    "1.1.0/played": ("play casual --rules fire-and-ice --pawns 2", "1\n"),
    "1.1.0/played-express": ("play greedy --rules express", "1\n"),
    "1.1.0/followed": ("play --table Ann Ben --pawns 2", "2\n1\n"),
    "1.2.0/played-effects": ("play casual --rules invented.toml --players 2", "1\n"),
    "1.2.0/played-two-dice": ("play greedy --rules parcheesi --players 2", "1\n"),
    "1.2.0/played-revenge": ("play expert --rules revenge --players 2", "1\n"),
    "1.2.0/played-own": ("play expert --rules pig.py", "1\n"),
    "1.2.0/followed-ludo": ("play --table Ann Ben --rules ludo", "6\n1\n"),
}
JSON_COMMANDS = [
    f"run {FEW} --detail --rounds 2 --precision 1% --out run",
    "summary run",
    "plot run",
    "replay run 0 --review --games 300",
    f"compare greedy greedy random {FEW} --vary jump_own=true,false",
    f"sweep {FEW} --vary jump_own=true,false",
    f"ask --change leave_safety=false {FEW}",
    f"ask luck {FEW}",
    "ask",
    f"ask 'must I move' {FEW}",
    f"ask wasted-sorry {FEW}",
    "count",
    f"count slid --by card {FEW}",
    f"count slid --vary jump_own=true,false {FEW}",
    f"design --goal turns<=30 --generations 1 {FEW}",
    "report --rules express --games 48",
    f"moves {POSITION} --card 7",
    f"advise {POSITION} --card 7 --games 48",
    f"advise {POSITION} --games 48",
    f"tune {FEW}",
    f"train {FEW}",
    "solve --players 2 --pawns 1 --set reshuffle=always",
    "rules",
    "rules rivals",
    "strategies",
    "strategies kind",
    "board",
    f"evaluate {POSITION} --games 48",
    f"report --brief --goal minutes<=20 {FEW}",
    f"ask even-seats --no-panel {FEW}",
    "rules --sheet",
    "kit --rules trouble",
    "playtests games.csv --games 48",
]


def parameters(function):
    """Without annotations, which name private types."""
    return ", ".join(
        "*" * (each.kind == each.KEYWORD_ONLY) + str(each.replace(annotation=each.empty))
        for each in inspect.signature(function).parameters.values()
    )


def interface_promises(text):
    """Each thing that a program may lean on: a name, an option, a parameter with its default and its place."""
    promises, lists = set(), 0
    for line in text.splitlines():
        name, bracket, rest = line.partition("(")
        if bracket:
            for at, each in enumerate(re.findall(r"(?:[^,(]|\([^)]*\))+", rest[:-1])):
                each = each.strip()
                promises |= {(name, each.lstrip("*"))} | (set() if each.startswith("*") else {(name, at, each)})
            promises.add((name, "needs", *re.findall(r"(?:^|, )\*?(\w+)(?=,|$)", rest[:-1])))
        elif line.startswith("simsorry "):
            _, command, *options = line.split()
            promises |= {(command, option) for option in ["", *options]}
            promises |= {(command, *each) for each in enumerate(word for word in options if not word.startswith("-"))}
        else:
            lists += " " in line  # The features, and each kind's fields for plug-ins.
            promises |= {(lists * (" " in line), word) for word in line.split()}
    return promises


def json_promises(text):
    lines = text.splitlines()
    return {(command, path) for command, paths in zip(lines[::2], lines[1::2], strict=True) for path in paths.split()}


def keeps_every_release(name, text, promises_in):
    """First against the releases, which nothing rewrites, and only then against the record of today."""
    for release, seal in RELEASES.items():
        folder = ROOT / "tests/promises" / release
        kept = "".join(path.read_text() for path in sorted(folder.iterdir()))
        assert hashlib.sha256(kept.encode()).hexdigest()[:16] == seal, f"the promises of {release} were edited"
        promised = (folder / name).read_text()
        for wrong, right in CORRECTED_DEFAULTS.items():
            promised = promised.replace(wrong, right)
        assert promises_in(promised) - promises_in(text) == set(), f"lost since {release}"
    matches_record(f"promises/{name}", text)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("interface.txt", " --rotate", ""),
        ("interface.txt", "*save=True", "*save=False"),
        ("interface.txt", "turn=None, card=None", "card=None, turn=None"),
        ("interface.txt", "open_run(folder,", "open_run(folder, mode,"),
        ("interface.txt", "Run.to_pandas(self)\n", ""),
        ("interface.txt", " homes", ""),
        ("json.txt", " .turns_p95", ""),
    ],
)
def test_a_loss_fails_even_while_recording(name, old, new, monkeypatch):
    monkeypatch.setenv("RECORD", "1")
    monkeypatch.setattr("helpers.ROOT", Path())
    text = (ROOT / "tests/promises" / name).read_text().replace(old, new)
    with pytest.raises(AssertionError, match="lost since"):
        keeps_every_release(name, text, json_promises if name == "json.txt" else interface_promises)


def test_the_python_interface_and_the_options():
    lines = []
    for name in simsorry.__all__:
        public = getattr(simsorry, name)
        if inspect.isfunction(public):
            lines.append(f"{name}({parameters(public)})")
        elif name != "InputError":
            members = {*dir(public), *getattr(public, "__dataclass_fields__", ())}
            for member in sorted(member for member in members if not member.startswith("_")):
                value = getattr(public, member, None)
                lines.append(f"{name}.{member}" + (f"({parameters(value)})" if callable(value) else ""))
    lines += [f"own_game.{name}({parameters(getattr(own_game, name))})" for name in own_game.__all__]
    lines += [f"a game's {name}({arguments})" for name, arguments in HOOKS.items()]
    for name, command in typer.main.get_command(build()).commands.items():
        lines.append(f"simsorry {name} {' '.join(spelling for option in command.params for spelling in option.opts)}")
    lines += [
        " ".join(names)
        for names in (FEATURES, *(kind_of(load_rules(each)).plugin_fields for each in ("classic", "express", "shakin")))
    ]
    keeps_every_release("interface.txt", "\n".join(lines) + "\n", interface_promises)


def key_paths(data, path=""):
    if isinstance(data, list):
        return {found for item in data for found in key_paths(item, path)}
    if isinstance(data, dict) and "low" not in data and not path.endswith((".deck", ".set", "cards")):
        return {found for key, value in data.items() for found in key_paths(value, f"{path}.{key}")}
    assert not isinstance(data, dict) or "low" not in data or data.keys() == {"value", "low", "high"}
    return {path}


def test_the_json_keys(cli):
    write("games.csv", "players,minutes,turns,winner\n4,30,200,red\n4,long")
    lines = [f"{command}\n  {' '.join(sorted(key_paths(cli(command, '--json').json)))}\n" for command in JSON_COMMANDS]
    keeps_every_release("json.txt", "".join(lines), json_promises)


def contains(new, old):
    """Later releases may add keys, and nothing else."""
    if isinstance(old, dict):
        return all(key in new and contains(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(contains, new, old))
    return new == (pytest.approx(old, abs=1e-9) if isinstance(old, float) else old)


def corrected(old):
    """What release 1.0.0 had wrong: rates over several seatings a deal, and gaps of over 100 points.

    It also had other words for a difference that is too close to call.
    """
    if "verdict" in old:
        close = r"Between \1 it is too close to call in \2. The difference could"
        old["verdict"] = re.sub(r"No difference is shown between (.*) in (\d+ games)\. It could", close, old["verdict"])
        old["verdict"] = old["verdict"].replace("no strategy is shown to be best", "the best is too close to call")
    if "win_rate" in old and old.get("strategy", "(rotating)") == "(rotating)":
        old["win_rate"] |= {end: pytest.approx(old["win_rate"][end], abs=0.02) for end in ("low", "high")}
    if old.get("unit") == "points" and old.get("could_be", 0) > 1:
        old |= {"difference": old["difference"] | {"low": -1, "high": 1}, "could_be": 1}
        del old["games_to_settle"]
    return old


def with_corrected_counters(old):
    """The releases' intervals of the counters that were seen left no room for bursts.

    Their values still hold, and each end has moved by less than the old interval's width.
    """
    for name, found in old.get("detail", {}).items():
        if found["value"] and name not in ("winner_deficit", "comebacks", "stuck"):
            width = found["high"] - found["low"]
            found |= {end: pytest.approx(found[end], abs=width) for end in ("low", "high")}
    return old


def code_in(command):
    return [word for word in command.split() if word.endswith(".py")]


@pytest.mark.parametrize(("folder", "name"), [(folder, name) for folder, runs in RUNS.items() for name in runs])
def test_a_stored_run_opens_whole_replays_and_extends(folder, name, cli):
    """The folders were written by releases, and are never written again."""
    shutil.copytree(STORED / folder, ".", dirs_exist_ok=True)
    command, plugins = RUNS[folder][name], code_in(RUNS[folder][name])
    stored = json.loads(
        Path(f"{name}.json").read_text(), object_hook=corrected if name in ("compare", "sweep") else None
    )
    assert contains(cli("summary --json", name).json, stored if folder == "1.2.0" else with_corrected_counters(stored))
    rows = games_in(name)
    last = rows.iloc[-1]
    assert (
        cli("replay --json", *(f"--plugin={each}" for each in plugins), name, last["game"]).json["turns"]
        == last["turns"]
    )
    moves = simsorry.open_run(name).trace(columns=["game"], plugins=plugins).read_all()
    assert set(moves["game"].to_pylist()) == set(rows["game"])
    assert cli(command, "--games", 60, "--out", name).status == 0
    grown = games_in(name)
    assert len(grown) > len(rows)
    assert grown[grown["game"].isin(rows["game"])].reset_index(drop=True).astype(rows.dtypes).equals(rows)


@pytest.mark.parametrize("path", PLAYED_GAMES)
def test_a_stored_game_replays_and_goes_on(path, cli):
    (folder, name), (command, typed) = path.split("/"), PLAYED_GAMES[path]
    shutil.copytree(STORED / folder, ".", dirs_exist_ok=True)
    stored, plugins = json.loads(Path(f"{name}.json").read_text()), [f"--plugin={each}" for each in code_in(command)]
    assert contains(cli("replay --json", *plugins, name).json, stored)
    assert cli(command, "--out", name, typed=typed * 3).status == 0
    steps = cli("replay --json", *plugins, name).json["steps"]
    assert len(steps) > len(stored["steps"])
    assert contains(steps[: len(stored["steps"])], stored["steps"])


@pytest.mark.parametrize("file", ["games.csv", "games.xlsx"])
def test_stored_playtests_are_read_whole(file, cli):
    shutil.copytree(STORED / "1.2.0", ".", dirs_exist_ok=True)
    stored = json.loads(Path("games.json").read_text().replace("games.csv", file))
    assert (stored["playtests"], stored["unread"]) == (4, [])
    assert contains(cli("playtests --games 48 --json", file).json, stored)


@pytest.mark.slow
def test_a_later_release_with_more_settings_and_a_better_champion_breaks_no_run(cli, tmp_path):
    later = tmp_path / "later"
    for folder in ("simsorry", "strategies"):
        shutil.copytree(ROOT / folder, later / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file, old, new in [
        (
            "simsorry/kinds/board/settings/house_rules.py",
            "\n\n\nSETTINGS",
            "\n    lucky_sevens: bool = False\n\n\nSETTINGS",
        ),
        (
            "simsorry/kinds/board/settings/board.py",
            "\n\n    @property\n    def track",
            "\n    moat: int = 0\n\n    @property\n    def track",
        ),
        ("strategies/expert/classic-2.toml", "[weights]", "[weights]\nown_bumps = 99"),
    ]:
        assert old in (later / file).read_text()
        (later / file).write_text((later / file).read_text().replace(old, new))
    simsorry.train(
        rules=simsorry.Rules.load("classic", players=2), games=2, out=later / "strategies/champion/classic-2.npz"
    )

    def in_later(command):
        result = subprocess.run(
            [*COMMAND, *command.split()], env=os.environ | {"PYTHONPATH": str(later)}, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    shutil.copytree(STORED / "format-1", ".", dirs_exist_ok=True)
    in_later(f"{FIRST_RUNS['run']} --games 60 --out run")
    strong = "compare champion expert lookahead:expert --set max_turns=150 --games"
    cli(strong, 12, "--out", "strong"), cli(strong, 36, "--out", "today")
    in_later(f"{strong} 36 --out strong"), in_later(f"{strong} 36 --out better")
    assert games_in("strong").equals(games_in("today"))
    assert not games_in("better").equals(games_in("today"))
    usual = "run --games 9 --json"
    assert cli(usual).json["out"] == json.loads(in_later(usual))["out"]
    assert json.loads(in_later(f"{usual} --set lucky_sevens=true"))["out"] != cli(usual).json["out"]


def test_default_folders_and_solutions_keep_the_names_of_the_first_release(cli):
    assert cli("run greedy random --games 9 --json").json["out"] == "runs/run-classic-greedy-random-8d687cd9"
    assert (
        solution_path(load_rules("classic", players=2, pawns=1, reshuffle="always")).name
        == "01f17b59a3e2bd0095f43288.npz"
    )


def test_a_card_keeps_its_keys(cli):
    cards = cli("rules --json --set cards.7.push=1 --set cards.7.sorry=true").json["cards"]
    assert cards["2"] == {"copies": 4, "forward": 2, "start": True, "again": "must"}
    assert cards["7"] == {"copies": 4, "forward": 7, "split": True, "sorry": True, "push": 1}
    assert (cards["4"], cards["11"]) == ({"copies": 4, "back": 4}, {"copies": 4, "forward": 11, "swap": True})
