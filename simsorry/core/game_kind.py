"""The interface that every kind of game meets. The rest of the program knows a game only through it."""

import enum
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Player
from simsorry.core.plugin_fields import Field
from simsorry.core.records import NOBODY, Columns, by_side
from simsorry.errors import InputError
from simsorry.kinds.board.settings.cards import TOKENS
from simsorry.kinds.board.settings.squares import Typed, colours_typed
from simsorry.rules.ruleset import Rules

Moves = tuple[np.ndarray, np.ndarray, np.ndarray]  # Of some moves: the game, its record before, and the option taken.
Record = np.void


class Position(NamedTuple):
    pawns: Sequence[Sequence[int]]  # For each seat, the numbers that a record keeps.
    ice: int = NOBODY  # The pawn that has it, counted through all the seats.
    fire: int = NOBODY

    @classmethod
    def of(cls, record: Record) -> "Position":
        """Of a game or of an option."""
        tokens = [int(record[token]) for token in TOKENS if token in (record.dtype.names or ())]
        return cls(record["pawns"].tolist(), *tokens)

    def tokens_of(self, seat: int, pawn: int) -> str:
        number = seat * len(self.pawns[0]) + pawn
        return "f" * (self.fire == number) + "i" * (self.ice == number)


class Words(NamedTuple):
    """A column of text."""

    names: Sequence[str]
    codes: np.ndarray


MoveColumn = Callable[[Rules, np.ndarray], np.ndarray | Words]  # From the rows that a batch tabulates.


class Numbering(NamedTuple):
    """A fixed number for every option that the rules can offer."""

    names: Sequence[str]
    of: Callable[[Decisions], np.ndarray]


class Ability(enum.Enum):
    """What only some kinds of game have."""

    BOARD = "pawns that go round a track, and so pictures of it and counts of its pawns"
    CARDS = "a deck, which can be counted, changed and looked into"
    DETAIL = "the counters of --detail"
    WEIGHTS = "strategies that judge a position: weights, networks, search and the solver"


class Ended(NamedTuple):
    """Some games that have been played to their end."""

    games: np.ndarray
    landings: np.ndarray | None = None  # How often each place was landed on. It means something only with detail.


class Batch(Protocol):
    """Some games with their players. It plays its records in place."""

    def play(self) -> np.ndarray: ...

    def log(self) -> Iterator[Moves]:
        """Plays, and yields the moves in runs. Each game's moves come in order."""

    def tabulate(self, wanted: Container[str], room: int) -> tuple[np.ndarray, np.ndarray] | None:
        """Plays up to 65,536 games, and gives each move's game and its row, from which `wanted` columns follow.

        Every row has `turn` and `seat`. With more moves than there is `room` for, it gives up and gives None.
        """


class Stepper(Protocol):
    """Plays games only as far as the next choice of a seat that asks, and never calls that seat's `ask`."""

    moves: list[Moves]  # If it logs: those played so far, in runs.

    def to_choices(self, games: np.ndarray, firsts: np.ndarray, best: np.ndarray) -> Decisions:
        """Plays the records in place. A game's answer is the marks in `best` from its `firsts` on; -1 is none."""


