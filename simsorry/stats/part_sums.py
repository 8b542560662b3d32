"""The sums of one part of a run. The worker that played the part makes them, and a `Tally` adds them up.

Each deal becomes a vector of whole numbers, one for each *series*. The sums are of those vectors and of their products.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from simsorry.core.records import Columns, sum_over_pawns
from simsorry.games.whole_games import Played
from simsorry.kinds.board import COUNTERS, BoardRules, as_board, causes_under
from simsorry.runs.plan import Cell, Part, Plan
from simsorry.runs.seating import Lineup

DUEL_UNITS = 60  # Every possible number of seats divides this, so wins for each seat held stay whole.


@dataclass
class PartSums:
    """The sums over one part's deals of each series, and of the product of each two series."""

    names: list[str]  # These are the names of the series, in the order of `sums`.
    deals: int
    sums: np.ndarray
    products: np.ndarray
    by_deal: np.ndarray | None  # This holds each deal's series, and is kept only if there are cells to pair.
    lengths: np.ndarray  # This holds how many games took each number of turns.
    winning_scores: Counter[int]
    landings: np.ndarray | None
    landing_deals: int


def detail_series(rules: BoardRules) -> tuple[str, ...]:
    """Names the series that `--detail` adds under these rules."""
    return *COUNTERS, "winner_deficit", *(f"bumps_by_{cause}" for cause in causes_under(rules)), "bumps", "comebacks"


def companies(cell: Cell) -> Counter[Lineup]:
    """Counts a cell's line-ups by their company: the strategies that meet in them, whatever their seats."""
    return Counter(tuple(sorted(lineup[: cell.rules.side_count])) for lineup in cell.lineups)


def _outcome_series(plan: Plan, cell: Cell) -> dict[str, np.ndarray]:
    """Gives what one game adds to each series that depends only on the game's line-up and winner.

    Each array has a row for each line-up. Its first column is for no winner, and the others are for the seats.
    """
    rules, lineups = cell.rules, np.array(cell.lineups)
    seats = np.arange(rules.players)
    won = np.vstack([np.zeros(rules.players, bool), seats[:, None] % rules.side_count == seats % rules.side_count])
    every = np.ones((len(lineups), 1))
    series = {"games": every * np.ones(len(won)), "unfinished": every * ~won.any(axis=1)}
    series["decided"] = every * won.any(axis=1)
    for at, company in enumerate(companies(cell) if plan.command == "compare" else ()):
        meets = (np.sort(lineups[:, : rules.side_count]) == company).all(axis=1)
        series[f"decided {at}"] = series["decided"] * meets[:, None]
    series |= {f"seat {seat}": every * won[:, seat] for seat in seats}
    seated = [lineups == strategy for strategy in range(len(plan.names))]
    series |= {f"wins {at}": sits.astype(float) @ won.T for at, sits in enumerate(seated)}
    for a, b in combinations(range(len(plan.names)), 2) if plan.command == "compare" else ():
        met = seated[a].any(axis=1) & seated[b].any(axis=1)
        if met.any():  # The wins are scaled, so that they stay whole when divided by the seats held.
            each = [series[f"wins {at}"] * DUEL_UNITS / np.maximum(seated[at].sum(axis=1), 1)[:, None] for at in (a, b)]
            series[f"duel {a} {b}"] = (each[0] - each[1]) * met[:, None]
    return series


def _place_series(plan: Plan, cell: Cell, columns: Columns) -> dict[str, np.ndarray]:
    """Gives what each game adds to the sums of finishing places, for each seat and each strategy, keyed by name.

    Only games in which every player got a place count, so that all the mean places come from the same games.
    """
    placed = np.asarray((columns["place"] > 0).all(axis=1))
    places, seated = columns["place"] * placed[:, None], np.array(cell.lineups)[columns["lineup"]]
    series = {"placed": placed} | {f"place {seat}": places[:, seat] for seat in range(cell.rules.players)}
    for at in range(len(plan.names)):
        series[f"places of {at}"] = sum_over_pawns(places * (seated == at))
        series[f"placed {at}"] = sum_over_pawns(seated == at) * placed
    return series


