"""The command line's promises: its keys, its refusals, its help, and every command in the manual."""

import re
import shlex
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer
from helpers import COMMAND, EXAMPLE, ROOT, write

from simsorry.cli import COMMANDS, build

pytestmark = pytest.mark.usefixtures("with_shared_fits")

POSITION = "'red:S,S,14,z2 yellow:S,40,41,H'"
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run gredy", "did you mean 'greedy'"),
        ("run --rules clasic", "did you mean 'classic'"),
        ("run --rules missing.toml", "missing.toml"),
        ("run --set jump_onw=false", "did you mean 'jump_own'"),
        ("run --set jump_own", "KEY=VALUE"),
        ("run --pawns many", "--pawns"),
        ("run --pawns 3 --set pawns=2", "disagree"),
        ("run --gmaes 5", "--games"),
        ("run --games 0", "games is"),
        ("run --seed -1", "seed is"),
        ("run --threads 0", "threads is"),
        ("run --precision 5", "precision is"),
        ("run --rounds 2 --to-score 5", "keep one"),
        ("run --plot out.gif", ".png"),
        ("run greedy random --players 3", "2 strategies for 3 players"),
        ("run a.toml", "a.toml"),
        ("run a.npz", "a.npz"),
        ("run --rules ~no-such-user.toml", "cannot read"),
        ("run lookahead:random", "scores positions"),
        ("run expert --rules express", "expert does not work in Express"),
        ("run --detail --rules express", "--detail does not work in Express"),
        ("run --pawns 3 --rules express", "pawns has no meaning in Express"),
        ("run --cluster local:none", "local:N"),
        ("compare greedy", "name 2 to 16"),
        ("sweep", "--vary"),
        ("sweep --vary pawns=4..1", "backwards"),
        ("sweep --vary max_turns=1..9999 --vary pawns=1..8", "limit of 10,000"),
        ("summary nowhere", "not a saved run"),
        (f"moves {POSITION}", "--card"),
        (f"moves {POSITION} --card 6", "unknown card"),
        ("rules --set cards.skip.copies=2", "action"),
        ("run --set exact_count=false", "overshoot"),
        ("count 'turns > 300'", "game_turns"),
        ("count \"action = 'bump'\"", "bumped > 0"),
        ("ask 'what if my son had 2 pawns'", "ask handicap"),
        ("play Ann Ben", "NAME=you"),
        (f"moves {POSITION} --card 7 --turn blue", "red, yellow"),
        (f"moves {POSITION} --card 7 --pawns 3", "position has"),
        (f"advise {POSITION} --hand 1,2", "allow 1"),
        ("advise 'red:H yellow:S'", "already won"),
        ("design --goal fun>=3", "unknown metric"),
        ("design --goal stuck<=150", "100%"),
        ("design --goal turns<=100 --cards 200", "cannot add up"),
        ("ask conclusions", "several questions"),
        ("solve", "positions"),
        ("rum", "run"),
    ],
)
def test_bad_input_gets_one_line(command, cause, cli, tmp_path):
    outcome = cli(command)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err
    assert not list(tmp_path.iterdir())


def test_moves_in_words(cli):
    moves = cli("moves 'red:S,21,26 yellow:S,27,H' --card 3 --json").json["moves"]
    assert (moves[0]["text"], moves[0]["position"]) == ("21->28", "red:S,S,28 yellow:S,S,H")
    assert moves[0]["words"] == "21 to 24, sliding to 28; bumps red on 26 and yellow on 27"
    assert [move["text"] for move in cli("moves 'red:S yellow:S' --card 3 --json").json["moves"]] == ["pass"]


def test_every_option_is_spelled_in_small_letters():
    """typer 0.27 takes an option's capitals from its metavar, unless the option is given its name."""
    commands = typer.main.get_command(build()).commands.values()
    assert not [name for each in commands for option in each.params for name in option.opts if name != name.lower()]


def test_help_is_light_and_completion_works():
    code = (
        "import sys; from simsorry.cli import status_of; status_of(['--help']); "
        "print({'numpy', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")
    env = {"_SIMSORRY_COMPLETE": "complete_bash", "COMP_WORDS": "simsorry run --rules r", "COMP_CWORD": "3"}
    assert subprocess.check_output(COMMAND, env=env, text=True).split() == ["retro", "revenge", "rivals"]


@pytest.fixture
def without_waiting_for_requests(monkeypatch):
    """Lets `serve` do all but open a browser and answer requests for ever, which tests/web covers."""
    monkeypatch.setattr("uvicorn.Server.run", lambda server, sockets: None)
    monkeypatch.setattr("webbrowser.open", lambda address: None)


def small(command):
    """The same command with a few games, and with nothing that takes minutes."""
    words = shlex.split(command, comments=True)[1:]
    if ">" in words:
        words = words[: words.index(">")]
    if "--games" in words:
        words[words.index("--games") + 1] = "240"
    elif words[0] in ("run", "compare", "sweep", "design", "advise", "evaluate", "tune", "train") or (
        words[0] in ("ask", "count") and words[1:]
    ):
        words += ["--games", "240"]
    elif (words[0] == "report" and not words[1].startswith("runs/")) or "--review" in words:
        words += ["--games", "24"]
    return words + ["--generations", "1"] * (words[0] == "design")


@pytest.mark.slow
@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_has_an_example_that_runs(name, cli, without_pictures, without_waiting_for_requests):
    example = import_module(f"simsorry.cli.{name}").EXAMPLE
    assert example in cli(name, "--help").out
    cli("run greedy random --games 200 --out runs/mine")
    write("mine.toml", "pawns = 2"), write("games.csv", "players,minutes\n4,20")
    outcome = cli("", *small(example))
    assert outcome.status == 0, outcome.err


@pytest.mark.slow
@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_the_manual_runs(page, cli, without_pictures, without_waiting_for_requests):
    """Saves each block that opens with a file's name, and runs each command and each Python block."""
    Path("strategies").mkdir()
    write("strategies/example.py", Path(EXAMPLE).read_text())
    text = page.read_text()
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if named := re.match(r"# (\S+\.\w+)\n", block):
            write(named[1], block)
        elif language == "python" and (find_spec("pettingzoo") or "pettingzoo_env" not in block):
            exec(re.sub(r"games=[\w\"]+", "games=240", block), {})
        for line in block.replace("\\\n", "").splitlines() if language == "sh" else ():
            if line.startswith("simsorry ") and not re.search(r"--cluster (tcp|tls)|--install-completion", line):
                outcome = cli("", *small(line))
                assert outcome.status == 0, (line, outcome.err)
                if " > " in line:
                    write(line.split(" > ")[1].split()[0], outcome.out)
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link
