"""The harness that follows every step of a board game with the plain reference."""

from collections import Counter

import numpy as np
import reference
import reference_dice

from simsorry.core.players import Player
from simsorry.core.records import NO_CARD
from simsorry.core.weights import greedy_weights
from simsorry.games.positions import describe, text_of
from simsorry.games.whole_games import play_games
from simsorry.kinds.board.rolls import counts_left
from simsorry.kinds.board.rules import records
from simsorry.kinds.board.rules.actions import action_name
from simsorry.kinds.board.rules.records import COUNTS, DOUBLE, FORFEIT, MUST_GO_AGAIN, is_played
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


class Follower:
    """Keeps the state of one game by the reference alone, and checks each of the engine's steps against it."""

    def __init__(self, rules, names):
        self.rules, self.names, self.seen = rules, names, Counter()
        self.text, self.seat, self.turn = reference.show(reference.opening(rules)), 0, 1
        self.finished, self.finishers = [], rules.players - 1 if rules.places else 1
        self.discards, self.card, self.again, self.is_cut_off = np.zeros(16, int), None, "no", False
        self.begin_turn()

    @property
    def colour(self):
        return self.rules.seats[self.seat]

    @property
    def is_over(self):
        return len(self.finished) == self.finishers or self.is_cut_off

    def begin_turn(self):
        self.has_moved, self.passes, self.may_stop, self.is_at_turn_start = False, 0, False, self.rules.has_effects
        self.streak = 0
        self.due = reference.first_steps(self.rules, reference.parse(self.text), self.colour)

    def end_turn(self):
        self.seen.update(stuck_turns=not self.has_moved)
        if (winner := reference.winner_on_time(self.rules, reference.parse(self.text), self.turn)) is not None:
            self.finished = self.finished or [winner]
        if not self.is_over:
            self.is_cut_off = self.turn == self.rules.max_turns
        if not self.is_over:
            later = (seat % self.rules.players for seat in range(self.seat + 1, 99))
            self.seat, self.turn = next(seat for seat in later if seat not in self.finished), self.turn + 1
            self.begin_turn()

    def go_to(self, after):
        self.text = reference.show(after)
        self.seen.update(bumps=after.bumps, slides=after.slides)

    def follow_turn_start(self, told):
        """The engine may pass over a start of a turn in which nothing happens."""
        is_lost, after = reference.turn_start(self.rules, reference.parse(self.text), self.colour)
        self.is_at_turn_start = False
        if told.step != "turn_start":
            assert (is_lost, reference.show(after), after.effect_moves) == (False, self.text, 0)
            return
        assert (told.text == "lost turn", told.position) == (is_lost, reference.show(after))
        self.go_to(after)
        if after.winner:
            self.finished = [self.rules.seat_of(after.winner)]
        elif is_lost:
            self.end_turn()

    def taken_outcome(self, record, option, told, step):
        """Gives the position after the engine's option, by the reference, and whether a card was played."""
        rules, before = self.rules, reference.parse(self.text)
        if step == "card":
            hand = kind_of(rules).held_cards(record) or [self.card]
            legal = reference.outcomes(rules, before, self.colour, hand, self.may_stop)
        else:
            legal = reference.step_outcomes(rules, before, self.colour, step)
            assert step != "jump" or record["card"] == NO_CARD
        self.seen.update(cards=bool(told.card), choices=len(legal) > 1)
        played, bumps = bool(is_played(option["action"])), sum(pawn.is_bumped for pawn in told.pawns)
        wanted = told.card, played, told.position, bumps, told.words.count("sliding") + told.words.count("slides")
        alike = [
            after
            for card, is_a_play, after in legal
            if (card, is_a_play, reference.show(after), after.bumps, after.slides) == wanted
        ]
        # Two options may differ only in whether an effect draws again.
        after = max(alike, key=lambda each: bool(each.again or each.earns) == (option["again"] == MUST_GO_AGAIN))
        self.check_greedy(after, [each for _, _, each in legal])
        return after, played

    def check_greedy(self, after, legal):
        if self.names[self.seat] == "greedy":
            costs = [reference.greedy_cost(self.rules, each, self.colour) for each in legal]
            assert reference.greedy_cost(self.rules, after, self.colour) == min(costs)

    def is_forfeit(self, draws_again, option, told):
        """Counts a card or a roll into the streak, and ends the turn if it is one too many."""
        self.streak = self.streak + 1 if draws_again else 0
        is_forfeit = 0 < self.streak == self.rules.streak_limit
        assert (option["action"] == FORFEIT) == is_forfeit
        if is_forfeit:
            self.go_to(reference.after_a_forfeit(self.rules, reference.parse(self.text), self.colour))
            assert told.position == self.text
            self.end_turn()
        return is_forfeit

    def follow(self, record, option, following):
        rules, colour, before = self.rules, self.colour, reference.parse(self.text)
        assert not self.is_over
        assert (text_of(rules, record), record["seat"], record["turns"]) == (self.text, self.seat, self.turn)
        told = describe(rules, record, option)
        if self.is_at_turn_start:
            self.follow_turn_start(told)
            if told.step == "turn_start":
                return
        if not self.due:
            self.card, self.discards = rules.card_names[record["card"]], check_cards(rules, record, self.discards)
            self.due = reference.steps_of_a_card(rules, self.card)
        step = self.due.pop(0)
        assert told.step == step
        if rules.streak_limit and self.is_forfeit(reference.goes_again(rules, self.card, True) != "no", option, told):
            self.seen.update(cards=1)
            self.discards[option["card"]] += 1
            return
        after, played = self.taken_outcome(record, option, told, step)
        self.go_to(after)
        if told.card:
            self.discards[option["card"]] += 1
        self.has_moved |= bool(after.moved or after.effect_moves)
        wins = reference.has_won(rules, after, colour)
        if step == "card":
            self.again = "must" if after.again or after.earns else reference.goes_again(rules, told.card, played)
            if self.again == "no" and not (self.has_moved or played):
                self.passes += 1
                self.again = "must" if reference.may_try_again(rules, before, colour, self.passes) else "no"
            if rules.tokens and not wins:
                follows = following is not None and kind_of(rules).step_of(following) == "companion"
                assert follows in reference.may_take_companion(rules, before, colour, self.card, self.text)
                self.due = ["companion"] * follows
        if step in ("card", "companion") and not self.due:
            self.end_go(colour if wins else after.winner, record)

    def end_go(self, winner, record):
        self.finished += [self.rules.seat_of(winner)] if winner else []
        self.may_stop = self.again == "may" and not winner
        if self.rules.has_effects and record["draws"] >= 100 * self.rules.max_turns and not winner:
            self.is_cut_off = True
        if (winner or self.again == "no") and len(self.finished) < self.finishers:
            self.end_turn()


