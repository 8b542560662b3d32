"""The interface that every kind of game meets. Runs, statistics and studies know a game only through it."""

import enum
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Player
from simsorry.core.plugin_fields import Field
from simsorry.core.position_text import Typed, colours_typed
from simsorry.core.records import Columns, by_side
from simsorry.core.ruleset import Ruleset
from simsorry.core.rulings import Equipment, Ruling
from simsorry.core.vocabulary import Vocabulary
from simsorry.errors import InputError

Record = np.void  # A record holds the bytes of one game or of one option. See core/records.py.
Position = Any  # A position says where everything stands. Only the kind of game that made it looks inside.
# The three arrays have a row for each move: its game in the batch, that game's record before it, and the option taken.
Moves = tuple[np.ndarray, np.ndarray, np.ndarray]


class Words(NamedTuple):
    """A column of text, kept as its different `names` and, for each row, the index of its name."""

    names: Sequence[str]
    codes: np.ndarray


# Such a function works out one column of the table of moves from the rows that `Batch.tabulate` gave.
MoveColumn = Callable[[np.ndarray], np.ndarray | Words]


class Numbering(NamedTuple):
    """A fixed number for every option that the rules can ever offer, by which a learning agent picks its move."""

    names: Sequence[str]
    of: Callable[[Decisions], np.ndarray]  # This gives the number of each option in some games.


class Ability(enum.Enum):
    """A feature that only some kinds of game have. A command that needs it refuses the kinds that lack it."""

    BOARD = "pawns that go round a track, and so pictures of it and counts of its pawns"
    CARDS = "a deck, which can be counted, changed and looked into"
    DETAIL = "the counters of --detail"
    WEIGHTS = "strategies that judge a position: weights, networks, search and the solver"


class Ended(NamedTuple):
    """Some games that have been played to their end."""

    games: np.ndarray
    landings: np.ndarray | None = None  # With `--detail`, this counts how often each square was landed on.


class PawnMove(NamedTuple):
    """What a move does to one pawn. Squares are written as in a position, such as "S", "14", "z2" or "H"."""

    colour: str
    start: str
    lands_on: str
    end: str  # It differs from `lands_on` only if the pawn then slides.
    is_bumped: bool = False


class Batch(Protocol):
    """Some games with their players. Playing them changes their records in place."""

    def play(self) -> np.ndarray:
        """Plays every game to its end, and gives the records."""

    def log(self) -> Iterator[Moves]:
        """Plays the games, and yields their moves a group at a time. Each game's moves come in order."""

    def tabulate(self, wanted: Container[str], room: int) -> tuple[np.ndarray, np.ndarray] | None:
        """Plays up to 65,536 games, and gives each move's game and a row from which the `wanted` columns follow.

        Every row has `turn` and `seat`. If there are more moves than there is `room` for, it gives None.
        """


class Stepper(Protocol):
    """Plays games only as far as the next choice of a seat that has an `ask`, and leaves that choice to its caller."""

    moves: list[Moves]  # A stepper that logs adds each move that it plays to this list.

    def to_choices(self, games: np.ndarray, firsts: np.ndarray, best: np.ndarray) -> Decisions:
        """Makes each game's last choice, plays on in place, and gives the next choices.

        `best` marks the options that were chosen. A game's marks begin at its entry in `firsts`, which is -1 if the
        game has no choice to make yet.
        """


