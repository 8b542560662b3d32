"""A game of the user's own, with examples/pig.py as the model."""

import json
import pickle
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, ROOT, games_in, write

import simsorry
from simsorry.core.players import Player
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules
from simsorry.small_game_driver.window import fits_a_window
from simsorry.strategies.catalogue import load_strategy

PIG = ROOT / "examples" / "pig.py"
SOURCE = PIG.read_text()


def apart(*words):
    """Runs a command in a process of its own, in which no game's file has been loaded."""
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, check=False)


def test_pig_has_the_odds_that_follow_from_its_rules():
    """With a goal of 2, any roll but a 1 wins. So the first seat wins 5/6 + 1/36 x 5/6 + ... = 6/7 of the games."""
    run = simsorry.simulate("expert", rules=PIG, settings={"goal": 2}, games=40_000, save=False)
    rate = run.to_dict()["seats"][0]["win_rate"]
    assert rate["low"] < 6 / 7 < rate["high"] < rate["low"] + 0.01


def test_a_long_turn_never_repeats_its_rolls():
    """A turn's counter has room for eight numbers, and the ninth must not be that of the next turn or the first."""
    kind, faces = kind_of(load_rules(PIG, goal=1000, max_turns=2)), [[] for _ in range(3000)]
    always_rolling = Player(ask=lambda decisions: decisions.options["card"] == 0)
    for games, before, _ in kind.batch([always_rolling] * 2, kind.new_games(np.arange(3000)), (1, 2)).log():
        for game, face in zip(games[before["go"] > 0], before["state"]["face"][before["go"] > 0], strict=True):
            faces[game].append(int(face))
    long = np.array([[each[0], each[8], each[each.index(1) + 1]] for each in faces if each.index(1) > 8])
    assert len(long) > 400
    assert 0.1 < (long[:, 1] == long[:, 0]).mean() < 0.3
    assert 0.1 < (long[:, 1] == long[:, 2]).mean() < 0.3


@pytest.mark.parametrize(
    ("game", "settings"), [(PIG, {"players": 3}), (PIG, {"goal": 900, "hold_at": 70, "max_turns": 150}), ("shakin", {})]
)
def test_games_that_are_played_together_are_those_that_are_played_one_by_one(game, settings):
    """Logging plays them one by one. The games take several calls, have long turns, or begin after their first roll."""
    rules = load_rules(game, **settings)
    kind, names = kind_of(rules), ["sloppy:expert", "random", "greedy", "expert"][: rules.players]
    players = [replace(load_strategy(name, rules).player(rules), stream=seat) for seat, name in enumerate(names)]
    together = kind.new_games(np.arange(1500))
    together[:100] = kind.options(together[:100]).games
    one_by_one = together.copy()
    assert fits_a_window(kind.code)
    kind.batch(players, together, (1, 2**32 - 1)).play()
    assert list(kind.batch(players, one_by_one, (1, 2**32 - 1)).log())
    assert together.tobytes() == one_by_one.tobytes()


def test_it_gets_counts_sweeps_questions_and_a_report(cli, without_pictures):
    share = cli('count "action = \'bust\'" --given "go > 0" --games 2000 --json --rules', PIG).json["share"]
    assert share["low"] < 1 / 6 < share["high"] < 0.18
    assert len(cli("sweep expert --vary goal=10,20 --games 50 --json --rules", PIG).json["cells"]) == 2
    assert cli("ask --change goal=50 --games 500 --json --rules", PIG).json["effects"]
    assert cli("report --set goal=30 --games 240 --out pig.md --rules", PIG).status == 0
    assert "goal is 30" in Path("pig.md").read_text()


def test_a_plugin_can_read_the_state():
    def hold_at_20(options):
        assert options.state.dtype.names == ("banked", "pot", "is_rolling", "face")
        return (options.card == "roll") == (options.state["pot"] < 20)

    one, two = (
        simsorry.simulate(each, rules=PIG, games=200, save=False).to_pandas() for each in (hold_at_20, "expert")
    )
    assert one["turns"].equals(two["turns"])


