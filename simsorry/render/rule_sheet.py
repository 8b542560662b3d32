"""The rule sheet as a page, with what differs at each size of table and what is assumed."""

from itertools import groupby

from simsorry.core.phrases import listed
from simsorry.core.ruleset import Ruleset
from simsorry.core.rulings import Passage
from simsorry.errors import InputError
from simsorry.kinds.registry import kind_of
from simsorry.rules.editions import EDITIONS
from simsorry.wording.blocks import Line, Page
from simsorry.wording.cells import TRADEMARKS
from simsorry.wording.json_forms import Json


def passages_of(rules: Ruleset) -> list[Passage]:
    """Gives the passages of the rules, and then for each other size of table those that read differently there."""
    if not (passages := kind_of(rules).rule_sheet()):
        source = rules.name if rules.name in EDITIONS else "YOUR_FILE"
        raise InputError(f"{rules.title} has no rule sheet or kit; `simsorry rules {source}` prints its settings")
    own = {each.subject: each for each in passages}
    for other in rules.at_each_size() if rules.by_size else ():
        section, theirs = f"With {other.players} players", kind_of(other).rule_sheet()
        changed = [each for each in theirs if each.subject != "Players" and each[:3] != own.get(each.subject, ())[:3]]
        passages = passages + [each._replace(section=section) for each in changed]
        if lacking := [subject for subject in own if subject not in {each.subject for each in theirs}]:
            passages.append(Passage(section, "Left out", f"These passages above do not apply: {listed(lacking)}."))
    return passages


def sheet_title(rules: Ruleset) -> str:
    return f"How to play {rules.name}"


def sheet_page(rules: Ruleset) -> Page:
    """Gives all of the sheet but its title."""
    page: Page = [Line(rules.about)] if rules.about else []
    for section, passages in groupby(passages_of(rules), lambda each: each.section):
        page.append(Line(section, "heading"))
        page += [Line(each.text, lead=each.subject + ("" if each.subject.endswith("!") else ":")) for each in passages]
    if rules.assumed:
        page.append(Line(f"No printed sheet at hand confirms these facts: {'; '.join(rules.assumed)}.", "note"))
    return [*page, Line(TRADEMARKS, "note")]


def sheet_json(rules: Ruleset) -> Json:
    passages = [{"section": each.section, "subject": each.subject, "text": each.text} for each in passages_of(rules)]
    return {"rules": rules.name, "assumed": list(rules.assumed), "sheet": passages}
