"""The pages of `run`, `compare` and `sweep`."""

from collections.abc import Callable

from simsorry.analysis.unfinished import NONE_FINISHED
from simsorry.analysis.wording import counted, settings_text, shown_as, value_text
from simsorry.render.blocks import Line, Page, Table
from simsorry.render.phrases import Data, difference_text, plus_minus, unit_played, unsettled


def _unfinished_in(cell: Data) -> list[str]:
    told, rounds = [], cell.get("match", {}).get("unfinished_rounds")
    if cell["unfinished"]:
        told.append(
            f"{counted(cell['unfinished'], unit_played(cell))} did not finish, "
            f"{shown_as(cell['unfinished_share'], 'share')}. Nobody wins them, and they count in win rates and lengths."
        )
    if rounds and rounds["value"]:
        told.append(f"{shown_as(rounds, 'share')} of the rounds did not finish, and scored nothing.")
    return told


def _unfinished(data: Data) -> Page:
    return [
        Line(f"{settings_text(cell.get('set', {}))}{': ' * bool(cell.get('set'))}{text}", "warning")
        for cell in data.get("cells", [data])
        for text in _unfinished_in(cell)
    ]


def _lengths(data: Data) -> Table:
    rows = [
        [label, shown_as(data[key], "turns" if key == "turns" else "whole", bare=True)]
        for label, key in (("mean turns", "turns"), ("median turns", "turns_median"), ("95th percentile", "turns_p95"))
    ]
    rows.append([f"unfinished ({data['unfinished']:,})", shown_as(data["unfinished_share"], "share")])
    if "match" in data:
        rows.append(["rounds in a match", shown_as(data["match"]["mean_rounds"], "number")])
    for name, found in data.get("detail", {}).items():
        rows.append([name.replace("_", " "), shown_as(found, "share" if name in ("stuck", "comebacks") else "number")])
    return Table(["a game", "estimate"], rows)


def run_page(data: Data) -> Page:
    scored = "score" in data["seats"][0]
    rows = [
        [seat["colour"], seat["strategy"], f"{seat['wins']:,}", shown_as(seat["win_rate"], "share")]
        + ([shown_as(seat["score"], "number")] if scored else [])
        for seat in data["seats"]
    ]
    page: Page = [Table(["seat", "strategy", "wins", "win rate", *["mean score"] * scored], rows, 2)]
    if data["seats"][0]["strategy"] == "(rotating)":
        page.append(
            Table(
                ["strategy", "win rate"],
                [[found["name"], shown_as(found["win_rate"], "share")] for found in data["strategies"]],
            )
        )
    return [*_unfinished(data), *page, _lengths(data)]


def _keys(data: Data) -> list[str]:
    """A varied key as a header, with spaces at which it can wrap."""
    return [key.removeprefix("cards.").replace(".", " ") for key in data.get("cells", [{"set": {}}])[0]["set"]]


def _labelled(data: Data, rows_of: Callable[[Data], list[list[str]]]) -> list[list[str]]:
    """Rows under each cell's values, which stand once."""
    return [
        [*(value_text(value) * (not at) for value in cell.get("set", {}).values()), *row]
        for cell in data.get("cells", [data])
        for at, row in enumerate(rows_of(cell))
    ]


def compare_page(data: Data) -> Page:
    keys, pairs = _keys(data), [pair for cell in data.get("cells", [data]) for pair in cell["pairs"]]
    direct = any(pair["games"] != pair.get("head_to_head", pair)["games"] for pair in pairs)

    def ranking(cell: Data) -> list[list[str]]:
        return [
            [s["name"], f"{s['games']:,}", shown_as(s["win_rate"], "share"), shown_as(s["rating"], "whole", True)]
            for s in cell["strategies"]
        ]

    def differences(cell: Data) -> list[list[str]]:
        return [
            [
                p["a"],
                p["b"],
                *(difference_text(found, "points", direct) for found in [p, *[p.get("head_to_head", p)] * direct]),
            ]
            for p in cell["pairs"]
        ]

    page: Page = [Line(f"Each plays alone against {data['against']}.")] if data["against"] else []
    page += [
        *_unfinished(data),
        Table([*keys, "strategy", unit_played(data), "win rate", "rating"], _labelled(data, ranking), len(keys) + 1),
    ]
    if pairs:
        headers = [*keys, "a", "b", "a less b, in points", *["head to head"] * direct]
        page.append(Table(headers, _labelled(data, differences), len(keys) + 2))
    notes = (
        [] if "would settle" in data["verdict"] or data["verdict"] == NONE_FINISHED else unsettled(pairs, "win rate")
    )
    return [*page, Line(data["verdict"], "title"), *notes]


def sweep_page(data: Data) -> Page:
    keys, cells = _keys(data), data["cells"]

    def change(cell: Data, label: str) -> str:
        return next(
            (difference_text(found, found["unit"], True) for found in cell["differences"] if found["label"] == label),
            "baseline",
        )

    def by_strategy(cell: Data) -> list[list[str]]:
        return [[s["name"], plus_minus(s["win_rate"], "share"), change(cell, s["name"])] for s in cell["strategies"]]

    def by_seat(cell: Data) -> list[list[str]]:
        return [[plus_minus(seat["win_rate"], "share") for seat in cell["seats"]] + [""] * (seats - len(cell["seats"]))]

    seats, mixed = max(len(cell["seats"]) for cell in cells), len(cells[0]["strategies"]) > 1
    lengths = _labelled(
        data,
        lambda cell: [
            [plus_minus(cell["turns"], "turns"), change(cell, "turns"), *[change(cell, "first seat")] * (not mixed)]
        ],
    )
    page: Page = [
        Table([*keys, "mean turns", "change", *["change in seat 1's share, points"] * (not mixed)], lengths, len(keys))
    ]
    if mixed:
        page.append(
            Table([*keys, "strategy", "win rate", "change, in points"], _labelled(data, by_strategy), len(keys) + 1)
        )
    else:
        page.append(
            Table([*keys, *(f"seat {seat + 1} wins" for seat in range(seats))], _labelled(data, by_seat), len(keys))
        )
    for metric, what in (("turns", "length"), ("win_rate", "win rate")):
        page += unsettled([found for cell in cells for found in cell["differences"] if found["metric"] == metric], what)
    return [*_unfinished(data), *page]
