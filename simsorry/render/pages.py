"""What each command shows, as blocks that fit 80 columns."""

from collections.abc import Callable
from typing import Any

from simsorry.analysis.intervals import Estimate
from simsorry.analysis.metrics import METRICS
from simsorry.analysis.wording import UNITS, about, listed, settings_text, shown_as, value_text
from simsorry.render.blocks import Line, Page, Table

Data = dict[str, Any]
INTERVALS = "Brackets and \u00b1 give 95% intervals."


def _unit_played(data: Data) -> str:
    return "matches" if "match" in data.get("cells", [data])[0] else "games"


def title_of(data: Data) -> str:
    if data["command"] == "replay":
        return f"{data['rules']}: game {data['game']}"
    if "games" not in data or data["command"] == "report":
        return str(data["rules"])
    counts = sorted({cell["games"] for cell in data.get("cells", [data])})
    games = f"{counts[0]:,}" + (f" to {counts[-1]:,}" if len(counts) > 1 else "")
    each = " a cell" if "cells" in data else " a move" if data.get("moves") else ""
    return f"{data['rules']}: {games} {_unit_played(data)}{each}, seed {data['seed']}"


def _plus_minus(found: Estimate, unit: str, sign: str = "") -> str:
    scale, half = UNITS[unit][0], max(found["high"] - found["value"], found["value"] - found["low"])
    decimals = 1 if half * scale >= 0.095 else 2 if half * scale >= 0.0095 else 3
    return f"{found['value'] * scale:{sign}z,.{decimals}f}{'%' * (unit == 'share')} \u00b1{half * scale:.{decimals}f}"


def _difference(found: Data, unit: str, short: bool = False) -> str:
    text = (
        _plus_minus(found["difference"], unit, "+") if short else shown_as(found["difference"], unit, True, bare=True)
    )
    return text if found["shown"] else f"{text} not shown"


def _unsettled(effects: list[Data], what: str) -> Page:
    if not (unshown := [found for found in effects if not found["shown"]]):
        return []
    widest = max(unshown, key=lambda found: found["could_be"])
    scale, suffix, _ = UNITS[widest.get("unit", "points")]
    text = f"A difference in {what} that is not shown could still be {widest['could_be'] * scale:.2g}{suffix}"
    return [Line(f"{text}; about {about(widest['games_to_settle'])} games would settle it.", "note")]


def _unfinished(data: Data) -> Page:
    return [
        Line(
            f"{settings_text(cell.get('set', {}))}{': ' * bool(cell.get('set'))}{cell['unfinished']:,} "
            f"{_unit_played(cell)} did not "
            f"finish, {shown_as(cell['unfinished_share'], 'share')}. They count in every figure, and nobody wins them.",
            "warning",
        )
        for cell in data.get("cells", [data])
        if cell["unfinished"]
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


def _run(data: Data) -> Page:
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


def _compare(data: Data) -> Page:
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
                *(_difference(found, "points", direct) for found in [p, *[p.get("head_to_head", p)] * direct]),
            ]
            for p in cell["pairs"]
        ]

    page: Page = [Line(f"Each plays alone against {data['against']}.")] if data["against"] else []
    page += [
        *_unfinished(data),
        Table([*keys, "strategy", _unit_played(data), "win rate", "rating"], _labelled(data, ranking), len(keys) + 1),
    ]
    if pairs:
        headers = [*keys, "a", "b", "a less b, in points", *["head to head"] * direct]
        page.append(Table(headers, _labelled(data, differences), len(keys) + 2))
    unsettled = [] if "would settle" in data["verdict"] else _unsettled(pairs, "win rate")
    return [*page, Line(data["verdict"], "title"), *unsettled]


