"""Stacks, extra rolls and two dice, each rule with its position in plain sight and its number in docs/rules.md."""

import itertools

import pytest

import simsorry
from simsorry.games.positions import beginning_at, text_of
from simsorry.rules.loading import load_rules
from simsorry.tabletop.live_game import Followed


class Table:
    """A game on a real board, which is told its rolls. It makes every forced move by itself."""

    def __init__(self, position, edition="parcheesi", **settings):
        self.live = Followed(beginning_at(load_rules(edition, **settings), position, None, None), [])

    def roll(self, *dice):
        self.live.tell([self.live.rules.card_number(str(die)) for die in dice])
        return self

    def play(self, text):
        self.live.choose(self.offers.index(text))
        return self

    @property
    def offers(self):
        return [move.text for move in self.live.options]

    @property
    def made(self):
        return [each.move.text for each in self.live.made]

    @property
    def now(self):
        return text_of(self.live.rules, self.live.game[0]), self.live.rules.seats[self.live.seat]


def moves(position, roll, edition, **settings):
    found = simsorry.moves(position, card=roll, rules=simsorry.Rules.load(edition, **settings)).to_dict()["moves"]
    return sorted(move["text"] for move in found)


def test_rule_1_a_double_gives_its_undersides_only_with_no_pawn_in_start():
    assert sorted(Table("red:10,30 blue:S,S").roll(1, 1).offers) == ["10->11", "10->16", "30->31", "30->36"]
    assert Table("red:S,10 blue:S,S").roll(1, 1).made == ["10->11", "11->12"]
    assert Table("red:10 blue:S").roll(1, 1).play("10->16").play("16->22").now == ("red:24 blue:S", "red")


def test_rule_2_counts_are_played_one_at_a_time_for_as_long_as_any_can_be():
    table = Table("red:10,30 blue:S,S").roll(2, 4)
    assert sorted(table.offers) == ["10->12", "10->14", "30->32", "30->34"]
    assert sorted(table.play("10->14").offers) == ["14->16", "30->32"]
    assert Table("red:z4 blue:S").roll(2, 3).play("z4->z7").made == ["z4->z7", "pass"]


def test_rule_3_a_pawn_starts_with_one_die_or_with_both_and_must():
    assert Table("red:S,30 blue:S,S").roll(2, 3).now == ("red:5,30 blue:S,S", "blue")
    assert Table("red:S,S blue:S,S").roll(5, 5).now == ("red:5,5 blue:S,S", "red")
    table = Table("red:S,30 blue:S,S", must_start=False).roll(1, 4)
    assert sorted(table.offers) == ["30->31", "30->34", "S->5"]
    assert table.play("30->31").now == ("red:S,35 blue:S,S", "blue")


def test_rule_4_bonuses_wait_for_the_dice_and_can_earn_more():
    table = Table("red:10,z7 blue:13,33").roll(1, 3).play("10->13")
    assert sorted(table.offers) == ["13->14", "z7->H"]
    assert sorted(table.play("z7->H").offers) == ["13->23", "13->33"]
    assert table.play("13->33").play("33->53").now == ("red:63,H blue:S,S", "blue")
    assert Table("red:S,60 blue:S,61").roll(1, 2).play("60->61").made == ["60->61", "61->63", "pass"]


def test_rule_5_with_four_counts_the_bonus_for_a_bump_comes_at_once():
    table = Table("red:10 blue:11").roll(1, 1).play("10->11")
    assert (table.made, sorted(table.offers)) == (["10->11", "11->31"], ["31->32", "31->37"])
    table = Table("red:60 blue:61").roll(1, 1).play("60->61")
    assert (table.made, sorted(table.offers)) == (["60->61", "pass"], ["61->62", "61->67"])


def test_rule_6_a_blockade_may_not_be_rebuilt_in_the_same_roll():
    assert Table("red:S,10,10 blue:S,S,S").roll(3, 3).made == ["10->13", "13->16"]
    assert sorted(Table("red:S,10,10 blue:S,S,S", stacks="block").roll(3, 3).offers) == ["10->13", "13->16"]
    assert Table("red:S,z6,z6 blue:S,S,S").roll(2, 2).made[:2] == ["z6->H", "z6->H"]


