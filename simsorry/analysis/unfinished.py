"""What a figure rests on when some games have no winner, and how a finding owns up to it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from simsorry.analysis.intervals import Estimate
from simsorry.analysis.tally import Tally
from simsorry.analysis.wording import shown_as

WORTH_NAMING = 0.01
CUT_SHORT = "they count only up to max_turns, so lengths and counts are too low"
TOO_FEW = "Too few games were played to answer this; raise --games."
NONE_FINISHED = "No game finished, so there is no answer; raise max_turns, or change the rules."

# Keys of a figure: `unfinished_share`, and if it leaves those games out, `finished`, the number that it rests on.
Basis = dict[str, Any]


def largest(shares: Iterable[Estimate]) -> Estimate:
    return max(shares, key=lambda share: share["value"])


def basis(tally: Tally, cells: Sequence[int] = (0,), finished_only: bool = True) -> Basis:
    """Of a difference between cells, that of the worse."""
    found: Basis = {"unfinished_share": largest(map(tally.unfinished, cells))}
    return found | ({"finished": min(tally.cells[cell].total("decided") for cell in cells)} if finished_only else {})


def basis_of(row: Mapping[str, Any]) -> Basis:
    return {key: row[key] for key in ("unfinished_share", "finished") if key in row}


def unfinished_sentence(share: Estimate, fate: str, what: str = "games", at_most: bool = False) -> str:
    """Empty if they are too few to matter. It begins with a space."""
    if share["value"] <= WORTH_NAMING:
        return ""
    return f" {'Up to ' * at_most}{shown_as(share, 'share')} of the {what} did not finish; {fate}."


def caption(data: Any) -> str:
    """For a picture of a result, or of a part of one: the largest unfinished share anywhere in it."""
    shares = list(_shares_in(data))
    several = len({share["value"] for share in shares}) > 1
    return unfinished_sentence(largest(shares), "nobody wins them", at_most=several).strip() if shares else ""


def _shares_in(data: Any) -> Iterator[Estimate]:
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        if key == "unfinished_share":
            yield value
        elif key != "_lengths":
            yield from _shares_in(value)


def qualified(finding: str, rows: Sequence[Mapping[str, Any]], topic: str = "") -> str:
    """The finding with a word on the unfinished games behind its figures, or in its place why there is none."""
    if not (shares := [row["unfinished_share"] for row in rows if "unfinished_share" in row]):
        return finding
    if all(row.get("finished") == 0 for row in rows):
        return f"{topic}. " * bool(topic) + (NONE_FINISHED if largest(shares)["value"] == 1 else TOO_FEW)
    left_out = ["finished" in row for row in rows if "unfinished_share" in row]
    if all(left_out):
        fate = "they are left out, and the rest may not be typical"
    elif any(left_out):
        fate = "they are left out of what needs a winner, and make lengths and counts too low"
    else:
        fate = CUT_SHORT
    return finding + unfinished_sentence(largest(shares), fate, at_most=len({share["value"] for share in shares}) > 1)
