"""The ways in which a question can be answered. An entry of the catalogue names one as its `method`.

A method's parameters after the study are the entry's keys, as the user wrote them.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.game_kind import Ability
from simsorry.core.ruleset import Ruleset
from simsorry.core.setting_text import settings_text
from simsorry.core.vocabulary import spoken
from simsorry.counting.counts import read_query
from simsorry.errors import InputError, blaming, quoted
from simsorry.kinds.board import BoardRules, as_board
from simsorry.rules.loading import load_rules
from simsorry.runs.plan import Cell
from simsorry.runs.request import Request, grid_of, playable_cells
from simsorry.runs.store import Extent
from simsorry.stats.figures import Basis, Difference, Effect, Figure
from simsorry.stats.intervals import Estimate, guarded, proportion
from simsorry.stats.series import games_to_lead
from simsorry.strategies.features import Weights, read_weights
from simsorry.strategies.weighted import Greedy
from simsorry.studies.events import count_in_new_games
from simsorry.studies.findings import (
    CardWorths,
    Change,
    Comebacks,
    Conclusions,
    Counted,
    Duel,
    Explained,
    Finding,
    FirstMove,
    Habit,
    HabitOf,
    Handicap,
    Lengths,
    Luck,
    Matchup,
    Neighbours,
    Robustness,
    SafetyBlocks,
    SeatGaps,
    SeriesLengths,
    TokenWorths,
)
from simsorry.studies.habits import with_habit, without_habit
from simsorry.studies.handicaps import even_game
from simsorry.studies.metrics import measurable
from simsorry.studies.panel import CannotPlay
from simsorry.studies.seat_causes import side_names
from simsorry.studies.study import Study, Variant

_HABIT_PLAYERS = ("greedy", "expert")

Method = TypeVar("Method", bound=Callable[..., Finding])
METHODS: dict[str, Callable[..., Finding]] = {}


def method(function: Method) -> Method:
    METHODS[function.__name__] = function
    return function


def section_of(value: object, what: str, example: str = "pawns = 3") -> dict[str, Any]:
    if not isinstance(value, dict) or not value:
        raise InputError(f"{what} is {quoted(value)}; give a table such as {{ {example} }}")
    return value


@method
def change(study: Study, change: object, otherwise: object = None) -> Change:
    """`otherwise` is the change to ask about when the rules already have `change`."""
    settings = section_of(change, "change")
    if is_reversed := bool(otherwise) and load_rules(study.rules, **settings) == study.rules:
        settings = section_of(otherwise, "otherwise")
    variants = [study.rules, load_rules(study.rules, **settings)]
    return Change(
        games=study.games,
        effects=study.under(variants, measurable(variants))[1].effects,
        subject=settings_text(settings),
        fair_share=study.fair_share,
        pace=study.pace.in_words(study.rules),
        noun=study.rules.noun,
        altered=study.altered_moves(variants[1]),
        is_reversed=is_reversed,
    )


def explain(study: Study, topic: str) -> Explained:
    found = study.kind.ruling(topic)
    if not found.other:
        return Explained(games=0, edition=study.rules.name, ruling=found)
    other = change(study, {found.topic: found.other_value})
    return Explained(games=other.games, effects=other.effects, edition=study.rules.name, ruling=found, change=other)


@method
def count(study: Study, where: object, given: object = None, by: object = None, vary: object = None) -> Counted:
    grid = None if vary is None else grid_of(section_of(vary, "vary", "players = [2, 3]"))
    source, settings = study.as_typed or (study.rules, None)
    request = Request("run", study.cast.equal, source, settings, grid, study.lab.seed, fitter=study.lab.fitter)
    plan = request.plan()
    query = read_query(plan, where, given, by, study.pace)
    found = count_in_new_games(request, plan, query, Extent(study.games), study.lab.workers)
    return Counted(games=study.games, figures=found.figures, varied=found.heading.varied, count=found)


@method
def seats(study: Study, about: object = "order") -> SeatGaps:
    """`about` is the cause that the answer begins with, and that the panel compares."""
    is_about_places = inputs.choice(about, "about", ("order", "place")) == "place"
    gaps = study.among_equals().seat_gaps
    causes = study.seat_causes([gap.as_figure() for gap in gaps])
    return SeatGaps(
        games=study.games,
        effects=gaps,
        figures=[*causes.by_order, *causes.by_lot] if causes.lot else [],
        fair_share=study.fair_share,
        causes=causes,
        is_about_places=is_about_places,
    )


@method
def neighbours(study: Study) -> Neighbours:
    rules, cast = study.rules, study.cast
    if rules.side_count < 3:
        raise InputError("with two sides there is only one neighbour; ask with 3 or 4 players and no teams")
    # One cell for each seat of the strong player, so that every weak seat is read relative to it.
    strategies, players = [study.lab.load(spec, rules) for spec in (cast.strong, cast.weak)], rules.players
    each, wins = max(1, study.games // players), np.zeros(players, int)
    for strong in range(players):
        cell = Cell(rules, [tuple(int(seat != strong) for seat in range(players))], strategies)
        sums = study.lab.tally([cell], each, purpose=f"neighbours {strong}").cells[0]
        wins += [sums.total(f"seat {(strong + step) % players}") for step in range(players)]
    games, finished = each * players, int(wins.sum())
    basis = Basis(proportion(games - finished, games), finished)
    after, before = wins[[1, -1]] / max(finished, 1)
    gap = guarded(after - before, (after + before - (after - before) ** 2) / max(finished, 1), finished, 1).clipped()
    effect = Effect(
        "win_rate", f"just after {cast.strong}, less just before it", Difference(gap, "points", games), basis
    )
    figures = [
        Figure(f"{cast.weak}, {step} after {cast.strong}", "share", proportion(wins[step], finished), games, basis)
        for step in range(1, players)
    ]
    return Neighbours(games=study.games, effects=[effect], figures=figures, cast=cast)


@method
def lengths(study: Study, vary: object) -> Lengths:
    grid = section_of(vary, "vary", "pawns = [3, 4]")
    variants, refused = playable_cells(study.rules, grid)
    if len(variants) < 2:
        why = "".join(f"{label}: {error}; " for label, error in list(refused.items())[:1])
        raise InputError(f"fewer than two of the values make a game; {why}ask with other values or rules")
    for label, error in refused.items():
        notices.warning(f"{label} is left out: {error}.")
    if (varied := list(map(inputs.key_of, grid))) == ["players"]:
        study = replace(study, lab=study.lab.fitting_to(study.rules))
    found, first = (
        dict(zip(variants, study.under(list(variants.values()), ["turns"]), strict=True)),
        next(iter(variants)),
    )
    timed = zip(variants, study.under(list(variants.values()), ["minutes"]), strict=True)
    return Lengths(
        minutes=[each.figure("minutes", label) for label, each in timed],
        pace=study.pace.in_words(study.rules),
        games=study.games,
        effects=[
            replace(effect, label=f"{label} less {first}") for label, each in found.items() for effect in each.effects
        ],
        figures=[each.figure("turns", label) for label, each in found.items()],
        varied=varied,
        unplayable=list(refused),
    )


@method
def first_move(study: Study) -> FirstMove:
    return FirstMove(games=study.logged_games, figures=study.first_moves())


def _matchups(study: Study) -> list[Matchup]:
    pairs = [(study.cast.strong, study.cast.weak)] + [("expert", "greedy")] * study.kind.has(Ability.WEIGHTS)
    return [Matchup(strong, weak, study.alone(strong, weak, study.games)) for strong, weak in pairs]


@method
def luck(study: Study) -> Luck:
    matchups = _matchups(study)
    found = {f"{each.strong} against {each.weak}": each.alone for each in matchups}
    effects = [alone.skill_as("skill", f"skill of {who}") for who, alone in found.items()]
    if depth := study.depth():
        effects.append(depth.skill_as("depth", "depth"))
    return Luck(
        games=study.games,
        effects=effects,
        figures=[alone.won_as(f"wins of {who}") for who, alone in found.items()],
        matchup=matchups[0],
        depth=depth,
        fair_share=study.fair_share,
    )


@method
def games_to_tell(study: Study) -> SeriesLengths:
    matchups, figures = _matchups(study), []
    for each in matchups:
        needed = games_to_lead(each.alone.won, study.rules.side_count)
        figures.append(
            Figure(f"{each.strong} against {each.weak}", "whole", needed, each.alone.games, each.alone.basis)
        )
    return SeriesLengths(games=study.games, figures=figures, matchups=matchups, fair_share=study.fair_share)


@method
def card_worth(study: Study) -> CardWorths:
    worths = study.card_worths()
    return CardWorths(games=worths[0].difference.games or study.games, effects=worths, noun=study.rules.noun)


def has_tokens(rules: Ruleset) -> bool:
    return isinstance(rules, BoardRules) and bool(rules.tokens_in_play)


@method
def token_worth(study: Study) -> TokenWorths:
    if not has_tokens(study.rules):
        raise InputError(f"no card of {study.rules.name} moves a token; ask with --rules fire-and-ice")
    worths = study.token_worths()
    return TokenWorths(games=min(worth.difference.games for worth in worths) or study.games, effects=worths)


@method
def handicap(study: Study) -> Handicap:
    study.kind.require(Ability.BOARD, "a head start")
    if study.rules.teams:
        raise InputError("a handicap is for one player, and these rules have teams; set teams=false")
    if (colour := study.rules.seats[0]) in as_board(study.rules).seated_openings:
        notices.warning(f"The handicap takes the place of opening.{colour}.")
    return even_game(study)


def _habit_of(study: Study, name: str, habit: Weights) -> HabitOf:
    plain = study.lab.load(name, study.rules)
    if not isinstance(plain, Greedy):
        notices.warning(f"{name} is left out of the panel: it has no weights, so a habit cannot be added to it.")
        raise CannotPlay
    more, less = with_habit(plain, habit), without_habit(as_board(study.rules), plain, habit)
    return HabitOf(
        name,
        study.alone(more, plain, study.games).edge_as(f"{name} with the habit"),
        study.alone(less, plain, study.games).edge_as(f"{name} without the habit") if less else None,
    )


@method
def habit(study: Study, weights: object) -> Habit:
    """Adds the weights to a player, takes them from one who has the habit, and plays each among its plain self."""
    study.kind.require(Ability.WEIGHTS, "this question")
    extra = read_weights(section_of(weights, "weights", "bumps = 30"))
    players = [_habit_of(study, name, extra) for name in ([study.cast.equal] if study.is_member else _HABIT_PLAYERS)]
    effects = [each.added for each in players] + [each.dropped for each in players if each.dropped]
    return Habit(games=study.games, effects=effects, players=players)


@method
def duel(study: Study, strategy: object, against: object) -> Duel:
    one, others = (inputs.line_of_text(spec, "a strategy") for spec in (strategy, against))
    if ".py" in f"{one} {others}".lower():
        raise InputError("a question file cannot run a plug-in; use `simsorry compare` for that")
    cost = max(study.lab.load(spec, study.rules).cost for spec in (one, others))
    found = study.alone(one, others, max(study.games * 8 // max(cost * study.rules.players * 5 // 2, 8), 1))
    return Duel(games=found.games, effects=[found.edge_as(f"{one} less its fair share")], strategy=one, against=others)


@method
def safety_block(study: Study) -> SafetyBlocks:
    figures = [replace(each, label=spoken(each.label, study.rules.noun)) for each in study.safety_blocks()]
    return SafetyBlocks(
        games=study.logged_games, figures=figures, noun=study.rules.noun, is_a_row=as_board(study.rules).board.home_row
    )


@method
def comeback(study: Study) -> Comebacks:
    figures = study.half_time()
    return Comebacks(games=figures[0].games or study.games, figures=figures)


def _going_first(study: Study, rules: Ruleset, variant: Variant) -> Figure:
    return replace(study, rules=rules).seat_causes(variant.seat_gaps(side_names(rules))).by_order[0]


def _conclusions(variant: Variant, first: Estimate) -> Conclusions | None:
    if not all(found.is_known for found in (*variant.values.values(), first)):
        return None
    return Conclusions(variant.values["skill"].low > 0, (first.low > 0.01) - (first.high < -0.01))


@method
def assumptions(study: Study, alternatives: object, untested: object = "") -> Robustness:
    variants = {"as assumed": study.rules}
    for label, changes in section_of(alternatives, "alternatives").items():
        with blaming(label):
            variants[label.replace("_", " ")] = load_rules(study.rules, **section_of(changes, "an alternative"))
    few = replace(study, games=max(study.games // 2, 1), lab=study.lab.fitting_to(study.rules))
    found = dict(zip(variants, few.under(list(variants.values()), ["turns", "skill", "seat_gap"]), strict=True))
    first = {label: _going_first(few, variants[label], each) for label, each in found.items()}
    judged = {label: drawn for label, each in found.items() if (drawn := _conclusions(each, first[label].estimate))}
    values = {
        name: sorted((found[label].values[name] for label in judged), key=lambda end: end.value)
        for name in ("turns", "skill")
    }
    return Robustness(
        games=few.games,
        effects=[
            replace(effect, label=f"{label}: {effect.label}")
            for label, each in found.items()
            for effect in each.effects
            if effect.side == 0
        ],
        conclusions=judged.get("as assumed"),
        alternatives=len(judged) - 1,
        breaks=[label for label, conclusions in judged.items() if conclusions != judged.get("as assumed")],
        unjudged=[label for label in found if label not in judged],
        ranges={name: (ends[0], ends[-1]) for name, ends in values.items() if ends},
        going_first=first["as assumed"],
        untested=inputs.line_of_text(untested, "untested"),
    )
