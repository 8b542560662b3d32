"""The board drawn in text for a terminal. It also lists the slides and marked squares, which drawings show too."""

from collections import Counter, defaultdict
from itertools import chain, product
from string import ascii_uppercase
from textwrap import wrap

from simsorry.core.phrases import counted, listed, sentence
from simsorry.core.seats import COLOURS
from simsorry.kinds.board.pictures.shapes import CELL, in_characters, inner_characters
from simsorry.kinds.board.position import Position
from simsorry.kinds.board.settings.board import START, SpecialSquare
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.settings.squares import square_text
from simsorry.kinds.board.words.cards import vocabulary_of
from simsorry.kinds.board.words.effects import special_square_text, working_squares
from simsorry.kinds.board.words.positions import colours_with, pawn_texts

Cells = dict[tuple[int, int], str]  # It holds the text that begins at each column and line.
_KEY_WIDTH = 78
_SIGNS = {"safe": "+", "fire": "*"}
_MARKS_IN_WORDS = {"shield": "has a shield", "skip": "loses its next turn"}


def slide_squares(rules: BoardRules) -> list[tuple[range, int]]:
    """Gives the squares of each slide that somebody may ride, with the side of the board that the slide is on."""
    board = rules.board
    return [
        (range(side * board.side_length + slide.first, side * board.side_length + slide.last + 1), side)
        for side in range(board.sides)
        for slide in board.slides
        if (slide.riders if rules.slide_riders == "board" else rules.slide_riders) != "none"
    ]


def marked_squares(rules: BoardRules) -> dict[str, list[int]]:
    """Gives the safe squares under "safe" and the fire squares under "fire". A key that would have none is left out."""
    board = rules.board
    marked = {"safe": board.squares_at(board.safe), "fire": board.squares_at(board.fire) if rules.tokens else []}
    return {mark: squares for mark, squares in marked.items() if squares}


def lettered_squares(rules: BoardRules) -> dict[str, SpecialSquare]:
    """Gives the special squares by the letter that marks each in a picture. After Z the letters repeat in pairs."""
    letters = chain(ascii_uppercase, map("".join, product(ascii_uppercase, repeat=2)))
    return dict(zip(letters, working_squares(rules), strict=False))


def key_to_special_squares(rules: BoardRules) -> list[str]:
    return [f"{letter}: {special_square_text(rules, square)}." for letter, square in lettered_squares(rules).items()]


def marks_in_words(rules: BoardRules, position: Position) -> list[str]:
    """Gives a sentence for each colour that has a shield, and for each that will lose a turn."""
    return [
        sentence(f"{colour} {words}")
        for mark, words in _MARKS_IN_WORDS.items()
        for colour in colours_with(rules, position, mark)
    ]


def _standing_on_the_track(rules: BoardRules, position: Position) -> dict[int, list[tuple[int, int]]]:
    """Gives the seat and the number of each pawn on the track, by its square."""
    found = defaultdict(list)
    for seat, colour in enumerate(rules.colours):
        for pawn, progress in enumerate(position.pawns[seat]):
            if START < progress <= rules.board.track:
                found[rules.board.square(colour, progress)].append((seat, pawn))
    return found


def _pawns_text(rules: BoardRules, position: Position, pawns: list[tuple[int, int]]) -> str:
    """Gives the text of a square with these pawns, such as "[R]" for one, "[R2]" for a stack, or "[**]" for a mix."""
    (seat, pawn), *others = pawns
    if any(other != seat for other, _ in others):
        return "[**]"
    return f"[{rules.seats[seat][0].upper()}{len(pawns) if others else position.tokens_of(seat, pawn)}]"[:CELL]


def _shared_squares(rules: BoardRules, position: Position) -> list[str]:
    """Gives a sentence for each square on which several colours stand, since they do not fit in its cell."""
    standing = sorted(_standing_on_the_track(rules, position).items())
    counts = {square: Counter(rules.seats[seat] for seat, _ in pawns) for square, pawns in standing}
    return [
        f"Square {square} [**] holds {listed(f'{count} {colour}' for colour, count in own.items())}."
        for square, own in counts.items()
        if len(own) > 1
    ]


def _colour_line(rules: BoardRules, seat: int, position: Position | None) -> str:
    board, colour = rules.board, rules.colours[seat]
    line = (
        f"{COLOURS[colour]:7}enters on {board.square(colour, board.entry_progress)}, "
        f"turns off at {board.square(colour, 0)}"
    )
    if position is None and board.home_row:
        return f"{line} into its row for Home, z1 to z{board.safety}"
    if position is None:
        name = "column" if board.is_a_cross else "Safety"
        zone = f"{counted(board.safety, f'{name} squares')} (z1 on) and " if board.safety else ""
        return f"{line} into {zone}Home (H)"
    texts = pawn_texts(rules, position, seat)
    return f"{line}; pawns {' '.join(texts[pawn] for pawn in sorted(texts, key=position.pawns[seat].__getitem__))}"


