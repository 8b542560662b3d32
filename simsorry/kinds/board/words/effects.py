"""What effects do, in the words of a rule sheet. `deeds.py` tells what they did in one move."""

from simsorry.core.phrases import listed
from simsorry.core.vocabulary import vocabulary_for
from simsorry.kinds.board.settings.board import SpecialSquare
from simsorry.kinds.board.settings.effects import Effect
from simsorry.kinds.board.settings.inventions import Invention
from simsorry.kinds.board.settings.ruleset import BoardRules

_CONDITIONS = {
    "always": "",
    "leading": "if the player is alone in the lead, ",
    "last": "if the player is alone in last place, ",
}
_WHO = {
    "me": "the player",
    "next": "the next player",
    "opponents": "each opponent in turn",
    "everyone": "everyone in turn, beginning with the player,",
    "leader": "the opponent who is furthest ahead",
    "last": "the opponent who is furthest behind",
}
_PAWNS = {"front": "their foremost pawn that can", "rear": "their rearmost pawn that can", "moved": "that pawn"}
_DEEDS = {
    "forward": "{who} goes forward {count} with {pawn}",
    "back": "{who} goes back {count} with {pawn}",
    "warp": "{who} warps {count} squares clockwise along the track with {pawn}",
    "to_start": "{who} goes from the track back to Start with {pawn}",
    "start": "{who} starts a pawn",
    "shield": "{who} has a shield until their next turn",
    "skip": "{who} loses their next turn",
    "again": "the player {draw}s again",
    "spin": "every pawn on the track goes {side_length} squares clockwise",
}
_RIDERS = {
    "all": "a pawn",
    "owner": "a pawn of that side's colour",
    "others": "a pawn of another colour than that side's",
}


def effects_text(rules: BoardRules, effects: tuple[Effect, ...]) -> str:
    vocabulary = vocabulary_for(rules.noun)
    return "; then ".join(
        vocabulary.fill(
            _CONDITIONS[effect.condition] + _DEEDS[effect.does],
            who=_WHO[effect.who],
            pawn=_PAWNS[effect.pawn],
            count=effect.count,
            side_length=rules.board.side_length,
        )
        for effect in effects
    )


def working_squares(rules: BoardRules) -> list[SpecialSquare]:
    """Gives the special squares that have effects and work for somebody, in order along a side."""
    return sorted((each for each in rules.board.squares if each.effects and each.riders != "none"), key=lambda s: s.at)


def special_square_text(rules: BoardRules, square: SpecialSquare) -> str:
    """Says in a clause what a special square does, such as "when a card leaves a pawn on 7, 22, 37 or 52, ..."."""
    squares = listed(map(str, rules.board.squares_at((square.at,))), "or")
    return f"when a {rules.noun} leaves {_RIDERS[square.riders]} on {squares}, {effects_text(rules, square.effects)}"


def each_turn_text(rules: BoardRules) -> str:
    return f"as each turn begins, {effects_text(rules, rules.each_turn)}"


def invention_name(rules: BoardRules, invention: Invention, is_plain: bool = False) -> str:
    """Names an invention for a sentence or a table. With `is_plain`, a card has the name by which JSON knows it."""
    if invention.carrier == "card":
        return f"{rules.noun} {invention.name if is_plain else rules.spelled(invention.name)}"
    return f"square {invention.name}" if invention.carrier == "square" else "the start of a turn"