def test_the_file_as_people_save_it_is_the_same_game():
    write("pig.py", b"\xef\xbb\xbf" + SOURCE.replace("\n", "\r\n").encode())
    assert load_rules("pig.py") == load_rules(PIG) == pickle.loads(pickle.dumps(load_rules(PIG)))


@pytest.mark.slow
def test_an_edit_reuses_no_run_and_no_kernel_and_a_saved_run_runs_no_code(cli):
    write("pig.py", SOURCE + "\nopen('ran', 'w').close()\n")
    assert apart("run", "--rules", "pig.py", "--games", 200, "--out", "old").returncode == 0
    Path("ran").unlink()
    assert apart("summary", "old").returncode == 0
    refused = apart("replay", "old", 3)
    assert (refused.returncode, "--plugin" in refused.stderr, Path("ran").exists()) == (2, True, False)
    replayed = json.loads(apart("replay", "old", 3, "--plugin", "pig.py", "--json").stdout)
    assert replayed["turns"] == games_in("old")["turns"][3]
    assert cli("run --rules pig.py --games 300 --out old").status == 0
    write("pig.py", SOURCE.replace("luck, 6", "luck, 20"))
    assert apart("replay", "old", 3, "--plugin", "pig.py").returncode == 2
    assert cli("run --rules pig.py --games 300 --out old").status == 2
    assert cli("run --rules pig.py --games 300 --out new").status == 0
    assert games_in("new")["turns"].mean() < games_in("old")["turns"].mean() / 2


@pytest.mark.parametrize(
    ("file", "text", "command"),
    [
        ("mine.toml", 'base = "pig.py"', "run --rules mine.toml"),
        ("mine.toml", 'kind = "own"', "run --rules mine.toml"),
        (
            "q.toml",
            '[[question]]\nid = "x"\nquestion = "X?"\nmethod = "seats"\nrules = "pig.py"',
            "ask x --questions q.toml",
        ),
        ("games.csv", "players,minutes,rules\n2,5,pig.py", "playtests games.csv"),
    ],
)
def test_no_file_can_name_code(file, text, command, cli):
    write("pig.py", SOURCE + "\nopen('ran', 'w').close()\n")
    write(file, text)
    outcome = cli(command)
    assert (outcome.status, "cannot name a game that is code" in outcome.err, Path("ran").exists()) == (2, True, False)


def check_mistake(cli, old, new, blamed, cause):
    source = SOURCE.replace(old, new)
    write("pig.py", source)
    outcome = cli("run expert greedy --rules pig.py --games 20")
    message = outcome.err.splitlines()[-1]
    assert (outcome.status, cause in message, len(message) < 250) == (2, True, True), outcome.err
    line = re.search(r"pig\.py(?:, line (\d+))?: ", message)[1]
    assert blamed in source.splitlines()[int(line) - 1] if blamed else not line


@pytest.mark.parametrize(
    "mistake",
    [
        ("def distance(state, rules, seat):", "def distance(state, rules, seat)", "def distance", "SyntaxError"),
        ("def distance(state, rules, seat):", "def distance(state, seat):", "def distance", "other arguments"),
        ("def legal(", "def allowed(", "", "no function legal"),
        ('"pot": 0', '"pot": 0.5', "", "whole number"),
        ('"pot": 0', '"size": 0', "", "cannot name"),
        ('"bust"]', '"Roll"]', "", "twice"),
        ('"goal": 100', '"goal": "far"', "", "the setting goal"),
        ("1 + random_below(luck, 6)", "__import__('numpy').random.randint(1, 7)", "randint", "cannot use `random`"),
        ("move == ROLL:", "MOVES[move] == 'roll':", "MOVES[move]", "only numbers"),
        ("state.pot = 0\n", "state.banked = [0] * 6\n", "[0] * 6", "cannot make a list"),
        ("rules.goal - state.banked[seat]", "state.banked.max()", ".max()", "write max("),
        ("rules.goal < 1", "rules.gaol < 1", "gaol", "AttributeError"),
    ],
)
def test_a_mistake_in_what_it_declares_gets_one_line(mistake, cli):
    check_mistake(cli, *mistake)


