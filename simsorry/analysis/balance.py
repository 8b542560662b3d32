"""`report`: the findings of a balance report, each with the figures that back it."""

from collections.abc import Callable, Sequence
from typing import Any

from simsorry import progress
from simsorry.analysis import answers
from simsorry.analysis.figures import Study, figure
from simsorry.analysis.intervals import Estimate, is_known
from simsorry.analysis.metrics import measurable
from simsorry.analysis.summaries import Data
from simsorry.analysis.unfinished import CUT_SHORT, basis_of, qualified
from simsorry.analysis.wording import listed, rules_text, settings_text, shown_as
from simsorry.rules.ruleset import Rules
from simsorry.strategies.catalogue import load_strategy, personalities

USUAL_GAMES, QUICK_GAMES = 480_000, 48_000
MAX_RULE_SETS = 8

# A section gives its finding and its figures, or None where the rules have no such thing.
Found = tuple[str, list[Data]] | None
SECTIONS: dict[str, tuple[str, Callable[[Study, float], Found]]] = {}


def section(title: str, note: str) -> Callable[[Any], Any]:
    return lambda measure: SECTIONS.setdefault(title, (note, measure))


def _scaled(found: Estimate, factor: float, shift: float = 0) -> Estimate:
    low, high = sorted(found[key] * factor + shift for key in ("low", "high"))
    return {"value": found["value"] * factor + shift, "low": low, "high": high}


def _of_effects(effects: list[Data]) -> list[Data]:
    return [
        figure(
            found["label"], found["unit"], found["difference"], found["games"], shown=found["shown"], **basis_of(found)
        )
        for found in effects
    ]


@section("Seat fairness", "Each seat's share of the wins less its fair share, among equal players, in order of play.")
def _seats(study: Study, pace: float) -> Found:
    gaps = _of_effects(study.among_equals()["seat_gaps"])
    return answers.seat_sentence(study), [
        gap | {"label": f"seat {seat}, {gap['label']}"} for seat, gap in enumerate(gaps, 1)
    ]


@section("Length", "Turns of all players together. An unfinished game counts as the longest allowed.")
def _length(study: Study, pace: float) -> Found:
    run = study.among_equals()
    labels = {"turns": "mean", "turns_median": "median", "turns_p95": "95th percentile"}
    figures = [figure(label, "turns", run[key], run["games"]) for key, label in labels.items()]
    figures.append(
        figure(f"mean, at {pace:g} seconds a turn", "minutes", _scaled(run["turns"], pace / 60), run["games"])
    )
    figures.append(figure("unfinished", "share", run["unfinished_share"], run["games"]))
    told = [answers.told(found) for found in figures]
    finding = f"A game lasts {told[0]}, or {told[3]} at {pace:g} seconds a turn"
    finding += "." if run["unfinished_share"]["value"] >= 0.05 else f"; one in twenty runs past {told[2]}."
    return finding + (f" {told[4]} of the games did not finish; {CUT_SHORT}." if run["unfinished"] else ""), figures


def _ladder_players(rules: Rules) -> list[str]:
    if rules.dice:
        return ["random"]
    champion = ["champion"] * (rules == Rules.load("classic", players=rules.players))
    return ["random", *personalities(), "expert", "lookahead:expert", *champion]


