"""Whether one strategy wins more than its fair share among players of another."""

from dataclasses import dataclass

from simsorry import inputs
from simsorry.core.phrases import counted
from simsorry.errors import InputError
from simsorry.findings.base import Finding, method
from simsorry.stats.figures import Effect
from simsorry.studies.study import Study
from simsorry.wording.numbers import TOO_CLOSE, shown_as, signed


def helps(effect: Effect) -> str:
    """Says whether an effect on a player's wins helps or hurts, in words that can follow a subject."""
    if not effect.difference.estimate.is_known:
        return "cannot be judged, since no game finished"
    if not effect.difference.is_clear:
        return f"is {TOO_CLOSE}, at {signed(effect)}"
    size = shown_as(effect.difference.estimate.scaled(1 if effect.value > 0 else -1), effect.difference.unit)
    return f"{'helps' if effect.value > 0 else 'hurts'}, by {size}"


@dataclass(frozen=True, kw_only=True)
class Duel(Finding):
    """The wins of one player with `strategy`, less its fair share, when all the others play as `against`."""

    strategy: str
    against: str

    panel_role = None

    def sentence(self) -> str:
        verdict = helps(self.effects[0])
        return f"Playing as {self.strategy} rather than {self.against} {verdict}, in {counted(self.games)}."


@method
def duel(study: Study, strategy: object, against: object) -> Duel:
    """Plays one strategy alone among another, on fewer games if either is slow. Neither may be a plug-in."""
    one, others = (inputs.line_of_text(spec, "a strategy") for spec in (strategy, against))
    if any(".py" in spec.lower() for spec in (one, others)):
        raise InputError("a question file cannot run a plug-in; use `simsorry compare` for that")
    cost = max(study.lab.load(spec, study.rules).cost for spec in (one, others))
    found = study.alone(one, others, max(study.games * 8 // max(cost * study.rules.players * 5 // 2, 8), 1))
    return Duel(games=found.games, effects=[found.edge_as(f"{one} less its fair share")], strategy=one, against=others)
