"""The view of `report --brief`, with the two pages that it writes for somebody who will never run simsorry."""

import textwrap
from dataclasses import replace
from functools import partial

from simsorry.answers.briefs import Brief
from simsorry.answers.goal_table import has
from simsorry.core.phrases import capitalised, listed, sentence
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.board import BoardRules, as_board, changes_in_sentences
from simsorry.kinds.registry import kind_of
from simsorry.render.drawing import Axes, Drawing, Plot, draw_intervals, literal
from simsorry.render.goal_words import cell_text, goal_json, goal_page, goal_text, panel_remarks, recommendation
from simsorry.render.view import View
from simsorry.rules.differences import edition_of
from simsorry.stats.figures import Heading
from simsorry.studies.goals import Goal
from simsorry.studies.metrics import metric_named
from simsorry.wording.blocks import Line, Page, Picture
from simsorry.wording.cells import TRADEMARKS
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import rules_text

_WIDTH = 7.2  # A picture is so many inches wide.
_ROOM = 2400  # The descriptions of the rule sets share so many characters, and the assumed facts get a quarter as many.
_MEANINGS = {
    "stuck": "A stuck turn is one in which no pawn moves.",
    "seat_gap": "The seat gap is how far the most favoured seat's share of the wins is above a fair one.",
    "depth": "Depth is 0 for a game of pure luck, and 1 for one of pure skill.",
    "skill": "Skill is 0 for a game of pure luck, and 1 for one of pure skill.",
    "catch_up": "Wins from last place are those of whoever is last at half time.",
}
_PLAYERS = {"greedy": "takes the move that gains most right now", "casual": "plays as a family might, with slips"}


def _shortened(text: str, room: int) -> str:
    return textwrap.shorten(text, room, placeholder=" ...")


def _changes(rules: Ruleset) -> list[str]:
    """Gives a sentence for each thing that sets the rules apart from their edition, at their own size of table."""
    edition = edition_of(rules)
    if isinstance(rules, BoardRules):
        seats = [] if rules.has_usual_seats else [f"The {rules.players} players sit at {listed(rules.seats)}."]
        return [*seats, *changes_in_sentences(rules, as_board(edition))]
    return [sentence(f"{what}: {here}") for what, here, _ in kind_of(rules).differences_from(edition)]


def _what_it_is(rules: Ruleset) -> str:
    """Says in a few sentences what sets these rules apart from their edition, unless they describe themselves.

    The changes that hold at every size of table come first, and then those that hold only at some.
    """
    if rules.about:
        return rules.about
    # Rules that name their number of players can still be measured at other sizes, with --at.
    each_size = replace(rules, players_chosen=False).at_each_size() if rules.by_size else []
    tables = {each.players: each for each in (*each_size, rules)}  # The rules come last, to keep their own seats.
    by_size = {size: _changes(each) for size, each in tables.items()}
    common = [said for said in by_size[rules.players] if all(said in own for own in by_size.values())]
    sizes_with: dict[str, list[str]] = {}
    for size, own in by_size.items():
        if rest := " ".join(said for said in own if said not in common):
            sizes_with.setdefault(rest, []).append(str(size))
    parts = [*common, *(f"With {listed(sizes, 'or')} players: {rest}" for rest, sizes in sizes_with.items())]
    edition = edition_of(rules)
    return " ".join([f"This is {edition.name}, with these changes.", *parts]) if parts else edition.about


