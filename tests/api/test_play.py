"""`play`, following a real game, and the review of either."""

import io
import json
import os
import pty
import re
import select
import shutil
import subprocess
from itertools import combinations_with_replacement, product
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, write

import simsorry
from simsorry.cli import status_of
from simsorry.rules.editions import EDITIONS, editions_of
from simsorry.rules.loading import load_rules
from simsorry.tabletop.live_game import Followed

ONES = "1\n" * 900


def steps_in(cli, folder):
    return cli("replay --json", folder).json["steps"]


@pytest.mark.slow
def test_a_whole_game_through_a_terminal(cli):
    ours, theirs = pty.openpty()
    env = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm-256color"}
    game = subprocess.Popen([*COMMAND, "play", "--out", "g"], stdin=theirs, stdout=theirs, stderr=theirs, env=env)
    first, screen = iter(["help", "nonsense", "2", "undo"]), ""
    while "--review" not in screen:
        assert select.select([ours], [], [], 120)[0], screen[-500:]
        screen += os.read(ours, 65536).decode()
        if screen.endswith("help)> "):
            os.write(ours, f"{next(first, 1)}\n".encode())
    assert game.wait() == 0
    os.close(ours), os.close(theirs)
    assert "\x1b[" in screen
    assert "'nonsense' is no move" in screen
    assert f"{cli('replay g --json').json['winner_colour']} wins in turn" in screen
    assert "\x1b" not in cli("play --out straight", typed=ONES).out
    assert steps_in(cli, "g") == steps_in(cli, "straight")


@pytest.mark.parametrize("edition", EDITIONS)
def test_closed_input_saves_the_game_and_the_same_command_goes_on(edition, cli):
    command = f"play greedy --rules {edition} --set max_turns=90"
    if edition == "shakin":  # Its usual game ends after hardly a choice.
        command += " --players 4 --set action_die.sorry=20 --set action_die.slide=0 --seed 3"
    assert cli(command, "--out", "whole", typed=ONES).status == 0
    assert "goes on" in cli(command, "--out", "parts", typed="1\n1\n").out
    assert cli("replay parts --json").json["paused"]
    assert "Going on with" in cli(command, "--out", "parts", typed="u\n" + ONES).out
    assert steps_in(cli, "parts") == steps_in(cli, "whole")
    assert "paused" not in cli("replay parts --json").json


@pytest.mark.slow
@pytest.mark.parametrize("edition", [*editions_of("board"), "express"])
def test_a_table_follows_a_game_that_the_engine_dealt(edition, cli):
    """It is told each card when it asks for one, and each move by its words."""
    rules = load_rules(edition, max_turns=400)
    steps, table = simsorry.replay(None, 2, rules=rules, seats="greedy").to_dict()["steps"], Followed(rules, [])
    passed = 0
    for at, step in enumerate(steps):
        is_idle = (step["step"], step["text"]) == ("jump", "stay")  # A table passes over a jump that is no choice.
        while len(table.made) + passed <= at:
            if table.choice:
                moves = [(move.card, move.position, move.text) for move in table.options]
                table.choose(moves.index((step["card"], step["position"], step["text"])))
            elif is_idle:
                passed += 1
            else:
                cards = step["hand"] or [next(each["card"] for each in steps[at:] if each["card"])]
                if edition == "parcheesi":  # A hand may hold the undersides too, which are not told.
                    cards = cards[:2]
                table.tell([rules.card_number(card) for card in cards])
    assert table.made[-1].move.position == steps[-1]["position"]
    assert [made.move.text for made in table.made if made.move.card] == [each["text"] for each in steps if each["card"]]
    assert table.is_over == (steps[-1]["turn"] < 400)


def test_a_table_counts_discards_and_takes_back_what_was_mistyped(cli):
    typed = "1\n3\n3\n4\nundo\n3\n3\n3\nqueen\ndiscards\nhint\n"
    out = " ".join(cli("play --table Ann Ben --out t", typed=typed).out.split())
    assert "yellow (Ben) plays 3" in out
    assert "Taken back: 4." in out
    assert "only 4 of card 3" in out
    assert "1 x4, 2 x4, 3 x0, 4 x4" in out
    assert "unknown card 'queen'" in out
    assert "10,000 games" in out
    assert [step["card"] for step in steps_in(cli, "t")] == ["1", "3", "3", "3", "3"]
    cli("play --table Ann Ben --out t", typed="shuffle\n3\n")
    assert steps_in(cli, "t")[-1]["card"] == "3" and len(steps_in(cli, "t")) == 6
    assert cli("replay t --review --games 50").status == 0


def test_each_new_game_has_other_cards_and_no_folder_is_lost(cli):
    folders = [re.search(r"replay (\S+)", cli("play random --pawns 2", typed=ONES).out)[1] for _ in range(2)]
    assert steps_in(cli, folders[0]) != steps_in(cli, folders[1])
    assert "another game" in cli("play greedy --out", folders[0]).err
    cli("run --games 9 --out run")
    assert "not a game" in cli("play --out run").err
    assert cli("run --games 9 --out", folders[0]).status == 2
    file = Path(folders[0], "game.json")
    write(file, json.dumps(json.loads(file.read_text()) | {"deal": 7}))
    assert "damaged" in cli("replay", folders[0]).err


