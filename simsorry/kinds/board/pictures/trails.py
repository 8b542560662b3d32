"""A move as plain data for the page of `serve`: the way that each pawn takes, and the clicks that choose the move."""

from simsorry.core.game_kind import PawnMove, Record
from simsorry.core.records import NOBODY
from simsorry.core.seats import COLOURS
from simsorry.kinds.board.pictures.layout import layout_of
from simsorry.kinds.board.pictures.scenes import Data, point, spot_of
from simsorry.kinds.board.rolls import BONUS_STEPS
from simsorry.kinds.board.rules.actions import action_name
from simsorry.kinds.board.rules.records import step_name
from simsorry.kinds.board.settings.board import START, Board
from simsorry.kinds.board.settings.cards import TOKENS
from simsorry.kinds.board.settings.effects import MAX_COUNT
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.settings.squares import read_pawn
from simsorry.kinds.board.words.deeds import pawn_moves_by_effects
from simsorry.kinds.board.words.moves import pawn_moves_of_the_card
from simsorry.kinds.board.words.pawns import colour_and_square

# These actions count squares, in this direction. The others lift a pawn from one spot to another.
_DIRECTIONS = {"forward": 1, "or_forward": 1, "split": 1, "jump": 1, "back": -1, "push": -1}
_DIRECTIONS |= dict.fromkeys(BONUS_STEPS, 1)


def _counted_way(board: Board, start: int, end: int, direction: int) -> list[int]:
    """Gives each progress that a counted move passes, or only its two ends if no plain count joins them."""
    if start == START:
        way = [START, *range(board.entry_progress, end + 1)]
    elif (end - start) * direction > 0:
        way = [*range(start, end + direction, direction)]
    else:  # The pawn has crossed its own turn-off on the track.
        steps = (end - start) * direction % board.track
        way = [start, *((start - 1 + direction * step) % board.track + 1 for step in range(1, steps + 1))]
    return way if way[-1] == end and len(way) <= MAX_COUNT + 1 else [start, end]


def _trail(rules: BoardRules, move: PawnMove, action: str) -> Data:
    board, colour = rules.board, COLOURS.index(move.colour)
    layout = layout_of(board, rules.pawns)
    start, lands_on = (read_pawn(board, colour, square.lower())[0] for square in (move.start, move.lands_on))
    is_counted = action in _DIRECTIONS and not move.is_bumped
    way = _counted_way(board, start, lands_on, _DIRECTIONS[action]) if is_counted else [start, lands_on]
    has_slid = move.end != move.lands_on and move.end.isdecimal()
    slide = range(int(move.lands_on) + 1, int(move.end) + 1) if has_slid else ()
    route = layout.route(colour)
    return {
        "colour": move.colour,
        "start": spot_of(move.colour, move.start),
        "end": spot_of(move.colour, move.end),
        "way": [point(route[progress]) for progress in way],
        "slide": [point(layout.track[square]) for square in slide],
        "cause": "bump" if move.is_bumped else "effect" if action == "effect" else "card",
    }


def trails_of(rules: BoardRules, game: Record, option: Record) -> list[Data]:
    """Gives the way of each pawn that the option moves or bumps, and then of each that its effects do."""
    action = action_name(int(option["action"]))
    own = [_trail(rules, move, action) for move in pawn_moves_of_the_card(rules, game, option)]
    return own + [_trail(rules, move, "effect") for move in pawn_moves_by_effects(rules, game, option)]


def clicks_for(rules: BoardRules, game: Record, option: Record) -> list[list[str]]:
    """Gives each series of spots by which a person may choose the option. One that touches no pawn has none.

    A pawn is followed by the spot on which it lands. The two parts of a split may come in either order, and a swap is
    just its two pawns.
    """
    if step_name(rules, game) in TOKENS and option["a"]["pawn"] != NOBODY:
        return [[spot_of(*colour_and_square(rules, game, option))]]
    moves = [move for move in pawn_moves_of_the_card(rules, game, option) if not move.is_bumped]
    parts = [[spot_of(move.colour, square) for square in (move.start, move.lands_on)] for move in moves]
    if action_name(int(option["action"])) == "swap":
        return parts[:1]
    return [parts[0] + parts[1], parts[1] + parts[0]] if len(parts) == 2 else parts
