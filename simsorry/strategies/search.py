"""Searches that improve on another strategy, by looking one card ahead or by playing whole games out."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from simsorry.core.luck import words
from simsorry.core.players import Decisions, Player, best_options
from simsorry.core.records import raw, side_won, taken
from simsorry.core.ruleset import Ruleset
from simsorry.games.play_outs import play_out
from simsorry.kinds.board import (
    CARD_STEP,
    COMPANION_STEP,
    FIRE_STEP,
    ICE_STEP,
    MAX_CARD_TYPES,
    BoardBatch,
    BoardRules,
    as_board,
    copy_position,
    deck_copies,
    new_games,
    own_hands,
    runs_of_options,
    steps_of,
    unseen_cards,
)
from simsorry.kinds.registry import kind_of
from simsorry.strategies.base import Strategy, with_endings
from simsorry.strategies.weighted import Greedy

ROLLOUTS = 128
_AT_ONCE = 1 << 17  # A search works on at most this many games or positions at a time.
_WINNING = 1 << 60


@dataclass(frozen=True, eq=False)
class Search(Strategy):
    base: Strategy

    def data(self) -> dict[str, Any]:
        return {"base": self.base.stored()}

    @property
    def runs_user_code(self) -> bool:
        return self.base.runs_user_code

    def wavers(self, rules: Ruleset) -> bool:
        return self.base.wavers(rules)

    def attachments(self) -> dict[str, bytes]:
        return self.base.attachments()

    def search(self, decisions: Decisions) -> np.ndarray:
        raise NotImplementedError

    def chooser(self, rules: Ruleset) -> Player:
        def ask(decisions: Decisions) -> np.ndarray:
            return with_endings(decisions, self.search(decisions), _WINNING)

        return Player(self.base.player(rules).weights, ask)


def _without_hands(rules: BoardRules) -> BoardRules:
    return dataclasses.replace(rules, hand=0) if rules.hand else rules


def _facing(rules: BoardRules, options: np.ndarray, cards: np.ndarray | int) -> np.ndarray:
    """Gives a game for the position after each option, in which the next player has just drawn the card in `cards`."""
    games = new_games(rules, np.zeros(len(options), np.int64), options["next"])
    copy_position(rules, games, options)
    games["card"] = cards
    if rules.has_steps:
        games["step"] = CARD_STEP
    return games


@dataclass(frozen=True, eq=False)
class Lookahead(Search):
    """A strategy that looks one card ahead, to improve on another strategy, its `base`.

    To the base's score for each move it adds the effect of the next player's best reply, averaged over the cards that
    could be drawn next.
    """

    stored_as = "lookahead"

    @property
    def cost(self) -> int:
        return 64 * self.base.cost

    @property
    def part_cost(self) -> int:
        """Gives the factor by which a run shrinks its parts (the groups of deals played together) for this search.

        It is only 2 if the base strategy plays by weights, since a small part would then spend its time in Python.
        """
        return 2 if isinstance(self.base, Greedy) else self.cost

    def next_cards(self, rules: BoardRules, games: np.ndarray) -> np.ndarray:
        """Gives, for each game, the copies of each card that could be drawn next, as far as the mover can tell."""
        unseen, deck = unseen_cards(rules, games), deck_copies(rules)
        whole = (unseen.sum(axis=1, keepdims=True) == 0) | (rules.reshuffle == "always" and not rules.hand)
        return np.where(whole, deck, unseen)

    def _after_replies(
        self, rules: BoardRules, options: np.ndarray, movers: np.ndarray, cards: np.ndarray
    ) -> np.ndarray:
        """Gives, for each move in `options` and each next card, the position's worth after the best reply.

        The worth is to the seat in `movers`, which made the move. `cards` has a row for each move, with the number of
        copies of each card that could be drawn next.
        """
        player = self.base.player(rules)
        if isinstance(self.base, Greedy):  # Weights choose inside the kernel, and do not care who moves next.
            replies = BoardBatch(rules, [player] * rules.players, _facing(rules, options, 0), (0, 0)).replies()
            viewers = np.repeat(movers, cards.shape[1])
            return self.base.evaluate(rules, replies, viewers, viewers).reshape(cards.shape)
        rows, numbers = np.nonzero(cards)
        games = _facing(rules, taken(options, rows), numbers)
        best = np.empty(len(games), options.dtype)
        for run in runs_of_options(rules, games, [player] * rules.players):
            raw(best)[run.index] = raw(run.options)[run.first_highest(self.base.scores(run))]
        worths = np.zeros(cards.shape, np.float64 if self.runs_user_code else np.int64)
        worths[rows, numbers] = self.base.evaluate(rules, best, best["next"].astype(np.int64), movers[rows])
        return worths

    def _replies(self, rules: BoardRules, options: np.ndarray, movers: np.ndarray, cards: np.ndarray) -> np.ndarray:
        """Gives, for each move in `options`, how the next player's best reply changes its worth to its maker.

        The changes are summed over the possible next cards, each weighted by its number of copies in `cards`. The next
        player's hand is hidden, so that player is taken to draw one card and play it.
        """
        rules, cards = _without_hands(rules), cards[:, : len(rules.deck)]
        before = self.base.evaluate(rules, options, options["next"].astype(np.int64), movers)
        gains = np.einsum("ok,ok->o", self._after_replies(rules, options, movers, cards) - before[:, None], cards)
        return gains * (steps_of(rules, options) != COMPANION_STEP)  # No card is drawn before a companion moves.

    def search(self, decisions: Decisions) -> np.ndarray:
        rules, games = as_board(decisions.rules), decisions.games
        cards = self.next_cards(rules, games)
        if rules.tokens:  # After a card has moved a token, that same card is played next.
            is_known = np.isin(games["step"], (ICE_STEP, FIRE_STEP))[:, None]
            cards = np.where(is_known, games["card"][:, None] == np.arange(MAX_CARD_TYPES), cards)
        scores = self.base.scores(decisions) * cards.sum(axis=1)[decisions.owners]
        at_once = _AT_ONCE // 16
        cards = cards.take(decisions.owners, axis=0)
        for first in range(0, len(scores), at_once):
            rows = slice(first, first + at_once)
            scores[rows] += self._replies(rules, decisions.options[rows], decisions.movers[rows], cards[rows])
        return scores


@dataclass(frozen=True, eq=False)
class Forgetful(Lookahead):
    """A search like `Lookahead`, by a player who does not remember which cards have been discarded."""

    stored_as = "forgetful"

    def next_cards(self, rules: BoardRules, games: np.ndarray) -> np.ndarray:
        return deck_copies(rules) - (own_hands(games) if rules.hand else np.zeros((len(games), 1), int))


@dataclass(frozen=True, eq=False)
class Rollout(Search):
    """A strategy that judges each legal move by playing many games on from it, with the same cards for every move.

    Another strategy, its `base`, plays those games. The base's own choice stands unless another move wins clearly more.
    """

    stored_as = "rollout"

    @property
    def cost(self) -> int:
        return 8192 * self.base.cost

    def search(self, decisions: Decisions) -> np.ndarray:
        rules, games = decisions.rules, decisions.games
        base = self.base.player(rules)
        starts = kind_of(rules).games_after(games, decisions.owners, decisions.options)
        key = (decisions.key[0] ^ 0xFFFFFFFF, decisions.key[1])
        deals = (words(key, games["deal"], games["draws"])[0][:, None] + np.arange(ROLLOUTS)) & 0xFFFFFFFF
        won = np.empty((len(starts), ROLLOUTS), np.int8)
        at_once = _AT_ONCE // ROLLOUTS
        for first in range(0, len(starts), at_once):
            rows = slice(first, first + at_once)
            winner = play_out(rules, base, starts[rows], deals[decisions.owners[rows]], key, on_cpu=True)
            won[rows] = side_won(rules, winner, decisions.movers[rows, None])
        if base.ask:
            liked = best_options(decisions, base)
        else:
            liked = decisions.options["score"] if base.weights else np.zeros(len(decisions.options))
        usual = decisions.first_highest(liked)[decisions.owners]
        gains = won - won[usual]
        # An option must win by more than two standard errors. Whole numbers make that test the same on every machine.
        doubt = np.array([math.isqrt(4 * count) + 1 for count in range(ROLLOUTS + 1)])[np.abs(gains).sum(axis=1)]
        return np.where(usual == np.arange(len(usual)), 0, gains.sum(axis=1) - doubt)
