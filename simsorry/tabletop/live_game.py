"""The state of one game that people play, which is either dealt by the engine or followed on a real board.

A game is defined by its list of events, so both undoing and resuming work by playing those events again.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from simsorry.core.game_kind import TypedPositions
from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Player
from simsorry.core.records import NOBODY, PLAYING, taken
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.games.positions import Described, describe
from simsorry.games.stepping import Driver
from simsorry.kinds.board import BoardRules, as_board
from simsorry.kinds.registry import kind_of

Event = list[str]  # An event is ["move", card, text, position], ["cards", name, ...] or ["shuffle"].


@dataclass(frozen=True)
class Made:
    """A move that has been made. `before` holds the game's one record before it, and `option` the option played."""

    before: np.ndarray
    option: np.ndarray
    move: Described

    @property
    def seat(self) -> int:
        return int(self.before["seat"][0])


def move_event(move: Described) -> Event:
    return ["move", move.card or "", move.text, move.position]


class LiveGame(ABC):
    """A game with its events and moves so far. `choice` holds the mover's options while a person must choose."""

    def __init__(self, rules: Ruleset, deal: int) -> None:
        self.rules, self.kind = rules, kind_of(rules)
        self.start = self.kind.new_games(np.array([deal]))
        self.game = taken(self.start, np.arange(1))
        self.made: list[Made] = []
        self.events: list[Event] = []
        self.choice: Decisions | None = None

    @property
    def is_over(self) -> bool:
        return bool(self.game["status"][0] != PLAYING)

    @property
    def seat(self) -> int:
        return int(self.game["seat"][0])

    @property
    def options(self) -> list[Described]:
        found = self.choice
        return [describe(self.rules, found.games[0], option) for option in found.options] if found else []

    @property
    def game_to_judge(self) -> np.ndarray:
        """Gives the record from which a hint plays the game out."""
        return self.game

    def before_move(self, index: int) -> Self:
        """Gives a copy that shows the game as it stood before one of `made`. It cannot be played on."""
        earlier = copy.copy(self)
        earlier.game, earlier.choice = self.made[index].before, self.kind.options(self.made[index].before)
        return earlier

    def _note(self, before: np.ndarray, option: np.ndarray) -> None:
        self.made.append(Made(before, option, describe(self.rules, before[0], option[0])))

    def _number_of(self, event: Event) -> int:
        if event not in (events := list(map(move_event, self.options))):
            raise InputError(f"the move {' '.join(event[1:3])} cannot be played at that point")
        return events.index(event)

    @abstractmethod
    def choose(self, number: int) -> None:
        """Plays the option with this index in `options`, and plays on until a person is needed again."""


class Dealt(LiveGame):
    """A game whose cards the engine deals.

    Its events include the opponents' moves, so it resumes in the same position even if their strategies have changed.
    """

    def __init__(
        self, rules: Ruleset, players: Sequence[Player | None], key: Key, deal: int, events: Sequence[Event]
    ) -> None:
        super().__init__(rules, deal)
        self._driver = Driver(rules, [None] * rules.players, 1, key, logs=True)
        self._play(-1, np.zeros(0, np.bool_))
        while self.choice and len(self.events) < len(events):
            self.choose(self._number_of(events[len(self.events)]))
        if self.events[: len(events)] != list(events):
            raise InputError("its moves are not those of its deal")
        self._driver = Driver(rules, players, 1, key, logs=True)
        self._play(-1, np.zeros(0, np.bool_))

    def _play(self, first: int, best: np.ndarray) -> None:
        found, log = self._driver.play(self.game, np.arange(1), np.array([first]), best), self._driver.moves
        for _, before, options in log:
            for at in range(len(before)):
                self._note(taken(before, np.array([at])), taken(options, np.array([at])))
                self.events.append(move_event(self.made[-1].move))
        log.clear()
        self.choice = found if len(found.index) else None

    def choose(self, number: int) -> None:
        assert self.choice
        self._play(0, np.arange(len(self.choice.options)) == number)


class Followed(LiveGame):
    """A game on a real board. While it is not over and has no `choice`, it waits to be told the mover's cards."""

    kind: TypedPositions

    def __init__(self, rules: Ruleset, events: Sequence[Event]) -> None:
        super().__init__(rules, 0)
        self.discards: list[int] = []
        self._go_on()
        for event in events:
            if event[0] == "move":
                self.choose(self._number_of(event))
            elif event[0] == "cards":
                self._take([rules.card_number(name) for name in event[1:]])
            else:
                self.shuffle()

    @property
    def counts_discards(self) -> bool:
        return isinstance(self.rules, BoardRules) and self.rules.reshuffle == "empty"

    @property
    def may_stop(self) -> bool:
        return bool(self.rules.hand and self.game["may_stop"][0])

    @property
    def game_to_judge(self) -> np.ndarray:
        return self.game if self.choice else self.kind.told(self.game, (), self.discards)

    def _go_on(self) -> None:
        self.choice = None
        while not (self.is_over or self.kind.awaiting(self.game)):
            found = self.kind.options(self.game)
            if len(found.options) > 1:
                self.choice = found
                return
            self._make(found, 0)

    def _make(self, found: Decisions, number: int) -> None:
        before, option, rules = found.games, taken(found.options, np.array([number])), self.rules
        self._note(before, option)
        self.game = self.kind.games_after(before, np.zeros(1, np.intp), option)
        self.game["turns"] = before["turns"] + (self.seat != before["seat"][0] and not self.is_over)
        if self.counts_discards and option["card"][0] != NOBODY:
            self.discards.append(int(option["card"][0]))
            deck_size = sum(card.copies for card in as_board(rules).deck)
            if len(self.discards) + max(rules.players * rules.hand, 1) > deck_size:  # The pile has run out.
                self.discards = []

    def tell(self, held: Sequence[int]) -> None:
        """Tells the game what its mover drew, rolled or plays. With hands, `held` is the known part of the hand."""
        self.kind.check_told(held)
        self._take(held)

    def _take(self, held: Sequence[int]) -> None:
        """Gives the mover these cards, without checking that they can have been dealt together.

        A saved game is resumed through this, since earlier releases saved some impossible rolls.
        """
        if self.choice or self.is_over:
            raise InputError("a move is to be chosen first")
        if len(held) > self.kind.most_held or not (held or self.may_stop):
            raise InputError(f"that is {len(held)} at once; type from 1 to {self.kind.most_held} of them")
        for number in set(held) if self.counts_discards else ():
            if self.discards.count(number) + held.count(number) > (card := as_board(self.rules).deck[number]).copies:
                raise InputError(
                    f"the deck has only {card.copies} of card {card.name}; "
                    "undo a mistyped card, or type shuffle if the discards were shuffled"
                )
        self.game = self.kind.told(self.game, held, self.discards)
        self.events.append(["cards", *(self.rules.card_names[number] for number in held)])
        self._go_on()

    def shuffle(self) -> None:
        self.discards = []
        self.events.append(["shuffle"])

    def choose(self, number: int) -> None:
        assert self.choice
        self.events.append(move_event(self.options[number]))
        self._make(self.choice, number)
        self._go_on()
