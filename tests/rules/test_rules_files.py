"""Rules files, decks and positions as people write them, and their refusals."""

import dataclasses
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from generators import board_rules
from helpers import write
from hypothesis import given

from simsorry import InputError, Rules
from simsorry.games.positions import read_position
from simsorry.inputs import game_count, share
from simsorry.kinds.registry import kind_of
from simsorry.rules.editions import EDITIONS
from simsorry.rules.loading import load_rules

FILE = 'base = "classic"\npawns = 3\njump_own = false\n[cards.6]\ncopies = 4\nsplit = true\n'


def copies(rules):
    return {card.name: card.copies for card in rules.cards}


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_printed_edition_reads_back(edition):
    rules = Rules.load(edition)
    again = Rules.load(write("mine.toml", rules.to_toml()))
    assert (again, again.assumed, again.name) == (rules, rules.assumed, "mine")


@given(board_rules() | board_rules(with_effects=True))
def test_any_printed_rules_read_back(tmp_path_factory, rules):
    assert load_rules(write(tmp_path_factory.getbasetemp() / "any.toml", rules.to_toml())) == rules


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + FILE.replace("\n", "\r\n").encode(),
        FILE.encode("utf-16"),
        FILE.upper().encode(),
        f"```toml\n{FILE}```\n".encode(),
        FILE.replace("classic", "\uff43lassic").encode(),
        FILE.replace('"classic"', "\u201cClassic\u201d").encode("cp1252"),
        FILE.replace("pawns =", "pawns_per_player\t=").replace("jump_own", "jump-own").replace("3", '"3"').encode(),
    ],
)
def test_a_rules_file_as_people_save_it(saved):
    rules = Rules.load(write("mine.toml", saved))
    assert (rules.pawns, rules.jump_own, len(rules.cards)) == (3, False, 12)
    assert [(card.copies, card.forward, card.split) for card in rules.cards if card.name == "6"] == [(4, 6, True)]


@pytest.mark.parametrize(
    "saved",
    [
        "card,copies\n6,2\nsorry,0\n",
        "\ufeffCard ; Copies\r\n 6 ; 2,0\r\n\r\nSorry! ; 0\r\n;\r\n",
        "My deck\n\nnote\tcopies\tcard\nnew\t2.0\t6\n\t0\tSORRY\n\t2\tTotal\n",
        "card,copies\n,(pieces)\n6,2\nsorry,0",
        '"6","2"\n"sorry","0"',
        "sep=;\ncard;copies\n06;2\nsorry;0\n",
    ],
)
def test_a_deck_as_people_save_it(saved):
    assert copies(Rules.load("classic", deck=write("deck.csv", saved))) == copies(Rules.load()) | {"6": 2, "sorry": 0}


def test_a_base_is_found_beside_its_file(tmp_path):
    (tmp_path / "house").mkdir()
    write("house/plain.toml", 'base = "modern"\npawns = 2\nassumed = []\n')
    rules = Rules.load(write("house/mean.toml", 'base = "plain.toml"\nswap_optional = false\n'))
    assert (rules.pawns, rules.start_move, rules.swap_optional, rules.assumed) == (2, "count", False, ())


def test_seats_follow_the_number_of_players():
    assert Rules.load("classic", players=2).seats == ("red", "yellow")
    assert Rules.load("classic", seats="green,red").players == 2
    assert Rules.load(Rules.load("classic", seats="green,red"), players=3).seats == ("red", "blue", "yellow")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"pawn": 3}, "did you mean 'pawns'"),
        ({"pawns": 9}, "from 1 to 8"),
        ({"pawns": True}, "whole number"),
        ({"jump_own": "maybe"}, "true or false"),
        ({"overshoot": "bounc"}, "did you mean 'bounce'"),
        ({"deck": "1=0,2=0"}, "out of Start"),
        ({"deck": "sory=1"}, "did you mean 'sorry'"),
        ({"deck": "1=250"}, "limit of 250"),
        ({"deck": dict.fromkeys(range(13, 19), 1)}, "limit of 16"),
        ({"deck": "31=1"}, "0 to 30"),
        ({"board.side_length": 31}, "limit of 120"),
        ({"board.slides": [{"first": 1, "last": 6}, {"first": 6, "last": 8}]}, "overlap"),
        ({"board.slides": [{"first": 12, "last": 15}]}, "leaves its side"),
        ({"board.slides": [{"first": 4, "last": 6}]}, "begins on the entry"),
        ({"board.sides": 2, "players": 3}, "no yellow seat"),
        ({"seats": "red,yellow,blue"}, "clockwise"),
        ({"seats": "red,blue", "players": 3}, "seats lists 2"),
        ({"teams": True, "players": 3}, "four players"),
        ({"bonus_stacks": True}, "without scoring"),
        ({"cards.2.again": "may"}, "needs a hand"),
        ({"cards.4.split": True}, "splits"),
        ({"hand": 8, "deck": "1=1,3=0,5=0"}, "end a turn"),
        ({"dice": []}, "use the rules express"),
        ({"board": 3}, "is a table"),
    ],
)
def test_refusals_name_the_cause(changes, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        Rules.load("classic", **changes)
    assert "\n" not in str(refusal.value)


def test_a_deck_that_can_never_count_its_way_home_is_refused():
    only_fives = "[board]\nslides = []\n[cards.5]\ncopies = 4\nforward = 5\nstart = true\n"
    with pytest.raises(InputError, match="reach Home"):
        Rules.load(write("fives.toml", only_fives))
    assert Rules.load("fives.toml", overshoot="home").overshoot == "home"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2", "upgrade"),
        ('base = "bad.toml"', "circle"),
        ("pawns = ", "not valid TOML"),
        ("\n", "empty"),
        ("#" * 1_000_001, "limit of 1 MB"),
        ("a = " + "[" * 100_000, "not valid TOML"),
        ("pawns = 3\nPawns = 4", "twice"),
        ('base = "express"\npawns = 3', "no meaning in Express"),
    ],
    ids=range(8),
)
def test_bad_files_are_refused(text, cause):
    with pytest.raises(InputError, match=rf"bad\.toml.*{cause}"):
        Rules.load(write("bad.toml", text))


