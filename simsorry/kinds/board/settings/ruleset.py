"""The rules of one board game: its settings, board, cards and opening."""

import dataclasses
from collections.abc import Mapping
from dataclasses import Field, dataclass, fields
from functools import cached_property
from typing import Any, Self

from simsorry.context import notices
from simsorry.core.layers import ALIASES, Layer
from simsorry.core.ruleset import Ruleset
from simsorry.core.seats import COLOURS, read_seats, usual_seats
from simsorry.errors import InputError, unknown
from simsorry.kinds.board.settings.board import Board, board_as_layer, read_board
from simsorry.kinds.board.settings.cards import TOKENS, Card, card_as_layer, read_cards
from simsorry.kinds.board.settings.effects import Effect, effects_as_layer, read_effects
from simsorry.kinds.board.settings.house_rules import FIRST_SETTINGS, SETTINGS, Settings
from simsorry.kinds.board.settings.inventions import Invention, inventions_of
from simsorry.kinds.board.settings.merging import merge_board_game
from simsorry.kinds.board.settings.openings import Opening, Pawns, opening_pawns, read_opening
from simsorry.kinds.board.settings.playable import check_playable

_BESIDE_THE_MOVES = ("max_turns", "scoring", "bonus_stacks", "points_per_home_pawn", "places", "opening", "position")


@dataclass(frozen=True, kw_only=True, repr=False)
class BoardRules(Settings, Ruleset):
    kind = "board"
    title = "a board game"
    parts = ("board", "cards", "each_turn")

    board: Board
    cards: tuple[Card, ...]
    opening: Opening = ()
    each_turn: tuple[Effect, ...] = ()

    @classmethod
    def settings(cls) -> dict[str, Field[Any]]:
        return SETTINGS

    @classmethod
    def keys(cls) -> tuple[str, ...]:
        return (*super().keys(), *ALIASES, "opening", "deck", "noun", "piece")

    @classmethod
    def known_keys_only(cls, layer: Layer) -> Layer:
        board_keys = [each.name for each in fields(Board)]
        if misplaced := sorted(layer.keys() & set(board_keys) - set(cls.keys())):
            raise unknown("setting", misplaced[0], [f"board.{key}" for key in board_keys])
        return super().known_keys_only(layer)

    @classmethod
    def merge(cls, merged: Layer, changes: Layer) -> None:
        merge_board_game(merged, changes)

    @classmethod
    def keys_changed_by(cls, changes: Mapping[str, Any]) -> list[str]:
        return ["cards" if key == "deck" else key for key in super().keys_changed_by(changes)]

    @classmethod
    def read_parts(cls, layer: Layer, players: int) -> dict[str, Any]:
        board = read_board(layer["board"])
        seats = _seats_on(board, layer.get("seats"), players)
        opening = read_opening(layer.get("opening", {}), board, seats)
        cards, each_turn = read_cards(layer["cards"]), read_effects(layer.get("each_turn"), "each_turn", "turn")
        return {"seats": seats, "board": board, "opening": opening, "cards": cards, "each_turn": each_turn}

    def check(self) -> None:
        check_playable(self)

    def parts_as_layer(self) -> Layer:
        return {
            "noun": self.noun,
            "piece": self.piece,
            "each_turn": effects_as_layer(self.each_turn, "turn"),
            "opening": dict(self.opening),
            "board": board_as_layer(self.board),
            "cards": {card.name: card_as_layer(card) for card in self.cards},
        }

    def identity(self) -> dict[str, Any]:
        """Gives all that decides how games go, by which saved results are matched to their rules.

        A key that a later release added counts only where it is used, so that results from earlier ones still match.
        """
        unused = [
            name for name in SETTINGS if name not in FIRST_SETTINGS and getattr(self, name) == SETTINGS[name].default
        ]
        if not self.each_turn:
            unused.append("each_turn")
        identity = {key: value for key, value in super().identity().items() if key not in (*unused, "opening")}
        if self.seated_openings:
            identity["opening"] = self.seated_openings
        return identity | {"board": _without_defaults(self.board)}

    def identity_of_play(self) -> dict[str, Any]:
        """Gives `identity` without the keys that alter no move, so that one solution or fit serves all their values."""
        return {key: value for key, value in self.identity().items() if key not in _BESIDE_THE_MOVES}

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """The hash is computed only once, since a search looks its rules up in caches thousands of times a second."""
        return hash(tuple(getattr(self, each.name) for each in fields(self) if each.compare))

    def __getstate__(self) -> dict[str, Any]:
        """Leaves the cached hash out of a pickle, since another process hashes text differently."""
        return {name: value for name, value in vars(self).items() if name != "_hash"}

    @property
    def pawns_needed(self) -> int:
        return self.pawns_to_win or self.pawns * self.players // self.side_count

    @property
    def size(self) -> tuple[int, ...]:
        return self.players, self.pawns, self.teams, self.hand

    @property
    def until_won(self) -> Self:
        return dataclasses.replace(self, places=False)

    @property
    def cost_of_a_card(self) -> float:
        return super().cost_of_a_card * max(1, self.pawns / 4) * (4 if self.two_dice else 1)

    @property
    def has_usual_seats(self) -> bool:
        return self.seats == usual_seats(self.players, self.board.sides)

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        """These are the cards of which there is at least one copy. The engine knows each by its index here."""
        return tuple(card for card in self.cards if card.copies)

    @cached_property
    def card_names(self) -> tuple[str, ...]:
        return tuple(card.name for card in self.deck)

    @property
    def seated_openings(self) -> dict[str, str]:
        """These are the openings of the colours that play. `opening` may also have some for colours that do not."""
        return {colour: pawns for colour, pawns in self.opening if colour in self.seats}

    @cached_property
    def first_pawns(self) -> Pawns:
        return opening_pawns(self)

    @property
    def stacking(self) -> bool:
        """This holds if pawns of one colour may share a square. The setting `stacks` says what a stack then does."""
        return self.land_on_own == "stack"

    @property
    def has_slides(self) -> bool:
        return any(self.board.rides(colour, self.slide_riders) for colour in self.colours)

    @cached_property
    def inventions(self) -> tuple[Invention, ...]:
        """These are the cards and the squares that have effects, and the start of a turn if that has any."""
        return inventions_of(self)

    @cached_property
    def deeds(self) -> frozenset[str]:
        """These are the things that some effect does, such as "shield" or "warp"."""
        return frozenset(effect.does for invention in self.inventions for effect in invention.effects)

    @property
    def has_effects(self) -> bool:
        return bool(self.inventions)

    @property
    def has_aftermath(self) -> bool:
        """This holds if more can follow from a move than the move shows, such as another player's win."""
        return self.has_effects or bool(self.time_limit)

    @property
    def has_steps(self) -> bool:
        """This holds if a go can have other steps than its card. See rules/steps.py."""
        return self.tokens or bool(self.each_turn or self.deeds & {"shield", "skip"})

    @property
    def tokens_in_play(self) -> list[str]:
        """These are the tokens that some card moves. There are none unless `tokens` is set."""
        return [token for token in TOKENS if self.tokens and any(getattr(card, token) for card in self.deck)]


