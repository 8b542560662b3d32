"""Express, behind the common interface."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations

import numpy as np

from simsorry.core.game_kind import GameKind, Numbering, Position, Record
from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Player
from simsorry.errors import InputError
from simsorry.kinds.board.settings.cards import FACES
from simsorry.kinds.board.settings.squares import Typed
from simsorry.kinds.express import records
from simsorry.kinds.express.batch import DiceBatch, DiceStepper
from simsorry.kinds.express.plugin_fields import EXPRESS_FIELDS, express_numbering, express_observed
from simsorry.kinds.express.rules import greedy_scores
from simsorry.kinds.express.table import EXPRESS_COLUMNS
from simsorry.kinds.express.words import die_in_words, holdings_text, read_holdings
from simsorry.rules.ruleset import Rules


def check_roll(rules: Rules, rolled: Sequence[int]) -> None:
    """Refuses faces that the dice cannot show together, one on each die."""
    faces = [FACES[kind] for kind in rolled]
    for dice in permutations(rules.dice, len(faces)):
        if all(face in die for face, die in zip(faces, dice, strict=True)):
            return
    raise InputError(
        f"the dice cannot show {', '.join(faces)} together; type the roll again, or if your dice differ from those "
        "that `simsorry rules express` lists, give their faces with --set dice.N=FACES"
    )


class ExpressGame(GameKind):
    title = "Express"
    abilities = frozenset()
    judge = "greedy"
    distance_unit = "pawns missing"
    plugin_fields = EXPRESS_FIELDS
    move_columns = EXPRESS_COLUMNS

    def set_up(self, deals: np.ndarray, first_seat: int | np.ndarray, detail: bool) -> np.ndarray:
        return records.new_games(self.rules, deals, first_seat)

    def put(self, games: np.ndarray, position: Position) -> None:
        games["pawns"][:, : self.rules.players] = position.pawns

    def batch(self, players: Sequence[Player], games: np.ndarray, key: Key) -> DiceBatch:
        return DiceBatch(self.rules, players, games, key)

    def stepper(self, players: Sequence[Player], size: int, key: Key, logs: bool = False) -> DiceStepper:
        return DiceStepper(self.rules, players, key, logs)

    def numbering(self) -> Numbering:
        return express_numbering(self.rules)

    def observed(self, games: np.ndarray, viewers: np.ndarray) -> dict[str, np.ndarray]:
        return express_observed(self.rules, games, viewers)

    def awaiting(self, game: np.ndarray) -> bool:
        if game["rolled"][0] and not len(self.options(game).options):
            game["seat"], game["turns"], game["rolled"] = (game["seat"] + 1) % self.rules.players, game["turns"] + 1, 0
        return not game["rolled"][0]

    def told(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        if not held:
            return game
        if len(held) != self.most_held:
            raise InputError(f"a turn rolls {self.most_held} dice; give a face for each, such as red wild slide")
        game = game.copy()
        game["faces"], game["rolled"], game["played"] = np.bincount(held, minlength=len(FACES) + 1), 1, 0
        return game

    def options(self, games: np.ndarray, scorer: Player | None = None) -> Decisions:
        unasked = games.copy()
        unasked["answer"] = -1
        return self.batch([Player()] * self.rules.players, unasked, (0, 0)).offered()

    def scores(self, decisions: Decisions) -> np.ndarray:
        return greedy_scores(decisions)

    def games_after(self, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
        return records.games_after(games, owners, options)

    def standing(self, pawns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        home = records.in_home(self.rules, pawns).astype(np.int8)
        return home, records.EXPRESS_PAWNS - home.astype(np.int16)

    def cards_played(self, games: np.ndarray) -> np.ndarray:
        return games["draws"].astype(np.int32)

    @property
    def favours_a_colour(self) -> bool:
        return len({tuple(die.count(colour) for die in self.rules.dice) for colour in self.rules.seats}) > 1

    @property
    def most_held(self) -> int:
        return len(self.rules.dice)

    def game_at(self, position: Position, seat: int, held: Sequence[int], step: str | None = None) -> np.ndarray:
        game = records.new_games(self.rules, np.zeros(1, np.int64), seat)
        self.put(game, position)
        game["faces"], game["rolled"] = np.bincount(held, minlength=len(FACES) + 1), bool(held)
        return game

    def ready_to_play(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        if discards:
            raise InputError("--discards has no meaning in Express, which has no cards; drop it")
        return game

    def held(self, game: Record) -> Iterable[int]:
        return game["faces"]

    def move_in_words(self, game: Record, option: Record) -> tuple[str, str]:
        return die_in_words(self.rules, option)

    def read_pawns(self, typed: Mapping[str, Typed]) -> Position:
        return read_holdings(self.rules, typed)

    def pawns_text(self, position: Position, seat: int) -> str:
        return holdings_text(self.rules._colours[seat], position.pawns[seat])
