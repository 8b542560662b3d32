"""A board position in text, to and from each pawn's progress."""

from collections.abc import Mapping

from simsorry.core.game_kind import Position
from simsorry.core.records import NOBODY
from simsorry.errors import InputError
from simsorry.kinds.board.settings.board import COLOURS, START
from simsorry.kinds.board.settings.squares import Typed, check_unshared, place_text, read_pawn
from simsorry.rules.ruleset import Rules


def _carrier(rules: Rules, token: str, pawns: list[tuple[int, str]]) -> int:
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


def read_pawns(rules: Rules, groups: Mapping[str, Typed]) -> Position:
    """Pawns that are left out are in Start."""
    by_seat = []
    for name, colour in zip(rules.seats, rules._colours, strict=True):
        if groups[name][0] != name:
            raise InputError(f"{name}/{groups[name][0]} is Express notation; add --rules express")
        own = [read_pawn(rules.board, colour, word) for word in groups[name][1] if word != "-"]
        by_seat.append(own + [(START, "")] * (rules.pawns - len(own)))
    pawns, every = [[progress for progress, _ in own] for own in by_seat], [pawn for own in by_seat for pawn in own]
    check_unshared(rules.board, dict(zip(rules._colours, pawns, strict=True)))
    return Position(pawns, _carrier(rules, "ice", every), _carrier(rules, "fire", every))


def pawn_texts(rules: Rules, position: Position, seat: int) -> dict[int, str]:
    """By their numbers within the seat."""
    return {
        pawn: place_text(rules.board, rules._colours[seat], int(progress)) + position.tokens_of(seat, pawn)
        for pawn, progress in enumerate(position.pawns[seat])
    }


def pawns_text(rules: Rules, position: Position, seat: int) -> str:
    board, colour, texts = rules.board, rules._colours[seat], pawn_texts(rules, position, seat)

    def order(pawn: int) -> int:
        progress = int(position.pawns[seat][pawn])
        return board.square(colour, progress) + 1 if START < progress <= board.track else progress

    return f"{COLOURS[colour]}:" + ",".join(texts[pawn] for pawn in sorted(texts, key=order))
