"""The pages of `moves`, `advise` and `replay`."""

from simsorry.analysis.intervals import is_known
from simsorry.analysis.unfinished import NONE_FINISHED, unfinished_sentence
from simsorry.analysis.wording import counted, shown_as
from simsorry.render.blocks import Line, Page, Table
from simsorry.render.phrases import Data, plus_minus

_MOST_STEPS_SHOWN, _SHOWN_AT_EACH_END = 20_000, 500


def _to_play(data: Data) -> Line:
    return Line(
        f"{data['position']}; {data['turn']} to {'play ' + ', '.join(data['cards']) if data['cards'] else 'move'}"
    )


def moves_page(data: Data) -> Page:
    page: Page = [_to_play(data)]
    for number, move in enumerate(data["moves"], 1):
        card = f"({move['card']}) " * (len(set(data["cards"])) > 1)
        page += [Line(f"{number:2}. {card}{move['text']}: {move['words']}"), Line(f"    {move['position']}", "note")]
    return page


def _unfinished(data: Data, at_most: bool = False) -> Page:
    told = unfinished_sentence(data["unfinished_share"], "nobody wins them", "games played out", at_most)
    return [Line(told.strip(), "warning")] if told else []


def advise_page(data: Data) -> Page:
    played = Line(f"Games are played out by {data['strategy']} in every seat.", "note")
    if "seats" in data:
        rows = [[seat["colour"], shown_as(seat["win_rate"], "share")] for seat in data["seats"]]
        return [_to_play(data), Table(["seat", "chance of winning"], rows), *_unfinished(data), played]
    best, named = data["moves"][0], len(set(data["cards"])) > 1
    judged = is_known(best["gap"])
    is_open = judged and not data["_certain"]  # Nothing comes close to winning at once.
    gaps = [
        "best"
        if move["gap"]["high"] == 0
        else plus_minus(move["gap"], "points") + " too close to call" * (move["too_close_to_call"] and is_open)
        for move in data["moves"]
    ]
    rows = [
        [f"({move['card']}) " * named + move["text"], shown_as(move["win_rate"], "share"), gap]
        for move, gap in zip(data["moves"], gaps, strict=True)
    ]
    close = sum(move["too_close_to_call"] for move in data["moves"] if is_open)
    verdict = (
        f"Best: {best['words']}."
        + f" {close} other move{'s are' if close > 1 else ' is'} too close to call." * bool(close)
    )
    ending = [Line(verdict, "title"), *_unfinished(data, at_most=True)] if judged else [Line(NONE_FINISHED, "warning")]
    return [_to_play(data), Table(["move", "chance of winning", "points behind"], rows), *ending, played]


def _review(review: Data, colours: list[str]) -> Page:
    steps = review["chances"]
    rows = [
        [str(step["turn"]), *(plus_minus(rate, "share") for rate in step["win_rates"])]
        for step in steps[:: -max(len(steps) // 10, 1)][::-1]
    ]
    page: Page = [
        *_unfinished(review),
        Line(f"Chances, from {counted(review['games'])} of {review['judge']} after each move", "heading"),
        Table(["turn", *colours], rows),
    ]
    rows = [
        [str(m["turn"]), m["colour"], str(m["card"]), m["played"], m["better"], plus_minus(m["cost"], "points")]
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
            plus_minus(s["opening"], "share"),
            *(plus_minus(s[key], "points", "+") for key in ("choices", "cards")),
        ]
        for s in review["seats"]
    ]
    return [
        *page,
        Line("From the opening chance to the result, in points", "heading"),
        Table(["seat", "opening", "everyone's choices", "the cards"], rows),
    ]


def _steps_table(steps: list[Data]) -> Table:
    held = any(step["hand"] for step in steps)
    rows = [
        [str(step["turn"]), step["colour"], *[" ".join(step["hand"])] * held, step["card"], step["words"]]
        for step in steps
    ]
    return Table(["turn", "seat", *["holds"] * held, "plays", "move"], rows, 5)


def replay_page(data: Data) -> Page:
    seats = [Line(", ".join(f"{seat['colour']}: {seat['strategy']}" for seat in data["seats"]))]
    ending = Line(
        f"{data['winner_colour']} wins in turn {data['turns']}."
        if data["winner_colour"]
        else f"Unfinished after {data['turns']} turns.",
        "title",
    )
    if "review" in data:
        return [*seats, ending, *_review(data["review"], [seat["colour"] for seat in data["seats"]])]
    steps, left_out = data["steps"], len(data["steps"]) - 2 * _SHOWN_AT_EACH_END
    if len(steps) <= _MOST_STEPS_SHOWN:
        return [*seats, _steps_table(list(steps)), ending]
    gap = Line(f"{left_out:,} moves are left out here; --turn shows any turn, and --json has them all.", "warning")
    return [*seats, _steps_table(steps[:_SHOWN_AT_EACH_END]), gap, _steps_table(steps[-_SHOWN_AT_EACH_END:]), ending]
