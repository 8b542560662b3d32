"""How length, skill and depth change with the number of pawns or of players."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from simsorry.core.game_kind import Ability
from simsorry.core.records import MAX_SEATS
from simsorry.core.ruleset import Ruleset
from simsorry.findings.base import Finding, topic
from simsorry.kinds.board import BoardRules
from simsorry.runs.request import playable_cells
from simsorry.studies.metrics import METRICS, measurable
from simsorry.studies.study import Study, Variant
from simsorry.wording.numbers import shown_as


@dataclass(frozen=True, kw_only=True)
class GameSizes(Finding):
    """The length of the game and how much better play wins in it, at several numbers of pawns or of players."""

    key: str  # This is the setting that varies, "pawns" or "players".
    variants: Mapping[int, Variant]  # These are the metrics at each value of that setting.

    def sentence(self) -> str:
        fewest, most = min(self.variants), max(self.variants)
        small, large = self.variants[fewest].values, self.variants[most].values
        text = (
            f"From {fewest} to {most} {self.key}, the length goes from "
            f"{shown_as(small['turns'], 'turns')} to {shown_as(large['turns'], 'turns')}"
        )
        metric = "depth" if "depth" in large else "skill"
        if not (small[metric].is_known and large[metric].is_known):
            return f"{text}."
        return f"{text}, and {metric} from {shown_as(small[metric], 'number')} to {shown_as(large[metric], 'number')}."

    def panel_subject(self, label: str) -> str:
        return f"The {label} {self.key}"


def player_counts(study: Study) -> range:
    """Gives the player counts that a report tries: up to one for each side of the board, or four without a board."""
    most = study.rules.board.sides if isinstance(study.rules, BoardRules) else 4
    return range(2, min(most, MAX_SEATS) + 1)


def at_sizes(study: Study, key: str, counts: Sequence[int]) -> dict[Ruleset, Variant]:
    """Measures length, skill, depth and seat gap with the setting `key`, such as "pawns", at each of the `counts`.

    The rules' own value is measured too, and a count that gives unplayable rules is left out.
    """
    playable = list(playable_cells(study.rules, {key: sorted({*counts, getattr(study.rules, key)})})[0].values())
    names = measurable(playable, ["turns", "skill", "depth", "seat_gap"])
    return dict(zip(playable, study.under(playable, names), strict=True))


def _sizes(study: Study, key: str, counts: Sequence[int]) -> GameSizes | None:
    found = {getattr(rules, key): each for rules, each in at_sizes(study, key, counts).items()}
    figures = [
        each.figure(name, f"{METRICS[name].label} with {count}")
        for name in measurable([study.rules], ["turns", "skill", "depth"])
        for count, each in found.items()
    ]
    return GameSizes(games=study.games, figures=figures, key=key, variants=found) if len(found) > 1 else None


@topic(
    "The number of pawns",
    "With more or fewer pawns for each player. For the other numbers fitted has a short fit, "
    "so their depth may be a few hundredths too low.",
    Ability.BOARD,
)
def pawns_topic(study: Study) -> Finding | None:
    few = replace(study, games=max(study.games // study.thinning, 1), lab=study.lab.fitting_to(study.rules))
    return _sizes(few, "pawns", (2, 3, 4, 5))


@topic("The number of players", "Length, skill and depth at each size of table.")
def players_topic(study: Study) -> Finding | None:
    return _sizes(study, "players", player_counts(study))
