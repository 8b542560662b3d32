"""The views of the commands `moves` and `advise`, which list and rank the moves in one position."""

from collections.abc import Mapping, Sequence

from simsorry.core.game_kind import Ability
from simsorry.core.phrases import counted
from simsorry.errors import InputError
from simsorry.games.positions import Described
from simsorry.kinds.registry import kind_of
from simsorry.render.drawing import Axes, Drawing, Plot, draw_intervals
from simsorry.render.play_pages import landmarks_line
from simsorry.render.view import View
from simsorry.stats.figures import Heading
from simsorry.stats.intervals import UNKNOWN, Estimate
from simsorry.studies.advice import Advice, JudgedMove, LegalMoves, Situation, legal_moves
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.caveats import NONE_FINISHED, unfinished_sentence
from simsorry.wording.json_forms import Json, move_json, present
from simsorry.wording.numbers import plus_minus, shown_as

EXACT = (
    "These chances are exact, for perfect play with no limit on turns, to within 0.01 points unless bounds are shown."
)


def _situation_json(now: Situation) -> Json:
    return {"position": now.position, "turn": now.rules.seats[now.seat], "cards": now.cards, "step": now.step}


def _to_play(now: Situation) -> Line:
    return Line(f"{now.position}; {now.in_words}")


def _card_prefix(now: Situation, move: Described) -> str:
    """Gives the card of a move as in "(7) ", if several cards are held and the move's short name does not show it."""
    is_needed = (
        (len(set(now.cards)) > 1 or (now.cards and move.card not in now.cards))
        and move.card
        and not move.text.startswith(f"{move.card}:")
    )
    return f"({move.spelled}) " if is_needed else ""


def _named(now: Situation, move: Described) -> str:
    return _card_prefix(now, move) + move.text


def rollout_warning(share: Estimate, at_most: bool = False) -> Page:
    """Gives a warning if `share`, the share of unfinished games among those played out from a position, is notable.

    `at_most` means that `share` is the largest of several shares.
    """
    text = unfinished_sentence(share, "nobody wins them", "games played out", at_most)
    return [Line(text.strip(), "warning")] if text else []


class MovesView(View[LegalMoves]):
    command = "moves"

    @property
    def heading(self) -> Heading:
        return Heading([self.result.situation.rules])

    def keys(self) -> Json:
        return _situation_json(self.result.situation) | {"moves": self.rows()}

    def rows(self) -> list[Json]:
        return list(map(move_json, self.result.moves))

    def body(self) -> Page:
        now = self.result.situation
        page: Page = [_to_play(now)]
        for number, move in enumerate(self.result.moves, 1):
            page += [Line(f"{number:2}. {_named(now, move)}: {move.words}"), *landmarks_line(move)]
            page.append(Line(f"    {move.position}", "note"))
        return page

    def notes(self) -> Page:
        return []

    def plots(self) -> dict[str, Plot]:
        raise InputError("moves are drawn on boards of their own; call plot() without a kind or axes")

    def figure(self, kind: str | None = None, ax: Axes | None = None, narrow: bool = False) -> Drawing:
        from simsorry.render.board_figures import moves_figure

        return super().figure(kind, ax) if kind or ax else moves_figure(self.result, self.title())


def _judged_json(judged: JudgedMove) -> Json:
    data = (
        move_json(judged.move)
        | {"win_rate": judged.win_rate}
        | present(then=[move.text for move in judged.then] or None)
    )
    return data | ({"gap": judged.gap, "too_close_to_call": judged.too_close_to_call} if judged.gap else {})


