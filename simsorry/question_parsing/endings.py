"""The word patterns (frames) of questions about how often a game ends in some way: how long it takes, or who wins."""

from simsorry.core.ruleset import Ruleset
from simsorry.question_parsing.facts import SHARE, Event, EventFrames, Parts, compared
from simsorry.question_parsing.frames import has, numbers_in, the_only

_LENGTH = (
    "((over|past|under|atleast|atmost|within) N (minute|turn)|N ormore (minute|turn)|N (minute|turn) (ormore|orless))"
)
_ENDS = f"(OFTEN (GAME|we)?|{SHARE} game|howmany game)"


def _length(parts: Parts, rules: Ruleset) -> Event | None:
    text = parts["length"]
    column = "minutes" if has(text, "minute") else "game_turns"
    if has(text, "between"):
        low, high = numbers_in(text)
        return Event(f"{column} >= {low} and {column} <= {high}") if low < high else None
    if column == "game_turns" and has(parts["all"], "we"):  # "We take 50 turns" may mean each of us.
        return None
    comparison = compared(text, "<=")
    return Event(f"{column} {comparison}") if comparison else None


def _winner(parts: Parts, rules: Ruleset) -> Event | None:
    seats = {"first": 0, "second": 1, "last": rules.players - 1} | {name: at for at, name in enumerate(rules.seats)}
    seat = the_only([seats[term]] for term in parts["seat"].split() if term in seats)
    if not seat:
        return None
    return Event(f"winner % 2 = {seat[0] % 2}" if rules.teams else f"winner = {seat[0]}")


ENDINGS: EventFrames = (
    (f"{_ENDS} (take|last|go|drag)? for? length=({_LENGTH}) (long|end|play)?", _length),
    (f"{_ENDS} (end|within) length=((under|within)? N (minute|turn)|N (minute|turn) orless)", _length),
    (f"{_ENDS} (take|last|go)? length=(between N minute? and N minute|between N turn? and N turn) long?", _length),
    ("OFTEN a length=(N ormore (minute|turn)) game", _length),
    (f"OFTEN nobody win|{_ENDS} (never|not) end", lambda parts, rules: Event("winner is null")),
    ("OFTEN seat=((first|second) player|COLOUR|player? who go (first|second|last)) win", _winner),
    ("OFTEN (i|you) win when (i|you) go seat=(first|second|last)", _winner),
)