@pytest.mark.slow
@pytest.mark.parametrize(
    "mistake",
    [
        ("moves[BUST] = True", "pass", "def legal", "allows no move"),
        ("state.banked[seat] += state.pot", "state.banked[seat + state.pot] += 1", "+= 1", "IndexError"),
        ("state.banked[seat] += state.pot", "state.banked[seat] += 9 // state.pot", "9 //", "division by zero"),
        ("state.banked[seat] += state.pot", "state.banked[seat] += state.pott", "pott", "pott is not in STATE"),
        ("state.pot = 0\n", "state.pot = len(str(seat))\n", "len(", "cannot be compiled"),
        ("state.pot = 0\n", "while state.pot != 7:\n        state.pot %= 50\n", "while", "has gone round"),
        ("return (seat + 1) % rules.players", "return seat + 1", "def play", "does not exist"),
        ("return (seat + 1) % rules.players", "seat = 0", "def play", "returns nothing"),
        (
            "return (seat + 1) % rules.players",
            "state.banked[seat] = 0\n    return seat",
            "def play",
            "lets a turn last",
        ),
    ],
)
def test_a_mistake_in_its_functions_gets_one_line_with_its_place(mistake, cli):
    check_mistake(cli, *mistake)


def test_a_move_that_looks_at_what_is_hidden_is_refused(cli):
    hiding = "def hide(state, rules, seat):\n    state.pot = 0\n\n\ndef distance"
    check_mistake(cli, "def distance", hiding, "def ", "looks at what `hide` removes")


def test_what_the_manual_allows_compiles_and_the_commands_that_are_suggested_run(cli):
    plain = "PIPS[random_below(luck, 6)] + 0 * (min(state.banked) + max(state.banked) + halved(sum(state.banked)))"
    more = "\nPIPS = [1, 2, 3, 4, 5, 6]\n\ndef halved(n):\n    while n > 1:\n        n //= 2\n    return n\n"
    write("pig.py", SOURCE.replace("1 + random_below(luck, 6)", plain) + more)
    for command in ("count \"action = 'bust'\" --games 20", "play --set goal=5"):
        outcome = cli(command, "--rules", "pig.py", typed="1\n" * 50)
        [suggested] = re.findall(r"^simsorry (replay .*)", outcome.out, re.MULTILINE)
        assert ("--plugin pig.py" in suggested) == command.startswith("play")
        assert cli(suggested, *["--games", 20] * command.startswith("play")).status == 0


@pytest.mark.slow
def test_random_play_is_as_long_as_in_openspiel():
    pyspiel, chance, lengths = pytest.importorskip("pyspiel"), np.random.default_rng(0), []
    game = pyspiel.load_game("pig", {"horizon": 100_000})
    for state in (game.new_initial_state() for _ in range(1500)):
        decisions = 0
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            actions = state.legal_actions()
            state.apply_action(actions[int(chance.random() * len(actions))])
        lengths.append(decisions)
    moves = simsorry.simulate("random", rules=PIG, games=6000, save=False).trace(columns=["action"]).read_pandas()
    assert (moves["action"] != "bust").sum() / 6000 == pytest.approx(
        np.mean(lengths), abs=4.5 * np.std(lengths) / 1500**0.5
    )


def test_the_refusal_of_a_sheet_does_not_take_the_game_for_an_edition(cli):
    assert "`simsorry rules YOUR_FILE`" in cli("rules --sheet", PIG).err
