"""Express as a kind of game: a small game whose positions and rolls people can also type in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from simsorry.core.game_kind import Numbering, Record, TypedPositions
from simsorry.core.phrases import listed
from simsorry.core.plugin_fields import Field
from simsorry.core.position_text import colours_typed, marks_typed
from simsorry.core.ruleset import Ruleset
from simsorry.core.rulings import Equipment, Passage, Ruling
from simsorry.errors import InputError
from simsorry.kinds.express import words
from simsorry.kinds.express.plugin_fields import EXPRESS_FIELDS, express_numbering, express_observed
from simsorry.kinds.express.rules import CODE, HOME_COLOUR, STATE, dice_in, holdings_in, one_die, packed
from simsorry.kinds.express.ruleset import FACES, MAX_DICE, MAX_FACES, ExpressRules
from simsorry.kinds.express.words import Holdings
from simsorry.small_game_driver.game import SmallGame
from simsorry.small_game_driver.game_code import GameCode


class ExpressGame(SmallGame, TypedPositions):
    rules: ExpressRules
    distance_unit = "pawns missing"

    @property
    def code(self) -> GameCode:
        return CODE

    def _opening(self) -> Holdings:
        return [[0] * HOME_COLOUR + [colour] for colour in self.rules.colours]

    def opening_state(self) -> np.ndarray:
        return np.array([(packed(self._opening()), 0)], STATE)

    def settings_in_numbers(self) -> dict[str, Any]:
        sides, faces = np.zeros(MAX_DICE, np.int64), np.zeros((MAX_DICE, MAX_FACES), np.int64)
        for number, die in enumerate(self.rules.dice):
            sides[number], faces[number, : len(die)] = len(die), [*map(FACES.index, die)]
        return super().settings_in_numbers() | {"dice": len(self.rules.dice), "sides": sides, "faces": faces}

    @property
    def plugin_fields(self) -> Mapping[str, Field]:
        return {**super().plugin_fields, **EXPRESS_FIELDS}

    def numbering(self) -> Numbering:
        return express_numbering(self.rules)

    def observed(self, games: np.ndarray, viewers: np.ndarray) -> dict[str, np.ndarray]:
        return express_observed(self.rules, games, viewers)

    @property
    def favours_a_colour(self) -> bool:
        return len({tuple(die.count(colour) for die in self.rules.dice) for colour in self.rules.seats}) > 1

    # Words and pictures.

    def position_of(self, record: Record) -> Holdings:
        return list(holdings_in(np.asarray(record["state"])).tolist())

    def position_text(self, position: Holdings) -> str:
        return words.holdings_text(self.rules, position)

    def move_in_words(self, game: Record, option: Record) -> tuple[str, str]:
        return words.die_in_words(self.rules, int(option["move"]))

    def held(self, game: Record) -> Iterable[int]:
        return dice_in(np.asarray(game["state"]))

    def choice_in_words(self, game: Record) -> str:
        return f"has the dice {listed(self.held_cards(game))}"

    def picture(self, position: Holdings | None) -> str:
        holdings = position or self._opening()
        return f"{self.picture_in_play(holdings)}\nAs a position: {self.position_text(holdings)}"

    def picture_in_play(self, position: Holdings) -> str:
        return words.homes_text(self.rules, position)

    def rulings(self) -> dict[str, Ruling]:
        rulings = super().rulings()
        rulings["players"] = replace(rulings["players"], printed="agree", sheets="Express is for two to four.")
        return rulings | {each.topic: each for each in words.fixed_rulings(self.rules)}

    def differences_from(self, other: Ruleset) -> list[list[str]]:
        assert isinstance(other, ExpressRules)
        rows = super().differences_from(other)
        if self.rules.dice != other.dice:
            rows.append(["the dice", *("; ".join(map(", ".join, each.dice)) for each in (self.rules, other))])
        return rows

    def equipment(self) -> Equipment:
        dice = [[str(number), ", ".join(faces)] for number, faces in enumerate(self.rules.dice, 1)]
        return Equipment("A turn rolls all of these dice.", ["die", "faces"], dice)

    def rule_sheet(self) -> list[Passage]:
        return words.rule_sheet(self.rules)

    # Typed positions and real games.

    def read_position(self, text: str) -> Holdings:
        for mark in marks_typed(text):
            raise InputError(f"the position has a {mark}, and Express has no such thing; drop it")
        return words.read_holdings(self.rules, colours_typed(text))

    def put(self, games: np.ndarray, position: Holdings) -> None:
        games["state"]["position"] = packed(position)

    @property
    def most_held(self) -> int:
        return len(self.rules.dice)

    def game_at(self, position: Holdings, seat: int, held: Sequence[int], step: str | None = None) -> np.ndarray:
        game = self.set_up(np.zeros(1, np.int64), seat, False)
        self.put(game, position)
        return _with_dice(game, held)

    def ready_to_play(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        if discards:
            raise InputError("--discards has no meaning in Express, which has no cards; drop it")
        return game

    def awaiting(self, game: np.ndarray) -> bool:
        if not (game["has_rolled"][0] or game["go"][0]):
            return True
        if len(self.options(game).options):
            return False
        game["seat"], game["turns"] = (game["seat"] + 1) % self.rules.players, game["turns"] + 1
        game["go"] = game["has_rolled"] = 0
        return True

    def check_told(self, held: Sequence[int]) -> None:
        faces = [FACES[number] for number in held]
        if len(faces) == self.most_held and not any(
            all(face in die for face, die in zip(faces, dice, strict=True)) for dice in permutations(self.rules.dice)
        ):
            raise InputError(
                f"the dice cannot show {', '.join(faces)} together; type the roll again, or if your dice differ from "
                "those that `simsorry rules express` lists, give their faces with --set dice.N=FACES"
            )

    def told(self, game: np.ndarray, held: Sequence[int], discards: Sequence[int]) -> np.ndarray:
        if held and len(held) != self.most_held:
            raise InputError(f"a turn rolls {self.most_held} dice; give a face for each, such as red wild slide")
        return _with_dice(game.copy(), held)


def _with_dice(game: np.ndarray, faces: Sequence[int]) -> np.ndarray:
    """Writes these die faces into the game's record as the roll of its turn, and gives that record.

    With no faces, the record is left with the dice still to be rolled.
    """
    if faces:
        game["state"]["dice"], game["has_rolled"] = sum(map(one_die, faces)), 1
    return game
