"""The board games, behind the common interface."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from simsorry.core.devices import current_device
from simsorry.core.game_kind import Ability, Ended, GameKind, Numbering, Position, Record
from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Player
from simsorry.core.records import NO_CARD, Columns, sum_over_pawns, taken
from simsorry.errors import InputError
from simsorry.kinds.board.engine.batch import BoardBatch, options_of
from simsorry.kinds.board.engine.parking import BoardStepper
from simsorry.kinds.board.engine.tabulating import BOARD_COLUMNS
from simsorry.kinds.board.engine.watch import detail_columns
from simsorry.kinds.board.numbering import board_numbering, board_observed
from simsorry.kinds.board.plugin_fields import BOARD_FIELDS
from simsorry.kinds.board.rules import records
from simsorry.kinds.board.settings.cards import MAX_CARD_TYPES
from simsorry.kinds.board.settings.squares import Typed
from simsorry.kinds.board.words import positions
from simsorry.kinds.board.words.moves import card_in_words


class BoardGame(GameKind):
    title = "a board game"
    abilities = frozenset(Ability)
    judge = "expert"
    distance_unit = "steps left to Home"
    plugin_fields = BOARD_FIELDS
    move_columns = BOARD_COLUMNS

    def set_up(self, deals: np.ndarray, first_seat: int | np.ndarray, detail: bool) -> np.ndarray:
        return records.new_games(self.rules, deals, first_seat, detail)

    def put(self, games: np.ndarray, position: Position) -> None:
        games["pawns"] = position.pawns
        if self.rules.tokens:
            games["ice"], games["fire"] = position.ice, position.fire

    def batch(self, players: Sequence[Player], games: np.ndarray, key: Key) -> BoardBatch:
        return BoardBatch(self.rules, players, games, key)

    def why_not_on_gpu(self) -> str:
        from simsorry.kinds.board.gpu.movers import (
            fits_a_thread,  # A run on the CPU need not wait for the GPU's modules.
        )

        return "" if fits_a_thread(self.rules) else "these rules give a player more options than a GPU has room for"

    def start(self, players: Sequence[Player], new_games: Callable[[], np.ndarray], key: Key) -> Callable[[], Ended]:
        def on_cpu() -> Ended:
            batch = self.batch(players, new_games(), key)
            return Ended(batch.play(), batch.landings())

        if not (current_device().wants_gpu and self.runs_on_gpu(players)):
            return on_cpu
        from simsorry.kinds.board.gpu.batch import started_on_gpu

        return started_on_gpu(current_device(), self.rules, players, new_games, key, on_cpu)

    def stepper(self, players: Sequence[Player], size: int, key: Key, logs: bool = False) -> BoardStepper:
        return BoardStepper(self.rules, players, size, key, logs)

    def numbering(self) -> Numbering:
        return board_numbering(self.rules)

    def observed(self, games: np.ndarray, viewers: np.ndarray) -> dict[str, np.ndarray]:
        return board_observed(self.rules, games, viewers)

    def hide(self, games: np.ndarray) -> None:
        if self.rules.hand:
            records.hide_other_hands(self.rules, games)

    def awaiting(self, game: np.ndarray) -> bool:
        if self.step_of(game[0]) == "jump":
            if len((found := self.options(game)).options) > 1:
                return False
            game["step"] = found.options["step"]
        return bool(game["card"][0] == NO_CARD)

    def told(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        game = taken(game, np.arange(1))
        if held or (self.rules.hand and game["may_stop"][0]):
            game["card"] = held[0] if held else 0  # With hands it only marks the cards as told.
        if self.rules.hand:
            game["hands"] = 0
            game["hands"][0, game["seat"][0]] = np.bincount(np.array(held, np.intp), minlength=MAX_CARD_TYPES)
        return self.ready_to_play(game, held, discards)

    def options(self, games: np.ndarray, scorer: Player | None = None) -> Decisions:
        copies = taken(games, np.arange(len(games)))
        return options_of(self.rules, copies, scorers=[scorer or Player()] * self.rules.players)

    def scores(self, decisions: Decisions) -> np.ndarray:
        return decisions.options["score"].astype(np.int64)

    def games_after(self, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
        return records.games_after(self.rules, games, owners, options)

    def standing(self, pawns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        distances, steps = np.array(self.rules.board.distances(), np.int16), np.empty(pawns.shape, np.int16)
        for first in range(0, len(pawns), 8192):  # `take` first widens its indices to eight bytes each.
            steps[first : first + 8192] = distances.take(pawns[first : first + 8192])
        return sum_over_pawns(pawns >= self.rules.board.goal).astype(np.int8), sum_over_pawns(steps)

    def cards_played(self, games: np.ndarray) -> np.ndarray:
        return games["draws"].astype(np.int32) - (self.rules.players * self.rules.hand or 1)

    @property
    def rows_follow_from_cards(self) -> bool:
        rules = self.rules
        return not (rules.tokens or rules._position) and all(card.again != "may" for card in rules._deck)

    def detail(self, games: np.ndarray) -> Columns:
        return detail_columns(self.rules, games)

    @property
    def most_held(self) -> int:
        return self.rules.hand or 1

    def game_at(self, position: Position, seat: int, held: Sequence[int], step: str | None = None) -> np.ndarray:
        game = records.new_games(self.rules, np.zeros(1, np.int64), seat)
        self.put(game, position)
        if self.rules.tokens and (step or held):
            game["step"] = records.STEPS.index(step or "card")
        if self.rules.hand:
            game["hands"][0, seat] = np.bincount(np.array(held, np.intp), minlength=MAX_CARD_TYPES)
        elif held:
            game["card"] = held[0]
        return game

    def ready_to_play(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        rules, game, left = self.rules, taken(game, np.arange(1)), records.copies(self.rules)
        for kind, count in Counter([*discards, *held]).items():
            if count > left[kind]:
                raise InputError(
                    f"card {rules._kinds[kind]} is seen {count} times, and the deck has {left[kind]}; list fewer"
                )
            left[kind] -= count
        if rules.hand and left.sum() < rules.players * rules.hand - len(held):
            raise InputError(
                "the discards leave too few cards for the other hands; list only those since the last shuffle"
            )
        game["pile"] = records.running_totals(rules, left)
        if rules.hand:
            game["stock"] = records.running_totals(rules, records.copies(rules) - records.own_hands(game)[0])
        return game

    def held(self, game: Record) -> Iterable[int]:
        return game["hands"][game["seat"]] if self.rules.hand else ()

    def step_of(self, game: Record) -> str:
        return records.STEPS[game["step"] if self.rules.tokens else records.CARD_STEP]

    def move_in_words(self, game: Record, option: Record) -> tuple[str, str]:
        return card_in_words(self.rules, game, option)

    def read_pawns(self, typed: Mapping[str, Typed]) -> Position:
        return positions.read_pawns(self.rules, typed)

    def pawns_text(self, position: Position, seat: int) -> str:
        return positions.pawns_text(self.rules, position, seat)