@dataclass(frozen=True)
class GameKind(ABC):
    """A kind of game under one set of rules. For a small game, `small_game_driver.game.SmallGame` supplies most of it."""

    rules: Ruleset

    abilities: ClassVar[frozenset[Ability]] = frozenset()
    judge: ClassVar[str]  # This strategy plays games out for advice and reviews, unless the user names another.
    distance_unit: ClassVar[str]  # The distance that `standing` gives is measured in this.

    def has(self, ability: Ability) -> bool:
        return ability in self.abilities

    def require(self, ability: Ability, what: str, fix: str = "drop it, or use another edition") -> None:
        """Refuses `what` the user asked for, with a hint at the `fix`, if this kind of game lacks the ability."""
        if not self.has(ability):
            lack = "cards" if self.has(Ability.BOARD) and ability is Ability.CARDS else "board"
            raise InputError(f"{what} has no meaning in {self.rules.title}, which has no {lack}; {fix}")

    # Playing.

    @abstractmethod
    def set_up(self, deals: np.ndarray, first_seat: int | np.ndarray, detail: bool) -> np.ndarray:
        """Gives a record for each deal, of a game that is about to begin."""

    def new_games(self, deals: np.ndarray, first_seat: int | np.ndarray = 0, detail: bool = False) -> np.ndarray:
        """Gives the games as a run begins them, which is in the `--position` if the rules have one."""
        return self.set_up(deals, first_seat, detail)

    @abstractmethod
    def batch(self, players: Sequence[Player], games: np.ndarray, key: Key) -> Batch:
        """Seats a player in each seat of these games, ready to be played with the luck that `key` decides."""

    @abstractmethod
    def stepper(self, players: Sequence[Player], size: int, key: Key, logs: bool = False) -> Stepper:
        """Gives a stepper for up to `size` games at a time. With `logs` it keeps the moves that it plays."""

    def why_not_on_gpu(self) -> str:
        """Says why a GPU cannot play these rules, or gives an empty text if it can."""
        return f"a GPU plays only the board games, and not {self.rules.title}"

    def runs_on_gpu(self, players: Sequence[Player]) -> bool:
        """Says whether a GPU can play these games. It cannot if a player makes its choices in Python."""
        return not (any(player.ask for player in players) or self.why_not_on_gpu())

    def start(self, players: Sequence[Player], new_games: Callable[[], np.ndarray], key: Key) -> Callable[[], Ended]:
        """Starts a batch of games, and gives a function that waits for them and gives them at their end.

        The CPU plays them when that function is called. A GPU begins at once, so a caller that starts several batches
        before it waits for any lets them share the GPU. `new_games` is called again if the GPU fails.
        """
        return lambda: Ended(self.batch(players, new_games(), key).play())

    # Choosing.

    @abstractmethod
    def options(self, games: np.ndarray, scorer: Player | None = None) -> Decisions:
        """Gives the options of a few games as they stand, and leaves their records untouched.

        With a `scorer`, `scores` can then tell what that player's weights make of each option. A small game has no
        weights, and always scores as `greedy` does.
        """

    @abstractmethod
    def scores(self, decisions: Decisions) -> np.ndarray:
        """Gives the score of each option by the weights of the `scorer` that `options` was given."""

    @abstractmethod
    def games_after(self, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
        """Gives for each option its game as the mover knows it after that move, ready to be played on."""

    @property
    @abstractmethod
    def plugin_fields(self) -> Mapping[str, Field]:
        """Gives, by name, the function that works out each array that a plug-in can read from its options."""

    @abstractmethod
    def numbering(self) -> Numbering: ...

    @abstractmethod
    def observed(self, games: np.ndarray, viewers: np.ndarray) -> dict[str, np.ndarray]:
        """Gives all that each game's viewer knows of it, as named groups of columns."""

    def hide(self, games: np.ndarray) -> None:  # noqa: B027
        """Takes from each game what its mover cannot see, so that it is dealt anew when play goes on."""

    # Measuring.

    @abstractmethod
    def standing(self, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Gives, for each game or option and each seat, the pawns that are Home and the distance still to go."""

    def is_won(self, games: np.ndarray) -> np.ndarray:
        """Says for each game whether a side has all the pawns Home that it needs, whatever the record's status is."""
        return np.asarray((by_side(self.rules, self.standing(games)[0]) >= self.rules.pawns_needed).any(axis=1))

    @abstractmethod
    def cards_played(self, games: np.ndarray) -> np.ndarray: ...

    @property
    @abstractmethod
    def move_columns(self) -> Mapping[str, MoveColumn]:
        """Gives the columns of the table of moves that this kind of game fills, beside those that every kind has."""

    @property
    def rows_follow_from_cards(self) -> bool:
        """Says whether the table of moves has exactly one row for each card played, beginning with the first seat's."""
        return False

    @property
    def favours_a_colour(self) -> bool:
        """Says whether luck treats the seats differently, as dice do that show one colour more than another."""
        return False

    def detail(self, games: np.ndarray) -> Columns:
        """Gives the counters of games that were set up with `detail`. A kind with `Ability.DETAIL` overrides this."""
        raise NotImplementedError

    # Words and pictures.

    @abstractmethod
    def position_of(self, record: Record) -> Position:
        """Gives the position in a game, or the position after an option."""

    @abstractmethod
    def position_text(self, position: Position) -> str: ...

    @abstractmethod
    def move_in_words(self, game: Record, option: Record) -> tuple[str, str]:
        """Gives a short name for the move, such as "12->19", and then a clause that tells all that it does."""

    def pawn_moves(self, game: Record, option: Record) -> tuple[PawnMove, ...]:
        """Gives each pawn that the option moves or bumps. A kind without `Ability.BOARD` has none."""
        return ()

    def held(self, game: Record) -> Iterable[int]:
        """Gives the mover's copies of each card. Gives nothing under rules that play a card as soon as it is drawn."""
        return ()

    def held_cards(self, game: Record) -> list[str]:
        """Gives the name of each card in the mover's hand, or of each die that is still unused."""
        return [name for name, count in zip(self.rules.card_names, self.held(game), strict=False) for _ in range(count)]

    def step_of(self, game: Record) -> str:
        """Names the step of its go that the mover is at, such as "card" or "ice"."""
        return "card"

    def choice_in_words(self, game: Record) -> str:
        """Gives what follows the mover's name when a person is asked to choose, such as "drew 7"."""
        return "is to move"

    @abstractmethod
    def picture(self, position: Position | None) -> str:
        """Draws the game in text for the `board` command. Without a position it shows the empty board."""

    def picture_in_play(self, position: Position) -> str:
        """Draws the game in text between two moves of `play`."""
        return self.picture(position)

    def picture_key(self) -> str:
        """Explains the signs in `picture_in_play`, if they need it."""
        return ""

    @property
    def vocabulary(self) -> Vocabulary:
        """Gives the words that fill the templates of sentences about this game, such as "roll" for "card"."""
        return Vocabulary()

    @abstractmethod
    def ruling(self, topic: object) -> Ruling:
        """Says how one rule is played. A topic that this kind of game does not have is refused."""

    @abstractmethod
    def differences_from(self, other: Ruleset) -> list[list[str]]:
        """Gives a row for each rule that differs from `other`: its name, and how it is played here and there."""

    def equipment(self) -> Equipment | None:
        return None


class TypedPositions(GameKind):
    """A kind of game whose positions and cards people can type in.

    `moves`, `advise`, `evaluate`, `--position` and `play --table` need this, and refuse any other kind.
    """

    @abstractmethod
    def read_position(self, typed: Mapping[str, Typed]) -> Position:
        """Reads a position from its text, which has been split by colour. This is the reverse of `position_text`."""

    @abstractmethod
    def put(self, games: np.ndarray, position: Position) -> None:
        """Puts every one of the games into the position, by changing their records."""

    def new_games(self, deals: np.ndarray, first_seat: int | np.ndarray = 0, detail: bool = False) -> np.ndarray:
        if not self.rules.position:
            return self.set_up(deals, first_seat, detail)
        text, turn = self.rules.position
        games = self.set_up(deals, self.rules.seat_of(turn), detail)
        self.put(games, self.read_position(colours_typed(text)))
        return games

    @property
    @abstractmethod
    def most_held(self) -> int:
        """Gives the largest number of cards that a mover can have to choose from."""

    @abstractmethod
    def game_at(self, position: Position, seat: int, held: Sequence[int], step: str | None = None) -> np.ndarray:
        """Gives one game in which `seat` holds these cards or is at this `step`, so that its options can be listed."""

    @abstractmethod
    def ready_to_play(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        """Gives the game with the `held` cards and the `discards` taken out of its pile, ready to be played out."""

    @abstractmethod
    def awaiting(self, game: np.ndarray) -> bool:
        """Moves a game on a real board past what needs no choice, and says whether it must now be told the cards."""

    def check_told(self, held: Sequence[int]) -> None:
        """Refuses cards that cannot have been dealt together."""

    @abstractmethod
    def told(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        """Gives the game on a real board once its mover has drawn, or is known to hold, these cards."""
