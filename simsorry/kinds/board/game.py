"""The class through which the rest of simsorry plays, measures and describes the board games."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from simsorry.core.devices import current_device
from simsorry.core.game_kind import Ability, Ended, MoveColumn, Numbering, PawnMove, Record, TypedPositions
from simsorry.core.luck import Key
from simsorry.core.phrases import listed
from simsorry.core.players import Decisions, Player
from simsorry.core.records import NO_CARD, Columns, sum_over_pawns, taken
from simsorry.core.ruleset import Ruleset
from simsorry.core.rulings import Equipment, Passage, Ruling
from simsorry.core.vocabulary import Vocabulary
from simsorry.errors import InputError
from simsorry.kinds.board import rolls
from simsorry.kinds.board.engine.batch import BoardBatch, options_of
from simsorry.kinds.board.engine.parking import BoardStepper
from simsorry.kinds.board.engine.tabulating import BOARD_COLUMNS
from simsorry.kinds.board.engine.watch import detail_columns
from simsorry.kinds.board.numbering import board_numbering, board_observed
from simsorry.kinds.board.pictures import in_text
from simsorry.kinds.board.plugin_fields import BOARD_FIELDS
from simsorry.kinds.board.position import Position
from simsorry.kinds.board.rules import records
from simsorry.kinds.board.settings.cards import MAX_CARD_TYPES
from simsorry.kinds.board.settings.ruleset import BoardRules, as_board
from simsorry.kinds.board.words import positions
from simsorry.kinds.board.words.cards import vocabulary_of
from simsorry.kinds.board.words.equipment import differences, equipment
from simsorry.kinds.board.words.moves import move_in_words, pawn_moves
from simsorry.kinds.board.words.rolls import roll_in_words
from simsorry.kinds.board.words.rulings import ruling
from simsorry.kinds.board.words.sheet import rule_sheet


class BoardGame(TypedPositions):
    rules: BoardRules
    abilities = frozenset(Ability)
    distance_unit = "steps left to Home"
    plugin_fields = BOARD_FIELDS

    def set_up(self, deals: np.ndarray, first_seat: int | np.ndarray, detail: bool) -> np.ndarray:
        return records.new_games(self.rules, deals, first_seat, detail)

    def put(self, games: np.ndarray, position: Position) -> None:
        games["pawns"] = position.pawns
        for name in position._fields[1:]:
            if name in (games.dtype.names or ()):
                games[name] = getattr(position, name)

    def batch(self, players: Sequence[Player], games: np.ndarray, key: Key) -> BoardBatch:
        return BoardBatch(self.rules, players, games, key)

    def why_not_on_gpu(self) -> str:
        # It is imported here so that a run on the CPU need not wait for the GPU's modules.
        from simsorry.kinds.board.gpu.movers import fits_a_thread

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
        if self.rules.two_dice:
            return not rolls.is_under_way(game["roll"][0])
        if self.step_of(game[0]) == "turn_start":
            return False
        if self.step_of(game[0]) == "jump":
            if len((found := self.options(game)).options) > 1:
                return False
            game["step"] = found.options["step"]  # No jump is possible, so the turn goes on to its next step.
        return bool(game["card"][0] == NO_CARD)

    def check_told(self, held: Sequence[int]) -> None:
        if self.rules.two_dice and len(held) != 2:
            raise InputError(f"a roll is two dice; give both, such as {' '.join(self.rules.card_names[:2])}")

    def _with_roll(self, game: np.ndarray, dice: Sequence[int], step: str | None = None) -> np.ndarray:
        game["roll"], game["card"] = rolls.typed_roll(self.rules, dice, step), 0
        game["roll"] = self.options(game).games["roll"]
        return game

    def told(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        game = taken(game, np.arange(1))
        if self.rules.two_dice:
            return self._with_roll(game, held) if held else game
        if held or (self.rules.hand and game["may_stop"][0]):
            game["card"] = held[0] if held else 0  # With hands, any card here only shows that the cards were told.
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

    def standing(self, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        pawns = records["pawns"]
        by_progress, distances = np.array(self.rules.board.distances(), np.int16), np.empty(pawns.shape, np.int16)
        for first in range(0, len(pawns), 8192):  # `take` widens its indices to eight bytes, so slices save memory.
            distances[first : first + 8192] = by_progress.take(pawns[first : first + 8192])
        return sum_over_pawns(pawns >= self.rules.board.goal).astype(np.int8), sum_over_pawns(distances)

    def cards_played(self, games: np.ndarray) -> np.ndarray:
        return games["draws"].astype(np.int32) - (self.rules.players * self.rules.hand or 1)

    @property
    def move_columns(self) -> Mapping[str, MoveColumn]:
        return {name: partial(column, self.rules) for name, column in BOARD_COLUMNS.items()}

    @property
    def rows_follow_from_cards(self) -> bool:
        rules = self.rules
        has_more_rows = rules.has_steps or rules.two_dice or any(card.again == "may" for card in rules.deck)
        return not (has_more_rows or rules.position)

    def detail(self, games: np.ndarray) -> Columns:
        return detail_columns(self.rules, games)

    @property
    def most_held(self) -> int:
        return 2 if self.rules.two_dice else self.rules.hand or 1

    def game_at(self, position: Position, seat: int, held: Sequence[int], step: str | None = None) -> np.ndarray:
        game = records.new_games(self.rules, np.zeros(1, np.int64), seat)
        self.put(game, position)
        if self.rules.two_dice:
            return self._with_roll(game, held, step) if held or step else game
        if self.rules.has_steps and (step or held):
            game["step"] = records.STEPS.index(step or "card")
        if self.rules.hand:
            game["hands"][0, seat] = np.bincount(np.array(held, np.intp), minlength=MAX_CARD_TYPES)
        elif held:
            game["card"] = held[0]
        return game

    def ready_to_play(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        rules, left = self.rules, records.deck_copies(self.rules)
        game = taken(game, np.arange(1))
        if rules.two_dice:  # No die depends on another.
            return game
        for card, count in Counter([*discards, *held]).items():
            if count > left[card]:
                raise InputError(
                    f"card {rules.card_names[card]} is seen {count} times, and the deck has {left[card]}; list fewer"
                )
            left[card] -= count
        if rules.hand and left.sum() < rules.players * rules.hand - len(held):
            raise InputError(
                "the discards leave too few cards for the other hands; list only those since the last shuffle"
            )
        game["pile"] = records.running_totals(rules, left)
        if rules.hand:
            game["stock"] = records.running_totals(rules, records.deck_copies(rules) - records.own_hands(game)[0])
        return game

    def held(self, game: Record) -> Iterable[int]:
        if self.rules.two_dice:
            return list(rolls.dice_left(self.rules, game["roll"][None])[0])
        return game["hands"][game["seat"]] if self.rules.hand else ()

    def step_of(self, game: Record) -> str:
        return "bonus" if self.rules.two_dice and rolls.bonuses_due(game) else records.step_name(self.rules, game)

    def move_in_words(self, game: Record, option: Record) -> tuple[str, str]:
        return move_in_words(self.rules, game, option)

    def read_position(self, text: str) -> Position:
        return positions.read_position(self.rules, text)

    def position_of(self, record: Record) -> Position:
        return Position.of(record)

    def position_text(self, position: Position) -> str:
        return positions.position_text(self.rules, position)

    def pawn_moves(self, game: Record, option: Record) -> tuple[PawnMove, ...]:
        return pawn_moves(self.rules, game, option)

    def worth_telling(self, before: np.ndarray, options: np.ndarray) -> np.ndarray:
        """Every move is, except a start of a turn in which no shield ends and no effect does anything."""
        if not self.rules.has_effects:
            return super().worth_telling(before, options)
        shield_ends = (
            before["shields"] != options["before_effects"]["shields"] if "shield" in self.rules.deeds else False
        )
        acts = options["aftermath"]["acted"].any(axis=1)
        return np.asarray((options["action"] != records.BEGIN_TURN) | acts | shield_ends)

    def choice_in_words(self, game: Record) -> str:
        rules, step = self.rules, self.step_of(game)
        if rules.two_dice:
            return roll_in_words(rules, game)
        if held := self.held_cards(game):
            return f"holds {listed(map(rules.spelled, held))}"
        if game["card"] == NO_CARD or step == "companion":
            return "may jump with the fire" if step == "jump" else "takes a companion Home"
        drew = f"{'rolled' if rules.noun == 'roll' else 'drew'} {rules.spelled(rules.card_names[game['card']])}"
        return drew if step == "card" else f"{drew}, and first moves the {step}"

    def picture(self, position: Position | None) -> str:
        return in_text.board_text(self.rules, position)

    def picture_in_play(self, position: Position) -> str:
        return in_text.board_in_play(self.rules, position)

    def picture_key(self) -> str:
        return in_text.key_to_the_board(self.rules)

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.rules)

    def ruling(self, topic: object) -> Ruling:
        return ruling(self.rules, topic)

    def differences_from(self, other: Ruleset) -> list[list[str]]:
        return differences(self.rules, as_board(other))

    def equipment(self) -> Equipment:
        return equipment(self.rules)

    def rule_sheet(self) -> list[Passage]:
        return rule_sheet(self.rules)