def _track_cells(rules: BoardRules, position: Position | None) -> Cells:
    """Gives the text of each track square: its pawn, or else its number with signs for a slide or a special square."""
    standing = _standing_on_the_track(rules, position) if position else {}
    slides = {
        square: ">" if square == squares[0] else "o" if square == squares[-1] else "="
        for squares, _ in slide_squares(rules)
        for square in squares
    }
    special, cells = marked_squares(rules), {}
    letters = {square.at: letter for letter, square in lettered_squares(rules).items()}
    for square, spot in enumerate(in_characters(rules.board)):
        signs = letters.get(square % rules.board.side_length, "") + slides.get(square, "")
        signs += "".join(_SIGNS[mark] for mark, squares in special.items() if square in squares)
        cells[spot] = (
            _pawns_text(rules, position, standing[square]) if position and square in standing else f"{square:2}{signs}"
        )
    return cells


def _lines_of(cells: Cells) -> list[str]:
    lines = [""] * (max(line for _, line in cells) + 1)
    for (column, line), text in sorted(cells.items()):
        lines[line] = lines[line].ljust(column) + text[:CELL].ljust(CELL)
    return [line.rstrip() for line in lines]


def _private_cells(rules: BoardRules, position: Position, seat: int) -> dict[int, str]:
    """Gives the text of a seat's Start, Safety Zone and Home, by progress. Start and Home show a count of pawns."""
    board, letter, pawns = rules.board, rules.seats[seat][0].upper(), list(position.pawns[seat])
    cells = {}
    for progress in (START, *range(board.track + 1, board.farthest + 1)):
        name = square_text(board, rules.colours[seat], progress)
        if progress in (START, board.home):
            cells[progress] = f"{name}:{letter}{pawns.count(progress)}" if progress in pawns else f"{name}:-"
        else:
            here = [(seat, pawn) for pawn, each in enumerate(pawns) if each == progress]
            cells[progress] = _pawns_text(rules, position, here) if here else name
    return cells


def board_in_play(rules: BoardRules, position: Position) -> str:
    """Draws the board with every Start, Safety Zone and Home, inside the track if they fit and otherwise below it."""
    cells, inside, below = _track_cells(rules, position), inner_characters(rules), []
    for seat, colour in enumerate(rules.colours):
        own = _private_cells(rules, position, seat)
        if inside:
            cells |= {inside[seat][progress]: text for progress, text in own.items()}
            continue
        start, *zone = own.values()
        entry, turn_off = (rules.board.square(colour, at) for at in (rules.board.entry_progress, 0))
        below.append(f"{rules.seats[seat]:7}{start:5}enters on {entry:<3} from {turn_off:<3}{' '.join(zone)}")
    return "\n".join([*_lines_of(cells), *below, *_shared_squares(rules, position), *marks_in_words(rules, position)])


def key_to_the_board(rules: BoardRules) -> str:
    letter, board = rules.seats[0][0].upper(), rules.board
    text = f"Pawns go clockwise. [{letter}] is a {rules.seats[0]} pawn, and S:{letter}2 two of them in Start"
    zone = vocabulary_of(rules).safety_zone
    text += "; z1 on is the row for Home." if board.home_row else f"; z1 on is the {zone}, and H is Home."
    if rules.stacking:
        text += f" [{letter}2] is a stack of two."
    if slide_squares(rules):
        text += " A slide runs from > to o."
    text += "".join(f" {_SIGNS[mark]} marks a {mark} square." for mark in marked_squares(rules))
    if rules.tokens:
        text += " After a pawn, f is the fire and i the ice."
    return " ".join([text, *(f"Square {line}" for line in key_to_special_squares(rules))])


def board_text(rules: BoardRules, position: Position | None = None) -> str:
    lines, special = _lines_of(_track_cells(rules, position)), marked_squares(rules)
    if slide_squares(rules):
        lines += ["", "A slide runs clockwise from > along = to o."]
    lines += [
        f"{mark.title()} squares ({_SIGNS[mark]}): {', '.join(map(str, each))}." for mark, each in special.items()
    ]
    lines += [
        piece for line in key_to_special_squares(rules) for piece in wrap(line, _KEY_WIDTH, subsequent_indent="   ")
    ]
    if position and rules.tokens:
        lines.append("After a pawn, f is the fire and i the ice.")
    lines += [_colour_line(rules, seat, position) for seat in range(rules.players)]
    return "\n".join(lines + (_shared_squares(rules, position) + marks_in_words(rules, position) if position else []))
