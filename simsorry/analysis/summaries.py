"""The results of `run`, `compare` and `sweep`, as their JSON. Keys that begin with `_` are for plots only."""

from itertools import combinations
from typing import Any

import numpy as np

from simsorry.analysis.intervals import Estimate, clipped, half_width, is_known, is_shown, quantile
from simsorry.analysis.ratings import ratings
from simsorry.analysis.tally import DETAIL_SERIES, Tally
from simsorry.analysis.unfinished import NONE_FINISHED, largest, unfinished_sentence
from simsorry.analysis.wording import about, counted, heading, listed, settings_text, shown_as, size_of
from simsorry.engine.games import MAX_ROUNDS
from simsorry.engine.setup import safety_place

Data = dict[str, Any]
_WORTH_SETTLING = 0.001
_FEWEST_TO_SETTLE = 50  # An interval of very few games is cut off at what is possible, and so looks too narrow.


def effect(metric: str, label: str, unit: str, difference: Estimate, games: int, **more: Any) -> Data:
    """A difference. One that is not shown says how large it could be, and what would settle it."""
    found = {"metric": metric, "label": label, "unit": unit, "difference": difference, "shown": is_shown(difference)}
    found |= {"games": games, **more}
    if found["shown"]:
        return found
    if not is_known(difference):
        return found | {"could_be": None, "games_to_settle": None}
    half = half_width(difference)
    target = max(
        abs(difference["value"]), min(half / 2, _WORTH_SETTLING) if unit == "points" and half < 0.9 else half / 4
    )
    # Twice the games that would just show it, for about four chances in five.
    needed = max(round(2 * games * (half / target) ** 2) if target else games, _FEWEST_TO_SETTLE)
    return found | {"could_be": max(-difference["low"], difference["high"]), "games_to_settle": needed}


def _by_strategy(tally: Tally, cell: int) -> list[Data]:
    plan, deals = tally.plan, tally.cells[cell].deals
    return [
        {
            "name": plan.names[at],
            "games": deals * sum(at in lineup for lineup in plan.cells[cell].lineups),
            "win_rate": tally.rate(tally.win_rate(cell, at)),
        }
        for at in tally.seated(cell)
    ]


def _seats(tally: Tally, cell: int) -> list[Data]:
    seats, table = [], tally.plan.cells[cell]
    for seat, colour in enumerate(table.rules.seats):
        sitting = {tally.plan.names[lineup[seat]] for lineup in table.lineups}
        found: Data = {"colour": colour, "strategy": sitting.pop() if len(sitting) == 1 else "(rotating)"}
        found |= {
            "wins": tally.cells[cell].total(f"seat {seat}"),
            "win_rate": tally.rate(tally.ratio(cell, f"seat {seat}")),
        }
        if f"score {seat}" in tally.cells[cell].names:
            found["score"] = tally.mean(cell, f"score {seat}")
        seats.append(found)
    return seats


def _detail(tally: Tally, cell: int) -> Data:
    sums, rules, games = tally.cells[cell], tally.plan.cells[cell].rules, _game_series(tally)
    means = {name: tally.mean(cell, name, games) for name in DETAIL_SERIES}
    means["winner_deficit"] = tally.mean(cell, "winner_deficit", "finished")
    means["comebacks"] = tally.rate(tally.ratio(cell, "comebacks", "finished"))
    means["stuck"] = tally.interval(tally.ratio(cell, "stuck_turns", "turns"))
    safety = {
        colour: sums.landings[safety_place(seat, 1) : safety_place(seat, rules.board.safety + 1)].tolist()
        for seat, colour in enumerate(rules.seats)
    }
    covered = sums.landing_deals * len(tally.plan.cells[cell].lineups)
    return {
        "detail": means,
        "landings": {"games": covered, "track": sums.landings[: rules.board.track].tolist(), "safety": safety},
    }


def _game_series(tally: Tally) -> str:
    """In a run of matches, "games" counts the matches."""
    return "rounds" if tally.plan.match else "games"


