"""The reading of the argument `pace`, which may name a file of playtests."""

from collections.abc import Sequence
from pathlib import Path

from simsorry.api.call import Call
from simsorry.context import notices
from simsorry.core.ruleset import Ruleset
from simsorry.games.pace import Pace, read_pace
from simsorry.spreadsheets import SUFFIXES
from simsorry.strategies.specs import Spec
from simsorry.wording.numbers import rules_text

PaceSource = float | str | Path | None


def pace_for(pace: object, rule_sets: Sequence[Ruleset], strategy: Spec = "greedy") -> Pace:
    """Gives the pace that was typed, or the one that `playtests` finds for a file under these rules.

    Those few games are played on this machine with the usual seed, so the pace is the same wherever it is used.
    """
    if not (isinstance(pace, Path) or str(pace).strip().lower().endswith((*SUFFIXES, ".xls", ".ods"))):
        return read_pace(pace)
    from simsorry.studies.playtest_files import read_playtests
    from simsorry.studies.playtests import USUAL_GAMES, compare_with_the_model

    file = read_playtests(Path(str(pace).strip()), rule_sets)
    if not file.names_its_rules:
        taken_for = rules_text(rule_sets[0], without=["players"])
        notices.warning(f"{file.path} is taken to hold games of {taken_for}; if it does not, add a column rules.")
    with Call() as call:
        return compare_with_the_model(call.lab(0, USUAL_GAMES), file, strategy).pace
