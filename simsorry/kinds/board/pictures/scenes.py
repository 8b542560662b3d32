"""A board and its pawns as plain data, from which the page of `serve` draws them without knowing any rule.

A *spot* is somewhere that a pawn can stand: a square of the track such as "14", or a colour's own "red:S", "red:z2" or
"red:H". A point is a distance across and a distance down, in squares.
"""

from collections.abc import Iterator
from typing import Any

from simsorry.core.phrases import sentence
from simsorry.core.records import NOBODY
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError
from simsorry.kinds.board.pictures.in_text import (
    key_to_special_squares,
    lettered_squares,
    marked_squares,
    slide_squares,
)
from simsorry.kinds.board.pictures.layout import layout_of
from simsorry.kinds.board.pictures.pawn_places import LABELLED_FROM, place_of
from simsorry.kinds.board.pictures.shapes import has_round_cells
from simsorry.kinds.board.position import Position
from simsorry.kinds.board.settings.board import START, Board
from simsorry.kinds.board.settings.cards import TOKENS
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.settings.squares import has_room, read_pawn, square_in_words, square_text
from simsorry.kinds.board.words.cards import vocabulary_of
from simsorry.kinds.board.words.effects import each_turn_text

Data = dict[str, Any]

_SIGNS = {"safe": "+", "fire": "\u2726"}


def point(place: complex) -> list[float]:
    return [round(place.real, 3), round(place.imag, 3)]


def spot_of(colour: str, square: str) -> str:
    """Names the spot at which a pawn of this colour stands, from its square as a position's text has it."""
    return square if square.isdecimal() else f"{colour}:{square}"


def _colour_of(side: int) -> str | None:
    return COLOURS[side] if side < len(COLOURS) else None


def _track_spots(rules: BoardRules) -> Iterator[Data]:
    board, layout = rules.board, layout_of(rules.board, rules.pawns)
    entries = {board.square(colour, board.entry_progress): COLOURS[colour] for colour in range(len(layout.quarters))}
    signs = [(squares, _SIGNS[name], f"{name} square") for name, squares in marked_squares(rules).items()]
    signs += [(board.squares_at((each.at,)), sign, f"special {sign}") for sign, each in lettered_squares(rules).items()]
    signs += [([squares[0]], "", f"start of a slide to {squares[-1]}") for squares, _ in slide_squares(rules)]
    for square, place in enumerate(layout.track):
        own = [(sign, words) for squares, sign, words in signs if square in squares]
        entry = [f"{entries[square]}'s entry"] if square in entries else []
        yield {
            "id": str(square),
            "at": point(place),
            "radius": 0,
            "colour": entries.get(square),
            "label": str(square),
            "sign": "".join(sign for sign, _ in own),
            "name": ", ".join([f"square {square}", *entry, *(words for _, words in own)]),
        }


def _own_spots(rules: BoardRules, colour: int) -> Iterator[Data]:
    """Gives a colour's Start, Safety Zone and Home. Only Start and Home have a radius, since they are areas."""
    board, layout, name = rules.board, layout_of(rules.board, rules.pawns), COLOURS[colour]
    route = layout.route(colour)
    for progress in (START, *range(board.track + 1, board.farthest + 1)):
        square, is_an_area = square_text(board, colour, progress), progress in (START, board.home)
        words = square_in_words(square) if is_an_area else f"{vocabulary_of(rules).safety_zone}, {square}"
        yield {
            "id": spot_of(name, square),
            "at": point(route[progress]),
            "radius": layout.radius_at(progress),
            "colour": name,
            "label": "" if 0 < layout.radius_at(progress) < LABELLED_FROM else square_in_words(square),
            "sign": "",
            "name": f"{name}'s {words}",
        }


def _links(board: Board, pawns: int) -> Iterator[Data]:
    """Gives the lines that join each colour's Start and Safety Zone to the track."""
    layout = layout_of(board, pawns)
    for colour in range(len(layout.quarters)):
        route = layout.route(colour)
        for places in ([route[START], route[board.entry_progress]], route[board.track :]):
            yield {"colour": COLOURS[colour], "points": [*map(point, places)]}


def board_scene(rules: BoardRules) -> Data:
    """Gives the board without pawns, with the sentences that explain its signs."""
    layout = layout_of(rules.board, rules.pawns)
    low, high = layout.corners
    own = (spot for colour in range(len(layout.quarters)) for spot in _own_spots(rules, colour))
    slides = [
        {"colour": _colour_of(side), "points": [point(layout.track[square]) for square in squares]}
        for squares, side in slide_squares(rules)
    ]
    key = [f"{_SIGNS[name]} marks a {name} square." for name in marked_squares(rules)]
    key += key_to_special_squares(rules) + ([sentence(each_turn_text(rules))] if rules.each_turn else [])
    return {
        "box": [*point(low), *point(high - low)],
        "is_round": has_round_cells(rules.board),
        "track": [*map(point, layout.track)],
        "links": [*_links(rules.board, rules.pawns)],
        "slides": slides,
        "spots": [*_track_spots(rules), *own],
        "key": key,
    }


def pawns_scene(rules: BoardRules, position: Position) -> list[Data]:
    """Gives every pawn in the position's own order, which is the same before and after one move."""
    found = []
    for seat, colour in enumerate(rules.seats):
        for pawn, progress in enumerate(position.pawns[seat]):
            place, radius = place_of(rules, position, seat, pawn)
            tokens = [token for token in TOKENS if token[0] in position.tokens_of(seat, pawn)]
            is_guarded = seat in position.seats_with("shield") and START < progress <= rules.board.track
            found.append(
                {
                    "colour": colour,
                    "spot": spot_of(colour, square_text(rules.board, rules.colours[seat], progress)),
                    "at": point(place),
                    "radius": round(radius, 3),
                    "marks": tokens + ["shield"] * is_guarded,
                }
            )
    return found


def with_pawn_on(rules: BoardRules, position: Position, number: int, spot: str) -> Position:
    """Gives a position in which one pawn has been put on a spot by hand. Any that it cannot join goes to Start."""
    board, (seat, pawn) = rules.board, divmod(number, rules.pawns)
    owner, _, square = spot.rpartition(":")
    if owner not in ("", rules.seats[seat]):
        raise InputError(f"a {rules.seats[seat]} pawn cannot stand there; put it on the track, or on its own colour")
    pawns, progress = [list(own) for own in position.pawns], read_pawn(board, rules.colours[seat], square.lower())[0]
    there = [other for other, each in enumerate(pawns_scene(rules, position)) if each["spot"] == spot]
    colours = [rules.colours[each // rules.pawns] for each in dict.fromkeys([number, *there])]
    if progress not in (START, board.home) and not has_room(rules, progress, colours):
        for other in there[:1] if len(set(colours)) == 1 else there:
            pawns[other // rules.pawns][other % rules.pawns] = START
    pawns[seat][pawn] = progress
    is_out = [START < each < board.home for own in pawns for each in own]
    carriers = {token: getattr(position, token) for token in TOKENS}
    lost: Data = {token: NOBODY for token, carrier in carriers.items() if carrier != NOBODY and not is_out[carrier]}
    return position._replace(pawns=pawns, **lost)


def with_token_on(position: Position, number: int, token: str) -> Position:
    """Gives a position in which one pawn has been given the ice or the fire by hand, or has lost it if it had it."""
    carrier: Data = {token: NOBODY if getattr(position, token) == number else number}
    return position._replace(**carrier)
