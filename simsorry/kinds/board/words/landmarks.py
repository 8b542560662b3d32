"""A move as one sees it on a real board, which has no numbers: "green's pawn on red's corner goes forward 11"."""

from collections.abc import Sequence

from simsorry.core.game_kind import PawnMove, Record
from simsorry.core.phrases import ordinal
from simsorry.core.records import NOBODY
from simsorry.core.seats import COLOURS
from simsorry.kinds.board.rolls import BONUS_STEPS
from simsorry.kinds.board.rules.actions import action_name
from simsorry.kinds.board.rules.records import GIVE_ICE, is_played, step_name
from simsorry.kinds.board.settings.cards import TOKENS
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.settings.squares import read_pawn, square_in_words
from simsorry.kinds.board.words.cards import vocabulary_of
from simsorry.kinds.board.words.deeds import pawn_moves_by_effects
from simsorry.kinds.board.words.moves import pawn_moves_of_the_card
from simsorry.kinds.board.words.pawns import colour_and_square


def _place(rules: BoardRules, square: str) -> str:
    """Names a square by the nearest corner, entry or turn-off, as in "the 2nd square past blue's entry"."""
    board = rules.board
    if square.startswith("z"):
        return f"square {square[1:]} of its {vocabulary_of(rules).safety_zone}"
    if not square.isdecimal():
        return square_in_words(square)
    marks = [
        (
            (int(square) - side * board.side_length - offset + board.track // 2) % board.track - board.track // 2,
            colour,
            mark,
        )
        for mark, offset in (("corner", 0), ("entry", board.entry), ("turn-off", board.turn_off))
        for side, colour in enumerate(COLOURS[: board.sides])
        if not (mark == "corner" and board.is_a_cross)  # There a side begins at the tip of an arm.
    ]
    past, colour, mark = min(marks, key=lambda each: abs(each[0]))
    landmark = f"{colour}'s {mark}"
    return f"the {ordinal(abs(past))} square {'past' if past > 0 else 'before'} {landmark}" if past else landmark


def _pawn(rules: BoardRules, colour: str, square: str) -> str:
    return f"a {colour} pawn in Start" if square == "S" else f"{colour}'s pawn on {_place(rules, square)}"


def _steps(rules: BoardRules, move: PawnMove, is_backward: bool) -> int:
    """Counts the squares of a move. One that stays on the track may cross its own turn-off."""
    board, colour = rules.board, COLOURS.index(move.colour)
    start, end = (read_pawn(board, colour, square.lower())[0] for square in (move.start, move.lands_on))
    steps = start - end if is_backward else end - start
    return steps % board.track if max(start, end) <= board.track else steps


def _journey(rules: BoardRules, move: PawnMove, action: str) -> str:
    pawn = _pawn(rules, move.colour, move.start)
    if move.is_bumped:
        return f"{pawn} goes back to Start"
    is_backward, goes = action in ("back", "push"), "goes"
    is_counted = action in ("forward", "split", "back", "push", "jump", *BONUS_STEPS) and move.start != "S"
    # A bounce ends nearer than it has counted, so only its end is told.
    may_bounce = rules.overshoot == "bounce" and not is_backward and move.lands_on != "H"
    if is_counted and not may_bounce:
        goes = f"goes {'back' if is_backward else 'forward'} {_steps(rules, move, is_backward)}"
    slide = "" if move.end == move.lands_on else f", and slides to {_place(rules, move.end)}"
    return f"{pawn} {goes} to {_place(rules, move.lands_on)}{slide}"


def _journeys(rules: BoardRules, moves: Sequence[PawnMove], action: str) -> list[str]:
    return [_journey(rules, move, action) for move in moves]


def move_by_landmarks(rules: BoardRules, game: Record, option: Record) -> str:
    """Tells where each pawn or token goes in a move, or gives "" if none goes anywhere."""
    if step_name(rules, game) in TOKENS and option["a"]["pawn"] != NOBODY:
        token = "ice" if option["action"] == GIVE_ICE else "fire"
        return f"the {token} goes to {_pawn(rules, *colour_and_square(rules, game, option))}"
    action = action_name(int(option["action"])) if is_played(option["action"]) else ""
    own = _journeys(rules, pawn_moves_of_the_card(rules, game, option), action)
    by_effects = _journeys(rules, pawn_moves_by_effects(rules, game, option), "effect")
    return "; then ".join(filter(None, ["; ".join(own), "; ".join(by_effects)]))
