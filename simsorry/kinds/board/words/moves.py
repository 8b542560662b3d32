"""A move of a board game in words."""

import numpy as np

from simsorry.core.game_kind import PawnMove, Record
from simsorry.core.records import NOBODY
from simsorry.core.seats import COLOURS
from simsorry.kinds.board.position import Position
from simsorry.kinds.board.rules.actions import action_name, action_of
from simsorry.kinds.board.rules.bumping import bumped_by
from simsorry.kinds.board.rules.records import (
    BEGIN_TURN,
    BUMP_BONUS,
    COMPANION,
    COMPANION_STEP,
    EFFECT,
    FIRE_STEP,
    FORFEIT,
    GIVE_ICE,
    HOME_BONUS,
    JUMP,
    JUMP_STEP,
    LOSE_TURN,
    PASS,
    STAY,
    STAYING,
    STOP,
    is_played,
)
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.settings.squares import square_in_words, square_text
from simsorry.kinds.board.words.deeds import effects_in_words, pawn_moves_by_effects
from simsorry.kinds.board.words.pawns import colour_and_square
from simsorry.kinds.board.words.rolls import bonus_in_words, forfeit_in_words, pass_in_words, sum_in_words

_LEADS = {JUMP: "jump with the fire: ", COMPANION: "the fire's companion: "}
_STAYS = {
    JUMP_STEP: "does not jump",
    FIRE_STEP: "leaves the fire as it is",
    COMPANION_STEP: "no pawn can go Home with the fire",
}
_PLACES = ("wins", "finishes second", "finishes third", "finishes fourth", "finishes fifth")


def _landings(option: Record) -> list[Record]:
    return [option[part] for part in "ab" if option[part]["pawn"] != NOBODY and is_played(option["action"])]


def _journey(rules: BoardRules, game: Record, landing: Record) -> PawnMove:
    seat, pawn = divmod(int(landing["pawn"]), rules.pawns)
    colour, first, length = rules.colours[seat], int(landing["first"]), int(landing["length"])
    start = square_text(rules.board, colour, int(game["pawns"][seat, pawn]))
    lands_on = str(first) if first < rules.board.track else square_text(rules.board, colour, int(landing["to"]))
    if lands_on == "S":  # The pawn landed in its Safety Zone, and the other part of the split then bumped it.
        lands_on = f"z{first % 32}"
    return PawnMove(COLOURS[colour], start, lands_on, str(first + length) if length else lands_on)


