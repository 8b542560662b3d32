"""What a change to the rules does to the metrics."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from simsorry.core.phrases import counted
from simsorry.core.ruleset import Ruleset
from simsorry.core.setting_text import settings_text
from simsorry.findings.base import Finding, method, section_of
from simsorry.rules.loading import load_rules
from simsorry.stats.figures import Effect
from simsorry.studies.metrics import METRICS, measurable
from simsorry.studies.study import Altered, Study
from simsorry.wording.blocks import Line, Page
from simsorry.wording.cells import pace_note
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import TOO_CLOSE, shown_as, signed, size_of


@dataclass(frozen=True, kw_only=True)
class Change(Finding):
    """The effect of a change of rules on each metric. The effect on the length of a game comes first."""

    subject: str  # A sentence names the change by this, such as "pawns=3".
    fair_share: float
    pace: str  # This is the pace of play in words, such as "9.1 seconds a card".
    noun: str = "card"  # The rules call a card by this word.
    spellings: Mapping[str, str] = field(default_factory=dict)  # These are those of the rules.
    altered: Altered | None = None  # It is None unless the legal moves under both rules were compared.
    is_reversed: bool = False  # The rules already had the change that was asked about, so its opposite was measured.

    plot_suffix = " (differences)"

    def sentence(self) -> str:
        parts = ["These rules have that already, so this goes the other way."] if self.is_reversed else []
        games = counted(self.games)
        if clear := self._worth_telling():
            moved = "; ".join(
                f"{each.label} by {signed(each)}, which is {size_of(self._relative(each))}" for each in clear
            )
            parts += [f"In {games}, {self.subject} changes {moved}.", self._of_playing_time()]
            if any(effect.metric == "depth" and effect.difference.is_open for effect in self.effects):
                parts.append(f"Its effect on depth is {TOO_CLOSE}.")
            parts.append(self._of_legal_moves())
        else:
            length = signed(self.effects[0])
            parts.append(f"The effect of {self.subject} is {TOO_CLOSE} in {games}: the length changes by {length}.")
            parts.append(self._of_legal_moves())
            if all(effect.value == 0 for effect in self.effects):
                parts.append("No figure moved at all, so it may do nothing under these rules.")
        return " ".join(filter(None, parts))

    def _relative(self, effect: Effect) -> float:
        """Gives an effect as a share of the metric's value before the change of rules.

        It divides by a fair share of the wins instead if that value is 0 or missing, or if the metric is seat_gap or
        unfinished.
        """
        before = effect.baseline.value if effect.baseline and not METRICS[effect.metric].by_fair_share else 0
        return effect.value / (before or self.fair_share)

    def _worth_telling(self) -> list[Effect]:
        """Picks the effects to tell: the clear ones on the chief metrics, or all clear ones if those metrics have none.

        An effect is clear if its interval excludes zero. Of the seats it picks only the one whose gap changes most. The
        effect on bumps is added if it is the largest in relative terms.
        """
        clear = [effect for effect in self.effects if effect.difference.is_clear]
        has_depth = any(effect.metric == "depth" for effect in self.effects)
        chief = ["turns", "depth" if has_depth else "skill", "stuck", "seat_gap", "unfinished"]
        widest = {effect.metric: effect for effect in sorted(clear, key=lambda effect: abs(effect.value))}
        told = [widest[name] for name in chief if name in widest]
        sizes = {name: abs(self._relative(effect)) for name, effect in widest.items()}
        if told and max(sizes, key=sizes.__getitem__) == "bumps":
            told.append(widest["bumps"])
        return told or clear

    def _of_playing_time(self) -> str:
        """Gives a sentence on how the minutes of play change, or "" if they change much as the number of turns does.

        The two can differ when the new rules give extra draws, for example.
        """
        turns, minutes = (next(each for each in self.effects if each.metric == name) for name in ("turns", "minutes"))
        in_turns, in_minutes = self._relative(turns), self._relative(minutes)
        is_either_clear = turns.difference.is_clear or minutes.difference.is_clear
        if not is_either_clear or abs(in_turns - in_minutes) <= max(abs(in_turns), abs(in_minutes)) / 4:
            return ""
        doubt = "" if minutes.difference.is_clear else f", which is {TOO_CLOSE}"
        return f"Playing time does not follow the turns: at {self.pace} it changes by {signed(minutes)}{doubt}."

    def _of_legal_moves(self) -> str:
        """Tells in how many games the change alters the legal moves. It is empty if that was not measured."""
        if not (altered := self.altered):
            return ""
        if altered.example:
            return f"It alters the legal moves in {shown_as(altered.share, 'share')} of {counted(altered.games)}."
        return f"For a given {self.noun} it altered no legal move in {counted(altered.games)}."

    def example(self) -> Page:
        if not (self.altered and (case := self.altered.example)):
            return []
        cards = ", ".join(self.spellings.get(card, card) for card in case.cards)
        return [
            Line(f"For example: {case.position}; {case.turn} to play {cards}"),
            Line(f"before: {' | '.join(case.moves)}", "item"),
            Line(f"after: {' | '.join(case.changed_moves)}", "item"),
        ]

    def notes(self) -> Page:
        return [pace_note(self.pace)]

    def json_keys(self) -> Json:
        if not self.altered:
            return {"alters_moves": None}
        case = self.altered.example
        example = case and {
            "position": case.position,
            "turn": case.turn,
            "cards": case.cards,
            "moves": case.moves,
            "changed_moves": case.changed_moves,
        }
        return {"alters_moves": {"share": self.altered.share, "games": self.altered.games, "example": example}}

    def panel_subject(self, label: str) -> str:
        return f"The change in {label}"


def change_to(study: Study, other: Ruleset, subject: str) -> Change:
    """Measures how each metric changes when the `other` rules are played in place of the study's, on the same deals."""
    variants = [study.rules, other]
    return Change(
        games=study.games,
        effects=study.under(variants, measurable(variants))[1].effects,
        subject=subject,
        fair_share=study.fair_share,
        pace=study.pace.in_words(study.rules),
        noun=study.rules.noun,
        spellings=study.rules.spellings,
    )


@method
def change(study: Study, change: object, otherwise: object = None) -> Change:
    """Measures what the settings in `change` do. If the rules already have them, it measures those in `otherwise`."""
    settings = section_of(change, "change")
    if is_reversed := bool(otherwise) and load_rules(study.rules, **settings) == study.rules:
        settings = section_of(otherwise, "otherwise")
    changed = load_rules(study.rules, **settings)
    found = change_to(study, changed, settings_text(settings))
    return replace(found, altered=study.altered_moves(changed), is_reversed=is_reversed)
