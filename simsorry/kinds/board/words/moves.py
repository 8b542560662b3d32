"""A move of a board game in words."""

from simsorry.core.game_kind import Record
from simsorry.core.records import NOBODY
from simsorry.kinds.board.rules.actions import action_of
from simsorry.kinds.board.rules.records import (
    COMPANION,
    COMPANION_STEP,
    FIRE_STEP,
    GIVE_ICE,
    JUMP,
    JUMP_STEP,
    PASS,
    STAY,
    STAYING,
    STOP,
)
from simsorry.kinds.board.settings.board import COLOURS, START
from simsorry.kinds.board.settings.squares import place_text
from simsorry.rules.ruleset import Rules

_LEADS = {JUMP: "jump with the fire: ", COMPANION: "the fire's companion: "}
_STAYS = {
    JUMP_STEP: "does not jump",
    FIRE_STEP: "leaves the fire as it is",
    COMPANION_STEP: "no pawn can go Home with the fire",
}
_PLACES = ("wins", "finishes second", "finishes third", "finishes fourth", "finishes fifth")


def _long(place: str) -> str:
    return {"S": "Start", "H": "Home"}.get(place, place)


def _journey(rules: Rules, game: Record, action: int, landing: Record) -> tuple[str, str, str]:
    """The pawn's move in short and in words, and where it came to rest."""
    seat, pawn = divmod(int(landing["pawn"]), rules.pawns)
    colour, first, length = rules._colours[seat], int(landing["first"]), int(landing["length"])
    origin = place_text(rules.board, colour, int(game["pawns"][seat, pawn]))
    landed = str(first) if first < rules.board.track else place_text(rules.board, colour, int(landing["to"]))
    if landed == "S":  # Bumped in its Safety Zone by the other part of a split.
        landed = f"z{first % 32}"
    rest = str(first + length) if length else landed
    whose = "" if seat == game["seat"] else f"{COLOURS[colour]} "
    manner = "" if action in _LEADS else "past the turn-off " if action & STAYING else action_of(action).manner
    words = f"{whose}{_long(origin)} {manner}to {_long(landed)}" + (f", sliding to {rest}" if length else "")
    return f"{whose}{origin}->{rest}", words, rest


def bumped_pawns(rules: Rules, game: Record, option: Record) -> list[tuple[str, str]]:
    """The colour and square of each pawn that the option sends to Start."""
    movers = {int(option[part]["pawn"]): option[part] for part in "ab"}
    bumped = []
    for number, (before, after) in enumerate(zip(game["pawns"].flat, option["pawns"].flat, strict=True)):
        colour = rules._colours[number // rules.pawns]
        if after == START and number in movers:
            bumped.append((COLOURS[colour], _journey(rules, game, int(option["action"]), movers[number])[2]))
        elif after == START != before:
            bumped.append((COLOURS[colour], place_text(rules.board, colour, int(before))))
    return bumped


def _token_in_words(rules: Rules, game: Record, option: Record) -> tuple[str, str]:
    if option["action"] == STAY:
        return "stay", _STAYS[int(game["step"])]
    if option["a"]["pawn"] == NOBODY:
        return "ice off", "no pawn can be iced" if game["ice"] == NOBODY else "the ice leaves the board"
    seat, pawn = divmod(int(option["a"]["pawn"]), rules.pawns)
    place = place_text(rules.board, rules._colours[seat], int(game["pawns"][seat, pawn]))
    if option["action"] == GIVE_ICE:
        return f"ice to {rules.seats[seat]} {place}", f"the ice goes to {rules.seats[seat]}'s pawn at {place}"
    return f"fire to {place}", f"the fire goes to the pawn at {place}"


def _ending(rules: Rules, game: Record, option: Record) -> str:
    if not option["wins"]:
        return "; a companion follows it" if rules.tokens and option["step"] == COMPANION_STEP else ""
    return "; " + _PLACES[option["places"][game["seat"]] - 1 if rules.places else 0]


def card_in_words(rules: Rules, game: Record, option: Record) -> tuple[str, str]:
    action = int(option["action"])
    if action == STOP:
        return "stop", "ends the turn"
    if action == PASS:
        return "pass", "discards the card" if rules.hand else "no pawn moves"
    if action >= GIVE_ICE:
        return _token_in_words(rules, game, option)
    journeys = [_journey(rules, game, action, option[part]) for part in "ab" if option[part]["pawn"] != NOBODY]
    lead, joint = (_LEADS[action], "") if action in _LEADS else (action_of(action).lead, action_of(action).joint)
    words = lead + joint.join(journey[1] for journey in journeys)
    if bumped := bumped_pawns(rules, game, option):
        words += "; bumps " + " and ".join(f"{colour} on {place}" for colour, place in bumped)
    return ", ".join(journey[0] for journey in journeys), words + _ending(rules, game, option)
