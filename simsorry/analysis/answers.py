"""The ways in which a question can be answered. An entry of the catalogue names one as its `method`."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

from simsorry import inputs
from simsorry.analysis.figures import Study, figure
from simsorry.analysis.intervals import clipped, guarded, is_known, proportion
from simsorry.analysis.metrics import METRICS, measurable
from simsorry.analysis.planning import playable_cells
from simsorry.analysis.series import MOST_GAMES, games_to_lead
from simsorry.analysis.summaries import Data, effect
from simsorry.analysis.unfinished import TOO_FEW, Basis
from simsorry.analysis.wording import counted, heading, listed, settings_text, shown_as, size_of
from simsorry.errors import InputError, blaming, notices, quoted
from simsorry.rules.ruleset import Rules
from simsorry.runs.plan import Cell
from simsorry.strategies.base import refuse_express
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.features import Weights, read_weights, written_out
from simsorry.strategies.weighted import Weighted

Method = Callable[..., Data]
METHODS: dict[str, Method] = {}
GREEDY_WEIGHTS = {"progress": 1.0, "opponent_progress": -1.0}


def method(function: Method) -> Method:
    METHODS[function.__name__] = function
    return function


def table_of(value: Any, what: str, example: str = "pawns = 3") -> dict[str, Any]:
    if not isinstance(value, dict) or not value:
        raise InputError(f"{what} is {quoted(value)}; give a table such as {{ {example} }}")
    return value


def told(found: Data) -> str:
    return shown_as(found["estimate"], found["unit"])


def _signed(found: Data) -> str:
    return shown_as(found["difference"], found["unit"], signed=True)


def _moved(found: Data, fair: float) -> str:
    difference, before = found["difference"]["value"], found["baseline"]["value"]
    size = size_of(difference / (before if found["metric"] in ("turns", "stuck", "skill") and before else fair))
    return f"{found['label']} by {_signed(found)}, which is {size}"


def change_sentence(what: str, effects: list[Data], rules: Rules) -> str:
    length = effects[0]
    if not any(found["shown"] for found in effects):
        return f"No effect of {what} is shown in {counted(length['games'])}: the length changes by {_signed(length)}."
    shown = [found for found in effects if found["shown"]]
    gaps = [found for found in shown if found["metric"] == "seat_gap"]
    largest = max(gaps, key=lambda found: abs(found["difference"]["value"]), default=None)
    moved = [_moved(found, 1 / rules._sides) for found in shown if found not in gaps or found is largest]
    return f"In {counted(length['games'])}, {what} changes {'; '.join(moved)}."


@method
def change(study: Study, change: Any, otherwise: Any = None) -> Data:
    """`otherwise` is the change to ask about when the rules already have `change`."""
    changed = Rules.load(study.rules, **table_of(change, "change"))
    if changed == study.rules and otherwise:
        change, changed = otherwise, Rules.load(study.rules, **table_of(otherwise, "otherwise"))
    variants = [study.rules, changed]
    effects = study.under(variants, measurable(variants))[1]["effects"]
    answer, altered = change_sentence(settings_text(change), effects, study.rules), study.altered_moves(changed)
    if altered and altered["example"]:
        answer += f" It alters the legal moves in {shown_as(altered['share'], 'share')} of {counted(altered['games'])}."
    elif altered:
        answer += f" For a given card it altered no legal move in {counted(altered['games'])}."
    return {"answer": answer, "effects": effects, "alters_moves": altered}


def seat_sentence(study: Study) -> str:
    gaps, fair = study.among_equals()["seat_gaps"], 1 / study.rules._sides
    first, best = gaps[0], max(gaps, key=lambda gap: gap["difference"]["value"])
    worst = min(gaps, key=lambda gap: gap["difference"]["value"])
    if not any(gap["shown"] for gap in gaps):
        return f"No seat is shown to have an edge in {counted(study.games)}: going first is worth {_signed(first)}."
    size = size_of(max(abs(gap["difference"]["value"]) for gap in gaps) / fair)
    named = {
        gap["label"]: f"{gap['label']} {_signed(gap)}" for gap in (best, worst) if gap["shown"] and gap is not first
    }
    opening = f"going first is worth {_signed(first)}" + ("" if first["shown"] else ", which is not shown")
    return (
        f"Against a fair share in {counted(study.games)}, "
        f"{'; '.join([opening, *named.values()])}. The imbalance is {size}."
    )


@method
def seats(study: Study) -> Data:
    return {"answer": seat_sentence(study), "effects": study.among_equals()["seat_gaps"]}


@method
def neighbours(study: Study) -> Data:
    rules, cast = study.rules, study.cast
    if rules._sides < 3:
        raise InputError("with two sides there is only one neighbour; ask with 3 or 4 players and no teams")
    # One cell for each seat of the strong player, so that every weak seat is read relative to it.
    strategies, players = [load_strategy(spec, rules) for spec in (cast.strong, cast.weak)], rules.players
    wins, finished = [], 0
    for strong in range(players):
        lineup = tuple(int(seat != strong) for seat in range(players))
        tally = study.lab.tally(
            [Cell(rules, [lineup], strategies)], max(1, study.games // players), purpose=f"neighbours {strong}"
        )
        wins.append([tally.cells[0].total(f"seat {(strong + step) % players}") for step in range(players)])
        finished += tally.cells[0].total("decided")
    totals, games = np.sum(wins, axis=0), max(1, study.games // players) * players
    rests: Basis = {"unfinished_share": proportion(games - finished, games), "finished": finished}
    after, before = totals[[1, -1]] / max(finished, 1)
    gap = clipped(guarded(after - before, (after + before - (after - before) ** 2) / max(finished, 1), finished, 1))
    found = effect("win_rate", f"just after {cast.strong}, less just before it", "points", gap, games, **rests)
    labels = [f"{cast.weak}, {step} after {cast.strong}" for step in range(1, players)]
    figures = [
        figure(label, "share", proportion(won, finished), games, **rests)
        for label, won in zip(labels, totals[1:], strict=True)
    ]
    answer = (
        f"A {cast.weak} player wins {told(figures[0])} when {cast.strong} sits just before it, and {told(figures[-1])} "
        f"when {cast.strong} sits just after it, in {counted(games)}: "
        + (f"a gap of {_signed(found)}." if found["shown"] else "no difference is shown.")
    )
    return {"answer": answer, "effects": [found], "figures": figures}


@method
def lengths(study: Study, vary: Any) -> Data:
    variants, refused = playable_cells(study.rules, table_of(vary, "vary", "pawns = [3, 4]"))
    if len(variants) < 2:
        why = "".join(f"{label}: {error}; " for label, error in list(refused.items())[:1])
        raise InputError(f"fewer than two of the values make a game; {why}ask with other values or rules")
    for label, error in refused.items():
        notices.warning(f"{label} is left out: {error}.")
    results, labels = study.under(list(variants.values()), ["turns"]), list(variants)
    figures = [
        figure(label, "turns", r["values"]["turns"], study.games, **r["bases"]["turns"])
        for label, r in zip(labels, results, strict=True)
    ]
    effects = [
        r["effects"][0] | {"label": f"{label} less {labels[0]}"}
        for label, r in zip(labels[1:], results[1:], strict=True)
    ]
    lasts = listed(f"{told(found)} with {found['label']}" for found in figures)
    answer = f"A game lasts {lasts}, over {counted(study.games)} each."
    answer += f" These rules cannot be played with {listed(refused)}." * bool(refused)
    title = heading(study.rules, without=map(inputs.key_of, vary))["rules"]
    return {"answer": answer, "effects": effects, "figures": figures, "rules": title}


@method
def first_move(study: Study) -> Data:
    wait, slow = figures = study.first_moves()
    answer = (
        f"A player first moves on own turn {told(wait)} on average; in {told(slow)} "
        f"of {counted(slow['games'])} someone waits more than 10 turns."
    )
    return {"answer": answer, "figures": figures, "games": slow["games"]}


def luck_sentence(study: Study) -> str:
    cast = study.cast
    found = study.alone(cast.strong, cast.weak, study.games)
    return (
        f"{cast.strong} wins {shown_as(found['won'], 'share')} of "
        f"{counted(found['basis']['finished'])} against {cast.weak}, where "
        f"luck alone gives {1 / study.rules._sides:.0%}: skill is "
        f"{shown_as(found['skill'], 'number')}, from 0 for pure luck to 1."
    )


def _pairs(study: Study) -> list[tuple[str, str]]:
    return [(study.cast.strong, study.cast.weak)] + [("expert", "greedy")] * (not study.rules.dice)


@method
def luck(study: Study) -> Data:
    results = {f"{strong} against {weak}": study.alone(strong, weak, study.games) for strong, weak in _pairs(study)}
    return {
        "answer": luck_sentence(study),
        "effects": [
            effect("skill", f"skill of {who}", "number", r["skill"], r["games"], **r["basis"])
            for who, r in results.items()
        ],
        "figures": [
            figure(f"wins of {who}", "share", r["won"], r["games"], **r["basis"]) for who, r in results.items()
        ],
    }


def _why_no_number(strong: str, weak: str, found: Data, fair: float) -> str:
    if not is_known(found["won"]):
        return f"No game of {strong} against {weak} finished."
    won = f"it wins {shown_as(found['won'], 'share')} of {counted(found['basis']['finished'])}, and {fair:.0%} is fair"
    if found["won"]["high"] < fair:
        return f"{strong} is worse than {weak}: {won}; name the stronger first in --skill."
    if found["won"]["low"] <= fair:
        return f"{strong} against {weak} is too close to call: {won}."
    return f"{strong} could need over {MOST_GAMES:,} games against {weak}: {won}."


@method
def games_to_tell(study: Study) -> Data:
    figures, sentences, fair = [], [], 1 / study.rules._sides
    for strong, weak in _pairs(study):
        found = study.alone(strong, weak, study.games)
        needed = games_to_lead(found["won"], study.rules._sides)
        figures.append(figure(f"{strong} against {weak}", "whole", needed, found["games"], **found["basis"]))
        if not is_known(needed):
            sentences.append(_why_no_number(strong, weak, found, fair))
    if takes := listed(f"{told(f)} games for {f['label']}" for f in figures if is_known(f["estimate"])):
        sentences.append(f"To be ahead of its fair share 19 times in 20, the better player needs {takes}.")
    return {"answer": " ".join(sentences), "figures": figures}


def worth_sentence(study: Study) -> str:
    best, worst = study.card_worths()[0], study.card_worths()[-1]
    if not (best["shown"] or worst["shown"]):
        return (
            f"No card is shown to be better than another in "
            f"{counted(best['games'])}: {best['label']} leads with {_signed(best)}."
        )
    return (
        f"Against the deck's average, card {best['label']} changes the chance of winning "
        f"by {_signed(best)}{', not shown,' * (not best['shown'])} "
        f"and card {worst['label']} by {_signed(worst)}{', not shown' * (not worst['shown'])}, "
        f"in {counted(best['games'])}."
    )


@method
def card_worth(study: Study) -> Data:
    worths = study.card_worths()
    return {"answer": worth_sentence(study), "effects": worths, "games": worths[0]["games"] or study.games}


def _added(weights: Weights, habit: Weights) -> Weights:
    merged = dict(weights)
    for name, more in habit.items():
        old = weights.get(name)
        if isinstance(more, list):
            size = max(len(more), len(old or ()))
            merged[name] = (written_out(name, old or (), size) + written_out(name, more, size)).tolist()
        elif isinstance(more, dict):
            merged[name] = (old or {}) | {card: (old or {}).get(card, 0) + worth for card, worth in more.items()}
        else:
            merged[name] = (old or 0) + more
    return merged


def _verdict(found: Data) -> str:
    if not is_known(found["difference"]):
        return "cannot be judged, since no game finished"
    if not found["shown"]:
        return f"is not shown to matter, at {_signed(found)}"
    return f"{'helps' if found['difference']['value'] > 0 else 'hurts'}, by {_signed(found)}"


@method
def habit(study: Study, weights: Any) -> Data:
    """Adds the weights to `greedy` and to `expert`, and plays each among its plain self."""
    refuse_express("this question", study.rules)
    extra, effects = read_weights(table_of(weights, "weights", "bumps = 30")), []
    for name in ("greedy", "expert"):
        plain = load_strategy(name, study.rules)
        with_habit = Weighted("habit", "", _added(getattr(plain, "weights", GREEDY_WEIGHTS), extra))
        found = study.alone(with_habit, plain, study.games)
        effects.append(
            effect("win_rate", f"{name} with the habit", "points", found["edge"], found["games"], **found["basis"])
        )
    answer = (
        f"For greedy the habit {_verdict(effects[0])}; for expert it "
        f"{_verdict(effects[1])}, in {counted(effects[0]['games'])} each."
    )
    return {"answer": answer, "effects": effects}


@method
def duel(study: Study, strategy: Any, against: Any) -> Data:
    specs = [inputs.line_of_text(spec, "a strategy") for spec in (strategy, against)]
    if any(".py" in spec.lower() for spec in specs):
        raise InputError("a question file cannot run a plug-in; use `simsorry compare` for that")
    cost = max(load_strategy(spec, study.rules).cost for spec in specs)
    found = study.alone(*specs, max(study.games * 8 // max(cost * study.rules.players * 5 // 2, 8), 1))
    edge = effect(
        "win_rate", f"{strategy} less its fair share", "points", found["edge"], found["games"], **found["basis"]
    )
    answer = f"Playing as {strategy} rather than {against} {_verdict(edge)}, in {counted(found['games'])}."
    return {"answer": answer, "effects": [edge], "games": found["games"]}


@method
def safety_block(study: Study) -> Data:
    share, lost = figures = study.safety_blocks()
    answer = (
        f"An own pawn in the Safety Zone costs someone a card in {told(share)} "
        f"of {counted(share['games'])}, {told(lost)} times a game."
    )
    return {"answer": answer, "figures": figures, "games": share["games"]}


def comeback_sentence(study: Study) -> str:
    last, first = study.half_time()
    if not (last["games"] and first["games"]):
        return TOO_FEW
    return (
        f"Whoever is last at half time goes on to win {told(last)} of "
        f"{counted(last['games'])}, and the leader {told(first)}."
    )


@method
def comeback(study: Study) -> Data:
    return {
        "answer": comeback_sentence(study),
        "figures": study.half_time(),
        "games": study.half_time()[0]["games"] or study.games,
    }


def _conclusions(result: Data) -> tuple[bool, ...]:
    """Whether skill shows, and whether going first is worth a point or more either way."""
    return (
        result["values"]["skill"]["low"] > 0,
        result["each"]["seat_gap"][0]["low"] > 0.01,
        result["each"]["seat_gap"][0]["high"] < -0.01,
    )


@method
def assumptions(study: Study, alternatives: Any) -> Data:
    variants = {"as assumed": study.rules}
    for label, changes in table_of(alternatives, "alternatives").items():
        with blaming(label):
            variants[label.replace("_", " ")] = Rules.load(study.rules, **table_of(changes, "an alternative"))
    few = dataclasses.replace(study, games=max(study.games // 2, 1))
    results = dict(zip(variants, few.under(list(variants.values()), ["turns", "skill", "seat_gap"]), strict=True))
    effects = [
        found | {"label": f"{label}: {found['label']}"}
        for label, result in results.items()
        for found in result["effects"]
        if found["metric"] != "seat_gap" or found["label"].endswith("1")
    ]
    unjudged = [label for label, result in results.items() if not all(map(is_known, result["values"].values()))]
    if "as assumed" in unjudged:
        return {
            "answer": "As assumed, too few games finish to conclude anything.",
            "effects": effects,
            "games": few.games,
        }
    results = {label: result for label, result in results.items() if label not in unjudged}
    breaks = [label for label, result in results.items() if _conclusions(result) != _conclusions(results["as assumed"])]
    skilful, helps, hurts = _conclusions(results["as assumed"])
    first = (
        "going first helps"
        if helps
        else "going first hurts"
        if hurts
        else "going first is not shown to be worth a point"
    )
    ranges = []
    for name in ("turns", "skill"):
        ends = sorted((result["values"][name] for result in results.values()), key=lambda end: end["value"])
        ranges.append(
            f"{METRICS[name].label} runs from {shown_as(ends[0], METRICS[name].unit)} "
            f"to {shown_as(ends[-1], METRICS[name].unit)}"
        )
    holds = f"does not survive {listed(breaks)}" if breaks else f"survives all {len(results) - 1} alternatives"
    answer = (
        f"As assumed, skill {'shows' if skilful else 'is not shown'} and {first}; "
        f"that {holds}. Over {counted(few.games)} each, {listed(ranges)}."
    )
    answer += f" With {listed(unjudged)}, too few games finish to tell." * bool(unjudged)
    return {"answer": answer, "effects": effects, "games": few.games}
