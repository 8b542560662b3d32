"""Turns the sums of a tally into the result of a run, a comparison or a sweep."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from simsorry.games.matches import MAX_ROUNDS, Match
from simsorry.kinds.board import as_board, safety_square
from simsorry.stats.bursts import LONG_GAME, Bursts
from simsorry.stats.figures import Difference, Effect, Heading, Unit
from simsorry.stats.intervals import Estimate, Quantity, quantile
from simsorry.stats.outcomes import (
    Comparison,
    Detail,
    MatchOutcome,
    Outcome,
    Pair,
    Precision,
    Ranking,
    SeatOutcome,
    SingleRun,
    Source,
    Standing,
    Summary,
    Sweep,
    SweptCell,
)
from simsorry.stats.part_sums import DUEL_UNITS, detail_series
from simsorry.stats.ratings import ratings
from simsorry.stats.tally import Tally


def _edge(tally: Tally, cell: int, share: Quantity, family: int) -> Estimate:
    return tally.interval(share.rescaled(1 / tally.plan.cells[cell].rules.side_count, 1), family)


def _standing(tally: Tally, cell: int, strategy: int) -> Standing:
    lineups = sum(strategy in lineup for lineup in tally.plan.cells[cell].lineups)
    games, rate = tally.cells[cell].deals * lineups, tally.rate(tally.win_rate(cell, strategy))
    edge = _edge(tally, cell, tally.share_won(cell, strategy), len(tally.seated(cell)))
    place = tally.mean_place(cell, f"places of {strategy}", f"placed {strategy}")
    return Standing(tally.plan.names[strategy], games, rate, edge, mean_place=place)


def _seat(tally: Tally, cell: int, seat: int) -> SeatOutcome:
    sums, planned = tally.cells[cell], tally.plan.cells[cell]
    seated = {tally.plan.names[lineup[seat]] for lineup in planned.lineups}
    return SeatOutcome(
        colour=planned.rules.seats[seat],
        strategy=seated.pop() if len(seated) == 1 else None,
        wins=sums.total(f"seat {seat}"),
        win_rate=tally.rate(tally.ratio(cell, f"seat {seat}")),
        edge=_edge(tally, cell, tally.ratio(cell, f"seat {seat}", "decided"), planned.rules.side_count),
        score=tally.mean(cell, f"score {seat}") if f"score {seat}" in sums.names else None,
        mean_place=tally.mean_place(cell, f"place {seat}", "placed"),
    )


def _game_series(tally: Tally) -> str:
    """Gives the name of the series that counts single games. In a run of matches, "games" counts the matches."""
    return "rounds" if tally.plan.match else "games"


def _times_a_game(tally: Tally, cell: int, counter: str) -> Estimate:
    """Estimates how many times a game the event happens that the `--detail` counter `counter` counts.

    The interval allows for events that are rare but then come many times in one deal.
    """
    sums, games = tally.cells[cell], _game_series(tally)
    if not sums.total(counter):  # Nearly always the rules leave no room for it, so no burst is allowed for.
        return tally.mean(cell, counter, games)
    at, mean = sums.names.index(counter), tally.ratio(cell, counter, games, span=None)
    events = Bursts(sums.sums[at], sums.products[at, at], LONG_GAME * sums.total("turns") / sums.deals)
    return events.mean(sums.total(games), tally.variance(mean), mean.deals, tally.confidence(cell))


def _detail(tally: Tally, cell: int) -> Detail:
    sums, planned = tally.cells[cell], tally.plan.cells[cell]
    means = {name: _times_a_game(tally, cell, name) for name in detail_series(as_board(planned.rules))}
    means["winner_deficit"] = tally.mean(cell, "winner_deficit", "finished")
    means["comebacks"] = tally.rate(tally.ratio(cell, "comebacks", "finished"))
    means["stuck"] = tally.interval(tally.ratio(cell, "stuck_turns", "turns"))
    board = as_board(planned.rules).board
    safety = {
        colour: sums.landings[safety_square(seat, 1) : safety_square(seat, board.safety + 1)].tolist()
        for seat, colour in enumerate(planned.rules.seats)
    }
    return Detail(means, sums.landing_deals * len(planned.lineups), sums.landings[: board.track].tolist(), safety)


def _match(tally: Tally, cell: int, length: Match) -> MatchOutcome:
    unfinished = tally.rate(tally.ratio(cell, "finished", "rounds").rescaled(1, -1))
    return MatchOutcome(length, tally.mean(cell, "rounds").clipped(0, MAX_ROUNDS), unfinished)


def outcome_of(tally: Tally, cell: int) -> Outcome:
    sums, plan, rules = tally.cells[cell], tally.plan, tally.plan.cells[cell].rules
    median, p95 = (
        quantile(sums.lengths, at, sums.deals, rules.max_turns, tally.confidence(cell)) for at in (0.5, 0.95)
    )
    return Outcome(
        rules=rules,
        set=plan.cells[cell].set,
        games=sums.total("games"),
        deals=sums.deals,
        unfinished=sums.total("unfinished"),
        unfinished_share=tally.unfinished(cell),
        turns=tally.mean(cell, "turns", _game_series(tally)).clipped(1, rules.max_turns),
        turns_median=median,
        turns_p95=p95,
        cards=tally.mean(cell, "cards", _game_series(tally)),
        lengths=sums.lengths.tolist(),
        seats=[_seat(tally, cell, seat) for seat in range(rules.players)],
        strategies=[_standing(tally, cell, strategy) for strategy in tally.seated(cell)],
        match=_match(tally, cell, plan.match) if plan.match else None,
        winning_scores=sorted(sums.winning_scores.items()) if "score 0" in sums.names else None,
        detail=_detail(tally, cell) if plan.detail else None,
        open_places=tally.rate(tally.ratio(cell, "placed").rescaled(1, -1)) if rules.places else None,
        counted={name: tally.rate(tally.ratio(cell, f"with {name}", _game_series(tally))) for name in rules.counted},
    )


def _from_baseline(tally: Tally, cell: int) -> dict[tuple[str, str, Unit], Quantity]:
    """Gives how a sweep's cell differs from the first in length and in wins, keyed by metric, label and unit."""

    def both(top: str, bottom: str, span: float | None = 1) -> Quantity:
        return tally.ratio(cell, top, bottom, span) - tally.ratio(0, top, bottom, span)

    changes: dict[tuple[str, str, Unit], Quantity] = {
        ("turns", "turns", "turns"): both("turns", _game_series(tally), None)
    }
    if len(tally.plan.names) == 1:
        changes["win_rate", "first seat", "points"] = both("seat 0", "decided")
        return changes
    for at in tally.seated(cell):
        changes["win_rate", tally.plan.names[at], "points"] = tally.win_rate(cell, at) - tally.win_rate(0, at)
    return changes