def _row_series(plan: Plan, cell: Cell, columns: Columns) -> dict[str, np.ndarray]:
    """Gives what each game adds to the series that are read from its own row, such as its turns and scores."""
    series = {"turns": columns["turns"], "cards": columns["cards"]}
    series |= {f"with {name}": columns[f"with_{name}"] for name in cell.rules.counted}
    if plan.match:
        series["rounds"] = np.ones(len(columns["turns"]))
    if plan.match or plan.detail:
        series["finished"] = columns["winner"] >= 0
    if plan.match or cell.rules.scoring:
        series |= {f"score {seat}": columns["score"][:, seat] for seat in range(cell.rules.players)}
    if cell.rules.places:
        series |= _place_series(plan, cell, columns)
    if plan.detail:
        series |= {name: columns[name] for name in COUNTERS}
        # Parts from release 1.0.0 count waits even where there can be none.
        if as_board(cell.rules).overshoot != "blocked":
            series["exact_waits"] = np.zeros_like(columns["exact_waits"])
        series["winner_deficit"] = np.maximum(columns["winner_deficit"], 0)
        series["comebacks"] = columns["winner_deficit"] >= as_board(cell.rules).board.distances()[0]
        causes = causes_under(as_board(cell.rules))
        bumps = {f"bumps_by_{cause}": sum_over_pawns(columns[f"bumps_given_{cause}"]) for cause in causes}
        series |= bumps | {"bumps": np.sum(list(bumps.values()), axis=0)}
    return series


def _by_deal(plan: Plan, part: Part, columns: Columns, design: np.ndarray, rows: Columns) -> np.ndarray:
    """Gives an array with a row for each series, such as wins or turns, and a column for each deal of a part.

    Each entry is summed over the deal's games, which `columns` holds. For the first series, the matrix `design` says
    what each pair of a line-up and a winner adds. For the others, `rows` holds each game's value.
    """
    deal, outcomes = columns["deal"] - part.deals.start, design.shape[1]
    deals = int(deal[-1]) + 1
    winner, once = (columns["match_winner"], columns["round"] == 0) if plan.match else (columns["winner"], ...)
    outcome = columns["lineup"] * (plan.cells[part.cell].rules.players + 1) + winner + 1
    counts = np.bincount((outcome.astype(np.int64) * deals + deal)[once], minlength=outcomes * deals)
    summed = [values if len(deal) == deals else np.bincount(deal, values) for values in rows.values()]
    return np.vstack([design @ counts.reshape(outcomes, deals).astype(float), *summed])


def _sums_of_lone_games(winner: np.ndarray, design: np.ndarray, rows: Columns) -> tuple[np.ndarray, np.ndarray]:
    """Sums each series, such as wins or turns, and each product of two, where each deal has only one game.

    For the first series, the matrix `design` says what each possible `winner` adds. For the others, `rows` holds each
    game's value. This is several times faster than `_by_deal`.
    """
    values = np.array(list(rows.values()), float)
    won = [winner == seat for seat in range(-1, design.shape[1] - 1)]
    counts = np.array(list(map(np.count_nonzero, won)))
    sums = np.array([values.dot(games.astype(float)) for games in won])  # Unlike `@`, this frees the GIL.
    cross, squares = design @ sums, np.array([values.dot(one) for one in values])
    return np.append(design @ counts, sums.sum(axis=0)), np.block(
        [[design * counts @ design.T, cross], [cross.T, squares]]
    )


def _winning_scores(plan: Plan, columns: Columns) -> Counter[int]:
    scores, winner = columns["score"], columns["winner"]
    if plan.match:
        firsts = np.flatnonzero(columns["round"] == 0)
        scores, winner = np.add.reduceat(scores, firsts), columns["match_winner"][firsts]
    values, counts = np.unique(scores[winner >= 0, winner[winner >= 0]], return_counts=True)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))


def _narrowed(series: np.ndarray) -> np.ndarray:
    """Gives the same whole numbers in as few bytes as hold them, since they may have to cross a network."""
    return series.astype(np.min_scalar_type(-1 - int(max(series.max(), -series.min()))))


def sum_part(plan: Plan, part: Part, played: Played, landing_deals: int) -> PartSums:
    cell, columns = plan.cells[part.cell], played.columns
    outcomes, rows = _outcome_series(plan, cell), _row_series(plan, cell, columns)
    design = np.array([values.reshape(-1) for values in outcomes.values()])
    by_deal = None
    if plan.first_lineup[-1] == 1 and not plan.match:
        deals = len(columns["winner"])
        sums, products = _sums_of_lone_games(columns["winner"], design, rows)
    else:
        series = _by_deal(plan, part, columns, design, rows)
        deals, sums, products = series.shape[1], series.sum(axis=1), series @ series.T
        by_deal = _narrowed(series) if len(plan.cells) > 1 else None
    return PartSums(
        names=[*outcomes, *rows],
        deals=deals,
        sums=sums,
        products=products,
        by_deal=by_deal,
        lengths=np.bincount(columns["turns"]),
        winning_scores=_winning_scores(plan, columns) if "score 0" in rows else Counter(),
        landings=played.landings,
        landing_deals=landing_deals,
    )
