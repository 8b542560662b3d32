"""The head start that makes an even game for a weaker player, who goes first, among stronger ones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from simsorry.errors import InputError
from simsorry.kinds.board import BoardRules, as_board, square_text
from simsorry.rules.loading import load_rules
from simsorry.runs.plan import Cell
from simsorry.stats.figures import Figure
from simsorry.studies.findings import Handicap
from simsorry.studies.study import Study

NO_HEAD_START = "no head start"
_AS_GOOD = 0.005  # Whole pawns Home are easier to set up, and win if they come this near to the best.
_FINALISTS = 4
_FEWEST_GAMES = 2000  # For each start, unless fewer were asked for.

HeadStart = tuple[int, ...]  # The progress of each pawn that is not in Start. Empty for the rules' own opening.


def _text(rules: BoardRules, start: HeadStart) -> str:
    return ",".join(square_text(rules.board, rules.colours[0], progress) for progress in start)


@dataclass(frozen=True)
class _Bench:
    study: Study
    games: int

    def wins(self, starts: Sequence[HeadStart], share: int, purpose: str) -> dict[HeadStart, Figure]:
        """Of the weaker player, on a `share` of the games. A start on the other's pawn is left out."""
        rules, lab, cast = as_board(self.study.rules), self.study.lab, self.study.cast
        players, cells = [lab.load(spec, rules) for spec in (cast.weak, cast.strong)], {}
        for start in starts:
            with suppress(InputError):
                opening = {rules.seats[0]: _text(rules, start)}
                cells[start] = Cell(load_rules(rules, opening=opening), [(0, *[1] * (rules.players - 1))], players)
        games = max(self.games // share, min(self.games, _FEWEST_GAMES))
        tally = lab.tally(list(cells.values()), games, purpose=purpose)
        return {
            start: Figure(
                f"begins at {_text(rules, start)}" if start else NO_HEAD_START,
                "share",
                tally.rate(tally.ratio(cell, "seat 0", "decided")),
                games,
                tally.basis([cell]),
            )
            for cell, start in enumerate(cells)
        }


def _nearest(found: dict[HeadStart, Figure], rules: BoardRules) -> list[HeadStart]:
    def miss(start: HeadStart) -> float:
        return abs(found[start].estimate.value - 1 / rules.players) - _AS_GOOD * all(
            progress >= rules.board.goal for progress in start
        )

    return sorted((start for start in found if found[start].estimate.is_known), key=miss)


def _on_the_way(rules: BoardRules) -> list[int]:
    """Where a pawn can rest between its entry and Home."""
    board = rules.board
    slides = board.rides(rules.colours[0], rules.slide_riders)
    return [progress for progress in range(board.entry_progress, board.goal) if progress not in slides]


def even_game(study: Study) -> Handicap:
    """Whole pawns Home find the range, one more pawn on its way narrows it, and fresh deals measure the choice."""
    rules = as_board(study.rules)
    board, goal = rules.board, rules.board.goal
    homes = [board.farthest - count * board.home_row for count in range(rules.pawns_needed)]
    cost = max(study.lab.load(spec, rules).cost for spec in (study.cast.weak, study.cast.strong))
    bench = _Bench(study, max(study.games // max(cost // 2, 1), min(study.games, 240)))
    rungs = bench.wins([tuple(homes[:count]) for count in range(len(homes))], 4, "play")
    chosen: HeadStart = ()
    if rungs[()].estimate.high < study.fair_share:
        short = max((start for start, found in rungs.items() if found.estimate.value < study.fair_share), key=len)
        tried = bench.wins([(*short, progress) for progress in _on_the_way(rules)], 48, "handicaps")
        finalists = [*_nearest(rungs, rules)[:1], *_nearest(tried, rules)[:_FINALISTS]]
        chosen = next(iter(_nearest(bench.wins(finalists, 4, "finalists"), rules)), ())
    even = bench.wins([chosen], 1, "confirmation")[chosen]
    figures = rungs | {chosen: even}
    return Handicap(
        games=even.games,
        figures=[figures[start] for start in sorted(figures, key=lambda start: (len(start), sum(start)))],
        cast=study.cast,
        colour=rules.seats[0],
        pawns=_text(rules, chosen),
        at_home=sum(progress >= goal for progress in chosen),
        steps_ahead=chosen[-1] - board.entry_progress if chosen and chosen[-1] < goal else None,
        even=even,
        without=figures[()],
        fair_share=study.fair_share,
    )