def cell_summary(tally: Tally, cell: int) -> Data:
    sums, plan, rules = tally.cells[cell], tally.plan, tally.plan.cells[cell].rules
    confidence, turns = tally.confidence(cell), tally.mean(cell, "turns", _game_series(tally))
    data = heading(rules) | {"games": sums.total("games"), "unfinished": sums.total("unfinished"), "seed": plan.seed}
    data["unfinished_share"] = tally.unfinished(cell)
    data["turns"] = clipped(turns, 1, rules.max_turns)
    for name, share in (("turns_median", 0.5), ("turns_p95", 0.95)):
        data[name] = quantile(sums.lengths, share, sums.deals, rules.max_turns, confidence)
    data |= {"seats": _seats(tally, cell), "strategies": _by_strategy(tally, cell), "_lengths": sums.lengths.tolist()}
    data |= {"_fair_share": 1 / rules._sides, "_rules": rules.to_dict()}
    if plan.match:
        data["match"] = {
            "rounds": plan.match.rounds,
            "to_score": plan.match.to_score,
            "mean_rounds": clipped(tally.mean(cell, "rounds"), 0, MAX_ROUNDS),
            "unfinished_rounds": tally.rate(tally.ratio(cell, "finished", "rounds").rescaled(1, -1)),
        }
    if "score 0" in sums.names:
        data["winning_scores"] = [
            {"score": score, "count": count} for score, count in sorted(sums.winning_scores.items())
        ]
    return data | (_detail(tally, cell) if plan.detail else {})


def _from_baseline(tally: Tally, cell: int) -> dict[tuple[str, str, str], Any]:
    def both(top: str, bottom: str = "games", span: float | None = 1) -> Any:
        return tally.ratio(cell, top, bottom, span) - tally.ratio(0, top, bottom, span)

    changes = {("turns", "turns", "turns"): both("turns", _game_series(tally), span=None)}
    if len(tally.plan.names) == 1:
        return changes | {("win_rate", "first seat", "points"): both("seat 0", "decided")}
    for at in tally.seated(cell):
        changes["win_rate", tally.plan.names[at], "points"] = tally.win_rate(cell, at) - tally.win_rate(0, at)
    return changes


def _sweep(tally: Tally, present: list[int]) -> Data:
    changes = {cell: _from_baseline(tally, cell) for cell in present if cell and 0 in present}
    family, cells = sum(map(len, changes.values())), []
    for cell in present:
        data: Data = {"set": tally.plan.cells[cell].set} | cell_summary(tally, cell)
        data["differences"] = [
            effect(*names, tally.interval(change, family), data["games"])
            for names, change in changes.get(cell, {}).items()
        ]
        cells.append(data)
    return {"games": cells[0]["games"], "cells": cells}


def _pair(tally: Tally, cell: int, a: int, b: int, family: int) -> Data:
    sums, names, lineups = tally.cells[cell], tally.plan.names, tally.plan.cells[cell].lineups
    difference = tally.interval(tally.win_rate(cell, a) - tally.win_rate(cell, b), family)
    found = effect("win_rate", "", "points", difference, sums.total("games"))
    pair = {"a": names[a], "b": names[b]} | {key: found[key] for key in found if key not in ("metric", "label", "unit")}
    if met := sum(a in lineup and b in lineup for lineup in lineups):
        duel = tally.ratio(cell, f"duel {min(a, b)} {max(a, b)}").rescaled(
            0, (12 if a < b else -12) * met / len(lineups)
        )
        duel.span, duel.limits = 1, (-1, 1)
        direct = tally.interval(duel, family)
        pair["head_to_head"] = {"difference": direct, "shown": is_shown(direct), "games": met * sums.deals}
    return pair


def _played(data: Data) -> str:
    return "matches" if "match" in data else "games"


def _owning_up(cells: list[Data]) -> str:
    shares, several = [cell["unfinished_share"] for cell in cells], len(cells) > 1
    told = unfinished_sentence(
        largest(shares), "nobody wins them, and ratings leave them out", _played(cells[0]), several
    )
    if "match" not in cells[0]:
        return told
    shares = [cell["match"]["unfinished_rounds"] for cell in cells]
    return told + unfinished_sentence(largest(shares), "they score nothing", "rounds", several)


