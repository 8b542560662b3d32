"""The harness that follows every step of a board game with the plain reference."""

from collections import Counter

import numpy as np
import reference

from simsorry.core.players import Player
from simsorry.core.records import NO_CARD
from simsorry.core.weights import greedy_weights
from simsorry.games.positions import describe, text_of
from simsorry.games.whole_games import play_games
from simsorry.kinds.board.rules import records
from simsorry.kinds.board.rules.records import GIVE_ICE
from simsorry.kinds.registry import kind_of
from simsorry.rules.editions import editions_of

BOARD_EDITIONS = editions_of("board")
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
    if rules.reshuffle == "always" or discards.sum() + held.sum() > records.deck_copies(rules).sum():
        discards = np.zeros_like(discards)
    assert (pile >= 0).all()
    assert (pile + held + discards == records.deck_copies(rules)).all()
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
            card, discards = rules.card_names[record["card"]], check_cards(rules, record, discards)
            due = reference.steps_of_a_card(rules, card)
        step = due.pop(0)
        assert told.step == step
        if step == "card":
            legal = reference.options(rules, before, colour, kind_of(rules).held_cards(record) or [card], may_stop)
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