def test_positions_take_any_order_and_case():
    rules, position = read_position("Yellow: h, 41,S,40   RED:Z2,s,14,start", load_rules())
    assert kind_of(rules).position_text(position) == "red:S,S,14,z2 yellow:S,40,41,H"
    assert rules.seats == ("red", "yellow")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("red:5 blue:5", "share square 5"),
        ("red:z1,z1 blue:S,S", "share red's z1"),
        ("red:S,S blue:S", "unequal"),
        ("red:60 blue:S", "not on this board"),
        ("red:z6 blue:S", "not on this board"),
        ("red:S", "one colour"),
        ("red:S pink:S", "unknown colour"),
        ("S,S", "not a position"),
    ],
)
def test_impossible_positions(text, cause):
    with pytest.raises(InputError, match=cause):
        read_position(text, load_rules())


def test_counts_and_shares_as_typed():
    assert {game_count(text) for text in ("250000", "250_000", "250,000", "250k", "0.25M", "2.5e5", 2.5e5)} == {250_000}
    assert share("0.1%", "precision") == share(0.001, "precision") == 0.001
    for text in ("0", "-5", "1.5", "nan", "inf", "1e999999", "lots", "5B"):
        with pytest.raises(InputError, match="whole number"):
            game_count(text)


def test_express_shows_the_attributes_that_it_lacks_as_classic_has_them():
    express, classic = Rules.load("express", players=3), Rules.load()
    assert not hasattr(load_rules(express), "board")
    assert (express.board, express.pawns, express.overshoot, express.noun) == (classic.board, 4, "blocked", "card")
    assert (express.cards, express.opening, len(express.dice), classic.dice) == ((), (), 3, ())
    assert repr(express) == "<Rules express: 3 players, 4 pawns>"


def test_public_rules_can_be_replaced_compared_and_pickled():
    changed = dataclasses.replace(Rules.load(), pawns=3)
    assert changed == Rules.load(pawns=3) == pickle.loads(pickle.dumps(changed)) != Rules.load()
    assert (hash(changed), changed.to_dict()["pawns"]) == (hash(Rules.load(pawns=3)), 3)
    with pytest.raises(InputError, match="pawns"):
        Rules.load(dataclasses.replace(changed, pawns=99))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('kind = "chess"', "unknown kind of game"),
        ('base = "classic"\nkind = "express"', "its base is of the kind board"),
    ],
)
def test_a_file_may_name_only_the_kind_of_game_that_it_is(text, fault):
    Path("mine.toml").write_text(text)
    with pytest.raises(InputError, match=fault):
        Rules.load("mine.toml")


@pytest.mark.parametrize(
    "changes", [{"teams": "false"}, {"pawns": "3"}, {"players": 2}, {"seats": ("blue", "green")}, {"overshoot": "HOME"}]
)
def test_a_replaced_attribute_means_what_the_same_change_does(changes):
    replaced = dataclasses.replace(Rules.load(), **changes)
    assert Rules.load(replaced, max_turns=9) == Rules.load(**changes, max_turns=9)


def test_an_attribute_of_another_kind_of_game_cannot_be_replaced():
    with pytest.raises(InputError, match="teams has no meaning in Express"):
        Rules.load(dataclasses.replace(Rules.load("express"), teams=True))


def test_reading_rules_does_not_wait_for_numba():
    code = "import sys, simsorry; simsorry.Rules.load('express'); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