def _verdict(data: Data) -> str:
    return NONE_FINISHED if data["unfinished"] == data["games"] else _standing(data) + _owning_up([data])


def _standing(data: Data) -> str:
    best, games = data["strategies"][0], counted(data["games"], _played(data))
    fair = data["_fair_share"] * (1 - data["unfinished_share"]["value"])  # Of the wins that there were.
    if not data["pairs"]:
        return f"{best['name']} wins {shown_as(best['win_rate'], 'share')} of {games}; a fair share is {fair:.1%}."
    own = [pair for pair in data["pairs"] if pair["a"] == best["name"]]
    if level := [pair for pair in own if not pair["shown"]]:
        return (
            f"No difference is shown between {listed([best['name'], *(pair['b'] for pair in level)])} in {games}. "
            f"It could still be {about(max(pair['could_be'] for pair in level) * 100)} points; "
            f"about {about(level[0]['games_to_settle'])} games would settle it."
        )
    gap = own[0]["difference"]
    return (
        f"{best['name']} is best: it wins {shown_as(gap, 'points')} more often than {own[0]['b']} in {games}, "
        f"a gap that is {size_of(gap['value'] / fair)}."
    )


def _ranking(tally: Tally, cell: int, cells: int) -> Data:
    data, plan = cell_summary(tally, cell), tally.plan
    for strategy, rating in zip(data["strategies"], ratings(tally, cell), strict=True):
        strategy["rating"] = rating
    rivals = len(plan.names) - plan.field
    order = sorted(range(rivals), key=lambda at: -data["strategies"][at]["win_rate"]["value"])
    pairs = list(combinations(order, 2))
    # Unless all always meet, the head-to-head differences are further members of the family.
    kinds = 1 if plan.field or rivals <= plan.cells[cell].rules._sides else 2
    data["strategies"] = [data["strategies"][at] for at in order]
    data["pairs"] = [_pair(tally, cell, a, b, len(pairs) * cells * kinds) for a, b in pairs]
    data["against"] = plan.names[-1].split("#")[0] if plan.field else None
    return data | {"verdict": _verdict(data)}


def _compare(tally: Tally, present: list[int]) -> Data:
    cells: list[Data] = [{"set": tally.plan.cells[cell].set} | _ranking(tally, cell, len(present)) for cell in present]
    data = {key: value for key, value in cells[0].items() if key != "set"}
    if not cells[0]["set"]:
        return data
    leaders: dict[str, list[str]] = {}
    for cell in cells:
        name = cell["strategies"][0]["name"]
        clear = all(pair["shown"] for pair in cell["pairs"] if pair["a"] == name) and cell["unfinished"] < cell["games"]
        leaders.setdefault(f"{name} is best" if clear else "no strategy is shown to be best", []).append(
            settings_text(cell["set"])
        )
    told = [
        f"{who} {f'with {listed(where)}' if len(where) < 4 else f'in {len(where)} cells'}"
        for who, where in leaders.items()
    ]
    verdict = f"{next(iter(leaders))} in every cell" if len(leaders) == 1 else "; ".join(told)
    return data | {"cells": cells, "verdict": f"{verdict}.{_owning_up(cells)}"}


def summarise(tally: Tally, **more: Any) -> Data:
    """`more` holds what only the caller knows, such as the folder."""
    plan, present = tally.plan, [at for at, cell in enumerate(tally.cells) if cell.deals]
    with np.errstate(all="ignore"):
        data = (
            cell_summary(tally, 0)
            if plan.kind == "run"
            else (_sweep if plan.kind == "sweep" else _compare)(tally, present)
        )
    data = {"command": plan.kind} | data | heading(*(cell.rules for cell in plan.cells), without=plan.cells[0].set)
    for cell in data.get("cells", ()):
        cell |= {key: more[key] for key in ("out", "games_per_second") if key in more}
    if tally.extent.precision:
        data["precision"] = {"wanted": tally.extent.precision, "reached": tally.is_precise()}
    return data | {"seed": plan.seed} | more
