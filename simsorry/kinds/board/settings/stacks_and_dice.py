"""The checks that refuse what cannot be played together with stacks, or with two dice."""

from __future__ import annotations

from typing import TYPE_CHECKING

from simsorry.core.setting_text import settings_text
from simsorry.errors import InputError
from simsorry.kinds.board.settings.cards import ACTIONS
from simsorry.kinds.board.settings.house_rules import SETTINGS

if TYPE_CHECKING:
    from simsorry.kinds.board.settings.ruleset import BoardRules

_NOT_WITH_STACKS = {
    "teams": True,
    "tokens": True,
    "jump_own": False,
    "may_pass_turn_off": True,
    "overshoot": "bounce",
}
_ACTIONS_NOT_WITH_STACKS = ("back", "split", "swap", "push", "sorry")
_HIGHEST_FACE = 6


def _refusal(what: str, fix: str) -> InputError:
    return InputError(f"land_on_own=stack cannot be played with {what}; {fix}, or do without stacks")


def check_stacks(rules: BoardRules) -> None:
    if not rules.stacking:
        for name in ("stacks", "share_safe", "start_bumps", "two_dice"):
            if getattr(rules, name) != SETTINGS[name].default:
                fix = settings_text({name: SETTINGS[name].default})
                given = settings_text({name: getattr(rules, name)})
                raise InputError(f"{given} needs pawns that may share a square; set land_on_own=stack or {fix}")
        return
    for name, value in (*_NOT_WITH_STACKS.items(), ("hand", rules.hand or None)):
        if getattr(rules, name) == value:
            raise _refusal(settings_text({name: value}), f"set {settings_text({name: SETTINGS[name].default})}")
    if rules.has_slides:
        raise _refusal("slides", "set slide_riders=none")
    for card in rules.deck:
        for action in (action for action in _ACTIONS_NOT_WITH_STACKS if getattr(card, action)):
            raise _refusal(f"the {action} of card {card.name}", f"set cards.{card.name}.{action}=false")
    for invention in rules.inventions:
        raise _refusal(invention.key, "drop the effects")


def check_two_dice(rules: BoardRules) -> None:
    if not rules.two_dice:
        return
    if rules.reshuffle != "always":
        raise InputError("two_dice needs every draw to be alike; set reshuffle=always or two_dice=false")
    others = [action for action in ACTIONS if action not in ("forward", "start")]
    for card in rules.deck:
        for action in (key for key in others if getattr(card, key) != ACTIONS[key]):
            raise InputError(
                f"with two_dice a card has only forward and start, and card {card.name} has {action}; "
                f"set {settings_text({f'cards.{card.name}.{action}': ACTIONS[action]})}"
            )
    counts = [card.forward for card in rules.deck]
    if len(counts) < 2 or 0 in counts or len(set(counts)) < len(counts):
        raise InputError("two_dice needs two cards or more, each with a count of its own; change their forward")
    if rules.undersides and max(counts) > _HIGHEST_FACE:
        raise InputError(f"undersides cannot be played with a count of {max(counts)}; keep to 6, or set it to false")