@section("The skill ladder", "The share of finished games that one such player wins among greedy players.")
def _ladder(study: Study, pace: float) -> Found:
    figures = []
    for name in _ladder_players(study.rules):
        games = max(study.games // 4 // max(load_strategy(name, study.rules).cost // 4, 1), 24)
        found = study.alone(name, "greedy", games)
        figures.append(figure(name, "share", found["won"], found["games"], **found["basis"]))
    known = sorted((f for f in figures if is_known(f["estimate"])), key=lambda found: -found["estimate"]["value"])
    figures = known + [found for found in figures if not is_known(found["estimate"])]
    ends = listed(f"{found['label']} wins {answers.told(found)}" for found in (known[:1] + known[1:][-1:]))
    return f"Among greedy players {ends}; a fair share is {1 / study.rules._sides:.0%}.", figures


@section("Luck and skill", "One stronger player among weaker ones, over all seats.")
def _luck(study: Study, pace: float) -> Found:
    found = study.alone(study.cast.strong, study.cast.weak, study.games)
    upsets = _scaled(found["won"], -1, 1)
    figures = [
        figure(f"{study.cast.strong} wins", "share", found["won"], found["games"], **found["basis"]),
        figure(f"{study.cast.strong} does not win", "share", upsets, found["games"], **found["basis"]),
        figure("skill", "number", found["skill"], found["games"], **found["basis"]),
    ]
    return (
        f"{answers.luck_sentence(study)} The weaker side wins in {shown_as(upsets, 'share')}.",
        figures,
    )


def _from_detail(study: Study, labels: dict[str, str]) -> list[Data]:
    run, units = study.among_equals(), {"stuck": "share", "comebacks": "share"}
    finished = {key: {"finished": run["games"] - run["unfinished"]} for key in ("winner_deficit", "comebacks")}
    return [
        figure(
            label, units.get(key, "number"), run["detail"][key], study.games, **basis_of(run | finished.get(key, {}))
        )
        for key, label in labels.items()
    ]


@section("Dead turns", "Turns in which no pawn moved. Counts are for one game.")
def _dead_turns(study: Study, pace: float) -> Found:
    if study.rules.dice:
        return None
    labels = {
        "stuck_turns": "stuck turns",
        "start_waits": "waiting to leave Start",
        "exact_waits": "waiting for an exact count",
    }
    figures = _from_detail(study, labels | {"choices": "real choices", "stuck": "share of all turns"})
    return (
        f"No pawn moves in {answers.told(figures[-1])} of turns; a game has {answers.told(figures[3])} real choices.",
        figures,
    )


@section("Bumps", "Pawns sent back to Start in one game, by cause, and slides ridden.")
def _bumps(study: Study, pace: float) -> Found:
    if study.rules.dice:
        return None
    causes = {"bumps_by_landing": "by landing", "bumps_by_slide": "by a slide", "bumps_by_sorry": "by Sorry!"}
    figures = _from_detail(study, {"bumps": "all bumps"} | causes | {"slides": "slides ridden"})
    return f"A game has {answers.told(figures[0])} bumps, {answers.told(figures[3])} of them by Sorry! cards.", figures


@section(
    "Lead changes and comebacks",
    "The leader is the side with the fewest steps to go. Half time is half the cards of a mean game.",
)
def _lead(study: Study, pace: float) -> Found:
    if study.rules.dice:
        return None
    labels = {"lead_changes": "lead changes in a game", "winner_deficit": "the winner's worst deficit, in steps"}
    counts = _from_detail(study, labels | {"comebacks": "the winner was a whole pawn's journey behind"})
    finding = f"The lead changes {answers.told(counts[0])} times a game."
    if all(found["games"] for found in study.half_time()):
        finding += f" {answers.comeback_sentence(study)}"
    return finding, study.half_time() + counts


@section("What each card is worth", "The change in a player's chance of winning when one draw is made to be that card.")
def _cards(study: Study, pace: float) -> Found:
    return None if study.rules.dice else (answers.worth_sentence(study), _of_effects(study.card_worths()))


def _counts(study: Study, key: str, values: Sequence[int]) -> Found:
    variants = study.variants(key, sorted({*values, getattr(study.rules, key)}))
    if len(variants) < 2:
        return None
    results = dict(zip(variants, study.under(list(variants.values()), ["turns", "skill"]), strict=True))
    figures = [
        figure(f"{metric} with {count}", unit, result["values"][name], study.games, **result["bases"][name])
        for name, metric, unit in (("turns", "length", "turns"), ("skill", "skill", "number"))
        for count, result in results.items()
    ]
    ends = [answers.told(figures[at]) for at in (0, len(results) - 1, len(results), -1)]
    finding = f"From {min(results)} to {max(results)} {key}, the length goes from {ends[0]} to {ends[1]}"
    has_skill = all(is_known(figures[at]["estimate"]) for at in (len(results), -1))
    return finding + (f", and skill from {ends[2]} to {ends[3]}." if has_skill else "."), figures


@section("The number of pawns", "Length and skill with more or fewer pawns for each player.")
def _pawns(study: Study, pace: float) -> Found:
    return None if study.rules.dice else _counts(study, "pawns", (2, 3, 4, 5))


@section("The number of players", "Length and skill at each size of table.")
def _players(study: Study, pace: float) -> Found:
    return _counts(study, "players", (2, 3, 4))


def _difference(studies: Sequence[Study], names: list[str]) -> Data:
    variants = [study.rules for study in studies]
    effects = studies[0].under(variants, measurable(variants))[1]["effects"]
    finding = qualified(
        answers.change_sentence(f"playing {names[1]} instead of {names[0]}", effects, variants[0]), effects
    )
    note = f"{names[1]} less {names[0]}, on the same deals. These intervals hold together."
    return {
        "title": "The difference",
        "note": note,
        "findings": [finding],
        "figures": {"difference": _of_effects(effects)},
    }


def balance_report(studies: Sequence[Study], pace: float) -> Data:
    texts, names = [rules_text(study.rules) for study in studies], [study.rules.name for study in studies]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    sections = [_difference(studies, names)] if len(studies) == 2 else []
    with progress.task("Measuring", len(SECTIONS) * len(studies), "sections") as advance:
        for title, (note, measure) in SECTIONS.items():
            found = {}
            for name, study in zip(names, studies, strict=True):
                if result := measure(study, pace):
                    found[name] = qualified(*result, title), result[1]
                advance(1)
            findings = [f"{name}: {finding}" if len(studies) > 1 else finding for name, (finding, _) in found.items()]
            if found:
                figures = {name: result[1] for name, result in found.items()}
                sections.append({"title": title, "note": note, "findings": findings, "figures": figures})
    facts = [f"{study.rules.name}: {fact}" for study in studies for fact in study.rules.assumed]
    runs = {name: study.among_equals() for name, study in zip(names, studies, strict=True)}
    data = {"rules": "; ".join(texts), "assumed": facts, "seed": studies[0].lab.seed, "strategy": studies[0].cast.equal}
    return data | {"games": studies[0].games, "sections": sections, "_runs": runs}


def _saved_section(result: Data) -> Data:
    cells = result.get("cells", [result])
    labels = [settings_text(cell.get("set", {})) or "length" for cell in cells]
    figures = [
        figure(label, "turns", cell["turns"], cell["games"], **basis_of(cell))
        for label, cell in zip(labels, cells, strict=True)
    ]
    if "verdict" in result:
        finding = result["verdict"]
    elif "cells" in result:
        ends = (pick(figures, key=lambda found: found["estimate"]["value"]) for pick in (min, max))
        finding = "Games run from " + " to ".join(f"{answers.told(end)} with {end['label']}" for end in ends) + "."
    else:
        best = max(result["seats"], key=lambda seat: seat["wins"])
        rate = shown_as(best["win_rate"], "share")
        finding = (
            f"{best['colour']} ({best['strategy']}) wins {rate} of {result['games']:,}, "
            f"and a game lasts {answers.told(figures[0])}."
        )
    if "verdict" not in result:
        finding = qualified(finding, figures)
    return {
        "title": result["rules"],
        "note": "",
        "findings": [f"{result['rules']}: {finding}"],
        "figures": {result["rules"]: figures},
    }


def saved_report(results: Sequence[Data]) -> Data:
    assumed = list(dict.fromkeys(fact for result in results for fact in result["assumed"]))
    runs = {str(at): result.get("cells", [result])[0] for at, result in enumerate(results)}
    return {"rules": "saved results", "assumed": assumed, "sections": [*map(_saved_section, results)], "_runs": runs}
