"""What each card, and each token of Fire and Ice, adds to the chance of winning of the player who draws it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from simsorry.core.game_kind import Ability
from simsorry.core.phrases import counted, listed
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.findings.base import Finding, method, topic
from simsorry.kinds.board import BoardRules
from simsorry.stats.figures import Figure
from simsorry.studies.study import Study
from simsorry.wording.numbers import TOO_CLOSE, signed


@dataclass(frozen=True, kw_only=True)
class CardWorths(Finding):
    """The effect of each card on the chance of winning, against the average of the deck. The best card is first."""

    noun: str = "card"  # The rules call a card by this word.

    def sentence(self) -> str:
        best, worst = self.effects[0], self.effects[-1]
        noun, games = self.noun, counted(self.games)
        if not (best.difference.is_clear or worst.difference.is_clear):
            return f"The {noun}s are {TOO_CLOSE} in {games}: {best.label} leads with {signed(best)}."
        average = "average roll" if noun == "roll" else "deck's average"
        of_best = signed(best) if best.difference.is_clear else f"{signed(best)}, {TOO_CLOSE},"
        of_worst = signed(worst) if worst.difference.is_clear else f"{signed(worst)}, {TOO_CLOSE}"
        return (
            f"Against the {average}, {noun} {best.label} changes the chance of winning by {of_best} "
            f"and {noun} {worst.label} by {of_worst}, in {games}."
        )

    def leading(self, main: Self) -> Figure:
        """Gives this finding's worth for the card that is best in `main`, the finding for --strategy.

        The panel's strategies are compared by that figure.
        """
        return next(worth for worth in self.effects if worth.label == main.effects[0].label).as_figure()

    def panel_subject(self, label: str) -> str:
        return f"The worth of {self.noun} {label}"

    def panel_names(self, labels: Sequence[str]) -> dict[str, str]:
        return {label: f"{self.noun} {label}" for label in labels}


@method
def card_worth(study: Study) -> CardWorths:
    spelled = study.rules.spelled
    worths = [replace(each, label=spelled(each.label), plain_label=each.label) for each in study.card_worths()]
    return CardWorths(games=worths[0].difference.games or study.games, effects=worths, noun=study.rules.noun)


@topic(
    "What each {card} is worth",
    "The change in a player's chance of winning when {one_draw} is made to be that {card}.",
    Ability.CARDS,
)
def cards_topic(study: Study) -> Finding:
    return card_worth(study)


class TokenWorths(Finding):
    """The effect that one use of each token has on the chance of winning of the player who draws its card."""

    def sentence(self) -> str:
        clauses = []
        for each in self.effects:
            clause = f"the {each.label} changes their chance of winning by {signed(each)}"
            if each.difference.is_open:
                clause += f", which is {TOO_CLOSE}" if each is self.effects[-1] else f", which is {TOO_CLOSE},"
            clauses.append(clause)
        return f"Each time that a player draws its card, {listed(clauses)}, in {counted(self.games)}."

    def panel_subject(self, label: str) -> str:
        return f"The worth of the {label}"


def _has_tokens(rules: Ruleset) -> bool:
    return isinstance(rules, BoardRules) and bool(rules.tokens_in_play)


@method
def token_worth(study: Study) -> TokenWorths:
    if not _has_tokens(study.rules):
        raise InputError(f"no card of {study.rules.name} moves a token; ask with --rules fire-and-ice")
    worths = study.token_worths()
    return TokenWorths(games=min(worth.difference.games for worth in worths) or study.games, effects=worths)


@topic(
    "What each token is worth",
    "What a player's chance of winning gains by that token's step, when {one_draw} is made to be its {card}.",
)
def tokens_topic(study: Study) -> Finding | None:
    return token_worth(study) if _has_tokens(study.rules) else None
