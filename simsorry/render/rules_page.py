"""The page of a report that states the rules that were tested, and how they differ from their edition."""

from simsorry.core.phrases import counted, listed
from simsorry.core.ruleset import Ruleset
from simsorry.core.setting_text import settings_text
from simsorry.kinds.board import BoardRules
from simsorry.kinds.registry import kind_of
from simsorry.rules.differences import edition_of
from simsorry.wording.blocks import Line, Page, Table


def rules_page(rules: Ruleset) -> Page:
    edition, kind = edition_of(rules), kind_of(rules)
    pawns = f", with {counted(rules.pawns, 'pawns')} each" if isinstance(rules, BoardRules) else ""
    seating = f"{rules.players} players sit at {listed(rules.seats)}{pawns}."
    if differences := kind.differences_from(edition):
        page: Page = [
            Line(f"They differ from {edition.name} as follows. {seating}"),
            Table(["what", "here", f"in {edition.name}"], differences, 3),
        ]
    else:
        page = [Line(f"The edition {edition.name}, unchanged. {edition.about} {seating}")]
    page += [
        Line(f"With {size} players, these rules have {settings_text(changes)}.")
        for size, changes in rules.sections_by_size().items()
    ]
    if equipment := kind.equipment():
        page += [Line(equipment.sentence), Table(equipment.heads, equipment.rows, len(equipment.heads))]
    return page
