"""Input is used as it was meant, or a notice says how it was read."""

from pathlib import Path

import pytest
from helpers import SHORT, write

import simsorry
from simsorry import Rules
from simsorry.strategies.features import added

FEW = "--games 20 --json"
JUMPS = 'base = "points"\n[cards."big jump"]\ncopies = 4\nforward = 20\n[cards.big]\ncopies = 1\nforward = 15'


def lengths(cli, vary):
    write("q.toml", f'[[question]]\nid = "mine"\nquestion = "How long?"\nmethod = "lengths"\nvary = {{ {vary} }}')
    return cli(f"ask mine --questions q.toml {FEW}")


@pytest.mark.parametrize(
    ("vary", "labels"),
    [
        ("pawns = [1, 2], players = [2]", ["pawns=1, players=2", "pawns=2, players=2"]),
        ('seats = [["red", "blue"], ["red", "yellow"]]', ["seats=[red,blue]", "seats=[red,yellow]"]),
        ("deck = [{ sorry = 0 }, { sorry = 8 }]", ["deck=sorry=0", "deck=sorry=8"]),
        ("cards.7.split = [true, false]", ["cards.7.split=true", "cards.7.split=false"]),
        ('pawns = "1..2"', ["pawns=1", "pawns=2"]),
    ],
)
def test_a_question_on_lengths_plays_its_whole_grid(vary, labels, cli):
    figures = lengths(cli, vary).json["figures"]
    assert [found["label"] for found in figures] == labels
    assert figures[0]["estimate"] != figures[1]["estimate"]


def test_a_second_key_is_played_and_an_impossible_value_is_named(cli):
    outcome = lengths(cli, "pawns = [1, 2, 99], players = [2]")
    assert outcome.json["figures"][0]["estimate"] == cli(f"run --pawns 1 --players 2 {FEW}").json["turns"]
    assert "pawns is 99" in outcome.err
    assert "pawns=99" in outcome.json["answer"]
    assert "did you mean 'pawns'" in lengths(cli, "pwans = [1, 2]").err


@pytest.mark.parametrize(
    ("command", "notice"),
    [
        ("design --goal turns<=50 --generations 1 --players 2 --vary pawns=0..2", "leaves out pawns=0: pawns is 0"),
        ("run greedy random --rules four.toml", "is for 4 players, but 2 strategies are named, so 2 play"),
        ("run --set pawns=1 --set pawns=2", "the last value, 2,"),
        ("sweep --pawns 3 --vary pawns=1,2", "both set and varied"),
        ("ask three-seats --players 2", "always asked with players=3"),
        ("run typo.toml --rules points", "not in the deck: sory"),
        ("run --out games.csv", "will be one"),
        ("run --deck 6=4 --deck=9=4", "--deck is given more than once"),
        ("run --deck 7=1 --set cards.7.copies=8", "the deck's 1 is used"),
        ("run --deck wide.csv", "only the columns 'card' and 'copies'"),
    ],
)
def test_what_is_read_otherwise_than_written_gets_a_notice(command, notice, cli):
    write("wide.csv", "card,copies,split\n6,4,true")
    write("four.toml", "players = 4"), write("typo.toml", "[weights]\ncards = { sory = 5, 4 = 1 }")
    outcome = cli(f"{command} {FEW}")
    assert (outcome.status, notice in outcome.err) == (0, True), outcome.err


@pytest.mark.slow
def test_values_that_need_each_other_stay_in_a_search(cli):
    outcome = cli(f"design --goal turns<=50 --generations 1 --players 2 --vary teams=true --vary players=4 {FEW}")
    assert (outcome.status, "leaves out" in outcome.err) == (0, False)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("value,count\n6,2\n1,3", ""),
        ("Card,Amount\n6,2\n1,3", ""),
        ("Number,Copies\n6,2\n1,3", ""),
        ("Cards,Value\n2,6\n3,1", ""),
        ("Number,Cards\n2,6\n3,1", "'Cards' is read as the card"),
        ("Number,Cards\n6,2\n1,3\nsorry,4", "'Number' is read as the card"),
    ],
)
def test_the_heads_of_a_deck(text, says, cli):
    outcome = cli("rules --json --deck", write("deck.csv", text))
    assert outcome.json == Rules.load("classic", deck="6=2,1=3").to_dict()
    assert (says in outcome.err, bool(outcome.err)) == (True, bool(says))


@pytest.mark.parametrize(
    ("typed", "cards"),
    [
        ("--card 'big jump'", ["big_jump"]),
        ("--hand 'Big Jump, 7,big'", ["big_jump", "7", "big"]),
        ("--hand '2 big jump big 7'", ["2", "big_jump", "big", "7"]),
    ],
)
def test_a_card_with_a_space_in_its_name(typed, cards, cli):
    assert cli(f"moves 'red:5 yellow:40' {typed} --json --rules", write("r.toml", JUMPS)).json["cards"] == cards


@pytest.mark.parametrize("command", ["report --out x.pdf", "tune --out x.json", "train --out x.toml"])
def test_a_kind_of_file_that_cannot_be_written_is_refused(command, cli):
    outcome = cli(command)
    assert (outcome.status, "end --out in" in outcome.err, list(Path().iterdir())) == (2, True, [])


def test_a_title_tells_what_was_set_on_a_file(cli):
    write("ours.toml", "pawns = 1\novershoot = 'home'")
    title = "ours, 2 players, 1 pawn, seats=[red,blue], jump_own=false, changed cards"
    options = f"--rules ours.toml --set jump_own=false --set seats=red,blue --deck 6=1 {FEW}"
    assert cli(f"run --out run {options}").json["rules"] == cli(f"ask first {options}").json["rules"] == title
    assert cli("summary run --json").json["rules"] == cli("replay run 0 --json").json["rules"] == title


def test_a_list_by_count_stays_at_its_last_value():
    tuned = [
        simsorry.tune(rules=Rules.load("classic", players=2), start=write("start.toml", text), games=240, out=f"{at}")
        for at, text in enumerate(f"[weights]\nin_start = {values}" for values in ([0, 50], [0, 50, 50, 50, 50]))
    ]
    assert len({Path(result.to_dict()["out"]).read_text() for result in tuned}) == 1
    assert added({"in_start": [0, 5], "squares": [3]}, {"in_start": [0, 0, 1], "squares": [0, 1]}) == {
        "in_start": [0, 5, 6],
        "squares": [3, 1],
    }


@pytest.mark.parametrize("overshoot", ["home", "bounce"])
def test_nobody_waits_for_an_exact_count_that_blocks_nothing(overshoot):
    run = simsorry.simulate(settings=SHORT | {"overshoot": overshoot}, games=2000, detail=True, save=False)
    assert run.to_pandas()["exact_waits"].sum() == 0 < run.to_pandas()["stuck_turns"].sum()


def test_a_move_that_wins_comes_before_one_that_has_not_lost_yet(cli):
    command = "advise 'red:H,H,H,z1 yellow:S,S,S,S' --hand 5,1,2,4,10 --rules points --games 500 --json"
    best, second, *_ = cli(command).json["moves"]
    assert (best["text"], best["too_close_to_call"], second["win_rate"]["value"]) == ("z1->H", False, 1)
