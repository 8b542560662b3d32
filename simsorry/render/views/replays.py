"""The views of the command `replay`, which shows one game, with or without a review of its moves."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from simsorry import inputs
from simsorry.core.phrases import counted, listed
from simsorry.core.ruleset import Ruleset
from simsorry.core.seats import SEAT_COLOURS
from simsorry.games.positions import text_of
from simsorry.kinds.registry import kind_of
from simsorry.render.drawing import DASHES, Axes, Plot, bars, legend, tidy
from simsorry.render.play_pages import board_page
from simsorry.render.view import View
from simsorry.render.views.positions import EXACT, rollout_warning
from simsorry.stats.figures import Heading
from simsorry.stats.intervals import Estimate
from simsorry.studies.replaying import Replay, ReplayedMove
from simsorry.studies.review import HORIZON, Account, Mistake, Review
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.json_forms import Json, move_json, present
from simsorry.wording.numbers import INTERVALS, TOO_CLOSE, plus_minus

_MOST_MOVES_SHOWN, _SHOWN_AT_EACH_END = 20_000, 500

Replayed = TypeVar("Replayed")


def _moves_table(rules: Ruleset, moves: list[ReplayedMove]) -> Table:
    has_hands = any(each.hand for each in moves)
    joint = ", " if any(" " in name for name in rules.spellings.values()) else " "
    rows = []
    for each in moves:
        hand = [joint.join(map(rules.spelled, each.hand))] if has_hands else []
        words = "\n".join(filter(None, [each.move.words, each.move.by_landmarks]))
        rows.append([str(each.turn), each.colour, *hand, each.move.played, words])
    return Table(["turn", "seat", *(["holds"] if has_hands else []), "plays", "move"], rows, 5)


class GameView(View[Replayed]):
    """The base of the views of one game, which holds what a plain replay and a review have in common."""

    command = "replay"
    plot_columns = 1

    @property
    @abstractmethod
    def game(self) -> Replay: ...

    @property
    def heading(self) -> Heading:
        return Heading([self.game.rules])

    @property
    def _seats(self) -> dict[str, str]:
        return dict(zip(self.game.rules.seats, self.game.strategies, strict=True))

    @property
    def _winner(self) -> str | None:
        return None if self.game.winner is None else self.game.rules.seats[self.game.winner]

    def subtitle(self) -> str:
        return f"game {self.game.game}"

    def notes(self) -> Page:
        return []

    def keys(self) -> Json:
        game = self.game
        return {
            "game": game.game,
            "turns": game.turns,
            "start": text_of(game.rules, game.start[0]),
            "winner": game.winner,
            "winner_colour": self._winner,
            "seats": [{"colour": colour, "strategy": name} for colour, name in self._seats.items()],
            "steps": self.rows(),
        } | present(places=game.places, paused=game.is_paused or None)

    def rows(self) -> list[Json]:
        return [
            {"turn": each.turn, "colour": each.colour, "hand": each.hand} | move_json(each.move)
            for each in self.game.moves()
        ]

    def _opening(self) -> Line:
        return Line(", ".join(f"{colour}: {name}" for colour, name in self._seats.items()))

    def ending(self) -> Line:
        game = self.game
        text = (
            f"{self._winner} wins in turn {game.won_in}." if self._winner else f"Unfinished after {game.turns} turns."
        )
        if game.is_paused:
            text = "The game is not over; `simsorry play` goes on with it."
        if game.places:
            text += f" After turn {game.turns} the order is {listed(game.places)}."
        return Line(text, "title")

    def turn_page(self, turn: object) -> Page:
        """Gives a page with the board as it stood after a turn, and the moves that were played in that turn."""
        game = self.game
        number = inputs.whole(turn, "--turn", 0, game.turns)
        first, end = game.turn_of_each.searchsorted([number, number + 1])
        record = game.taken[game.played[end - 1]] if end else game.start[0]
        text = text_of(game.rules, record)
        page = board_page(game.rules, kind_of(game.rules).position_of(record), f"{self.title()}, after turn {number}")
        played = [Line(each.move.told(each.colour)) for each in game.moves(slice(first, end))]
        return [*page, *played, Line(text, "verbatim")]

    def _draw_race(self, ax: Axes) -> None:
        from matplotlib.ticker import MaxNLocator

        turns, handles = np.append(0, self.game.turn_of_each), {}
        for (colour, name), left, dashes in zip(self._seats.items(), self.game.distances.T, DASHES, strict=False):
            look = {"color": SEAT_COLOURS[colour], "linestyle": dashes}
            [handles[f"{colour}: {name}"]] = ax.plot(turns, left, drawstyle="steps-post", **look)
        ax.set_ylim(ax.get_ylim()[1], 0)
        ax.yaxis.set_major_locator(MaxNLocator(integer=True))
        tidy(ax, "The race", "turn", kind_of(self.game.rules).distance_unit, "y")
        legend(ax, handles)

    def plots(self) -> dict[str, Plot]:
        return {"race": self._draw_race}


class ReplayView(GameView[Replay]):
    @property
    def game(self) -> Replay:
        return self.result

    def body(self) -> Page:
        game, ends = self.game, _SHOWN_AT_EACH_END
        if len(game.played) <= _MOST_MOVES_SHOWN:
            return [self._opening(), _moves_table(game.rules, game.moves()), self.ending()]
        gap = (
            f"{len(game.played) - 2 * ends:,} moves are left out here; --turn shows any turn, and --json has them all."
        )
        first, last = (_moves_table(game.rules, game.moves(end)) for end in (slice(ends), slice(-ends, None)))
        return [self._opening(), first, Line(gap, "warning"), last, self.ending()]


def _mistakes_page(mistakes: list[Mistake], noun: str, is_exact: bool) -> Page:
    if not mistakes:
        return [Line("No move is a clear mistake; any other loss is too close to call.")]
    rows = [
        [str(m.turn), m.colour, m.played.played, m.played.text, m.better.text, plus_minus(m.cost, "points")]
        for m in mistakes
    ]
    checked = "" if is_exact else f", each checked on {mistakes[0].games:,} fresh games"
    return [
        Line(f"The worst mistakes{checked}", "heading"),
        Table(["turn", "seat", noun, "played", "better", "points lost"], rows, 5),
    ]


def _sum_text(points: Estimate, sign: str = "") -> str:
    return "0" if points.low == points.high == 0 else plus_minus(points, "points", sign)


def _mistake_json(mistake: Mistake) -> Json:
    where: Json = {"turn": mistake.turn, "colour": mistake.colour, "card": mistake.played.card}
    return where | {
        "played": mistake.played.text,
        "better": mistake.better.text,
        "cost": mistake.cost,
        "games": mistake.games,
    }


class ReviewView(GameView[Review]):
    @property
    def game(self) -> Replay:
        return self.result.replay

    @property
    def _chances(self) -> list[tuple[int, list[Estimate]]]:
        return list(zip(self.game.before["turns"].tolist(), self.result.chances, strict=True))

    def unfinished_shares(self) -> Sequence[Estimate]:
        return [self.result.unfinished_share]

    def keys(self) -> Json:
        review = self.result
        keys = {
            "judge": review.judge,
            "method": review.method,
            "games": review.games,
            "choice_games": review.choice_games,
            "unfinished_share": review.unfinished_share,
            "chances": [{"turn": turn, "win_rates": rates} for turn, rates in self._chances],
            "mistakes": list(map(_mistake_json, review.mistakes)),
            "seats": [
                {
                    "colour": a.colour,
                    "opening": a.opening,
                    "choices": a.choices,
                    "cards": a.cards,
                    "mistakes": a.mistakes,
                    "luck": a.luck,
                }
                for a in review.accounts
            ],
        }
        return super().keys() | {"review": keys}

    def body(self) -> Page:
        review, noun = self.result, self.heading.noun
        stride = max(len(self._chances) // 10, 1)
        some = self._chances[::-stride][::-1]  # Counting from the end makes sure that the last move is among them.
        chances = [[str(turn), *(plus_minus(rate, "share") for rate in rates)] for turn, rates in some]
        accounts = [
            [
                a.colour,
                plus_minus(a.opening, "share"),
                _sum_text(a.choices, "+"),
                plus_minus(a.cards, "points", "+"),
            ]
            for a in review.accounts
        ]
        own = [
            [a.colour, self._seats[a.colour], _sum_text(a.mistakes), _sum_text(a.luck, "+")] for a in review.accounts
        ]
        return [
            self._opening(),
            self.ending(),
            *rollout_warning(review.unfinished_share),
            Line("Each player's own play and luck, in points of its chance", "heading"),
            Table(["seat", "player", "lost by its choices", f"gained by its {noun}s"], own, 2),
            *(Line(self.verdict(account), "item") for account in review.accounts),
            Line("The chances", "heading"),
            Table(["turn", *self._seats], chances),
            *_mistakes_page(review.mistakes, noun, review.method == "exact"),
            Line("From the opening chance to the result, in points", "heading"),
            Table(["seat", "opening", "everyone's choices", f"the {noun}s"], accounts),
        ]

    def verdict(self, account: Account) -> str:
        judge, lost, luck = self.result.judge, account.mistakes, account.luck
        if lost.low == lost.high == 0:
            play = f"always chose as {judge} would"
            if any(mistake.colour == account.colour for mistake in self.result.mistakes):
                play += ", which is not always best"
        elif lost.excludes_zero:
            play = f"chose {'worse' if lost.value > 0 else 'better'} than {judge} would have"
        elif self._seats[account.colour] == judge:
            play = f"was {judge} itself, and broke its ties at a cost that is {TOO_CLOSE}"
        else:
            play = f"sometimes differed from {judge}, at a cost that is {TOO_CLOSE}"
        fortune = ("good" if luck.value > 0 else "bad") if luck.excludes_zero else TOO_CLOSE
        return f"{account.colour.title()} {play}. {account.colour.title()}'s luck was {fortune}."

    def notes(self) -> Page:
        review = self.result
        sums = "Points add up over the moves, and lost chances can be regained, so a sum can pass 100."
        if review.method == "exact":
            return [Line(f"{EXACT} {sums}", "note")]
        how = "to the end"
        if review.method == "network":
            noun = self.heading.noun
            how = f"{HORIZON} {noun}s on, and judges the rest by its own values, whose error is not in the intervals"
        text = f"{review.judge} plays every seat {how}: "
        departs = any(account.mistakes.half_width for account in review.accounts)
        text += f"{counted(review.games)} after each move"
        text += f", and {review.choice_games:,} for each choice unlike its own." if departs else "."
        return [Line(f"{text} {sums} {INTERVALS}", "note")]

    def _draw_chances(self, ax: Axes) -> None:
        turns, handles = self.game.before["turns"], {}
        for seat, colour in enumerate(self._seats):
            value, error = bars((rates[seat] for rates in self.result.chances), 100)
            [handles[colour]] = ax.plot(turns, value, color=SEAT_COLOURS[colour], linestyle=DASHES[seat])
            ax.fill_between(
                turns, value - error[0], value + error[1], color=SEAT_COLOURS[colour], alpha=0.2, linewidth=0
            )
        basis = f" ({self.result.games:,} games a move; bands: 95%)" if self.result.games else ""
        tidy(ax, f"Chance of winning{basis}", "turn", "per cent", "y")
        legend(ax, handles)

    def plots(self) -> dict[str, Plot]:
        return super().plots() | {"chances": self._draw_chances}
