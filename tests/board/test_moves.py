"""The move generator against the shared cases and against the plain reference."""

import json
import random
from collections import Counter

import numpy as np
import pytest
import reference
import reference_dice
from generators import board_rules, crowded_position, stacking_rules
from helpers import ROOT
from hypothesis import assume, given
from hypothesis import strategies as st

from simsorry.core.players import Player
from simsorry.core.weights import greedy_weights
from simsorry.games.positions import describe, read_position
from simsorry.kinds.board.rules.records import STEPS, STEPS_WITH_TOKENS, is_played
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules

CASES = [json.loads(line) for line in (ROOT / "tests/cases/moves.jsonl").read_text().splitlines()]


def engine_options(rules, questions):
    """For each (position text, colour, hand or token step), its options. All share tiles, as in a real batch."""
    games = np.concatenate(
        [
            kind_of(rules).game_at(
                read_position(text, rules)[1],
                rules.seat_of(colour),
                *(([], hand) if hand in STEPS else ([rules.card_number(card) for card in hand],)),
            )
            for text, colour, hand in questions
        ]
    )
    found = kind_of(rules).options(games)
    answers = [[] for _ in questions]
    for owner, option in zip(found.owners, found.options, strict=True):
        told = describe(rules, found.games[owner], option)
        answers[owner].append((told.card, rules.kind == "express" or is_played(option["action"]), told.position))
    return answers


def plain_options(rules, text, colour, hand):
    if rules.two_dice:
        return reference_dice.first_options(rules, reference.parse(text), colour, hand)
    return (reference.step_options if hand in STEPS else reference.options)(rules, reference.parse(text), colour, hand)


@pytest.mark.parametrize("edition", sorted({case["rules"] for case in CASES}))
def test_shared_cases(edition):
    for case in (case for case in CASES if case["rules"] == edition):
        rules, _ = read_position(case["position"], load_rules(edition, **case["set"]))
        question = (case["position"], case["turn"], case.get("step") or case["card"].split(","))
        [found], plain = engine_options(rules, [question]), plain_options(rules, *question)
        assert sorted(option[2] for option in found) == case["results"], case
        assert sorted(option[2] for option in plain) == case["results"], case


@given(stacking_rules(), st.integers(0, 2**32))
def test_stacks_and_dice_agree_with_reference(rules, seed):
    rules = load_rules(rules, streak_limit=0, streak_penalty=False)  # Whole games check the streaks.
    chance = random.Random(seed)
    colour, dice = chance.choice(rules.seats), 2 if rules.two_dice else 1
    texts = [reference.show(crowded_position(rules, chance)) for _ in range(16)]
    questions = [(text, colour, chance.choices(rules.card_names, k=dice)) for text in texts]
    for question, found in zip(questions, engine_options(rules, questions), strict=True):
        assert Counter(found) == Counter(plain_options(rules, *question)), (question, rules.to_toml())


@given(board_rules(), st.integers(0, 2**32))
def test_engine_agrees_with_reference(rules, seed):
    rules = load_rules(rules, streak_limit=0, streak_penalty=False)
    chance, questions = random.Random(seed), []
    colour, names = chance.choice(rules.seats), [card.name for card in rules.deck]
    for card in ("7", "11", names[-2], chance.choice(names)):
        for _ in range(4 if rules.pawns < 6 else 1):
            hand = [card, *chance.choices(names, k=max(0, min(rules.hand, 3) - 1))]
            questions.append((reference.show(crowded_position(rules, chance)), colour, hand))
    for step in STEPS_WITH_TOKENS[1:] * 2 * rules.tokens:
        position = crowded_position(rules, chance)
        position.fire = None if step == "companion" else position.fire
        questions.append((reference.show(position), position.fire[0] if position.fire else colour, step))
    for (text, colour, hand), found in zip(questions, engine_options(rules, questions), strict=True):
        expected = plain_options(rules, text, colour, hand)
        assert Counter(found) == Counter(expected), (text, colour, hand, rules.to_toml())


@given(board_rules(most_pawns=5, with_effects=True), st.integers(0, 2**32))
def test_effects_agree_with_reference(rules, seed):
    """Beside the positions it compares what they do not show: who has won, drawing again, and greedy's choice."""
    # Whole games check the draws that tries give, and the streaks.
    rules = load_rules(rules, tries=1, tries_closed_up=False, streak_limit=0, streak_penalty=False)
    chance, kind = random.Random(seed), kind_of(rules)
    colour, special = chance.choice(rules.seats), [card.name for card in rules.deck if card.effects]
    questions = []
    for card in ("7", "11", chance.choice(special), chance.choice(rules.card_names)):
        for position in (crowded_position(rules, chance) for _ in range(4)):
            if not any(reference.has_won(rules, position, each) for each in rules.seats):
                questions.append((position, [card, *chance.choices(rules.card_names, k=min(rules.hand, 2) // 2)]))
    assume(questions)
    games = [
        kind.game_at(
            read_position(reference.show(position), rules)[1], rules.seat_of(colour), rules.card_numbers_in(hand, "")
        )
        for position, hand in questions
    ]
    found = kind.options(np.concatenate(games), Player(greedy_weights(rules)))
    is_best = found.highest(found.options["score"])
    for game, (position, hand) in enumerate(questions):
        expected = reference.outcomes(rules, position, colour, hand)
        least = min(reference.greedy_cost(rules, after, colour) for _, _, after in expected)
        plain = Counter(
            (
                name,
                reference.show(after),
                after.winner,
                bool(after.again or after.earns) or reference.goes_again(rules, name, played) != "no",
                after.bumps,
                reference.greedy_cost(rules, after, colour) == least,
            )
            for name, played, after in expected
        )
        own = Counter(
            (
                told.card,
                told.position,
                dict(enumerate(rules.seats)).get(option["aftermath"]["winner"]),
                bool(option["again"]),
                sum(pawn.is_bumped for pawn in told.pawns),
                best,
            )
            for option, best in zip(found.options[found.owners == game], is_best[found.owners == game], strict=True)
            for told in [describe(rules, found.games[game], option)]
        )
        assert own == plain, (reference.show(position), colour, hand, rules.to_toml())


@pytest.mark.slow
@given(board_rules(most_pawns=5), st.integers(0, 2**32))
def test_order_depends_on_the_position_alone(rules, seed):
    chance = random.Random(seed)
    card, position = chance.choice(rules.deck).name, crowded_position(rules, chance)
    groups = [group.split(":") for group in reference.show(position).split()]
    shuffled = " ".join(f"{c}:{','.join(chance.sample(p.split(','), rules.pawns))}" for c, p in groups)
    company = [(reference.show(crowded_position(rules, chance)), rules.seats[0], [card]) for _ in range(5)]
    [alone] = engine_options(rules, [(reference.show(position), rules.seats[0], [card])])
    assert engine_options(rules, [*company, (shuffled, rules.seats[0], [card])])[-1] == alone


@given(st.integers(2, 4), st.integers(0, 2**32))
def test_express_agrees_with_reference(players, seed):
    chance, rules = random.Random(seed), load_rules("express", players=players)
    position = {seat: (chance.choice(reference.COLOURS[:4]), []) for seat in rules.seats}
    for colour in reference.COLOURS[:4] * 4:
        if chance.random() < 0.8:
            position[chance.choice(rules.seats)][1].append(colour)
    roller, faces = chance.choice(rules.seats), chance.choices(rules.card_names, k=3)
    [found] = engine_options(rules, [(reference.show_express(position), roller, faces)])
    assert Counter((face, text) for face, _, text in found) == Counter(
        reference.express_options(position, roller, faces)
    )
