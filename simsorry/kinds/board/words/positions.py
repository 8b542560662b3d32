"""Reading a typed position of a board game, and writing a position as text."""

from simsorry.core.position_text import MARKS, colours_typed, marks_typed
from simsorry.core.records import NOBODY
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError, blaming
from simsorry.kinds.board.position import Position
from simsorry.kinds.board.settings.board import START
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.settings.squares import check_room, read_pawn, square_text


def _carrier(rules: BoardRules, token: str, pawns: list[tuple[int, str]]) -> int:
    """Gives the number of the pawn that was typed with the token, or NOBODY. It refuses one that cannot have it."""
    carriers = [number for number, (_, letters) in enumerate(pawns) if token[0] in letters]
    if not carriers:
        return NOBODY
    if not rules.tokens:
        raise InputError(f"a pawn has the {token}, and these rules have no tokens; add --rules fire-and-ice")
    if len(carriers) > 1:
        raise InputError(f"{len(carriers)} pawns have the {token}, and there is only one; keep one {token[0]}")
    if pawns[carriers[0]][0] in (START, rules.board.home):
        raise InputError(
            f"a pawn in Start or Home has the {token}, which only a pawn that is out can; drop its {token[0]}"
        )
    return carriers[0]


def _marked_seats(rules: BoardRules, mark: str, colours: list[str]) -> int:
    """Gives a bit for each seat that was typed after the mark "shield" or "skip"."""
    if colours and mark not in rules.deeds:
        raise InputError(f"the position has a {mark}, and no effect of these rules gives one; drop it, or add --rules")
    with blaming(mark):
        return sum({1 << rules.seat_of(colour) for colour in colours})


def read_position(rules: BoardRules, text: str) -> Position:
    """Gives the position that was typed. Pawns that were left out are in Start."""
    groups, by_seat = colours_typed(text), []
    for name, colour in zip(rules.seats, rules.colours, strict=True):
        if groups[name][0] != name:
            raise InputError(f"{name}/{groups[name][0]} is Express notation; add --rules express")
        own = [read_pawn(rules.board, colour, word) for word in groups[name][1] if word != "-"]
        by_seat.append(own + [(START, "")] * (rules.pawns - len(own)))
    pawns = [[progress for progress, _ in own] for own in by_seat]
    every = [pawn for own in by_seat for pawn in own]
    check_room(rules, dict(zip(rules.colours, pawns, strict=True)))
    shields, skips = (_marked_seats(rules, mark, marks_typed(text).get(mark, [])) for mark in MARKS)
    return Position(pawns, _carrier(rules, "ice", every), _carrier(rules, "fire", every), shields, skips)


def pawn_texts(rules: BoardRules, position: Position, seat: int) -> dict[int, str]:
    """Gives the text of each of a seat's pawns, such as "14f", by the pawn's number within the seat."""
    return {
        pawn: square_text(rules.board, rules.colours[seat], int(progress)) + position.tokens_of(seat, pawn)
        for pawn, progress in enumerate(position.pawns[seat])
    }


def _pawns_text(rules: BoardRules, position: Position, seat: int) -> str:
    board, colour, texts = rules.board, rules.colours[seat], pawn_texts(rules, position, seat)

    def order(pawn: int) -> int:
        progress = int(position.pawns[seat][pawn])
        return board.square(colour, progress) + 1 if START < progress <= board.track else progress

    return f"{COLOURS[colour]}:" + ",".join(texts[pawn] for pawn in sorted(texts, key=order))


def colours_with(rules: BoardRules, position: Position, mark: str) -> list[str]:
    """Lists, in their usual order, the colours that have the mark "shield" or "skip"."""
    return sorted((rules.seats[seat] for seat in position.seats_with(mark)), key=COLOURS.index)


def position_text(rules: BoardRules, position: Position) -> str:
    seats = sorted(range(rules.players), key=rules.colours.__getitem__)
    marks = [f"{mark}:{','.join(colours)}" for mark in MARKS if (colours := colours_with(rules, position, mark))]
    return " ".join([*(_pawns_text(rules, position, seat) for seat in seats), *marks])
