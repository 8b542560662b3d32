"""Whether a question that was read as a look-up asks for yes or no, and which way round it asks.

"Must I move?" and "Can I pass?" look up the same setting, and have opposite answers.
"""

from simsorry.question_parsing.frames import has, spans
from simsorry.question_parsing.terms import terms_of

# After these terms a question asks for more than yes or no, or it is unclear which of the two would agree with it.
_NO_PLAIN_ANSWER = (
    "what|which|who|where|how|howmany|howlong|happens|whatif|not|banned|or|says|relative|child|who_is_right"
)
# These phrases have such a term, but only tell the circumstances.
_CIRCUMSTANCES = (
    "(when|but|and|^) YOU? (can|could) not (move|go|use|play)|when YOU not like|pick not|(nothing|not pawn) OUT"
)
_FREE = "optional|refuse|pick not"
# For each setting, these are patterns that a question may contain, each with the values under which its answer is yes.
# The first pattern that it contains counts. With None the setting does not decide it, and with () the answer is no.
_YES_IF: dict[str, list[tuple[str, tuple[object, ...] | None]]] = {
    "places": [("places", (True,))],
    "must_bump": [(_FREE, (False,)), ("must|need", (True,))],
    "must_start": [(_FREE, (False,)), ("must|need", (True,))],
    "clear_entry": [("must|need", (True,))],
    "swapped_pawn_slides": [("(opponent|swapped) pawn", (True,))],
    "slide_bumps_own": [("bump|hit|bumped", (True,))],
    "slide_riders": [
        ("optional|must|need", None),
        ("(any|each|all) (colour|slide)", ("all",)),
        ("OWN_COLOUR", ("owner", "all")),
        ("(opponent|other) (colour|slide)", ("others", "all")),
    ],
    "again_when_stuck": [("GO_AGAIN", (True,))],
    "swap_optional": [(_FREE, (True,)), ("must|need", (False,))],
    "leave_safety": [("BACK|leave|out|from", (True,))],
    "back_past_entry": [("BACK", (True,))],
    "may_pass_turn_off": [("must|need", (False,)), ("CAN", (True,))],
    "overshoot": [("exact", ("blocked",)), ("bounce", ("bounce",)), ("overshoot", ("home", "bounce"))],
    "board.jump_in_row": [("JUMP", (True,))],
    "tries_closed_up": [("closed_up", (True,))],
    "jump_own": [("JUMP", (True,))],
    "land_on_own": [("same|sharing|2", ("stack",)), ("land", ("bump", "stack"))],
    "stacks": [("MY", None), ("land|bump|bumped", ("open",)), ("JUMP|pass|past|passed", ("open", "guarded"))],
    "share_safe": [("sharing", (True,))],
    "start_bumps": [("bump", (True,))],
    "again_after_bump": [("bump", (True,))],
    "again_after_home": [("GET_HOME", (True,))],
    "streak_penalty": [("lose", (True,))],
    "must_move": [(f"{_FREE}|pass", (False,)), ("must|need", (True,))],
    "teams": [("teams|in_teams", (True,))],
    "bonus_stacks": [("add_up", (True,))],
}


def values_that_say_yes(question: str, setting: str) -> tuple[object, ...] | None:
    """Gives the values of the setting under which the answer to the question is yes, or None if it takes more words."""
    text = rest = terms_of(question).text
    for first, end in reversed(spans(_CIRCUMSTANCES, text)):
        rest = rest[:first] + rest[end:]
    if has(rest, _NO_PLAIN_ANSWER):
        return None
    return next((values for frame, values in _YES_IF.get(setting, ()) if has(text, frame)), None)
