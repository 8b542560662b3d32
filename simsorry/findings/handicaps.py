"""The head start that makes an even game for a weaker player, who goes first, among stronger ones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from simsorry.context import notices
from simsorry.core.game_kind import Ability
from simsorry.core.phrases import counted, listed
from simsorry.errors import InputError
from simsorry.findings.base import Finding, method
from simsorry.kinds.board import BoardRules, as_board, square_text
from simsorry.rules.loading import load_rules
from simsorry.runs.plan import Cell
from simsorry.stats.figures import Figure
from simsorry.studies.metrics import Cast
from simsorry.studies.study import Study
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import TOO_CLOSE, told

_AS_GOOD_AS_EVEN = 0.02  # A share of the wins that is this near to a fair one is called even.
_AS_GOOD = 0.005  # Pawns Home are easy to set up, so a head start of only those is chosen if it is this near the best.
_FINALISTS = 4
_FEWEST_GAMES = 2000  # Each head start is tried on at least so many games, unless fewer were asked for.

# This holds the progress of each pawn that begins outside Start. It is empty for the opening of the rules themselves.
HeadStart = tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Handicap(Finding):
    """The head start that comes nearest to an even game. Each figure is the weaker player's wins with one start."""

    cast: Cast
    colour: str  # The weaker player has this colour.
    pawns: str  # This is the chosen head start as an opening. It is empty if none is nearer to even than having none.
    at_home: int  # So many pawns begin Home.
    past_entry: int | None  # If one more pawn begins on its way, it is so many squares past its entry.
    even: Figure  # These are the weaker player's wins with the chosen head start.
    without: Figure  # These are its wins with no head start.
    fair_share: float

    panel_role = None

    def sentence(self) -> str:
        fair, plain, even = self.fair_share, self.without, self.even
        where_even = "" if fair == 0.5 else f", where {fair:.0%} is even"
        text = (
            f"With no head start, {self.cast.weak} wins {told(plain)} of {counted(plain.games)} "
            f"against {self.cast.strong}, going first as {self.colour}{where_even}."
        )
        if plain.estimate.low > fair:
            return f"{text} It needs none; name the stronger player first in --skill."
        if plain.estimate.high >= fair:
            return f"{text} That is {TOO_CLOSE} as it is."
        if not self.pawns:
            return f"{text} No opening that was tried comes nearer to even."
        if abs(even.estimate.value - fair) <= _AS_GOOD_AS_EVEN:
            aim = "For an even game"
        elif even.estimate.half_width > _AS_GOOD_AS_EVEN / 4:
            aim = "It takes more --games to find an even game. For the nearest so far"
        else:
            aim = "No opening that was tried makes it even. For the nearest"
        wins = f"{told(even)} of {counted(even.games)}"
        return f"{text} {aim}, let it begin with {self._head_start()}: it then wins {wins}."

    def _head_start(self) -> str:
        """Gives the chosen head start in words, and then as the option that sets it."""
        parts = [f"{counted(self.at_home, 'pawns')} Home"] if self.at_home else []
        if self.past_entry is not None:
            last = self.pawns.split(",")[-1]
            square = f"square {last}" if last.isdecimal() else last
            where = f"{counted(self.past_entry, 'steps')} past its entry" if self.past_entry else "its entry"
            parts.append(f"a pawn on {square}, {where}")
        return f"{listed(parts)} (--set opening.{self.colour}={self.pawns})"

    def json_keys(self) -> Json:
        return {"opening": {self.colour: self.pawns} if self.pawns else {}, "win_rate": self.even.estimate}

    def reference_line(self) -> float:
        return self.fair_share


def _text(rules: BoardRules, start: HeadStart) -> str:
    """Writes a head start of the first seat as a value of the setting `opening`."""
    return ",".join(square_text(rules.board, rules.colours[0], progress) for progress in start)


@dataclass(frozen=True)
class _Bench:
    """A study in which head starts are tried, with the number of games for the one that is finally chosen."""

    study: Study
    games: int

    def wins(self, starts: Sequence[HeadStart], divisor: int, purpose: str) -> dict[HeadStart, Figure]:
        """Gives the weaker player's share of the wins with each head start in `starts`.

        Each plays `self.games // divisor` games, but no fewer than `_FEWEST_GAMES`, unless `self.games` is fewer.
        `purpose` picks the deals. A head start that the rules refuse, such as one on another player's pawn, is left
        out.
        """
        rules, lab, cast = as_board(self.study.rules), self.study.lab, self.study.cast
        players = [lab.load(spec, rules) for spec in (cast.weak, cast.strong)]
        cells = {}
        for start in starts:
            with suppress(InputError):
                opening = {rules.seats[0]: _text(rules, start)}
                cells[start] = Cell(load_rules(rules, opening=opening), [(0, *[1] * (rules.players - 1))], players)
        games = max(self.games // divisor, min(self.games, _FEWEST_GAMES))
        tally = lab.tally(list(cells.values()), games, purpose=purpose)
        return {
            start: Figure(
                f"begins at {_text(rules, start)}" if start else "no head start",
                "share",
                tally.rate(tally.ratio(cell, "seat 0", "decided")),
                games,
                tally.basis([cell]),
            )
            for cell, start in enumerate(cells)
        }


def _nearest(found: dict[HeadStart, Figure], rules: BoardRules) -> list[HeadStart]:
    """Sorts the head starts whose wins are known, with the one that is nearest to an even game first."""

    def miss(start: HeadStart) -> float:
        gap = abs(found[start].estimate.value - 1 / rules.players)
        return gap - _AS_GOOD if all(progress >= rules.board.goal for progress in start) else gap

    return sorted((start for start in found if found[start].estimate.is_known), key=miss)


def _on_the_way(rules: BoardRules) -> list[int]:
    """Gives each progress at which a pawn of the first seat can rest, from its entry until just short of Home."""
    board = rules.board
    slides = board.rides(rules.colours[0], rules.slide_riders)
    return [progress for progress in range(board.entry_progress, board.goal) if progress not in slides]


@method
def handicap(study: Study) -> Handicap:
    """Searches for the head start that gives the weaker player a fair share of the wins.

    It first finds the most pawns Home that are still too few, and then tries one more pawn on each square of its way.
    The best few play again, and the choice is measured on fresh deals, so that luck in the search does not flatter it.
    """
    study.kind.require(Ability.BOARD, "a head start")
    if study.rules.teams:
        raise InputError("a handicap is for one player, and these rules have teams; set teams=false")
    rules = as_board(study.rules)
    if (colour := rules.seats[0]) in rules.seated_openings:
        notices.warning(f"The handicap takes the place of opening.{colour}.")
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
        colour=colour,
        pawns=_text(rules, chosen),
        at_home=sum(progress >= goal for progress in chosen),
        past_entry=chosen[-1] - board.entry_progress if chosen and chosen[-1] < goal else None,
        even=even,
        without=figures[()],
        fair_share=study.fair_share,
    )