def _swept(tally: Tally, present: list[int]) -> list[SweptCell]:
    changes = {cell: _from_baseline(tally, cell) for cell in present if cell and 0 in present}
    family, cells = sum(map(len, changes.values())), []
    for cell in present:
        outcome = outcome_of(tally, cell)
        effects = [
            Effect(metric, label, Difference(tally.interval(change, family), unit, outcome.games))
            for (metric, label, unit), change in changes.get(cell, {}).items()
        ]
        cells.append(SweptCell(outcome, effects))
    return cells


def _pair(tally: Tally, cell: int, a: int, b: int, family: int) -> Pair:
    sums, names, lineups = tally.cells[cell], tally.plan.names, tally.plan.cells[cell].lineups
    gap, direct = tally.interval(tally.win_rate(cell, a) - tally.win_rate(cell, b), family), None
    if met := sum(a in lineup and b in lineup for lineup in lineups):
        duel = tally.ratio(cell, f"duel {min(a, b)} {max(a, b)}").rescaled(
            0, (DUEL_UNITS if a < b else -DUEL_UNITS) * met / len(lineups)
        )
        direct = Difference(tally.interval(replace(duel, span=1, limits=(-1, 1)), family), "points", met * sums.deals)
    return Pair(names[a], names[b], Difference(gap, "points", sums.total("games")), direct)


def _ranking(tally: Tally, cell: int, cells: int) -> Ranking:
    outcome, plan = outcome_of(tally, cell), tally.plan
    estimates, unrated = ratings(tally, cell)
    rated = [replace(found, rating=rating) for found, rating in zip(outcome.strategies, estimates, strict=True)]
    rivals = len(plan.names) - 1 if plan.field else len(plan.names)
    order = sorted(range(rivals), key=lambda at: -rated[at].win_rate.value)
    pairs = list(combinations(order, 2))
    # Unless all the strategies always meet, each pair's head-to-head difference is a second interval that must hold
    # together with the others.
    tests_a_pair = 1 if plan.field or rivals <= plan.cells[cell].rules.side_count else 2
    return Ranking(
        replace(outcome, strategies=[rated[at] for at in order]),
        [_pair(tally, cell, a, b, len(pairs) * cells * tests_a_pair) for a, b in pairs],
        unrated,
    )


@np.errstate(all="ignore")
def summarise(tally: Tally, source: Source) -> Summary:
    plan, present = tally.plan, [at for at, cell in enumerate(tally.cells) if cell.deals]
    heading = Heading([cell.rules for cell in plan.cells], list(plan.cells[0].set))
    precision = Precision(tally.extent.precision, tally.is_precise()) if tally.extent.precision else None
    if plan.command == "run":
        return SingleRun(heading, plan.seed, precision, source, outcome_of(tally, 0))
    if plan.command == "sweep":
        return Sweep(heading, plan.seed, precision, source, _swept(tally, present))
    against = plan.names[-1].split("#")[0] if plan.field else None
    return Comparison(
        heading, plan.seed, precision, source, [_ranking(tally, at, len(present)) for at in present], against
    )