def test_rule_7_a_double_rolls_again_played_or_not_and_the_third_costs_the_foremost_pawn():
    assert Table("red:S blue:S").roll(2, 2).now == ("red:S blue:S", "red")
    table = Table("red:S,z7,H blue:S,S,S").roll(2, 2).roll(3, 3).roll(1, 1)
    assert (table.made, table.now) == (["pass", "pass", "forfeit"], ("red:S,S,H blue:S,S,S", "blue"))


def test_a_first_roll_starts_a_pawn_15_times_in_36():
    rolls = [f"{one},{two}" for one, two in itertools.product(range(1, 7), repeat=2)]
    assert sum(moves("red:S,S blue:S,S", roll, "parcheesi") == ["S->5"] for roll in rolls) == 15
    given = "turn = 1 and go = 0"
    share = simsorry.count("started", given=given, rules="parcheesi", settings={"max_turns": 1}, games=200_000)
    assert share.to_dict()["share"]["value"] == pytest.approx(15 / 36, abs=0.0045)


def test_advice_gives_both_orders_of_a_roll_the_same_chance():
    found = simsorry.advise("red:S,9,9,z2 blue:S,15,23,H", card="3,6", rules="parcheesi", games=500).to_dict()["moves"]
    bump, other = (next(move for move in found if move["text"] == text) for text in ("9->15", "z2->z5"))
    assert (bump["win_rate"], bump["then"][0], other["then"][0]) == (other["win_rate"], "z2->z5", "9->15")


@pytest.mark.parametrize(
    ("question", "edition", "words"),
    [
        ("what happens on three doubles", "parcheesi", "back to Start"),
        ("do I roll again on doubles", "parcheesi", "a double gives another"),
        ("can I split the dice", "parcheesi", "one at a time"),
        ("can I pass a blockade", "parcheesi", "No. "),
        ("what is the bonus for a capture", "parcheesi", "20 steps"),
        ("can I be captured on a star", "ludo-stars", "none of them is bumped"),
        ("do I get another turn when a pawn gets home", "ludo-stars", "Yes. "),
        ("can different colours share a safe square", "ludo-stars", "Yes. "),
        ("are there safe squares", "ludo", "no square of the track is safe"),
        ("can two of my pawns share a square", "ludo", "Yes. "),
        ("what happens if I roll three sixes", "ludo", "is not played"),
        ("what if we play with two dice", "ludo", "two_dice"),
        ("what if there were no safe squares", "ludo-stars", "board.safe"),
        ("what if there were no blockades", "parcheesi", "stacks=guarded"),
    ],
)
def test_what_players_ask(question, edition, words):
    assert words in simsorry.ask(question, rules=edition, games=48, panel=False).to_dict()["answer"]


def test_a_third_6_is_not_played_and_any_other_roll_ends_a_streak():
    assert Table("red:10 blue:S", "ludo").roll(6).roll(6).roll(6).now == ("red:22 blue:S", "blue")
    table = Table("red:12 blue:25", "ludo-stars").roll(6).roll(6).roll(1).roll(6)
    assert table.now == ("red:31 blue:S", "red")


def test_a_bump_and_a_pawn_home_each_earn_one_more_roll():
    assert Table("red:12 blue:14", "ludo-stars").roll(2).now == ("red:14 blue:S", "red")
    assert Table("red:12 blue:14", "ludo").roll(2).now == ("red:14 blue:S", "blue")
    assert Table("red:S,z5 blue:S,S", "ludo-stars").roll(1).roll(1).now == ("red:S,H blue:S,S", "blue")
    assert Table("red:12 blue:18", "ludo-stars").roll(6).roll(1).now == ("red:19 blue:S", "blue")