@dataclass(frozen=True)
class GameKind(ABC):
    """A kind of game under some rules. A *card* is whatever a player is dealt, so in Express a die's face."""

    rules: Rules

    title: ClassVar[str]
    abilities: ClassVar[frozenset[Ability]]
    judge: ClassVar[str]  # The strategy that plays games out unless another is named.
    distance_unit: ClassVar[str]
    plugin_fields: ClassVar[Mapping[str, Field]]
    move_columns: ClassVar[Mapping[str, MoveColumn]]

    def has(self, ability: Ability) -> bool:
        return ability in self.abilities

    def require(self, ability: Ability, what: str, fix: str = "drop it, or use another edition") -> None:
        if not self.has(ability):
            lack = "cards" if self.has(Ability.BOARD) and ability is Ability.CARDS else "board"
            raise InputError(f"{what} has no meaning in {self.title}, which has no {lack}; {fix}")

    @abstractmethod
    def set_up(self, deals: np.ndarray, first_seat: int | np.ndarray, detail: bool) -> np.ndarray:
        """Games at the opening of the rules."""

    def new_games(self, deals: np.ndarray, first_seat: int | np.ndarray = 0, detail: bool = False) -> np.ndarray:
        if not self.rules._position:
            return self.set_up(deals, first_seat, detail)
        text, turn = self.rules._position
        games = self.set_up(deals, self.rules._seat(turn), detail)
        self.put(games, self.read_pawns(colours_typed(text)))
        return games

    @abstractmethod
    def put(self, games: np.ndarray, position: Position) -> None:
        """Puts the pawns of every game there."""

    @abstractmethod
    def batch(self, players: Sequence[Player], games: np.ndarray, key: Key) -> Batch: ...

    def why_not_on_gpu(self) -> str:
        """Says why a GPU cannot play these rules, or gives nothing if it can."""
        return f"a GPU plays only the board games, and not {self.title}"

    def runs_on_gpu(self, players: Sequence[Player]) -> bool:
        """A player that asks Python for its choices keeps its games on the CPU."""
        return not (any(player.ask for player in players) or self.why_not_on_gpu())

    def start(self, players: Sequence[Player], new_games: Callable[[], np.ndarray], key: Key) -> Callable[[], Ended]:
        """Gives a function that gives the games at their end.

        The CPU plays them when that function is called. A GPU begins at once, so a caller that starts several batches
        before it waits for any lets them share the GPU. `new_games` is called again if the GPU fails.
        """
        return lambda: Ended(self.batch(players, new_games(), key).play())

    @abstractmethod
    def stepper(self, players: Sequence[Player], size: int, key: Key, logs: bool = False) -> Stepper: ...

    @abstractmethod
    def numbering(self) -> Numbering: ...

    @abstractmethod
    def observed(self, games: np.ndarray, viewers: np.ndarray) -> dict[str, np.ndarray]:
        """All that each game's viewer knows of it, as named groups of columns."""

    def hide(self, games: np.ndarray) -> None:  # noqa: B027
        """Takes from each game what its mover cannot see, so that it is dealt anew."""

    @abstractmethod
    def awaiting(self, game: np.ndarray) -> bool:
        """Moves a game at a real table past what needs no choice, and gives whether it must now be told the cards."""

    @abstractmethod
    def told(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        """That game, with these cards drawn or held."""

    @abstractmethod
    def options(self, games: np.ndarray, scorer: Player | None = None) -> Decisions:
        """The options of a few games as they stand, which are left untouched."""

    @abstractmethod
    def scores(self, decisions: Decisions) -> np.ndarray:
        """What the weights of the `scorer` make of each option."""

    @abstractmethod
    def games_after(self, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
        """For each option, its game as the mover knows it after the move, ready to be played on."""

    @abstractmethod
    def standing(self, pawns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each game and seat: the pawns in Home, and the distance still to go."""

    def is_won(self, games: np.ndarray) -> np.ndarray:
        """By where the pawns stand."""
        return np.asarray(
            (by_side(self.rules, self.standing(games["pawns"])[0]) >= self.rules._pawns_needed).any(axis=1)
        )

    @abstractmethod
    def cards_played(self, games: np.ndarray) -> np.ndarray: ...

    @property
    def rows_follow_from_cards(self) -> bool:
        """Whether the table of moves has one row for each card played and no other, the first seat's first."""
        return False

    @property
    def favours_a_colour(self) -> bool:
        """Whether luck treats the seated colours differently, as dice do that show one colour more than another."""
        return False

    def detail(self, games: np.ndarray) -> Columns:
        """With Ability.DETAIL: the columns of games that were made for it."""
        raise NotImplementedError

    @property
    @abstractmethod
    def most_held(self) -> int:
        """How many cards a mover can have to choose from."""

    @abstractmethod
    def game_at(self, position: Position, seat: int, held: Sequence[int], step: str | None = None) -> np.ndarray:
        """One game in which `seat` holds these cards, or is at a token `step`, for listing its options."""

    @abstractmethod
    def ready_to_play(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        """That game with what has been seen taken into account, for playing out."""

    @abstractmethod
    def held(self, game: Record) -> Iterable[int]:
        """The mover's copies of each card; none where a card is played as it is drawn."""

    def step_of(self, game: Record) -> str:
        return "card"

    @abstractmethod
    def move_in_words(self, game: Record, option: Record) -> tuple[str, str]:
        """In short, and in full."""

    @abstractmethod
    def read_pawns(self, typed: Mapping[str, Typed]) -> Position: ...

    @abstractmethod
    def pawns_text(self, position: Position, seat: int) -> str: ...
