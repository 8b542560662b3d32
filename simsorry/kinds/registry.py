"""The list of the kinds of game. This is the one place above their folders that tells them apart."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.kinds import board, express, revenge, shakin, sliders
from simsorry.small_game_driver.file_rules import OwnRules

if TYPE_CHECKING:
    from simsorry.core.game_kind import GameKind, TypedPositions


class Kind(NamedTuple):
    ruleset: type[Ruleset]
    game: Callable[[], "type[GameKind]"]  # It is a function so that reading rules need not wait for numba's import.


def _file_game() -> "type[GameKind]":
    from simsorry.small_game_driver.file_game import FileGame

    return FileGame


_WRITTEN_AS_FILES = (shakin.ShakinRules, revenge.RevengeRules, sliders.SlidersRules, OwnRules)
KINDS = {
    "board": Kind(board.BoardRules, lambda: board.BoardGame),
    "express": Kind(express.ExpressRules, lambda: express.ExpressGame),
    **{ruleset.kind: Kind(ruleset, _file_game) for ruleset in _WRITTEN_AS_FILES},
}


def kind_of(rules: Ruleset) -> "GameKind":
    return KINDS[rules.kind].game()(rules)


def with_typed_positions(rules: Ruleset) -> "TypedPositions":
    """Gives the object that plays the rules' kind of game, or raises InputError if its positions cannot be typed in."""
    from simsorry.core.game_kind import TypedPositions

    if not isinstance(kind := kind_of(rules), TypedPositions):
        raise InputError(f"the positions of {rules.title} cannot be typed in; play it from its opening")
    return kind
