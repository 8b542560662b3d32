"""What a release keeps for good: its public surface, and the files that users stored with it."""

import inspect
import json
import shutil
from pathlib import Path

import pytest
import typer
from helpers import ROOT, games_in, matches_record

import simsorry
from simsorry.cli import build
from simsorry.strategies.features import FEATURES
from simsorry.strategies.view import BOARD_FIELDS, EXPRESS_FIELDS

STORED = ROOT / "tests/stored/format-1"
POSITION = "'red:S,S,14,z2 yellow:S,40,41,H'"
FEW = "--players 2 --pawns 1 --games 48"
KEPT_RUNS = {
    "run": "run weights.toml network.npz --rules rules.toml --detail --games 40",
    "match": "run greedy random --rules points --to-score 100 --games 5",
    "express": "run example.py greedy --rules express --games 20",
    "compare": "compare lookahead:weights.toml greedy --vary deck=deck.csv --vary pawns=1,2 --games 20",
    "sweep": "sweep greedy random --rotate --vary jump_own=true,false --precision 1% --games 20",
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
]


def parameters(function):
    """Without annotations, which name private types."""
    return ", ".join(
        "*" * (each.kind == each.KEYWORD_ONLY) + str(each.replace(annotation=each.empty))
        for each in inspect.signature(function).parameters.values()
    )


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
    for name, command in typer.main.get_command(build()).commands.items():
        lines.append(f"simsorry {name} {' '.join(spelling for option in command.params for spelling in option.opts)}")
    lines += [" ".join(names) for names in (FEATURES, BOARD_FIELDS, EXPRESS_FIELDS)]
    matches_record("promises/interface.txt", "\n".join(lines) + "\n")


def key_paths(data, path=""):
    if isinstance(data, list):
        return {found for item in data for found in key_paths(item, path)}
    if isinstance(data, dict) and "low" not in data and not path.endswith((".deck", ".set", "cards")):
        return {found for key, value in data.items() for found in key_paths(value, f"{path}.{key}")}
    return {path}


def test_the_json_keys(cli):
    lines = [f"{command}\n  {' '.join(sorted(key_paths(cli(command, '--json').json)))}\n" for command in JSON_COMMANDS]
    matches_record("promises/json.txt", "".join(lines))


def contains(new, old):
    """Later releases may add keys, and nothing else."""
    if isinstance(old, dict):
        return all(key in new and contains(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(contains, new, old))
    return new == (pytest.approx(old, abs=1e-9) if isinstance(old, float) else old)


def corrected(old):
    """What release 1.0.0 had wrong: rates over several seatings a deal, and gaps of over 100 points."""
    if "win_rate" in old and old.get("strategy", "(rotating)") == "(rotating)":
        old["win_rate"] |= {end: pytest.approx(old["win_rate"][end], abs=0.02) for end in ("low", "high")}
    if old.get("unit") == "points" and old.get("could_be", 0) > 1:
        old |= {"difference": old["difference"] | {"low": -1, "high": 1}, "could_be": 1}
        del old["games_to_settle"]
    return old


@pytest.mark.parametrize("name", KEPT_RUNS)
def test_a_stored_run_opens_whole_replays_and_extends(name, cli):
    """The folders were written by release 1.0.0 and are never written again."""
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    stored = json.loads(
        Path(f"{name}.json").read_text(), object_hook=corrected if name in ("compare", "sweep") else None
    )
    assert contains(cli("summary --json", name).json, stored)
    rows = games_in(name)
    last = rows.iloc[-1]
    assert cli("replay --json --plugin example.py", name, last["game"]).json["turns"] == last["turns"]
    assert cli(KEPT_RUNS[name], "--games", 60, "--out", name).status == 0
    grown = games_in(name)
    assert len(grown) > len(rows)
    assert grown[grown["game"].isin(rows["game"])].reset_index(drop=True).astype(rows.dtypes).equals(rows)
