"""What one rule says, with the effect of reading it another way."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from simsorry.core.phrases import counted
from simsorry.core.rulings import Ruling
from simsorry.core.setting_text import settings_text
from simsorry.findings.base import Finding
from simsorry.findings.changes import Change, change
from simsorry.studies.study import Study
from simsorry.wording.blocks import Line, Page
from simsorry.wording.caveats import qualified
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import TOO_CLOSE, signed

_PRINTED = {
    "agree": "Printed rules agree on this.",
    "differ": "Printed rules differ.",
    "silent": "Printed rules are silent.",
}


class Wording(NamedTuple):
    """The words in which a rule was asked about."""

    text: str
    yes_if: tuple[object, ...] | None  # If they ask for yes or no, it is yes under these values of the setting.


@dataclass(frozen=True, kw_only=True)
class Explained(Finding):
    """What the rules say on one point, with the effects of the other way to play it, if there is one."""

    edition: str
    ruling: Ruling
    change: Change | None = None
    question: str
    is_yes: bool | None = None  # It is None unless the question asks for yes or no, and the setting decides that.

    has_tables = False
    plot_suffix = " (differences)"

    def _parts(self) -> list[str]:
        """Tells the rule in force, then what the printed rules say, and then what the other reading would do."""
        rule = self.ruling
        if rule.printed:
            parts = [f"In {self.edition}, {rule.in_force} ({settings_text({rule.topic: rule.value})})."]
            parts.append(f"{_PRINTED[rule.printed]} {rule.sheets}")
        else:
            parts = [f"In {self.edition}, {rule.in_force}."]
        if self.is_yes is not None:
            parts[0] = f"{'Yes' if self.is_yes else 'No'}. {parts[0]}"
        if self.change:
            figures = self.change.sentence() if self.is_yes is None else self._line_of_figures()
            parts.append(f"On the other reading, {rule.other}. {figures}")
        return parts

    def _line_of_figures(self) -> str:
        length = self.effects[0]
        doubt = "" if length.difference.is_clear else f", which is {TOO_CLOSE}"
        return f"That changes a game by {signed(length)} in {counted(self.games)}{doubt}."

    @property
    def tells_of_the_panel(self) -> bool:
        return self.is_yes is None

    def notes(self) -> Page:
        if self.is_yes is None:
            return []
        change = settings_text({self.ruling.topic: self.ruling.other_value})
        return [Line(f"`ask --change {change}` has the other figures.", "note")]

    def sentence(self) -> str:
        return " ".join(self._parts())

    def paragraphs(self) -> list[str]:
        *rule, last = self._parts()
        return [*rule, qualified(lambda: last, self.bases)]

    def json_keys(self) -> Json:
        rule = self.ruling
        ruling = {
            "value": rule.value,
            "words": rule.in_force,
            "printed": rule.printed,
            "sheets": rule.sheets,
            "other": {"value": rule.other_value, "words": rule.other} if rule.other else None,
        }
        return {"rule": rule.topic, "ruling": ruling} | (self.change.json_keys() if self.change else {})

    def panel_subject(self, label: str) -> str:
        return f"The change in {label}"


def explain(study: Study, topic: str, wording: Wording | None = None) -> Explained:
    """Looks up a rule for `ask --explain`, and measures its other reading. A file of questions cannot name this."""
    found = study.kind.ruling(topic)
    asked = wording or Wording(found.question, found.yes_if)
    is_yes = found.value in asked.yes_if if found.is_decided and asked.yes_if is not None else None
    # A yes or a no answers the words that were typed, which may ask the other way round than the ruling's do.
    question = found.question if is_yes is None else asked.text
    explained = Explained(games=0, edition=study.rules.name, ruling=found, question=question, is_yes=is_yes)
    if not found.other:
        return explained
    other = change(study, {found.topic: found.other_value})
    return replace(explained, games=other.games, effects=other.effects, change=other)