def pawn_moves_of_the_card(rules: BoardRules, game: Record, option: Record) -> tuple[PawnMove, ...]:
    """Gives the pawns that the option itself moves, and then those that it bumps. A pawn can be listed as both.

    The pawn that a streak's penalty sends to Start is listed as bumped.
    """
    if not (_landings(option) or option["action"] == FORFEIT):
        return ()
    journeys = {int(landing["pawn"]): _journey(rules, game, landing) for landing in _landings(option)}
    bumps = []
    for number in np.flatnonzero(bumped_by(option, game["pawns"])).tolist():
        colour, before = rules.colours[number // rules.pawns], int(game["pawns"].flat[number])
        stood_on = journeys[number].end if number in journeys else square_text(rules.board, colour, before)
        bumps.append(PawnMove(COLOURS[colour], stood_on, "S", "S", is_bumped=True))
    return (*journeys.values(), *bumps)


def pawn_moves(rules: BoardRules, game: Record, option: Record) -> tuple[PawnMove, ...]:
    """Gives the pawns that the option moves and bumps, and then those that its effects do, in order."""
    return *pawn_moves_of_the_card(rules, game, option), *pawn_moves_by_effects(rules, game, option)


def _journey_in_words(journey: PawnMove, mover: str, action: int) -> tuple[str, str]:
    """Gives a short form of one pawn's journey, such as "12->19", and then the same journey in words."""
    whose = "" if journey.colour == mover else f"{journey.colour} "
    manner = "" if action in _LEADS else "past the turn-off " if action & STAYING else action_of(action).manner
    slide = "" if journey.end == journey.lands_on else f", sliding to {journey.end}"
    words = f"{whose}{square_in_words(journey.start)} {manner}to {square_in_words(journey.lands_on)}{slide}"
    return f"{whose}{journey.start}->{journey.end}", words


def _token_in_words(rules: BoardRules, game: Record, option: Record) -> tuple[str, str]:
    if option["action"] == STAY:
        return "stay", _STAYS[int(game["step"])]
    if option["a"]["pawn"] == NOBODY:
        return "ice off", "no pawn can be iced" if game["ice"] == NOBODY else "the ice leaves the board"
    colour, square = colour_and_square(rules, game, option)
    if option["action"] == GIVE_ICE:
        return f"ice to {colour} {square}", f"the ice goes to {colour}'s pawn at {square}"
    return f"fire to {square}", f"the fire goes to the pawn at {square}"


def _ending(rules: BoardRules, game: Record, option: Record) -> list[str]:
    if option["wins"]:
        return [_PLACES[option["places"][game["seat"]] - 1 if rules.places else 0]]
    if rules.has_aftermath and (winner := int(option["aftermath"]["winner"])) != NOBODY:
        is_by_pawns = (option["pawns"][winner :: rules.side_count] >= rules.board.goal).sum() >= rules.pawns_needed
        side = " and ".join(rules.seats[winner :: rules.side_count])
        wins = f"{side} win" if rules.teams else f"{side} wins"
        return [wins if is_by_pawns else f"time is up, and {wins}"]
    return ["a companion follows it"] if rules.tokens and option["step"] == COMPANION_STEP else []


def _turn_start_in_words(rules: BoardRules, game: Record, option: Record) -> tuple[str, list[str]]:
    shield = ["its shield ends"] if game["seat"] in Position.of(game).seats_with("shield") else []
    if option["action"] == LOSE_TURN:
        return "lost turn", [*shield, "the turn is lost"]
    _, deeds = effects_in_words(rules, game, option)
    return "turn start", [*shield, *filter(None, [deeds])] or ["nothing happens"]


def _played_card_in_words(rules: BoardRules, game: Record, option: Record) -> tuple[str, list[str]]:
    action, (by_squares, own) = int(option["action"]), effects_in_words(rules, game, option)
    if action == EFFECT:
        return "effect", [own or "nothing happens"]
    moves, mover = pawn_moves_of_the_card(rules, game, option), rules.seats[game["seat"]]
    journeys = [_journey_in_words(move, mover, action) for move in moves if not move.is_bumped]
    lead, joint = (_LEADS[action], "") if action in _LEADS else (action_of(action).lead, action_of(action).joint)
    clauses = [lead + joint.join(journey[1] for journey in journeys)]
    if action in (BUMP_BONUS, HOME_BONUS):
        clauses[0] = f"{bonus_in_words(rules, action_name(action))}: {clauses[0]}"
    elif rules.two_dice:
        clauses += filter(None, [sum_in_words(rules, game, option)])
    if bumped := [f"{move.colour} on {move.start}" for move in moves if move.is_bumped]:
        clauses.append(f"bumps {' and '.join(bumped)}")
    clauses += by_squares
    if own is not None:
        clauses.append(f"by the {rules.noun}, {own or 'nothing more happens'}")
    return ", ".join(journey[0] for journey in journeys), clauses


def move_in_words(rules: BoardRules, game: Record, option: Record) -> tuple[str, str]:
    """Gives a short name for the option, such as "12->19", and then a clause that tells all that it does."""
    action = int(option["action"])
    if is_played(action):
        text, clauses = _played_card_in_words(rules, game, option)
    elif action in (BEGIN_TURN, LOSE_TURN):
        text, clauses = _turn_start_in_words(rules, game, option)
    elif action == STOP:
        text, clauses = "stop", ["ends the turn"]
    elif action == FORFEIT:
        text, clauses = "forfeit", forfeit_in_words(rules, game, option)
    elif action == PASS and rules.two_dice:
        text, clauses = "pass", [pass_in_words(rules, game)]
    elif action == PASS:
        text, clauses = "pass", ["discards the card" if rules.hand else "no pawn moves"]
    else:
        text, *clauses = _token_in_words(rules, game, option)
    return text, "; ".join([*clauses, *_ending(rules, game, option)])
