"""What the effects of one move did, in words and as the journeys of pawns."""

from simsorry.core.game_kind import PawnMove, Record
from simsorry.core.phrases import listed
from simsorry.core.records import NOBODY
from simsorry.kinds.board.engine.retelling import Done, deeds_of
from simsorry.kinds.board.rules.records import FIRST_SQUARE_SOURCE, OWN_SOURCE, SECOND_SQUARE_SOURCE
from simsorry.kinds.board.settings.board import START
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.settings.squares import square_in_words, square_text
from simsorry.kinds.board.words.cards import vocabulary_of

# These are the deeds that move a single pawn, and then the others.
_JOURNEYS = {
    "forward": "{colour} goes from {start} to {lands_on}",
    "back": "{colour} goes back from {start} to {lands_on}",
    "warp": "{colour} warps from {start} to {lands_on}",
    "to_start": "{colour} is sent from {start} to Start",
    "start": "{colour} starts a pawn on {lands_on}",
}
_OTHERS = {
    "shield": "{colour} gets a shield",
    "skip": "{colour} will lose its next turn",
    "again": "{colour} {draw}s again",
    "spin": "every pawn on the track goes {side_length} squares clockwise",
}


def _square_of(rules: BoardRules, pawn: int, progress: int) -> str:
    return square_text(rules.board, rules.colours[pawn // rules.pawns], progress)


def _pawn_moves_of(rules: BoardRules, done: Done) -> list[PawnMove]:
    """Gives the pawns that one deed moves, and then those that it bumps."""
    moves, bumps = list[PawnMove](), list[PawnMove]()
    for pawn, (before, after) in enumerate(zip(done.before, done.after, strict=True)):
        colour = rules.seats[pawn // rules.pawns]
        start, end = (_square_of(rules, pawn, progress) for progress in (before, after))
        if done.effect.does in _JOURNEYS and pawn == done.pawn:
            lands_on = str(done.lands_on) if done.slide else end
            moves.append(PawnMove(colour, start, lands_on, end, is_bumped=after == START))
        elif before != after:
            (bumps if after == START else moves).append(PawnMove(colour, start, end, end, is_bumped=after == START))
    return moves + bumps


def pawn_moves_by_effects(rules: BoardRules, game: Record, option: Record) -> list[PawnMove]:
    return [move for done in deeds_of(rules, game, option) for move in _pawn_moves_of(rules, done)]


def _deed_in_words(rules: BoardRules, done: Done) -> str:
    colour = rules.seats[done.seat]
    if done.effect.does in _OTHERS:
        return vocabulary_of(rules).fill(_OTHERS[done.effect.does], colour=colour, side_length=rules.board.side_length)
    journey, *bumps = _pawn_moves_of(rules, done)
    start, lands_on = map(square_in_words, (journey.start, journey.lands_on))
    clauses = [_JOURNEYS[done.effect.does].format(colour=colour, start=start, lands_on=lands_on)]
    if done.slide:
        clauses.append(f"slides to {journey.end}")
    if bumps:
        clauses.append(f"bumps {' and '.join(f'{each.colour} on {each.start}' for each in bumps)}")
    return listed(clauses)


def _special_squares_reached(rules: BoardRules, game: Record, option: Record) -> list[str]:
    """Names the special squares on which the card left the mover's pawns, the one nearer Home first."""
    colour = rules.colours[game["seat"]]
    special = rules.board.special_squares_for(colour)
    rests = [int(option[part]["to"]) for part in "ab" if option[part]["pawn"] // rules.pawns == game["seat"]]
    return [square_text(rules.board, colour, rest) for rest in sorted(rests, reverse=True) if rest in special]


def effects_in_words(rules: BoardRules, game: Record, option: Record) -> tuple[list[str], str | None]:
    """Tells what the option's effects did: a clause for each square that it set off, and one for its own effects.

    The last is None if it has no effects of its own, and empty if they did nothing.
    """
    if not rules.has_effects:
        return [], None
    deeds, fired = deeds_of(rules, game, option), option["aftermath"]["fired"]
    told = [
        ", then ".join(_deed_in_words(rules, done) for done in deeds if done.source == source)
        for source in (FIRST_SQUARE_SOURCE, SECOND_SQUARE_SOURCE, OWN_SOURCE)
    ]
    by_squares = [
        f"on square {square}, {told[source] or 'nothing happens'}"
        for source, square in enumerate(_special_squares_reached(rules, game, option))
        if fired[source] != NOBODY
    ]
    return by_squares, None if fired[OWN_SOURCE] == NOBODY else told[OWN_SOURCE]