class BriefView(View[Brief]):
    command = "report"

    @property
    def heading(self) -> Heading:
        return Heading(list(self.result.rule_sets.values()))

    @property
    def out(self) -> str:
        return self.result.out

    def rules_words(self) -> str:
        varied = next(iter(self.result.table.entries.values()))[0].cell
        return "; ".join(rules_text(rules, varied) for rules in self.result.rule_sets.values())

    def assumed(self) -> list[str]:
        return [f"{name}: {fact}" for name, rules in self.result.rule_sets.items() for fact in rules.assumed]

    def keys(self) -> Json:
        brief, answer = self.result, " ".join([*recommendation(self.result.table), *panel_remarks(self.result.table)])
        more = {"seed": brief.seed, "strategy": brief.table.strategy, "repeat": brief.repeat, "out": brief.out}
        return {"title": brief.title, "answer": answer} | goal_json(brief.table) | more

    def rows(self) -> list[Json]:
        return [
            {"rules": row["rules"], **{f"at_{key}": value for key, value in row["set"].items()}, "games": row["games"]}
            | row["metrics"]
            | {"meets_goals": row["meets_goals"]}
            for row in goal_json(self.result.table)["goal_table"]
        ]

    def body(self) -> Page:
        choice, reason = recommendation(self.result.table)
        table = goal_page(self.result.table)
        return [Line(choice, "title"), Line(reason), *table, *map(Line, panel_remarks(self.result.table))]

    def notes(self) -> Page:
        return []

    def _draw(self, goal: Goal, ax: Axes) -> None:
        series: dict[str, dict] = {}
        for name, entries in self.result.table.entries.items():
            for entry in entries:
                own = series.setdefault(cell_text(entry.cell), {})
                if entry.measured and has(entry.measured, goal):
                    own[name] = entry.measured.values[goal.metric]
        metric = metric_named(goal.metric)
        if any(series.values()):
            draw_intervals(ax, series, metric.unit, goal.limit, metric.axis)
        ax.set_title(literal(capitalised(goal_text(goal)), 38), fontsize=10, loc="left")

    def plots(self) -> dict[str, Plot]:
        return {goal.text: partial(self._draw, goal) for goal in self.result.table.goals}

    def _chart(self) -> Drawing:
        """Draws each goal in a plot of its own, with one legend for all."""
        from simsorry.render.canvas import canvas

        plots, table = list(self.plots().values()), self.result.table
        columns, dots = min(len(plots), 2), sum(map(len, table.entries.values()))
        rows = -(-len(plots) // columns)
        figure = canvas(_WIDTH, rows * min(1.2 + 0.09 * max(dots, 2 * len(table.entries)), 4 / rows + 0.3))
        for at, plot in enumerate(plots):
            plot(ax := figure.add_subplot(rows, columns, at + 1))
            ax.tick_params(labelsize=8)
            ax.xaxis.label.set_fontsize(8)
            if (legend := ax.get_legend()) and at != columns - 1:
                legend.remove()
        return figure

    def _boards(self) -> Page:
        from simsorry.kinds.board import draw_empty_board
        from simsorry.render.canvas import canvas

        boards = {name: rules for name, rules in self.result.rule_sets.items() if isinstance(rules, BoardRules)}
        rows = -(-len(boards) // 4)
        if not rows:
            return []
        inches = 2.1 if len(boards) <= 3 else 1.6
        figure = canvas(_WIDTH, (inches + 0.35) * rows)
        for at, (name, rules) in enumerate(boards.items(), 1):
            draw_empty_board(ax := figure.add_subplot(rows, -(-len(boards) // rows), at), rules, inches)
            ax.set_title(literal(_shortened(name, 40), 20), fontsize=9)
        has_special = any(rules.board.squares for rules in boards.values())
        key = [Line("A dark dot marks a special square.", "note")] if has_special else []
        return [Picture(figure, "The board of each rule set"), *key]

    def _assumptions(self) -> list[str]:
        brief, table = self.result, self.result.table
        how = f" It {_PLAYERS[table.strategy]}." if table.strategy in _PLAYERS else ""
        facts = [f"A computer player, {table.strategy}, has every seat.{how} People will play somewhat differently."]
        if any("casual" in entry.panel for own in table.entries.values() for entry in own):
            facts.append(f"Another, casual, was tried as a check. It {_PLAYERS['casual']}.")
        sizes = {name: rules.players for name, rules in brief.rule_sets.items()}
        if "players" not in next(iter(table.entries.values()))[0].cell:
            each = listed(f"{size} in {name}" for name, size in sizes.items())
            counts = each if len(set(sizes.values())) > 1 else max(sizes.values())
            facts.append(_shortened(f"The number of players is {counts}.", _ROOM // 8))
        if any("minutes" in goal.metric for goal in table.goals):
            by_pace = {table.pace.under(rules): rules for rules in reversed(list(brief.rule_sets.values()))}
            paces = listed(map(table.pace.in_words, by_pace.values()), "or")
            facts.append(f"Play takes {paces}{'' if table.pace.playtests else ', which no playtest has confirmed'}.")
        doubted: dict[tuple[str, ...], list[str]] = {}
        for name, rules in brief.rule_sets.items():
            doubted.setdefault(tuple(rules.assumed), []).append(name)
        doubted.pop((), None)
        for assumed, names in doubted.items():
            text = f"For {listed(names)}, no rule sheet at hand confirms these facts: {'; '.join(assumed)}."
            facts.append(_shortened(text, _ROOM // 4 // len(doubted)))
        return facts

    def sheets(self) -> list[tuple[str, Page]]:
        """Gives the parts of the brief that follow its title, each with its heading."""
        from simsorry.render.canvas import plain_text

        brief, table = self.result, self.result.table
        choice, reason = recommendation(table)
        meanings = " ".join(dict.fromkeys(_MEANINGS[goal.metric] for goal in table.goals if goal.metric in _MEANINGS))
        texts = {name: _what_it_is(own) for name, own in brief.rule_sets.items()}
        # A long description may use the room that the short ones leave.
        room = max(most for most in range(_ROOM) if sum(min(len(text), most) for text in texts.values()) <= _ROOM)
        rules = [Line(_shortened(text, room), "item", f"{name}:") for name, text in texts.items()]
        figures, note = goal_page(table)
        assert isinstance(note, Line)
        with plain_text():
            chart, boards = Picture(self._chart(), "Each goal, with its limit as a dashed line"), self._boards()
        return [
            ("Recommendation", [Line(choice, "title"), Line(reason)]),
            (
                "Against the goals",
                [figures, Line(f"{note.text} {meanings}".strip(), "note"), *map(Line, panel_remarks(table)), chart],
            ),
            ("The rule sets", [*boards, *rules]),
            ("What is assumed", [*(Line(fact, "item") for fact in self._assumptions()), Line(TRADEMARKS, "note")]),
        ]