@pytest.mark.parametrize(
    ("stacks", "onto", "past", "past_own"),
    [("open", 1, 1, 1), ("guarded", 0, 1, 1), ("block", 0, 0, 1), ("blockade", 0, 0, 0)],
)
def test_what_each_kind_of_stack_stops(stacks, onto, past, past_own):
    assert ("4->6" in moves("red:S,S,4 blue:S,6,6", 2, "ludo", stacks=stacks)) == onto
    assert ("4->7" in moves("red:S,S,4 blue:S,6,6", 3, "ludo", stacks=stacks)) == past
    assert ("4->7" in moves("red:4,6,6 blue:S,S,S", 3, "ludo", stacks=stacks)) == past_own


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("board 'red:6,6,6 blue:S,S,S' --rules parcheesi", "3 pawns share square 6"),
        ("board 'red:S,6 blue:S,6' --rules ludo-stars", "2 pawns share square 6"),
        ("board 'red:S,5 blue:S,5' --rules parcheesi", "2 pawns share square 5"),
        ("moves 'red:S,6 blue:S,S' --rules parcheesi --roll 1,2,3", "3 dice"),
        ("moves 'red:S,6 blue:S,S' --rules parcheesi --roll 1,2 --step bump_bonus", "fresh roll"),
        ("moves 'red:S,6 blue:S,S' --rules ludo --step bump_bonus", "no bump_bonus"),
        ("moves 'red:S,6 blue:S,S' --rules ludo --roll 3,4", "one at a time"),
        ("ask 'how often do I roll a 6' --rules parcheesi", "no question"),
        ("run lookahead:expert --rules parcheesi", "rollout:expert"),
        ("run champion --rules parcheesi", "two dice"),
        ("solve --rules ludo --players 2 --pawns 1", "stacks"),
        ("ask safety-block --rules parcheesi", "own-blockade"),
        *((f"rules --set {setting}", "stack") for setting in ("stacks=block", "share_safe=true", "start_bumps=true")),
        ("rules --set land_on_own=stack", "slides"),
        ("rules --rules ludo-stars --set start_bumps=true", "share_safe"),
        *(
            (f"rules --rules ludo --set streak_limit=0 --set {setting}", setting.split("=")[0].split(".")[-1])
            for setting in (
                *("teams=true", "tokens=true", "hand=2", "jump_own=false", "may_pass_turn_off=true"),
                *("overshoot=bounce", "cards.4.back=1", "cards.4.split=true", "cards.4.swap=true", "cards.4.push=1"),
                *("cards.4.sorry=true", "streak_penalty=true", "undersides=true", "bump_bonus=5", "home_bonus=5"),
            )
        ),
        *(
            (f"rules --rules {edition} --set {setting}", setting.split("=")[0])
            for edition in ("points", "fire-and-ice")
            for setting in ("again_after_bump=true", "again_after_home=true", "streak_limit=3")
        ),
        *(
            (f"rules --rules parcheesi --set {setting}", setting.split("=")[0].split(".")[-1])
            for setting in (
                *("tries=3", "clear_entry=true", "must_bump=true", "again_after_bump=true", "again_after_home=true"),
                *("must_move=false", "again_when_stuck=false", "start_move=count", "reshuffle=empty"),
                "cards.6.again=must",
            )
        ),
        ("rules --rules parcheesi --set cards.6.forward=7", "undersides"),
    ],
)
def test_what_cannot_be_played_is_refused_in_one_line(command, cause, cli):
    outcome = cli(command)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert cause in outcome.err


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize(
    ("edition", "better", "worse"),
    [
        *((edition, "expert", "greedy") for edition in ("ludo", "ludo-stars", "parcheesi")),
        ("ludo-stars", "champion", "expert"),
    ],
)
def test_each_strategy_beats_the_one_below_it(edition, better, worse, players):
    result = simsorry.compare(
        [better], against=worse, rules=edition, settings={"players": players}, games=2400, seed=77, save=False
    )
    assert result.to_dict()["strategies"][0]["win_rate"]["low"] > 1 / players