def _sweep(data: Data) -> Page:
    keys, cells = _keys(data), data["cells"]

    def change(cell: Data, label: str) -> str:
        return next(
            (_difference(found, found["unit"], True) for found in cell["differences"] if found["label"] == label),
            "baseline",
        )

    def by_strategy(cell: Data) -> list[list[str]]:
        return [[s["name"], _plus_minus(s["win_rate"], "share"), change(cell, s["name"])] for s in cell["strategies"]]

    def by_seat(cell: Data) -> list[list[str]]:
        return [
            [_plus_minus(seat["win_rate"], "share") for seat in cell["seats"]] + [""] * (seats - len(cell["seats"]))
        ]

    seats, mixed = max(len(cell["seats"]) for cell in cells), len(cells[0]["strategies"]) > 1
    lengths = _labelled(
        data,
        lambda cell: [
            [_plus_minus(cell["turns"], "turns"), change(cell, "turns"), *[change(cell, "first seat")] * (not mixed)]
        ],
    )
    page: Page = [
        Table([*keys, "mean turns", "change", *["change in seat 1's wins, points"] * (not mixed)], lengths, len(keys))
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
        page += _unsettled(
            [found for cell in cells for found in cell["differences"] if found["metric"] == metric], what
        )
    return [*_unfinished(data), *page]


def _to_play(data: Data) -> Line:
    return Line(
        f"{data['position']}; {data['turn']} to {'play ' + ', '.join(data['cards']) if data['cards'] else 'move'}"
    )


def _moves(data: Data) -> Page:
    page: Page = [_to_play(data)]
    for number, move in enumerate(data["moves"], 1):
        card = f"({move['card']}) " * (len(set(data["cards"])) > 1)
        page += [Line(f"{number:2}. {card}{move['text']}: {move['words']}"), Line(f"    {move['position']}", "note")]
    return page


def _advise(data: Data) -> Page:
    played = Line(f"Games are played out by {data['strategy']} in every seat.", "note")
    if "seats" in data:
        rows = [[seat["colour"], shown_as(seat["win_rate"], "share")] for seat in data["seats"]]
        return [_to_play(data), Table(["seat", "chance of winning"], rows), played]
    best, named = data["moves"][0], len(set(data["cards"])) > 1
    gaps = [
        "best"
        if move["gap"]["high"] == 0
        else _plus_minus(move["gap"], "points") + " too close to call" * move["too_close_to_call"]
        for move in data["moves"]
    ]
    rows = [
        [f"({move['card']}) " * named + move["text"], shown_as(move["win_rate"], "share"), gap]
        for move, gap in zip(data["moves"], gaps, strict=True)
    ]
    close = sum(move["too_close_to_call"] for move in data["moves"])
    verdict = (
        f"Best: {best['words']}."
        + f" {close} other move{'s are' if close > 1 else ' is'} too close to call." * bool(close)
    )
    return [_to_play(data), Table(["move", "chance of winning", "points behind"], rows), Line(verdict, "title"), played]


def _review(review: Data, colours: list[str]) -> Page:
    steps = review["chances"]
    rows = [
        [str(step["turn"]), *(_plus_minus(rate, "share") for rate in step["win_rates"])]
        for step in steps[:: -max(len(steps) // 10, 1)][::-1]
    ]
    page: Page = [
        Line(f"Chances, from {review['games']:,} games of {review['judge']} after each move", "heading"),
        Table(["turn", *colours], rows),
    ]
    rows = [
        [str(m["turn"]), m["colour"], str(m["card"]), m["played"], m["better"], _plus_minus(m["cost"], "points")]
        for m in review["mistakes"]
    ]
    if rows:
        page.append(
            Line(f"The worst mistakes, each checked on {review['mistakes'][0]['games']:,} fresh games", "heading")
        )
        page.append(Table(["turn", "seat", "card", "played", "better", "points lost"], rows, 5))
    else:
        page.append(Line("No move is shown to be a mistake."))
    rows = [
        [
            s["colour"],
            _plus_minus(s["opening"], "share"),
            *(_plus_minus(s[key], "points", "+") for key in ("choices", "cards")),
        ]
        for s in review["seats"]
    ]
    return [
        *page,
        Line("From the opening chance to the result, in points", "heading"),
        Table(["seat", "opening", "everyone's choices", "the cards"], rows),
    ]


def _replay(data: Data) -> Page:
    seats = [Line(", ".join(f"{seat['colour']}: {seat['strategy']}" for seat in data["seats"]))]
    ending = Line(
        f"{data['winner_colour']} wins in turn {data['turns']}."
        if data["winner_colour"]
        else f"Unfinished after {data['turns']} turns.",
        "title",
    )
    if "review" in data:
        return [*seats, ending, *_review(data["review"], [seat["colour"] for seat in data["seats"]])]
    held = any(step["hand"] for step in data["steps"])
    rows = [
        [str(step["turn"]), step["colour"], *[" ".join(step["hand"])] * held, step["card"], step["words"]]
        for step in data["steps"]
    ]
    return [*seats, Table(["turn", "seat", *["holds"] * held, "plays", "move"], rows, 5), ending]


def figure_table(figures: list[Data]) -> Table:
    rows = [
        [
            found["label"],
            shown_as(found["estimate"], found["unit"], "shown" in found)
            + " not shown" * (not found.get("shown", True)),
            f"{found['games']:,}",
        ]
        for found in figures
    ]
    return Table(["figure", "estimate", "games"], rows)


def answer_blocks(data: Data) -> Page:
    page: Page = [Line(data["answer"]), *([figure_table(data["figures"])] if data["figures"] else [])]
    if effects := data["effects"]:
        before, unit = "baseline" in effects[0], effects[0]["unit"]
        rows = [
            [found["label"] + f" ({found['unit']})" * (found["unit"] != unit and found["unit"] != "number")]
            + ([_plus_minus(found["baseline"], METRICS[found["metric"]].unit)] if before else [])
            + [_difference(found, found["unit"], short=before)]
            for found in effects
        ]
        mixed = len({found["unit"] for found in effects}) > 1 or unit == "number"
        page.append(Table(["metric", *["before"] * before, "difference" + f", in {unit}" * (not mixed)], rows))
        what = {"turns": "length", "points": "win rate", "number": "skill"}[unit]
        page += _unsettled([found for found in effects if found["unit"] == unit], what)
    if example := (data.get("alters_moves") or {}).get("example"):
        page.append(
            Line(f"For example: {example['position']}; {example['turn']} to play {', '.join(example['cards'])}")
        )
        page += [
            Line(f"{when}: {' | '.join(example[key])}", "item")
            for when, key in (("before", "moves"), ("after", "changed_moves"))
        ]
    return page


def _ask(data: Data) -> Page:
    return [Line(data["question"], "heading"), *answer_blocks(data)]


def _design(data: Data) -> Page:
    best, names = data["finalists"][0], list(data["baseline"])
    rows = [
        [
            METRICS[name].label,
            *(shown_as(found[name], METRICS[name].unit, bare=True) for found in (data["baseline"], best["metrics"])),
        ]
        for name in names
    ]
    others = [
        [
            str(at),
            " ".join(f"{card}x{copies}" for card, copies in found["deck"].items())
            + "".join(f" {settings_text({k: v})}" for k, v in found["set"].items() if not k.endswith(".copies")),
            "yes" if found["meets_goals"] else "no",
        ]
        for at, found in enumerate(data["finalists"], 1)
    ]
    return [
        Line(f"Goals: {listed(data['goals']) or 'none'}. {data['tried']:,} candidates tried."),
        Table(["metric", "the rules given", "the best found"], rows),
        Table(["", "finalists (card x copies)", "meets goals"], others, 3),
        Line(data["answer"], "title" if data["met"] else "warning"),
    ]


def _made(data: Data) -> Page:
    rate = shown_as(data["win_rate"], "share")
    return [
        Line(
            f"On fresh deals {data['name']} wins {rate} against {data['against']}; "
            f"a fair share is {data['fair_share']:.1%}."
        )
    ]


def _solve(data: Data) -> Page:
    bounds = data["win_rate"]
    return [
        Line(f"With perfect play the first player wins between {bounds['low']:.4%} and {bounds['high']:.4%} of games."),
        Line(
            f"{data['positions']:,} positions, {data['sweeps']:,} sweeps; no position's "
            f"bounds are more than {data['widest_gap']:.1e} apart."
        ),
        Line("The strategy `perfect` now plays these rules.", "note"),
    ]


def _report(data: Data) -> Page:
    return [Line(finding, "item") for section in data["sections"] for finding in section["findings"]]


PAGES: dict[str, Callable[[Data], Page]] = {
    "run": _run,
    "compare": _compare,
    "sweep": _sweep,
    "moves": _moves,
    "advise": _advise,
    "replay": _replay,
    "ask": _ask,
    "design": _design,
    "tune": _made,
    "train": _made,
    "solve": _solve,
    "report": _report,
}


def assumed_line(data: Data) -> Page:
    return (
        [Line(f"Assumed, for want of a rule sheet: {'; '.join(data['assumed'])}.", "note")] if data["assumed"] else []
    )


def footnotes(data: Data) -> Page:
    page = assumed_line(data)
    if precision := data.get("precision"):
        known = "are known" if precision["reached"] else "are not yet known, at the cap on games,"
        page.append(
            Line(
                f"Win rates {known} to within {precision['wanted'] * 100:g} points.",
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
        speed = f" Played {data['games_per_second']:,.0f} a second." if data.get("games_per_second") else ""
        page.append(Line(INTERVALS + speed, "note"))
    return page


def page_of(data: Data) -> Page:
    saved = [Line(f"Saved in {data['out']}", "verbatim")] if data.get("out") else []
    return [Line(title_of(data), "title"), *PAGES[data["command"]](data), *footnotes(data), *saved]
