"""The view of the command `playtests`, which sets real games beside simulated ones."""

from collections.abc import Sequence

import numpy as np

from simsorry.core.phrases import counted, listed
from simsorry.games.pace import USUAL_PACE
from simsorry.render.drawing import PALETTE, Axes, Plot, legend, literal, tidy
from simsorry.render.view import View
from simsorry.rules.options import command_line
from simsorry.stats.figures import NOTABLY_UNFINISHED, Heading, Unit
from simsorry.stats.intervals import Estimate
from simsorry.stats.minutes import minutes_of
from simsorry.studies.playtests import SEAT_GAP, WITHIN, Playtests, Table
from simsorry.wording import blocks
from simsorry.wording.blocks import Line, Page
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import TOO_CLOSE, about, shown_as

_MOST_FOR_ROUNDS = 0.7  # Below this share of the model's turns, somebody may have counted only one player's.


def _name(table: Table) -> str:
    return f"{table.rules.name} with {table.rules.players} players"


class PlaytestsView(View[Playtests]):
    command = "playtests"

    @property
    def heading(self) -> Heading:
        return Heading([table.rules for table in self.result.tables])

    def rules_words(self) -> str:
        return listed(dict.fromkeys(rules.name for rules in self.heading.rule_sets))

    def subtitle(self) -> str:
        return f"{counted(len(self.result.file.games), 'playtests')} from {self.result.file.path}"

    def unfinished_shares(self) -> Sequence[Estimate]:
        return [table.model.outcome.unfinished_share for table in self.result.tables]

    def _usual_minutes(self, table: Table) -> list[float]:
        """Gives the range of minutes in which nine of ten simulated games lie, at the pace of the playtests."""
        outcome = table.model.outcome
        a_turn = minutes_of(outcome, self.result.pace).value / outcome.turns.value
        return [turns * a_turn for turns in table.model.usual_turns]

    def _of_the_pace(self) -> str:
        found, rules = self.result, self.heading.rule_sets[0]
        unit = self.heading.noun if found.column == "cards" else "turn"
        text = f"People took {shown_as(found.seconds, 'number', most=1)} seconds a {unit}."
        usual, column = USUAL_PACE.under(rules)
        if column != found.column:
            return text
        if found.seconds.low <= usual <= found.seconds.high:
            return f"{text} Whether that differs from the usual {usual:g} is {TOO_CLOSE}."
        return f"{text} That is {'slower' if found.seconds.low > usual else 'faster'} than the usual {usual:g}."

    def _verdict(self) -> str:
        found, faults = self.result, []
        if found.length and found.length_differs:
            faults.append(f"they took {shown_as(found.length, 'share', most=0)} of the model's turns")
        faults += [
            f"{_name(table)} went {'slower' if table.relative_pace.low > 1 else 'faster'} than the common pace"
            for table in found.odd_tables
        ]
        faults += [
            f"in {_name(table)}, {table.rules.seats[side]} won {shown_as(table.win_rates[side], 'share', most=0)} "
            f"where the model has {table.model.outcome.seats[side].win_rate.value:.0%}"
            for table in found.tables
            for side in table.odd_sides
        ]
        if faults:
            may_be_rounds = found.length and found.length.high < _MOST_FOR_ROUNDS
            check = " Check that the turns are those of all players together." if may_be_rounds else ""
            return f"The real games disagree with the model: {'; '.join(faults)}.{check}"
        if not (found.length or len(found.tables) > 1 or any(table.win_rates for table in found.tables)):
            return "Minutes alone cannot disagree with the model, since the pace is fitted to them. Note the turns too."
        turns = f" They took {shown_as(found.length, 'share', most=0)} of its turns." if found.length else ""
        return f"The real games show no disagreement with the model.{turns}"

    def _to_settle(self) -> str:
        found = self.result
        have = {
            "pace": len(found.file.games),
            "turns": sum(bool(game.turns) for game in found.file.games),
            "seats": max(sum(game.winner is not None for game in table.games) for table in found.tables),
        }
        aims = {
            "pace": f"would give the pace to within {WITHIN:.0%}",
            "turns": f"with their turns would give the length to within {WITHIN:.0%}",
            "seats": f"at one table would give each seat's share of the wins to within {SEAT_GAP * 100:g} points",
        }
        open_aims = [f"{about(count)} {aims[aim]}" for aim, count in found.to_settle.items() if count > have[aim]]
        return f"More playtests would settle what these cannot: in all, about {'; '.join(open_aims)}." * bool(open_aims)

    def _answer(self) -> list[str]:
        return list(filter(None, [self._of_the_pace(), self._verdict(), self._to_settle()]))

    def rows(self) -> list[Json]:
        return [
            {
                "rules": table.rules.name,
                "players": table.rules.players,
                "playtests": len(table.games),
                "minutes": table.minutes,
                "turns": table.turns,
                "model_minutes": minutes_of(table.model.outcome, self.result.pace),
                "model_turns": table.model.outcome.turns,
            }
            for table in self.result.tables
        ]

    def _table_json(self, table: Table) -> Json:
        seats = zip(table.model.outcome.seats, table.win_rates, strict=False)
        return {
            "usual_minutes": self._usual_minutes(table),
            "usual_turns": table.model.usual_turns,
            "seats": [
                {"colour": seat.colour, "win_rate": real, "model_win_rate": seat.win_rate} for seat, real in seats
            ],
        }

    def keys(self) -> Json:
        found, first = self.result, self.result.tables[0].model.outcome
        is_by_card = found.column == "cards"
        return {
            "answer": " ".join(self._answer()),
            "playtests": len(found.file.games),
            "seconds_per_card": found.seconds if is_by_card else None,
            "seconds_per_turn": found.seconds.scaled(first.cards.value / first.turns.value if is_by_card else 1),
            "disagrees": found.disagrees,
            "turns_against_model": found.length,
            "playtests_to_settle": found.to_settle,
            "tables": [row | self._table_json(table) for row, table in zip(self.rows(), found.tables, strict=True)],
            "unread": [{"row": number, "reason": why} for number, why in found.file.unread.items()],
            "games": first.games,
            "seed": found.seed,
            "strategy": found.strategy,
        }

    def _beside(self, table: Table) -> blocks.Table:
        outcome = table.model.outcome

        def row(what: str, count: int, both: Sequence[Estimate], unit: Unit, usual: Sequence[float] = ()) -> list[str]:
            span = " to ".join(f"{end:.0f}" for end in usual)
            return [what, str(count), *(shown_as(each, unit, most=0) for each in both), span]

        minutes = table.minutes, minutes_of(outcome, self.result.pace)
        rows = [row("minutes", len(table.games), minutes, "whole", self._usual_minutes(table))]
        if table.turns:
            count = sum(bool(game.turns) for game in table.games)
            rows.append(row("turns", count, (table.turns, outcome.turns), "whole", table.model.usual_turns))
        count = sum(game.winner is not None for game in table.games)
        for seat, real in zip(outcome.seats, table.win_rates, strict=False):
            rows.append(row(f"{seat.colour} wins", count, (real, seat.win_rate), "share"))
        return blocks.Table([_name(table), "games", "real", "model", "9 in 10 lie in"], rows)

    def body(self) -> Page:
        pace, *more = self._answer()
        return [Line(pace, "title"), *map(self._beside, self.result.tables), *map(Line, more)]

    def notes(self) -> Page:
        found = self.result
        games = counted(found.tables[0].model.outcome.games)
        page: Page = [Line(f"The model is {games} of each, with {found.strategy} in every seat.", "note")]
        if any(share.value > NOTABLY_UNFINISHED for share in self.unfinished_shares()):
            page.append(Line("Many of the model's games did not finish, so this pace is not to be trusted.", "warning"))
        use = command_line(["run", "--pace", found.file.path]).partition(" run ")[2]
        return [*page, Line(f"To use this pace, give any command that shows minutes {use}", "note"), *super().notes()]

    def _draw(self, ax: Axes) -> None:
        handles = {}
        for at, table in enumerate(self.result.tables):
            look = {"linewidth": 14, "alpha": 0.25, "solid_capstyle": "butt", "color": PALETTE[0]}
            [handles["9 in 10 of the model's games"]] = ax.plot(self._usual_minutes(table), [at, at], **look)
            minutes = [game.minutes for game in table.games]
            handles["a real game"] = ax.scatter(minutes, np.full(len(minutes), at), color=PALETTE[1], zorder=3)
        ax.set_yticks(range(len(self.result.tables)), [literal(_name(table), 26) for table in self.result.tables])
        ax.set(ylim=(len(self.result.tables) - 0.5, -0.5), xlim=(0, None))
        tidy(ax, x="minutes", grid="x")
        legend(ax, handles)

    def plots(self) -> dict[str, Plot]:
        return {"minutes": self._draw}