def as_board(rules: Ruleset) -> BoardRules:
    """Asserts that the rules are a board game's, for the type checker. Callers have refused other kinds of game."""
    assert isinstance(rules, BoardRules)
    return rules


def _without_defaults(value: Any) -> Any:
    """Turns a board into plain dictionaries and lists, without the keys that have their default value.

    Only the keys that later releases added have defaults.
    """
    if isinstance(value, tuple):
        return list(map(_without_defaults, value))
    if not dataclasses.is_dataclass(value):
        return value
    given = {
        each.name: getattr(value, each.name) for each in fields(value) if getattr(value, each.name) != each.default
    }
    return {name: _without_defaults(item) for name, item in given.items()}


def _seats_on(board: Board, given: object, players: int) -> tuple[str, ...]:
    usual = usual_seats(players, board.sides)
    seats = read_seats(usual if given is None else given)
    for seat in seats:
        if COLOURS.index(seat) >= board.sides:
            needed = max(map(COLOURS.index, seats)) + 1
            raise InputError(
                f"a board of {board.sides} sides has no {seat} seat; add --set board.sides={needed}, or seat fewer"
            )
    if given is None and board.sides > 4 and board.sides % players == 0:
        even = COLOURS[: board.sides : board.sides // players]
        if len(even) == players and even != usual:
            notices.warning(
                f"{players} players sit unevenly on {board.sides} sides; "
                f"seats={','.join(even)} would spread them evenly."
            )
    return seats
