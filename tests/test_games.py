"""Whole games: one harness checks every step of them, in every edition and under random rules."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import reference
from generators import board_rules
from hypothesis import given, settings
from hypothesis import strategies as st

from simsorry.board import records
from simsorry.board.records import GIVE_ICE
from simsorry.games.kinds import kind_of
from simsorry.games.matches import Match, play_matches
from simsorry.games.playing import play_games
from simsorry.games.positions import describe, held_cards, text_of
from simsorry.playing.luck import words
from simsorry.playing.players import Player
from simsorry.playing.records import NO_CARD, side_won
from simsorry.playing.weights import greedy_weights
from simsorry.rules.layers import EDITIONS
from simsorry.rules.ruleset import Rules

FIGURES = [json.loads(line) for line in (Path(__file__).parent / "cases/figures.jsonl").read_text().splitlines()]
BOARD_EDITIONS = [edition for edition in EDITIONS if edition != "express"]
KEY = (11, 12)


def yardsticks(rules, names):
    return [Player(greedy_weights(rules) if name == "greedy" else None) for name in names]


def mixed(rules):
    return (["greedy", "random"] * 3)[: rules.players]


def logged(rules, players, deals):
    """The (record before, option) of each step of each game."""
    steps = [[] for _ in deals]
    for index, before, options in kind_of(rules).batch(players, kind_of(rules).new_games(np.array(deals)), KEY).log():
        for game, record, option in zip(index, before, options, strict=True):
            steps[game].append((record, option))
    return steps


def check_cards(rules, record, discards):
    """Every card is in the pile, in a hand or among the discards. Returns the discards, which a shuffle empties."""
    held = record["hands"].sum(axis=0, dtype=int) if rules.hand else np.eye(16, dtype=int)[record["card"]]
    pile = records.pile_counts(rules, record["pile"])
    if rules.reshuffle == "always" or discards.sum() + held.sum() > records.copies(rules).sum():
        discards = np.zeros_like(discards)
    assert (pile >= 0).all()
    assert (pile + held + discards == records.copies(rules)).all()
    assert not rules.hand or (record["hands"].sum(axis=1) == rules.hand).all()
    return discards


def check_board_game(rules, names, steps, row):
    text, seat, turn, may_stop, finished = reference.show(reference.opening(rules)), 0, 1, False, []
    discards, seen, moved_this_turn, due, card = np.zeros(16, int), Counter(), False, [], None
    passes, finishers = 0, rules.players - 1 if rules.places else 1
    for (record, option), (following, _) in zip(steps, [*steps[1:], (None, None)], strict=True):
        assert len(finished) < finishers
        assert (text_of(rules, record), record["seat"], record["turns"]) == (text, seat, turn)
        colour, told, before = rules.seats[seat], describe(rules, record, option), reference.parse(text)
        if not due:
            card, discards = rules._kinds[record["card"]], check_cards(rules, record, discards)
            due = reference.steps_of_a_card(rules, card)
        step = due.pop(0)
        assert told.step == step
        if step == "card":
            legal = reference.options(rules, before, colour, held_cards(rules, record) or [card], may_stop)
        else:
            legal = reference.step_options(rules, before, colour, step)
            assert step != "jump" or record["card"] == NO_CARD
        moved, text = option["action"] < GIVE_ICE, told.position
        assert (told.card, moved, text) in legal
        if names[seat] == "greedy":
            costs = {after: reference.greedy_cost(rules, reference.parse(after), colour) for _, _, after in legal}
            assert costs[text] == min(costs.values())
        if told.card:
            discards[option["card"]] += 1
        seen.update(cards=bool(told.card), choices=len(legal) > 1, slides=told.words.count("sliding"))
        seen.update(bumps=told.words.count(" on "))
        wins, moved_this_turn = reference.has_won(rules, reference.parse(text), colour), moved_this_turn or moved
        if step == "card":
            again = reference.goes_again(rules, told.card, moved)
            if again == "no" and not moved_this_turn:
                passes += 1
                again = "must" if reference.may_try_again(rules, before, colour, passes) else "no"
            if rules.tokens and not wins:
                follows = following is not None and kind_of(rules).step_of(following) == "companion"
                assert follows in reference.may_take_companion(rules, before, colour, card, text)
                due = ["companion"] * follows
        if step in ("card", "companion") and not due:
            finished += [seat] * wins
            may_stop = again == "may" and not wins
            if (wins or again == "no") and len(finished) < finishers:
                seen.update(stuck_turns=not moved_this_turn)
                seat = next(s % rules.players for s in range(seat + 1, 99) if s % rules.players not in finished)
                turn, moved_this_turn, passes = turn + 1, False, 0
                due = reference.first_steps(rules, reference.parse(text), rules.seats[seat])
    assert len(finished) == finishers or turn == rules.max_turns + 1
    winner, last = finished[0] if finished else None, rules.players if len(finished) == finishers else -1
    places = [finished.index(seat) + 1 if seat in finished else last for seat in range(rules.players)]
    assert not rules.places or list(row["place"]) == places
    end = reference.parse(text)
    home = [reference.at_home(rules, end, colour) for colour in rules.seats]
    assert (row["winner"], row["turns"]) == (-1 if winner is None else winner, min(turn, rules.max_turns))
    assert list(row["home"]) == home
    assert list(row["distance"]) == [reference.distance(rules, end, colour) for colour in rules.seats]
    assert not rules.scoring or list(row["score"]) == reference.scores(rules, home, winner)
    for name in ("cards", "choices", "slides", "stuck_turns"):
        assert row[name] == seen[name], name
    for way in ("given", "taken"):
        assert sum(row[f"bumps_{way}_{cause}"].sum() for cause in ("landing", "slide", "sorry")) == seen["bumps"]


def check_games(rules, deals):
    names = mixed(rules)
    rows = play_games(rules, yardsticks(rules, names), np.array(deals), KEY, detail=True).columns
    for game, steps in enumerate(logged(rules, yardsticks(rules, names), deals)):
        check_board_game(rules, names, steps, {name: column[game] for name, column in rows.items()})


@pytest.mark.parametrize("edition", BOARD_EDITIONS)
def test_every_step_of_an_edition(edition):
    check_games(Rules.load(edition), range(4))


@settings(max_examples=settings().max_examples // 3)
@given(board_rules(most_pawns=3), st.integers(0, 2**31))
def test_every_step_under_random_rules(rules, deal):
    check_games(Rules.load(rules, max_turns=60), [deal, deal + 1])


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
    check_games(Rules.load(changes.pop("rules"), **changes), range(3))


def test_counters_carry_past_one_byte():
    check_games(Rules.load("classic", pawns=8, max_turns=700), [0])


def test_more_options_than_a_byte_counts():
    rules = Rules.load(
        "partnership", pawns=8, start_move="count", max_turns=40, cards={"7": {"copies": 60, "forward": 12}}
    )
    check_games(rules, [0])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_step_of_express(players):
    rules = Rules.load("express", players=players)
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
            legal = reference.express_options(reference.parse_express(text), roller, held_cards(rules, record))
            text = told.position
            assert (told.card, text) in legal
            if names[record["seat"]] == "greedy":
                missing = {after: reference.express_missing(reference.parse_express(after)) for _, after in legal}
                costs = {a: players * m[roller] - sum(m.values()) if m[roller] else -99 for a, m in missing.items()}
                assert costs[text] == min(costs.values())
        assert reference.express_missing(reference.parse_express(text))[rules.seats[rows["winner"][deal]]] == 0
        assert (rows["turns"][deal], rows["cards"][deal]) == (record["turns"], len(steps))


def test_a_rivals_player_is_never_stuck():
    rules = Rules.load("rivals")
    assert (
        not play_games(rules, yardsticks(rules, mixed(rules)), np.arange(20_000), KEY, True)
        .columns["stuck_turns"]
        .any()
    )


@pytest.mark.parametrize("edition", ["classic", "partnership", "points", "express"])
@pytest.mark.parametrize("match", [Match(rounds=2), Match(to_score=3), Match(to_score=200)])
def test_matches(edition, match):
    rules = Rules.load(edition, max_turns=20 if edition == "express" else 260)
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
    rules, games = Rules.load(case["rules"], **{"players": len(case["players"])} | case["set"]), 60_000
    rows = play_games(rules, yardsticks(rules, case["players"]), np.arange(games), KEY).columns
    both = np.sqrt(1 / games + 1 / case["games"])
    assert abs(rows["turns"].mean() - case["mean_turns"]) < 4 * case["sd_turns"] * both
    for seat, rate in enumerate(case["win_rate"]):
        assert abs(side_won(rules, rows["winner"], seat).mean() - rate) < 4 * np.sqrt(rate * (1 - rate)) * both


def test_the_published_study_of_four_random_players_of_maedn():
    rules = Rules.load("maedn", tries=3, tries_closed_up=True, places=True, again_when_stuck=False)
    rows = play_games(rules, [Player()] * 4, np.arange(20_000), KEY, detail=True).columns
    means = [rows[name].mean() for name in ("turns", "cards", "stuck_turns")]
    assert means == pytest.approx([443.4, 581.8, 37.3], rel=0.01)


def test_threefry_gives_the_published_answers():
    assert [int(word) for word in words((0, 0), 0, 0)] == [0x9D1C5EC6, 0x8BD50731]
    ones = 0xFFFFFFFF
    assert [int(word) for word in words((ones, ones), ones, ones)] == [0xFD36D048, 0x2D17272C]
