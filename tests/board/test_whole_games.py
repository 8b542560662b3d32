"""Whole games: one harness checks every step of them, in every edition and under random rules."""

import json

import numpy as np
import pytest
import reference
from generators import board_rules, stacking_rules
from helpers import ROOT
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from whole_games import BOARD_EDITIONS, KEY, check_games, logged, mixed, yardsticks

from simsorry.core.luck import words
from simsorry.core.players import Player
from simsorry.core.records import side_won
from simsorry.games.matches import Match, play_matches
from simsorry.games.positions import describe, text_of
from simsorry.games.whole_games import play_games
from simsorry.kinds.board import BoardRules
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules

FIGURES = [json.loads(line) for line in (ROOT / "tests/cases/figures.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("edition", BOARD_EDITIONS)
def test_every_step_of_an_edition(edition):
    check_games(load_rules(edition), range(4))


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 3)
@given(board_rules(most_pawns=3), st.integers(0, 2**31))
def test_every_step_under_random_rules(rules, deal):
    check_games(load_rules(rules, max_turns=60), [deal, deal + 1])


@settings(max_examples=settings().max_examples // 2)
@given(stacking_rules(most_pawns=4), st.integers(0, 2**31))
def test_every_step_under_random_stacks_and_dice(rules, deal):
    check_games(load_rules(rules, max_turns=40), [deal])


@settings(max_examples=settings().max_examples // 5)
@given(board_rules(most_pawns=3, with_effects=True), st.integers(0, 2**31))
def test_every_step_under_random_effects(rules, deal):
    check_games(load_rules(rules, max_turns=40), [deal])


@settings(max_examples=settings().max_examples // 3)
@given(board_rules(most_pawns=2) | board_rules(most_pawns=2, with_effects=True) | stacking_rules(most_pawns=2))
def test_every_step_of_games_that_reach_their_end_under_random_rules(rules):
    """Most games under random rules are long, so it follows the one that ends soonest of many."""
    rules = load_rules(rules, max_turns=400)
    rows = play_games(rules, yardsticks(rules, mixed(rules)), np.arange(200), KEY).columns
    ended = np.flatnonzero((rows["winner"] >= 0) & (rows["turns"] < 400))
    assume(len(ended))
    check_games(rules, [ended[rows["turns"][ended].argmin()]])


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {"rules": "fire-and-ice", "places": True, "cards.2.again": "must", "cards.2.ice": True, "board.safe": [4, 9]},
        {"rules": "fire-and-ice", "pawns": 8, "pawns_to_win": 3, "opening.blue": "H,z1,z2"},
        {"rules": "rivals", "board.sides": 4, "players": 4, "places": True, "pawns": 2},
        {"rules": "classic", "places": True, "pawns": 1, "max_turns": 70},
        {"rules": "maedn", "board.sides": 6, "players": 6, "pawns": 2, "places": True, "tries": 3, "must_bump": True},
        {"rules": "fire-and-ice", "board.sides": 5, "players": 5, "pawns": 2, "tries": 2, "land_on_own": "bump"},
        {"rules": "maedn", "players": 2, "tries": 3, "tries_closed_up": True},
        {"rules": "maedn", "players": 2, "board.jump_in_row": False},
        {"rules": "classic", "players": 2, "board.home_row": True, "board.jump_in_row": False, "jump_own": False},
    ],
)
def test_every_step_of_games_that_are_won_in_other_ways(changes):
    check_games(load_rules(changes.pop("rules"), **changes), range(6))


@pytest.mark.parametrize("edition", ["classic", "maedn"])
def test_rules_without_tokens_can_have_steps_and_then_play_the_same_games(edition):
    class WithSteps(BoardRules):
        has_steps = True

    plain = load_rules(edition, cards={"3": {"ice": True}}, tokens=False)
    with_steps = WithSteps.from_layer(plain.to_dict())
    assert "step" in kind_of(with_steps).new_games(np.arange(1)).dtype.names
    one, two = (
        play_games(rules, yardsticks(rules, mixed(rules)), np.arange(500), KEY) for rules in (plain, with_steps)
    )
    assert all(np.array_equal(one.columns[name], two.columns[name]) for name in one.columns)


def test_counters_carry_past_one_byte():
    check_games(load_rules("classic", pawns=8, max_turns=700), [0])


@pytest.mark.slow
def test_more_options_than_a_byte_counts():
    rules = load_rules(
        "partnership", pawns=8, start_move="count", max_turns=40, cards={"7": {"copies": 60, "forward": 12}}
    )
    check_games(rules, [0])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_step_of_express(players):
    rules = load_rules("express", players=players)
    names = mixed(rules)
    rows = play_games(rules, yardsticks(rules, names), np.arange(30), KEY).columns
    for deal in range(30):
        [steps] = logged(rules, yardsticks(rules, names), [deal])
        text = " ".join(f"{colour}:-" for colour in rules.seats)
        for record, option in steps:
            assert text_of(rules, record) == text
            assert 0 not in reference.express_missing(reference.parse_express(text)).values()
            assert record["seat"] == (record["turns"] - 1) % players
            roller, told = rules.seats[record["seat"]], describe(rules, record, option)
            legal = reference.express_options(reference.parse_express(text), roller, kind_of(rules).held_cards(record))
            text = told.position
            assert (told.card, text) in legal
            if names[record["seat"]] == "greedy":
                missing = {after: reference.express_missing(reference.parse_express(after)) for _, after in legal}
                costs = {a: players * m[roller] - sum(m.values()) if m[roller] else -99 for a, m in missing.items()}
                assert costs[text] == min(costs.values())
        assert reference.express_missing(reference.parse_express(text))[rules.seats[rows["winner"][deal]]] == 0
        assert (rows["turns"][deal], rows["cards"][deal]) == (record["turns"], len(steps))


def test_a_rivals_player_is_never_stuck():
    rules = load_rules("rivals")
    assert (
        not play_games(rules, yardsticks(rules, mixed(rules)), np.arange(20_000), KEY, True)
        .columns["stuck_turns"]
        .any()
    )


@pytest.mark.parametrize("edition", ["classic", "partnership", "points", "express"])
@pytest.mark.parametrize("match", [Match(rounds=2), Match(to_score=3), Match(to_score=200)])
def test_matches(edition, match):
    rules = load_rules(edition, max_turns=20 if edition == "express" else 260)
    rows = play_matches(rules, yardsticks(rules, mixed(rules)), np.arange(12), 0, "play", match, False).columns
    for deal in range(12):
        own = np.flatnonzero(rows["deal"] == deal)
        winners = [None if winner < 0 else winner for winner in rows["winner"][own]]
        scores = [
            reference.scores(rules, home.tolist(), won) for home, won in zip(rows["home"][own], winners, strict=True)
        ]
        firsts, champion = reference.match_result(
            rules, zip(winners, scores, strict=True), match.rounds, match.to_score
        )
        assert rows["score"][own].tolist() == scores
        assert rows["first"][own].tolist() == firsts
        assert set(rows["match_winner"][own]) == {-1 if champion is None else champion}
        assert champion is not None or len(own) == 1000


@pytest.mark.parametrize("case", FIGURES, ids=lambda case: f"{case['rules']}-{'-'.join(case['players'])}")
def test_shared_figures(case):
    rules, games = load_rules(case["rules"], **{"players": len(case["players"])} | case["set"]), 60_000
    rows = play_games(rules, yardsticks(rules, case["players"]), np.arange(games), KEY).columns
    both = np.sqrt(1 / games + 1 / case["games"])
    assert abs(rows["turns"].mean() - case["mean_turns"]) < 4 * case["sd_turns"] * both
    for seat, rate in enumerate(case["win_rate"]):
        assert abs(side_won(rules, rows["winner"], seat).mean() - rate) < 4 * np.sqrt(rate * (1 - rate)) * both


def test_the_published_study_of_four_random_players_of_maedn():
    rules = load_rules("maedn", tries=3, tries_closed_up=True, places=True, again_when_stuck=False)
    rows = play_games(rules, [Player()] * 4, np.arange(20_000), KEY, detail=True).columns
    means = [rows[name].mean() for name in ("turns", "cards", "stuck_turns")]
    assert means == pytest.approx([443.4, 581.8, 37.3], rel=0.01)


def test_threefry_gives_the_published_answers():
    assert [int(word) for word in words((0, 0), 0, 0)] == [0x9D1C5EC6, 0x8BD50731]
    ones = 0xFFFFFFFF
    assert [int(word) for word in words((ones, ones), ones, ones)] == [0xFD36D048, 0x2D17272C]
