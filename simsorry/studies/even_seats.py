"""The search for the seats and the head starts that make a game as even as it can be at one size of table.

It first measures what one more pawn on each square is worth. From that it proposes head starts that should cancel the
gaps between the seats, plays them, and proposes again from the best, with more games each round.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from simsorry.context import progress
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError
from simsorry.kinds.board import START, BoardRules, as_board, square_text
from simsorry.rules.loading import load_rules
from simsorry.runs.plan import Cell
from simsorry.studies.study import Study

_EVEN_ENOUGH = 0.005  # Seats whose shares of the wins are all this near to a fair one get no head starts.
_AS_GOOD_AS_EVEN = 0.003  # Among head starts, a narrower gap than this is no better.
# A head start's size is its worth, plus a little for setting it up. It costs as much as a gap of this share of that.
_LEAST_SIZE, _COST_OF_SIZE = 0.01, 0.02
# Each round has the number of the best starts that it keeps, its number of starts, and what the games are divided by.
_ROUNDS = ((1, 16, 24), (3, 20, 16), (5, 12, 8), (4, 6, 3))
_FOR_SEATINGS, _FOR_WORTHS = 4, 40  # The games are divided by these for the first two measurements.
_MOST_SEATINGS, _MOST_BUILT_ON = 3, 8


class Start(NamedTuple):
    """A way to begin: who sits where, and for each side the progress of its one more pawn, which is 0 for none."""

    seats: tuple[str, ...]
    extra: tuple[int, ...]


def changes_for(rules: BoardRules, start: Start) -> dict[str, Any]:
    """Gives the settings that make the rules begin so. A head start adds to the pawns that a seat has out already."""
    opening = {}
    for seat, name in enumerate(start.seats):
        own = [at for at in (*rules.first_pawns[seat], *start.extra[seat : seat + 1]) if at != START]
        if any(start.extra[seat : seat + 1]) or rules.seats[seat] in rules.seated_openings:
            opening[name] = ",".join(square_text(rules.board, COLOURS.index(name), at) for at in own)
    dropped = {name: "none" for name in rules.seated_openings if name not in opening}
    seats = {} if start.seats == rules.seats else {"seats": list(start.seats)}
    return seats | ({"opening": dropped | opening} if dropped or opening else {})


def _seatings(rules: BoardRules) -> list[tuple[str, ...]]:
    """Gives the seats of the rules, and then each other way to space the players round the board."""
    sides = min(rules.board.sides, len(COLOURS))
    own = tuple((colour - rules.colours[0]) % rules.board.sides for colour in rules.colours)
    others = [(0, *rest) for rest in combinations(range(1, sides), rules.players - 1) if (0, *rest) != own]
    return [rules.seats, *(tuple(COLOURS[colour] for colour in colours) for colours in others)]


@dataclass(frozen=True)
class _Search:
    study: Study

    @property
    def rules(self) -> BoardRules:
        return as_board(self.study.rules)

    def gaps(self, starts: Sequence[Start], divisor: int, purpose: str) -> dict[Start, np.ndarray]:
        """Gives how far each side is from a fair share of the wins. A start that the rules refuse is left out."""
        rules, lab, cells = self.rules.until_won, self.study.lab, {}
        players = [lab.load(self.study.cast.equal, self.rules)]
        for start in starts:
            with suppress(InputError):
                cells[start] = Cell(load_rules(rules, **changes_for(rules, start)), [(0,) * rules.players], players)
        if not cells:
            return {}
        tally = lab.tally(list(cells.values()), max(self.study.games // divisor, 24), purpose=purpose)
        sides = range(rules.side_count)
        shares = [[tally.ratio(at, f"seat {side}", "decided").value for side in sides] for at in range(len(cells))]
        found = {start: np.array(own) - self.study.fair_share for start, own in zip(cells, shares, strict=True)}
        return {start: gaps for start, gaps in found.items() if not np.isnan(gaps).any()}

    def worths(self, plain: Start) -> dict[int, float]:
        """Gives what one more pawn at each progress adds to the last side's share of the wins."""
        board, last = self.rules.board, self.rules.side_count - 1
        slides = board.rides(COLOURS.index(plain.seats[last]), self.rules.slide_riders)
        places = [START, *(at for at in range(board.entry_progress, board.farthest + 1) if at not in slides)]
        starts = [plain._replace(extra=(*plain.extra[:last], at)) for at in places]
        found = self.gaps(starts, _FOR_WORTHS, "worths")
        none = found.get(plain, np.zeros(last + 1))[last]
        return {START: 0} | {start.extra[last]: gaps[last] - none for start, gaps in found.items()}


def _cost(start: Start, gaps: np.ndarray, worths: Mapping[int, float]) -> float:
    """Ranks a start by its widest gap. Of starts that are even enough, the smallest changes the game least."""
    size = sum(max(worths[at], 0) + _LEAST_SIZE for at in start.extra if at != START)
    return max(float(abs(gaps).max()) - _AS_GOOD_AS_EVEN, 0) + _COST_OF_SIZE * size


def _proposals(start: Start, gaps: np.ndarray, worths: Mapping[int, float]) -> Iterator[tuple[float, Start]]:
    """Yields starts that should close the `gaps` of this one, each with the cost that is expected of it.

    What one side gains, the others are taken to lose evenly. So only the differences between the head starts count, and
    the best-off side may have any. Each other side tries the two places that are nearest to the worth that it needs.
    """
    places, values, sides = list(worths), np.array(list(worths.values())), len(gaps)
    now = np.array([worths[at] for at in start.extra])
    wanted = now - gaps * (sides - 1) / sides
    for anchor, least in enumerate(values):
        nearest = abs(values[:, None] - (wanted - wanted.min() + least)).argsort(axis=0, kind="stable")[:2].T.tolist()
        nearest[wanted.argmin()] = [anchor]
        for chosen in product(*nearest):
            gains, proposal = values[list(chosen)] - now, start._replace(extra=tuple(places[at] for at in chosen))
            yield _cost(proposal, gaps + (gains - gains.mean()) * sides / (sides - 1), worths), proposal


def fairest_start(study: Study) -> Start:
    search = _Search(study)
    plain = [Start(seats, (START,) * study.rules.side_count) for seats in _seatings(search.rules)]
    with progress("Searching", len(_ROUNDS) + 1, "rounds") as advance:
        if not (found := search.gaps(plain, _FOR_SEATINGS, "seatings")):
            raise InputError("no game finishes under these rules, so the seats cannot be evened; raise max_turns")
        for start, gaps in found.items():
            if abs(gaps).max() <= _EVEN_ENOUGH:
                return start
        best = sorted(found, key=lambda start: abs(found[start]).max())[:_MOST_SEATINGS]
        worths = search.worths(best[0])
        advance(1)
        for number, (kept, count, divisor) in enumerate(_ROUNDS):
            proposed = sorted(
                each for start in best[:_MOST_BUILT_ON] for each in _proposals(start, found[start], worths)
            )
            candidates = list(dict.fromkeys([*best[:kept], *(start for _, start in proposed)]))[:count]
            found = search.gaps(candidates, divisor, f"round {number}") or found
            best = sorted(found, key=lambda start: _cost(start, found[start], worths))
            advance(1)
    return best[0]