class DiceFollower(Follower):
    """Follows a game with two dice. It takes only the dice that were rolled from the engine."""

    roll = None

    def follow(self, record, option, following):
        rules, colour, before = self.rules, self.colour, reference.parse(self.text)
        assert not self.is_over
        assert (text_of(rules, record), record["seat"], record["turns"]) == (self.text, self.seat, self.turn)
        told = describe(rules, record, option)
        if not self.roll:
            one, two = record["roll"][COUNTS : COUNTS + 2].tolist()
            roll = reference_dice.rolled(rules, before, colour, one, one if record["roll"][DOUBLE] else two)
            self.seen.update(cards=1)
            if self.is_forfeit(roll.is_double, option, told):
                return
            self.roll = roll
        assert counts_left(record) == sorted(self.roll.dice)
        legal = reference_dice.outcomes(rules, before, colour, self.roll)
        offered = kind_of(rules).options(np.array([record])).options
        assert sorted(text_of(rules, each) for each in offered) == sorted(reference.show(each[1]) for each in legal)
        alike = [each for each in legal if reference.show(each[1]) == told.position]
        count = rules.deck[option["card"]].forward if told.card else getattr(rules, action_name(option["action"]), 0)
        _, after, self.roll = max(alike, key=lambda each: each[0] == count)
        self.check_greedy(after, [each for _, each, _ in legal])
        self.go_to(after)
        self.seen.update(choices=len(legal) > 1)
        self.has_moved |= bool(after.moved)
        if (wins := reference.has_won(rules, after, colour)) or self.roll.is_over:
            self.again, self.roll = "must" if self.roll.is_double else "no", None
            self.end_go(colour if wins else None, record)


def check_board_game(rules, names, steps, row):
    game = (DiceFollower if rules.two_dice else Follower)(rules, names)
    for (record, option), (following, _) in zip(steps, [*steps[1:], (None, None)], strict=True):
        game.follow(record, option, following)
    assert game.is_over
    finished, end = game.finished, reference.parse(game.text)
    winner, last = finished[0] if finished else None, rules.players if len(finished) == game.finishers else -1
    places = [finished.index(seat) + 1 if seat in finished else last for seat in range(rules.players)]
    assert not rules.places or list(row["place"]) == places
    home = [reference.at_home(rules, end, colour) for colour in rules.seats]
    assert (row["winner"], row["turns"]) == (-1 if winner is None else winner, game.turn)
    assert list(row["home"]) == home
    assert list(row["distance"]) == [reference.distance(rules, end, colour) for colour in rules.seats]
    assert not rules.scoring or list(row["score"]) == reference.scores(rules, home, winner)
    for name in ("cards", "choices", "slides", "stuck_turns"):
        assert row[name] == game.seen[name], name
    for way in ("given", "taken"):
        assert sum(row[name].sum() for name in row if name.startswith(f"bumps_{way}")) == game.seen["bumps"]


def check_games(rules, deals):
    names = mixed(rules)
    rows = play_games(rules, yardsticks(rules, names), np.array(deals), KEY, detail=True).columns
    for game, steps in enumerate(logged(rules, yardsticks(rules, names), deals)):
        check_board_game(rules, names, steps, {name: column[game] for name, column in rows.items()})
