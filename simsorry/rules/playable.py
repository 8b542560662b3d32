"""Refuses rules whose settings cannot apply, or under which nobody could ever finish."""

from collections.abc import Sequence

from simsorry.errors import InputError
from simsorry.rules.board import COLOURS, Board
from simsorry.rules.cards import MOVING_ACTIONS, Card
from simsorry.rules.settings import Settings

# The actions that the search for a way Home knows. A deck with any other gets the benefit of the doubt.
_FORESEEN = ("forward", "back", "start", "swap", "sorry", "push")


def check_board_game(rules: Settings, board: Board, deck: Sequence[Card], colours: Sequence[int]) -> None:
    if rules.teams and rules.players != 4:
        raise InputError(f"teams need four players, not {rules.players}; set players=4 or teams=false")
    for name in ("bonus_stacks", "points_per_home_pawn"):
        if getattr(rules, name) and not rules.scoring:
            raise InputError(f"{name} has no effect without scoring; set scoring=true")
    for card in deck:
        if card.again == "may" and not rules.hand:
            raise InputError(f'card {card.name} has again = "may", which needs a hand; set hand or use "must"')
    enders, held = sum(card.copies for card in deck if card.again == "no"), rules.players * rules.hand
    if enders <= held:
        raise InputError(f"the deck has {enders} cards that end a turn and needs more than {held}; add some")
    if any(getattr(card, action) for card in deck for action in MOVING_ACTIONS if action not in _FORESEEN):
        return
    if not _leaves_start(rules, deck):
        raise InputError("no card takes a pawn out of Start; add a card with start = true, or set start_move=count")
    if not any(_may_reach_home(rules, board, deck, colour) for colour in colours):
        raise InputError("no pawn can reach Home with these cards; add other counts, or set overshoot=home")


def _leaves_start(rules: Settings, deck: Sequence[Card]) -> bool:
    if rules.start_on_entry and (rules.pawns == 1 or any(card.sorry for card in deck)):
        return True
    return any(card.forward if rules.start_move == "count" else card.start for card in deck)


def _may_reach_home(rules: Settings, board: Board, deck: Sequence[Card], colour: int) -> bool:
    """An upper bound on where a pawn can get, with nothing in its way: it refuses only the hopeless."""
    forward = {card.forward for card in deck if card.forward}
    if rules.pawns > 1 or rules.teams:
        forward |= {part for card in deck if card.split for part in range(1, card.forward)}
    back = {count for card in deck for count in (card.back, card.push) if count}
    rides, entry = board.rides(colour, rules.slide_riders), board.entry_progress

    def on_track(progress: int) -> int:
        return (progress - 1) % board.track + 1

    landings = [entry]
    if rules.start_move == "count":
        landings = [entry - 1 + count for count in forward] + [entry] * rules.start_on_entry
    if any(card.sorry or card.swap for card in deck):
        landings += range(1, board.track + 1)
    seen = set()
    while landings:
        at = landings.pop()
        if at == board.home or (at > board.home and rules.overshoot == "home"):
            return True
        if at > board.home and rules.overshoot == "blocked":
            continue
        at = min(at, 2 * board.home - at)
        if at <= board.track:
            at = on_track(at + rides.get(on_track(at), 0))
        if at not in seen:
            seen.add(at)
            landings += [at + count for count in forward] + [at - count for count in back]
            if rules.may_pass_turn_off and at <= board.track:
                landings += [on_track(at + count) for count in forward]
    return False


def check_dice_game(dice: Sequence[Sequence[str]], seats: Sequence[str]) -> None:
    faces = {face for die in dice for face in die}
    if not faces & {"wild", *(COLOURS if "slide" in faces else seats)}:
        raise InputError("no pawn can reach Home with these dice; add a wild or a seat's colour to one")