class AdviceView(View[Advice]):
    command = "advise"

    @property
    def heading(self) -> Heading:
        return Heading([self.result.situation.rules])

    def subtitle(self) -> str:
        if self.result.is_exact:
            return "solved exactly"
        return f"{counted(self.result.games)}{' a move' if self.result.moves else ''}, seed {self.result.seed}"

    def notes(self) -> Page:
        if self.result.is_exact:
            return [Line(EXACT, "note")]
        return [Line(f"Games are played out by {self.result.strategy} in every seat.", "note"), *super().notes()]

    def _seats(self) -> list[Json]:
        return [{"colour": colour, "win_rate": rate} for colour, rate in (self.result.seats or {}).items()]

    def keys(self) -> Json:
        advice = self.result
        data = _situation_json(advice.situation) | {
            "games": advice.games,
            "seed": advice.seed,
            "strategy": advice.strategy,
            "exact": advice.is_exact,
        }
        data |= {"moves": list(map(_judged_json, advice.moves))} | present(seats=self._seats() or None)
        return data | {"unfinished_share": advice.unfinished_share}

    def rows(self) -> list[Json]:
        return [row | {"games": self.result.games} for row in [*map(_judged_json, self.result.moves)] or self._seats()]

    def unfinished_shares(self) -> Sequence[Estimate]:
        return [self.result.unfinished_share]

    def ranking(self, numbers: Mapping[Described, int] | None = None) -> Page:
        """Gives a table of the legal moves with their chances of winning, best first, and a line that names the best.

        `numbers`, if given, holds the number to show beside each move, which a player types to pick it.
        """
        advice, best = self.result, self.result.moves[0]
        is_judged = bool(best.gap and best.gap.is_known)
        is_open = is_judged and not advice.wins_at_once  # Nothing comes close to winning at once.
        rows = []
        for each in advice.moves:
            gap = each.gap or UNKNOWN
            behind = plus_minus(gap, "points")
            if each.too_close_to_call and is_open:
                behind += " too close to call"
            name = (f"{numbers[each.move]}. " if numbers else "") + _named(advice.situation, each.move)
            name += "".join(f", then {move.text}" for move in each.then)
            name += f": {each.move.by_landmarks}" if each.move.by_landmarks else ""
            rows.append([name, shown_as(each.win_rate, "share"), behind if gap.high else "best"])
        table = Table(["move", "chance of winning", "points behind"], rows)
        if not is_judged:
            return [table, Line(NONE_FINISHED, "warning")]
        close = sum(each.too_close_to_call for each in advice.moves if is_open)
        others = f" {close} other move{'s are' if close > 1 else ' is'} too close to call." if close else ""
        number = f" is number {numbers[best.move]}" if numbers else ""
        card = _card_prefix(advice.situation, best.move)
        return [
            table,
            Line(f"Best{number}: {card}{best.move.words}{best.rest_in_words}.{others}", "title"),
            *landmarks_line(best.move),
            *rollout_warning(advice.unfinished_share, True),
        ]

    def body(self) -> Page:
        advice = self.result
        if not advice.seats:
            return [_to_play(advice.situation), *self.ranking()]
        rows = [[colour, shown_as(rate, "share")] for colour, rate in advice.seats.items()]
        table = Table(["seat", "chance of winning"], rows)
        return [_to_play(advice.situation), table, *rollout_warning(advice.unfinished_share)]

    def _draw(self, ax: Axes) -> None:
        rates = {f"{at}. {each.move.text}": each.win_rate for at, each in enumerate(self.result.moves[:12], 1)}
        draw_intervals(ax, {"": rates or self.result.seats or {}}, "share")
        ax.set_title("Chance of winning", fontsize=10, loc="left")

    def _draw_board(self, ax: Axes) -> None:
        from simsorry.render.board_figures import draw_titled_move

        now, moves = self.result.situation, self.result.moves
        if not moves:
            return draw_titled_move(ax, now, None, f"{now.rules.seats[now.seat]} to move", inches=3.8)
        legal = legal_moves(now)
        return draw_titled_move(
            ax, now, legal.options[legal.moves.index(moves[0].move)], f"1. {moves[0].move.words}", inches=3.8
        )

    def plots(self) -> dict[str, Plot]:
        has_board = kind_of(self.result.situation.rules).has(Ability.BOARD)
        return {"win-rates": self._draw} | ({"board": self._draw_board} if has_board else {})
