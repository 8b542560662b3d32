"""What each command shows, as blocks that fit 80 columns."""

from collections.abc import Callable

from simsorry.analysis.wording import about
from simsorry.render.blocks import Line, Page
from simsorry.render.game_pages import compare_page, run_page, sweep_page
from simsorry.render.phrases import INTERVALS, Data, title_of
from simsorry.render.position_pages import advise_page, moves_page, replay_page
from simsorry.render.study_pages import ask_page, design_page, made_page, report_page, solve_page

PAGES: dict[str, Callable[[Data], Page]] = {
    "run": run_page,
    "compare": compare_page,
    "sweep": sweep_page,
    "moves": moves_page,
    "advise": advise_page,
    "replay": replay_page,
    "ask": ask_page,
    "design": design_page,
    "tune": made_page,
    "train": made_page,
    "solve": solve_page,
    "report": report_page,
}


def assumed_line(data: Data) -> Page:
    return (
        [Line(f"Assumed, for want of a rule sheet: {'; '.join(data['assumed'])}.", "note")] if data["assumed"] else []
    )


def _speed(rate: float | None) -> str:
    return f" Played {f'{rate:,.0f}' if rate >= 10 else about(rate)} a second." if rate else ""


def footnotes(data: Data) -> Page:
    page = assumed_line(data)
    if precision := data.get("precision"):
        points = f"{precision['wanted'] * 100:g}"
        known = "are known" if precision["reached"] else "are not yet known, at the cap on games,"
        page.append(
            Line(
                f"Win rates {known} to within {points} point{'s' * (points != '1')}.",
                "note" if precision["reached"] else "warning",
            )
        )
    for fault in ("damaged", "missing"):
        if names := data.get(fault):
            shown = ", ".join(names[:8]) + f" and {len(names) - 8:,} more" * (len(names) > 8)
            page.append(
                Line(f"Left out as {fault}: {shown}. Repeat the command that made the run to play them.", "warning")
            )
    if "games" in data:
        page.append(Line(INTERVALS + _speed(data.get("games_per_second")), "note"))
    return page


def page_of(data: Data) -> Page:
    saved = [Line(f"Saved in {data['out']}", "verbatim")] if data.get("out") else []
    return [Line(title_of(data), "title"), *PAGES[data["command"]](data), *footnotes(data), *saved]
