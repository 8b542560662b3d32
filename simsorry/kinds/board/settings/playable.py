"""The checks that refuse rules whose settings do not go together, or under which nobody could ever finish."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from simsorry.context import notices
from simsorry.core.setting_text import settings_text
from simsorry.errors import InputError
from simsorry.kinds.board.settings.board import START
from simsorry.kinds.board.settings.cards import MOVING_ACTIONS, Card
from simsorry.kinds.board.settings.house_rules import MAX_PAWNS, SETTINGS
from simsorry.kinds.board.settings.openings import Pawns
from simsorry.kinds.board.settings.stacks_and_dice import check_stacks, check_two_dice

if TYPE_CHECKING:
    from simsorry.kinds.board.settings.ruleset import BoardRules

# `_may_reach_home` knows these actions. A deck with any other is assumed to have a way Home.
_FORESEEN = ("forward", "back", "start", "swap", "sorry", "push")
_REFUSED_WITH = {
    "tokens": ("hand", "teams"),
    "pawns_to_win": ("teams",),
    "places": ("teams", "scoring", "pawns_to_win"),
    **dict.fromkeys(("clear_entry", "must_start", "must_bump"), ("teams",)),
    "tries": ("hand", "teams"),
    "time_limit": ("places", "scoring"),
    **dict.fromkeys(("again_after_bump", "again_after_home", "streak_limit"), ("hand", "tokens")),
    "share_safe": ("start_bumps",),
    "two_dice": (
        *("tries", "clear_entry", "must_bump", "again_after_bump", "again_after_home"),
        *("must_move", "again_when_stuck", "start_move"),
    ),
}
# Each of these settings does nothing unless another has been changed, for instance to this value.
_NEEDED = {
    "streak_penalty": ("streak_limit", 3),
    **dict.fromkeys(("undersides", "bump_bonus", "home_bonus"), ("two_dice", True)),
}
_REFUSED_WITH_EFFECTS = ("teams", "tokens", "places")


def _is_set(rules: BoardRules, name: str) -> bool:
    return bool(getattr(rules, name) != SETTINGS[name].default)


def _check_home_row(rules: BoardRules) -> None:
    board = rules.board
    if board.safety < rules.pawns:
        raise InputError(
            f"board.home_row needs a square for each of {rules.pawns} pawns, and board.safety is {board.safety}; "
            f"set board.safety={rules.pawns}, or use fewer pawns"
        )
    for name in filter(partial(_is_set, rules), ("tokens", "overshoot")):
        fix = settings_text({name: SETTINGS[name].default})
        raise InputError(f"board.home_row cannot be played with {name}; set board.home_row=false or {fix}")


def _check_no_home_row(rules: BoardRules) -> None:
    if rules.tries_closed_up:
        raise InputError("tries_closed_up needs a row for Home; use --rules maedn, or set board.home_row=true")
    if not rules.board.jump_in_row:
        raise InputError("board.jump_in_row=false needs a row for Home; use --rules maedn, or set board.home_row=true")


def check_playable(rules: BoardRules) -> None:
    _check_settings(rules)
    check_stacks(rules)
    check_two_dice(rules)
    _check_effects(rules)
    _check_cards(rules, rules.first_pawns)
    _tell_of_idle_keys(rules)


def _check_settings(rules: BoardRules) -> None:
    if rules.board.home_row:
        _check_home_row(rules)
    else:
        _check_no_home_row(rules)
    if rules.tries_closed_up and rules.tries == 1:
        raise InputError("tries_closed_up has no effect with tries=1; set tries=3 or tries_closed_up=false")
    if rules.players * rules.pawns > MAX_PAWNS:
        raise InputError(
            f"{rules.players} players with {rules.pawns} pawns are over the limit of {MAX_PAWNS} pawns in all; "
            f"set pawns={MAX_PAWNS // rules.players} or fewer"
        )
    if rules.teams and rules.players != 4:
        raise InputError(f"teams need four players, not {rules.players}; set players=4 or teams=false")
    for name, others in _REFUSED_WITH.items():
        for other in (other for other in others if _is_set(rules, name) and _is_set(rules, other)):
            one, two = (settings_text({key: SETTINGS[key].default}) for key in (name, other))
            raise InputError(f"{name} cannot be played with {other}; set {one} or {two}")
    for name, (other, value) in _NEEDED.items():
        if _is_set(rules, name) and not _is_set(rules, other):
            one, two = settings_text({other: value}), settings_text({name: SETTINGS[name].default})
            raise InputError(f"{name} has no effect without {other}; set {one} or {two}")
    if rules.pawns_to_win > rules.pawns:
        raise InputError(f"pawns_to_win is {rules.pawns_to_win}, and pawns only {rules.pawns}; lower pawns_to_win")
    for name in ("bonus_stacks", "points_per_home_pawn"):
        if getattr(rules, name) and not rules.scoring:
            raise InputError(f"{name} has no effect without scoring; set scoring=true")


def _check_effects(rules: BoardRules) -> None:
    for invention in rules.inventions:
        for name in filter(partial(_is_set, rules), _REFUSED_WITH_EFFECTS):
            raise InputError(f"{invention.key} cannot be played with {name}; set {name}=false, or drop the effects")
        for number, effect in enumerate(invention.effects, 1):
            if effect.does == "warp" and effect.count >= rules.board.track:
                raise InputError(
                    f"{invention.key}.{number}.warp is {effect.count}, and the track has {rules.board.track} squares; "
                    f"give at most {rules.board.track - 1}"
                )


def _counts_of_effects(rules: BoardRules, deed: str) -> set[int]:
    return {effect.count for invention in rules.inventions for effect in invention.effects if effect.does == deed}


def _check_cards(rules: BoardRules, pawns: Pawns) -> None:
    board, deck = rules.board, rules.deck
    for card in deck:
        if card.start_steps > board.side_length:
            raise InputError(
                f"card {card.name} has start_steps = {card.start_steps}, and board.side_length is "
                f"{board.side_length}; lower start_steps"
            )
        if card.again == "may" and not rules.hand:
            raise InputError(f'card {card.name} has again = "may", which needs a hand; set hand or use "must"')
    enders = sum(card.copies for card in deck if not card.draws_again)
    held = rules.players * rules.hand
    if enders <= held:
        raise InputError(f"the deck has {enders} cards that end a turn and needs more than {held}; add some")
    if any(getattr(card, action) for card in deck for action in MOVING_ACTIONS if action not in _FORESEEN):
        return
    if not _leaves_start(rules, pawns):
        raise InputError("no card takes a pawn out of Start; add a card with start = true, or set start_move=count")
    if not any(_may_reach_home(rules, *seat) for seat in zip(rules.colours, pawns, strict=True)):
        raise InputError("no pawn can reach Home with these cards; add other counts, or set overshoot=home")


def _tell_of_idle_keys(rules: BoardRules) -> None:
    board, deck = rules.board, rules.deck
    moves_a_token = any(card.ice or card.fire for card in deck)
    if rules.tokens and not moves_a_token:
        notices.warning("tokens is set, but no card moves one; see --rules fire-and-ice, or set cards.1.ice=true.")
    if (moves_a_token or board.fire) and not rules.tokens and "tokens" not in rules.changed_keys:
        notices.warning("A card's ice and fire, and board.fire, do nothing without tokens=true.")
    if rules.start_move == "count" and any(card.start_steps > 1 for card in deck):
        notices.warning("start_steps does nothing with start_move=count, where a card's own count leaves Start.")
    for index, square in enumerate(board.squares):
        # These say, for each colour and side on which the square works, whether a pawn would slide away from it.
        slides_away = [
            progress in board.rides(colour, rules.slide_riders)
            for colour in rules.colours
            for progress, own in board.special_squares_for(colour).items()
            if own == index
        ]
        if slides_away and all(slides_away):
            notices.warning(f"The square at {square.at} never fires, since a pawn that lands there slides away first.")


def _played_cards(rules: BoardRules) -> list[Card]:
    """Gives the cards that can ever be played. With a `streak_limit` of 1, those that draw again never are."""
    return [card for card in rules.deck if rules.streak_limit != 1 or card.again == "no"]


def _leaves_start(rules: BoardRules, pawns: Pawns) -> bool:
    """Says whether a pawn can ever leave Start, or enough of them begin outside it that none has to."""
    deck = _played_cards(rules)
    most_out = max(len(own) - own.count(START) for own in pawns)
    if most_out >= (rules.pawns_to_win or rules.pawns) or (most_out and (rules.tokens or any(c.sorry for c in deck))):
        return True
    return "start" in rules.deeds or any(card.forward if rules.start_move == "count" else card.start for card in deck)


def _may_reach_home(rules: BoardRules, colour: int, pawns: Sequence[int]) -> bool:
    """Says whether a pawn of this colour might reach Home with these cards.

    It assumes that nothing is in the way and that a swap, a warp or a spin can lead to any square, so it says no
    only if there is no hope.
    """
    board, deck = rules.board, _played_cards(rules)
    forward = {count for card in deck for count in (card.forward, card.or_forward) if count}
    if rules.pawns > 1 or rules.teams:
        forward |= {part for card in deck if card.split for part in range(1, card.forward)}
    forward |= {count for count in (rules.bump_bonus, rules.home_bonus) if count}
    forward |= {7 - card.forward for card in deck if rules.undersides}
    back = {count for card in deck for count in (card.back, card.push) if count}
    forward, back = forward | _counts_of_effects(rules, "forward"), back | _counts_of_effects(rules, "back")
    rides, entry = board.rides(colour, rules.slide_riders), board.entry_progress

    def on_track(progress: int) -> int:
        return (progress - 1) % board.track + 1

    starting_counts = forward if rules.start_move == "count" else {card.start_steps for card in deck}
    landings = [entry - 1 + count for count in starting_counts] + [at for at in pawns if START < at < board.goal]
    if "start" in rules.deeds:
        landings.append(entry)
    if rules.tokens:
        landings += [board.progress(colour, square) for square in board.squares_at(board.fire)]
    if rules.may_pass_turn_off:
        landings += [on_track(entry - 1 + count) for count in starting_counts]
    if any(card.sorry or card.swap for card in deck) or rules.deeds & {"warp", "spin"}:
        landings += range(1, board.track + 1)
    seen = set()
    while landings:
        at = landings.pop()
        if board.goal <= at <= board.farthest or (at > board.home and rules.overshoot == "home"):
            return True
        if at > board.farthest and rules.overshoot == "blocked":
            continue
        at = min(at, 2 * board.home - at)
        if at <= board.track:
            at = on_track(at + rides.get(on_track(at), 0))
        if at not in seen:
            seen.add(at)
            if rules.may_pass_turn_off and at <= board.track:
                landings += [on_track(at + count) for count in forward]
            # The longest move forward goes last, and so is tried first. Most searches then end within one lap.
            landings += [at - count for count in back] + [at + count for count in sorted(forward)]
    return False
