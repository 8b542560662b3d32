"""Plain words for the steps of a roll of two dice, and for a roll that is one too many in a streak."""

from simsorry.core.game_kind import Record
from simsorry.core.phrases import listed, ordinal
from simsorry.kinds.board.rolls import BONUS_STEPS, bonuses_due, counts_left
from simsorry.kinds.board.rules.records import COUNTS, DOUBLE, FOUR_COUNTS, STEPS_PLAYED
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.words.pawns import colour_and_square

_EARNED_BY = dict(zip(BONUS_STEPS, ("the bump", "reaching Home"), strict=True))


def bonus_in_words(rules: BoardRules, step: str) -> str:
    return f"{getattr(rules, step)} for {_EARNED_BY[step]}"


def roll_in_words(rules: BoardRules, game: Record) -> str:
    """Tells what the mover has to play at this step, in words that follow its colour."""
    roll, counts = game["roll"], listed(map(str, counts_left(game)))
    if due := bonuses_due(game):
        return f"has a bonus of {listed(bonus_in_words(rules, step) for step in due)}"
    if roll[STEPS_PLAYED]:
        return f"has {counts} left to play"
    return f"rolled a double, and has {counts} to play" if roll[DOUBLE] == FOUR_COUNTS else f"rolled {counts}"


def pass_in_words(rules: BoardRules, game: Record) -> str:
    if due := bonuses_due(game):
        return f"no pawn can move {listed((bonus_in_words(rules, step) for step in due), 'or')}"
    return f"cannot play {listed(map(str, dict.fromkeys(counts_left(game))), 'or')}"


def sum_in_words(rules: BoardRules, game: Record, option: Record) -> str:
    """Says that a move uses both dice, which only a start can, or gives "" for any other move."""
    one, two = game["roll"][COUNTS : COUNTS + 2].tolist()
    is_the_sum = option["card"] < len(rules.deck) and rules.deck[option["card"]].forward == one + two and two
    return f"that uses both the {one} and the {two}" if is_the_sum else ""


def forfeit_in_words(rules: BoardRules, game: Record, option: Record) -> list[str]:
    nth = ordinal(rules.streak_limit)
    what = f"rolls a {nth} double in a row" if rules.two_dice else f"it is the {nth} in a row"
    clauses = [f"{what}, so it does not count and the turn ends"]
    if option["a"]["pawn"] < rules.players * rules.pawns:
        _, square = colour_and_square(rules, game, option)
        clauses.append(f"its pawn on {square} goes back to Start")
    return clauses