def test_an_unfinished_game_goes_on_when_an_older_folder_is_deleted(cli):
    def played(typed):
        out = cli("play random --pawns 2", typed=typed).out
        return re.search(r"replay (\S+)", out)[1], "Going on with" in out

    (first, _), (second, _), (third, _) = played(ONES), played(ONES), played("1\n")
    shutil.rmtree(first)
    assert played(ONES) == (third, True)
    assert played("") == (f"{first}-4", False)
    assert second == f"{first}-2"


def test_in_a_notebook_it_asks_through_the_input_box(cli, capsys, monkeypatch):
    """A notebook replaces `input`, and its standard input is empty."""
    prompts = []
    cli("play random --pawns 2 --out typed", typed=ONES)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    monkeypatch.setattr("builtins.input", lambda prompt: prompts.append(prompt) or "1")
    result = simsorry.play("random", settings={"pawns": 2}, out="notebook")
    assert prompts[0].startswith("red's move")
    assert "wins in turn" in capsys.readouterr().out
    assert result.to_dict()["steps"] == steps_in(cli, "typed")


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "latin-1"])
def test_a_stray_byte_and_a_name_that_the_terminal_cannot_show_stop_nothing(encoding, cli, monkeypatch):
    screen = io.TextIOWrapper(io.BytesIO(), encoding)
    with monkeypatch.context() as patch:
        patch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"1\n\xff\xfe\n3\n"), encoding))
        patch.setattr("sys.stdout", screen)
        assert status_of(["play", "--table", "Zoë", "李", "--out", "t"]) == 0
    assert b"unknown card" in screen.buffer.getvalue()
    assert screen.errors == "strict"
    assert [step["card"] for step in steps_in(cli, "t")] == ["1", "3"]
    assert "李" in cli("replay t").out


@pytest.mark.parametrize("typed", ["0", "0000000019", "9" * 5000, "-1", "1 1"], ids=lambda typed: typed[:10])
def test_a_number_that_is_no_move_plays_nothing(typed, cli):
    cli("play --out untouched")
    assert "is no move" in " ".join(cli("play --out g", typed=typed + "\n").out.split())
    assert steps_in(cli, "g") == steps_in(cli, "untouched")


@pytest.mark.parametrize("dice", [None, [["red", "wild"], ["red", "blue"], ["red", "blue"]]])
def test_a_table_takes_just_the_rolls_that_the_dice_can_show(dice):
    rules, taken = load_rules("express", **({"dice": dice} if dice else {})), set()
    for roll in combinations_with_replacement(rules.card_names, 3):
        table = Followed(rules, [])
        try:
            table.tell([rules.card_number(face) for face in roll])
            taken.add(tuple(sorted(roll)))
        except simsorry.InputError as refusal:
            assert "cannot show" in str(refusal)
            assert not table.events
    assert taken == {tuple(sorted(roll)) for roll in product(*rules.dice)}


def test_a_saved_game_with_an_impossible_roll_still_opens():
    saved = [["cards", "wild", "wild", "wild"]]
    assert Followed(load_rules("express"), saved).events == saved


def test_a_review_gives_each_player_its_own_mistakes_and_luck(cli):
    rules = "--players 2 --pawns 1 --set reshuffle=always --set must_move=false"
    cli(f"play perfect {rules} --out g", typed="2\n" * 12 + ONES)
    exact, sampled = (cli(f"replay g --review --json {judge}").json for judge in ("--strategy perfect", "--games 3000"))
    you, perfect = (
        {key: found["value"] for key, found in seat.items() if key != "colour"} for seat in exact["review"]["seats"]
    )
    assert you["mistakes"] > 0.1
    assert perfect["mistakes"] == 0
    assert {mistake["colour"] for mistake in exact["review"]["mistakes"]} == {"red"}
    won = you["opening"] - you["mistakes"] + you["luck"] - perfect["luck"]
    assert won == pytest.approx(int(exact["winner"] == 0), abs=1e-3)
    found = sampled["review"]["seats"][0]["mistakes"]
    assert found["low"] - 0.05 < you["mistakes"] < found["high"] + 0.05


@pytest.mark.slow
def test_with_hands_a_review_finds_no_luck_on_average():
    """A review that counted the cards that a player keeps as new luck at every go would find a steady gain."""
    rules = load_rules("points", players=2, pawns=1)
    games = (simsorry.replay(None, deal, rules=rules, seats="expert", review=True, games=200) for deal in range(40))
    luck = [np.mean([seat["luck"]["value"] for seat in game.to_dict()["review"]["seats"]]) for game in games]
    error = np.std(luck) / np.sqrt(len(luck))
    assert abs(np.mean(luck)) < 3 * error < 0.15
