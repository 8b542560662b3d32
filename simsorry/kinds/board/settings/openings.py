"""Where the pawns begin: in Start, on the entry, or where a handicap puts them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.position_text import pawns_typed
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError, blaming, quoted
from simsorry.kinds.board.settings.board import START, Board
from simsorry.kinds.board.settings.squares import check_room, read_pawn, square_text

if TYPE_CHECKING:
    from simsorry.kinds.board.settings.ruleset import BoardRules

Opening = tuple[tuple[str, str], ...]  # It pairs a colour with the text of where its pawns begin.
Pawns = tuple[tuple[int, ...], ...]  # It holds, for each seat, the progress of each pawn.


def _first_pawns(board: Board, colour: int, text: str) -> list[int]:
    pawns = [read_pawn(board, colour, word) for word in pawns_typed(text)]
    if any(tokens for _, tokens in pawns):
        raise InputError("tokens begin off the board; drop the f or i, or use `run --position`")
    return [progress for progress, _ in pawns]


def _as_text(value: Any) -> str:
    if isinstance(value, bool | dict | float):
        raise InputError(f'{quoted(value)} is no list of pawns; write it like "H,4"')
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value).strip("[] ")
    return ",".join(pawns_typed(text))


def read_opening(data: Any, board: Board, seats: Sequence[str]) -> Opening:
    """Reads and checks the section `opening` of the rules.

    A square that is named by a landmark, such as `blue.entry+3`, is kept so, and thus follows a change of the board.
    """
    opening = {}
    for name, value in inputs.only_keys(data, "colour", COLOURS).items():
        if not inputs.is_nothing(value):
            with blaming(f"opening.{name}"):
                colour, words = COLOURS.index(name), _as_text(value).split(",")
                pawns = _first_pawns(board, colour, ",".join(words))
                if not pawns:
                    raise InputError('there is no pawn; write it like "H,4"')
            shown = (
                word if "." in word else square_text(board, colour, progress)
                for word, progress in zip(words, pawns, strict=True)
            )
            opening[name] = ",".join(shown)
            if name not in seats:
                notices.warning(f"opening.{name} is ignored where {name} is not seated.")
    return tuple((name, opening[name]) for name in COLOURS if name in opening)


def opening_pawns(rules: "BoardRules") -> Pawns:
    board, seats, given, pawns = rules.board, rules.seats, dict(rules.opening), {}
    for name in seats:
        colour = COLOURS.index(name)
        if name in given:
            own = _first_pawns(board, colour, given[name])
        else:
            own = [board.entry_progress] if rules.start_on_entry else []
        if len(own) > rules.pawns:
            raise InputError(f"opening.{name} lists {len(own)} pawns, and pawns is {rules.pawns}; list fewer")
        pawns[colour] = (*own, *[START] * (rules.pawns - len(own)))
    with blaming("opening with start_on_entry" if rules.start_on_entry else "opening"):
        check_room(rules, pawns)
    by_seat = tuple(pawns.values())
    for side in range(rules.side_count):
        if sum(at >= board.goal for own in by_seat[side :: rules.side_count] for at in own) >= rules.pawns_needed:
            limit = f"pawns_to_win is {rules.pawns_to_win}" if rules.pawns_to_win else f"pawns is {rules.pawns}"
            raise InputError(f"opening.{seats[side]} has already won, since {limit}; put fewer pawns Home")
    return by_seat
