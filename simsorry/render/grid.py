"""The board on a grid, for the terminal and for pictures."""

from collections.abc import Sequence

from simsorry.board.positions import place_text
from simsorry.games.kinds import kind_of
from simsorry.games.positions import position_text
from simsorry.playing.kind import Ability, Position
from simsorry.render.blocks import Line, Page
from simsorry.render.phrases import assumed_line
from simsorry.rules.board import COLOURS, START, Board
from simsorry.rules.ruleset import Rules

Spot = tuple[int, int]  # Column and row, from the top left.
_TERMINAL_COLUMNS = 19


def ring(board: Board, widest: int = 1000) -> list[Spot]:
    """Where each track square lies, clockwise from the top left corner."""
    half = -(-board.track // 2)
    width = min(-(-half // 2), widest - 1)
    height = half - width
    spots = [(x, 0) for x in range(width)] + [(width, y) for y in range(height)]
    return (spots + [(width - x, height - y) for x, y in spots])[: board.track]


def slide_squares(rules: Rules) -> list[tuple[range, int]]:
    """The squares of each slide that somebody rides, and its side."""
    board = rules.board
    return [
        (range(side * board.side_length + slide.first, side * board.side_length + slide.last + 1), side)
        for side in range(board.sides)
        for slide in board.slides
        if (slide.riders if rules.slide_riders == "board" else rules.slide_riders) != "none"
    ]


def on_track(rules: Rules, position: Position | None) -> dict[int, int]:
    """The colour of the pawn on each square that has one."""
    return {
        rules.board.square(colour, progress): colour
        for colour, pawns in zip(rules._colours, position or (), strict=False)
        for progress in pawns
        if START < progress <= rules.board.track
    }


def _colour_line(rules: Rules, colour: int, pawns: Sequence[int] | None) -> str:
    board = rules.board
    line = (
        f"{COLOURS[colour]:7}enters on {board.square(colour, board.entry_progress)}, "
        f"turns off at {board.square(colour, 0)}"
    )
    if pawns is None:
        return f"{line} into {f'{board.safety} Safety squares (z1 on) and ' * bool(board.safety)}Home (H)"
    return f"{line}; pawns {' '.join(place_text(rules, colour, progress) for progress in sorted(pawns))}"


def board_text(rules: Rules, position: Position | None = None) -> str:
    """Each square shows its pawn, or else its number with a mark for a slide."""
    spots, pawns = ring(rules.board, _TERMINAL_COLUMNS), on_track(rules, position)
    width, height = (max(spot[axis] for spot in spots) for axis in (0, 1))
    cells = [["    "] * (width + 1) for _ in range(height + 1)]
    marks = {
        square: ">" if square == squares[0] else "o" if square == squares[-1] else "="
        for squares, _ in slide_squares(rules)
        for square in squares
    }
    for square, (x, y) in enumerate(spots):
        cells[y][x] = (
            f"[{COLOURS[pawns[square]][0].upper()}] "
            if square in pawns
            else f"{square:2}{marks.get(square, '')}".ljust(4)
        )
    lines = ["".join(row).rstrip() for row in cells]
    lines += ["", "A slide runs clockwise from > along = to o."] * bool(marks)
    lines += [
        _colour_line(rules, colour, position[seat] if position else None) for seat, colour in enumerate(rules._colours)
    ]
    return "\n".join(lines)


def _homes_text(rules: Rules, position: Position | None) -> str:
    """Express has no track, only each player's Home and the pawns that wait beside it."""
    seats = position or [[0] * len(COLOURS) + [colour] for colour in rules._colours]
    lines = []
    for name, (*held, home) in zip(rules.seats, seats, strict=False):
        pawns = [f"[{colour[0].upper()}]" * count for colour, count in zip(COLOURS, held, strict=True)]
        lines.append(f"{name:7}Home ({COLOURS[home]}): {pawns.pop(home) or '-':13} waiting: {''.join(pawns) or '-'}")
    return "\n".join([*lines, f"As a position: {position_text(rules, seats)}"])


def board_page(rules: Rules, position: Position | None, title: str) -> Page:
    text = (board_text if kind_of(rules).has(Ability.BOARD) else _homes_text)(rules, position)
    return [Line(title, "title"), Line(text, "verbatim"), *assumed_line(rules.assumed)]
