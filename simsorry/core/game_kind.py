"""The interface that every kind of game meets. Runs, statistics and studies know a game only through it."""

import enum
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Player
from simsorry.core.plugin_fields import Field
from simsorry.core.records import Columns, by_side
from simsorry.core.ruleset import Ruleset
from simsorry.core.rulings import Equipment, Passage, Ruling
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
        """Plays up to 65,536 games, and gives two arrays indexed by move: its game's index, and a row of data.

        The `wanted` columns of the table of moves can be worked out from these rows, which always have `turn` and
        `seat`. If more than `room` moves are played, it gives None.
        """


class Stepper(Protocol):
    """An engine that plays games only until a seat must choose in Python, and leaves that choice to its caller.

    Such a seat is one whose `Player` has an `ask` function.
    """

    moves: list[Moves]  # A stepper that logs adds each move that it plays to this list.

    def to_choices(self, games: np.ndarray, firsts: np.ndarray, best: np.ndarray) -> Decisions:
        """Plays the move chosen in each game, plays on in place to the next choice, and gives those next choices.

        `best` has a flag for each option that was offered last time, which is set if the option was chosen. `firsts`
        gives the index in `best` of each game's first option, or -1 if the game has no choice waiting.
        """


@dataclass(frozen=True)
class GameKind(ABC):
    """A kind of game under one set of rules. For a small game, `small_game_driver.game.SmallGame` does most of it."""

    rules: Ruleset

    abilities: ClassVar[frozenset[Ability]] = frozenset()
    distance_unit: ClassVar[str]  # The distance that `standing` gives is measured in this.
    observed_range: ClassVar[tuple[int, int]] = (0, 255)  # The numbers that `observed` gives lie in this range.
    turns_go_round: ClassVar[bool] = True  # The seats take their turns in one fixed order.

    @property
    def judge(self) -> str:
        """Names the strategy that plays games out for advice and reviews, unless the user names another."""
        return "expert" if self.has(Ability.WEIGHTS) or self.has_own_expert else "greedy"

    @property
    def most_in_a_batch(self) -> int:
        """Says how many games a batch may hold. A kind whose records can be large sets a limit, to spare memory."""
        return sys.maxsize

    @property
    def has_own_expert(self) -> bool:
        """Says whether the game brings a sensible player of its own, which is then the strategy `expert`."""
        return False

    def has(self, ability: Ability) -> bool:
        return ability in self.abilities

    def require(self, ability: Ability, what: str, fix: str = "do without it, or use another edition") -> None:
        """Raises `InputError` if this kind of game lacks the ability.

        The message names `what` the user asked for, and `fix` tells them what to do instead.
        """
        if not self.has(ability):
            lack = "cards" if self.has(Ability.BOARD) and ability is Ability.CARDS else "board"
            raise InputError(f"{what} does not work in {self.rules.title}, which has no {lack}; {fix}")

    # Playing.

    @abstractmethod
    def set_up(self, deals: np.ndarray, first_seat: int | np.ndarray, detail: bool) -> np.ndarray:
        """Gives the record of a game that is about to begin for each deal, which is the number that decides its luck.

        With `detail`, the games also keep the extra counters that the method `detail` reads.
        """

    def new_games(self, deals: np.ndarray, first_seat: int | np.ndarray = 0, detail: bool = False) -> np.ndarray:
        """Gives a new game's record for each deal, as `set_up` does, but in the `--position` if the rules have one."""
        return self.set_up(deals, first_seat, detail)

    @abstractmethod
    def batch(self, players: Sequence[Player], games: np.ndarray, key: Key) -> Batch:
        """Gives a `Batch` of these games with a player for each seat. `key` is the key of the random numbers."""

    @abstractmethod
    def stepper(self, players: Sequence[Player], size: int, key: Key, logs: bool = False) -> Stepper:
        """Gives a `Stepper`, which plays up to `size` games at a time as far as their next choices.

        `key` is the key of the random number generator. With `logs`, the stepper keeps the moves that it plays.
        """

    def why_not_on_gpu(self) -> str:
        """Says why a GPU cannot play these rules, or gives an empty text if it can."""
        return f"a GPU plays only the board games, and not {self.rules.title}"

    def runs_on_gpu(self, players: Sequence[Player]) -> bool:
        """Says whether a GPU can play these games. It cannot if a player makes its choices in Python."""
        return not (any(player.ask for player in players) or self.why_not_on_gpu())

    def start(self, players: Sequence[Player], new_games: Callable[[], np.ndarray], key: Key) -> Callable[[], Ended]:
        """Starts the games whose records `new_games()` gives, and gives a function that waits for the finished games.

        The CPU plays them when that function is called. A GPU begins at once, so a caller that starts several batches
        before it waits for any lets them share the GPU. `new_games` is called again if the GPU fails.
        """
        return lambda: Ended(self.batch(players, new_games(), key).play())

    # Choosing.

    @abstractmethod
    def options(self, games: np.ndarray, scorer: Player | None = None) -> Decisions:
        """Gives the legal moves of a few games as they stand, and leaves their records untouched.

        If a player is given as `scorer`, the method `scores` can then tell how that player's weights score each move. A
        small game has no weights, and always scores as the strategy `greedy` does.
        """

    @abstractmethod
    def scores(self, decisions: Decisions) -> np.ndarray:
        """Gives the score of each legal move in `decisions`, which must come from the method `options`.

        The scores are by the weights of the player that was passed to that method as `scorer`.
        """

    def own_scores(self, decisions: Decisions) -> np.ndarray:
        """Gives the score of each legal move by the game's own player. A kind with `has_own_expert` overrides this."""
        raise NotImplementedError

    @abstractmethod
    def games_after(self, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
        """Gives for each option the record of its game after that move, with only what the player who moved can know.

        `owners` holds each option's index in `games`. The records are ready to be played on.
        """

    @property
    @abstractmethod
    def plugin_fields(self) -> Mapping[str, Field]:
        """Gives the arrays that a plug-in strategy can read about its moves, as a function for each array's name."""

    @abstractmethod
    def numbering(self) -> Numbering: ...

    @abstractmethod
    def observed(self, games: np.ndarray, viewers: np.ndarray) -> dict[str, np.ndarray]:
        """Gives all that one seat can know of each game, as named groups of columns.

        `viewers` has that seat for each game.
        """

    def hide(self, games: np.ndarray) -> None:  # noqa: B027
        """Removes from each game's record what the seat to move cannot see, such as the other players' hands.

        What was removed is dealt anew when play goes on.
        """

    def reveal(self, games: np.ndarray, options: np.ndarray) -> None:  # noqa: B027
        """Puts back into records from `games_after` what their movers could not see, if the options hold it."""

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
        """Gives the extra counters of each game, as columns. Only games that were set up with `detail=True` keep them.

        A kind of game that has `Ability.DETAIL` overrides this method.
        """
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

    def worth_telling(self, before: np.ndarray, options: np.ndarray) -> np.ndarray:
        """Says for each move, given as the game's record before it and the option taken, whether to show it."""
        return np.ones(len(options), np.bool_)

    def held(self, game: Record) -> Iterable[int]:
        """Gives how many copies of each card the seat to move holds.

        It gives nothing under rules that play a card as soon as it is drawn.
        """
        return ()

    def held_cards(self, game: Record) -> list[str]:
        """Gives the name of each card in the mover's hand, or of each die that is still unused."""
        return [name for name, count in zip(self.rules.card_names, self.held(game), strict=False) for _ in range(count)]

    def step_of(self, game: Record) -> str:
        """Names the stage of its move that the current player is at, such as "card", or "ice" for the ice token."""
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

    def seen_text(self, game: Record) -> str:
        """Gives a game's position as text, without what the seat to move cannot see."""
        return self.position_text(self.position_of(game))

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

    def rule_sheet(self) -> list[Passage]:
        """Gives the rules in words from which people could learn the game, or nothing if this kind has none."""
        return []


class TypedPositions(GameKind):
    """A kind of game whose positions and cards people can type in.

    `moves`, `advise`, `evaluate`, `--position` and `play --table` need this, and refuse any other kind.
    """

    @abstractmethod
    def read_position(self, text: str) -> Position:
        """Reads a position that a user typed for the colours of these rules. This is the reverse of `position_text`."""

    @abstractmethod
    def put(self, games: np.ndarray, position: Position) -> None:
        """Puts every one of the games into the position, by changing their records."""

    def new_games(self, deals: np.ndarray, first_seat: int | np.ndarray = 0, detail: bool = False) -> np.ndarray:
        if not self.rules.position:
            return self.set_up(deals, first_seat, detail)
        text, turn = self.rules.position
        games = self.set_up(deals, self.rules.seat_of(turn), detail)
        self.put(games, self.read_position(text))
        return games

    @property
    @abstractmethod
    def most_held(self) -> int:
        """Gives the largest number of cards that a mover can have to choose from."""

    @abstractmethod
    def game_at(self, position: Position, seat: int, held: Sequence[int], step: str | None = None) -> np.ndarray:
        """Gives one game in this position with `seat` to move, so that its legal moves can be listed.

        `held` has the numbers of the seat's cards. `step` names the stage of the move, as `step_of` does.
        """

    @abstractmethod
    def ready_to_play(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        """Gives the game with the `held` cards and the `discards` removed from its draw pile, ready to play out."""

    @abstractmethod
    def awaiting(self, game: np.ndarray) -> bool:
        """Says whether a game that is followed on a real board now needs the user to enter what was drawn or rolled.

        It first moves the game on, in place, past a stage or a turn in which there is nothing to choose.
        """

    def check_told(self, held: Sequence[int]) -> None:
        """Raises `InputError` if the cards or dice faces entered cannot have been dealt or rolled together."""

    @abstractmethod
    def told(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        """Gives a copy of a game that is followed on a real board, in which the seat to move has the `held` cards.

        Those cards and the `discards` are taken out of the draw pile.
        """
