"""The pages of `ask`, `design` and `report`, and of the commands that make a strategy."""

from simsorry.analysis.intervals import is_known
from simsorry.analysis.metrics import METRICS
from simsorry.analysis.unfinished import unfinished_sentence
from simsorry.analysis.wording import listed, settings_text, shown_as
from simsorry.render.blocks import Line, Page, Table
from simsorry.render.phrases import Data, difference_text, plus_minus, unsettled


def _games_behind(found: Data) -> str:
    finished = found.get("finished", found["games"])
    return f"{finished:,} of " * (finished < found["games"]) + f"{found['games']:,}"


def figure_table(figures: list[Data]) -> Table:
    rows = [
        [
            found["label"],
            shown_as(found["estimate"], found["unit"], "shown" in found)
            + " not shown" * (not found.get("shown", True) and is_known(found["estimate"])),
            _games_behind(found),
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
            + ([plus_minus(found["baseline"], METRICS[found["metric"]].unit)] if before else [])
            + [difference_text(found, found["unit"], short=before)]
            for found in effects
        ]
        mixed = len({found["unit"] for found in effects}) > 1 or unit == "number"
        page.append(Table(["metric", *["before"] * before, "difference" + f", in {unit}" * (not mixed)], rows))
        what = {"turns": "length", "points": "win rate", "number": "skill"}[unit]
        page += unsettled([found for found in effects if found["unit"] == unit], what)
    if example := (data.get("alters_moves") or {}).get("example"):
        page.append(
            Line(f"For example: {example['position']}; {example['turn']} to play {', '.join(example['cards'])}")
        )
        page += [
            Line(f"{when}: {' | '.join(example[key])}", "item")
            for when, key in (("before", "moves"), ("after", "changed_moves"))
        ]
    return page


def ask_page(data: Data) -> Page:
    return [Line(data["question"], "heading"), *answer_blocks(data)]


def design_page(data: Data) -> Page:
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


def made_page(data: Data) -> Page:
    rate = shown_as(data["win_rate"], "share")
    rest = f"of the rest it wins {shown_as(data['_won'], 'share')}" if is_known(data["_won"]) else "raise max_turns"
    return [
        Line(
            f"On fresh deals {data['name']} wins {rate} against {data['against']}; "
            f"a fair share is {data['fair_share']:.1%}.{unfinished_sentence(data['unfinished_share'], rest)}"
        )
    ]


def solve_page(data: Data) -> Page:
    bounds = data["win_rate"]
    return [
        Line(f"With perfect play the first player wins between {bounds['low']:.4%} and {bounds['high']:.4%} of games."),
        Line(
            f"{data['positions']:,} positions, {data['sweeps']:,} sweeps; no position's "
            f"bounds are more than {data['widest_gap']:.1e} apart."
        ),
        Line("The strategy `perfect` now plays these rules.", "note"),
    ]


def report_page(data: Data) -> Page:
    return [Line(finding, "item") for section in data["sections"] for finding in section["findings"]]
