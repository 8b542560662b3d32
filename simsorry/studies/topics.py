"""The topics of a balance report, each with the way to measure it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from simsorry.core.game_kind import Ability
from simsorry.core.records import MAX_SEATS
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.board import BoardRules
from simsorry.runs.request import playable_cells
from simsorry.stats.figures import Basis, Figure
from simsorry.stats.outcomes import Detail
from simsorry.strategies.catalogue import champion_is_made_for, personalities
from simsorry.studies import methods
from simsorry.studies.findings import (
    Bumps,
    DeadTurns,
    Fairness,
    Finding,
    GameLength,
    GameSizes,
    Ladder,
    Lead,
    Luck,
    Matchup,
    Places,
)
from simsorry.studies.metrics import METRICS, measurable
from simsorry.studies.seat_causes import side_names
from simsorry.studies.study import Study, Variant

Measure = Callable[[Study], Finding | None]  # None where the rules have no such thing.


@dataclass(frozen=True)
class Topic:
    title: str
    note: str
    needs: Ability | None
    measure: Measure


TOPICS: list[Topic] = []


def topic(title: str, note: str, needs: Ability | None = None) -> Callable[[Measure], None]:
    return lambda measure: TOPICS.append(Topic(title, note, needs, measure))


_CAUSES_APART = (
    "Where more than the order of play sets the seats apart, each cause is also measured alone, "
    "in games in which the colours take turns to begin."
)


@topic(
    "Seat fairness",
    f"Each seat's share of the wins less its fair share, among equal players, in order of play. {_CAUSES_APART}",
)
def _seats(study: Study) -> Finding:
    return methods.seats(study)


@topic("Length", "Turns of all players together. An unfinished game counts as the longest allowed.")
def _length(study: Study) -> Finding:
    run = study.among_equals().outcome
    pace, (seconds, column) = study.pace.in_words(study.rules), study.pace.under(study.rules)
    charged = run.cards if column == "cards" else run.turns
    minutes = Figure(f"mean, at {pace}", "minutes", charged.scaled(seconds / 60), run.games)
    figures = [
        Figure("mean", "turns", run.turns, run.games),
        Figure("median", "turns", run.turns_median, run.games),
        Figure("95th percentile", "turns", run.turns_p95, run.games),
        minutes,
        Figure("unfinished", "share", run.unfinished_share, run.games),
    ]
    return GameLength(games=run.games, figures=figures, outcome=run, pace=pace, minutes=minutes)


def _ladder_players(study: Study) -> list[str]:
    if not study.kind.has(Ability.WEIGHTS):
        return ["random"]
    champion = ["champion"] * champion_is_made_for(study.rules)
    return ["random", *personalities(), "expert", "lookahead:expert", *champion]


@topic("The skill ladder", "The share of finished games that one such player wins among greedy players.")
def _ladder(study: Study) -> Finding:
    figures = []
    for name in _ladder_players(study):
        games = max(study.games // 4 // max(study.lab.load(name, study.rules).cost // 4, 1), 24)
        figures.append(study.alone(name, "greedy", games).won_as(name))
    figures.sort(key=lambda found: -found.estimate.value if found.estimate.is_known else 1)
    return Ladder(games=study.games, figures=figures, fair_share=study.fair_share)


@topic("Luck and skill", "One stronger player among weaker ones, over all seats.")
def _luck(study: Study) -> Finding:
    strong, weak = study.cast.strong, study.cast.weak
    alone = study.alone(strong, weak, study.games)
    upsets = alone.won.scaled(-1, 1)
    figures = [
        alone.won_as(f"{strong} wins"),
        Figure(f"{strong} does not win", "share", upsets, alone.games, alone.basis),
        alone.skill_figure("skill"),
    ]
    if depth := study.depth():
        figures += [
            depth.won_as("fitted wins among casual"),
            depth.skill_figure("depth"),
        ]
    matchup, fair = Matchup(strong, weak, alone), study.fair_share
    return Luck(games=alone.games, figures=figures, matchup=matchup, fair_share=fair, depth=depth, upsets=upsets)


def _from_detail(study: Study, **labels: str) -> dict[str, Figure]:
    run = study.among_equals().outcome
    assert run.detail
    of_winners = Basis(run.unfinished_share, run.games - run.unfinished)
    return {
        key: Figure(
            label,
            Detail.unit_of(key),
            run.detail.means[key],
            study.games,
            of_winners if key in ("winner_deficit", "comebacks") else run.basis,
            axis="steps" if key == "winner_deficit" else "",
        )
        for key, label in labels.items()
        if run.has(key)
    }


@topic("Dead turns", "Turns in which no pawn moved. Counts are for one game.", Ability.DETAIL)
def _dead_turns(study: Study) -> Finding:
    found = _from_detail(
        study,
        stuck_turns="stuck turns",
        stuck="share of all turns",
        start_waits="waiting to leave Start",
        exact_waits="waiting for an exact count",
        choices="real choices",
    )
    return DeadTurns(
        games=study.games, figures=[*found.values()], stuck=found["stuck"], choices=found["choices"].estimate
    )


@topic("Bumps", "Pawns sent back to Start in one game, by cause.", Ability.DETAIL)
def _bumps(study: Study) -> Finding:
    found = _from_detail(
        study,
        bumps="all bumps",
        bumps_by_landing="by landing",
        bumps_by_slide="by a slide",
        bumps_by_sorry="by Sorry!",
        slides="slides ridden",
    )
    return Bumps(
        games=study.games,
        figures=[*found.values()],
        total=found["bumps"].estimate,
        by_sorry=found["bumps_by_sorry"].estimate if "bumps_by_sorry" in found else None,
    )


@topic(
    "Lead changes and comebacks",
    "The leader is the side with the fewest steps to go. Half time is half the cards of a mean game.",
    Ability.DETAIL,
)
def _lead(study: Study) -> Finding:
    found = _from_detail(
        study,
        lead_changes="lead changes in a game",
        winner_deficit="the winner's worst deficit, in steps",
        comebacks="the winner was a whole pawn's journey behind",
    )
    comebacks = methods.comeback(study)
    figures = [*comebacks.figures, *found.values()]
    return Lead(games=study.games, figures=figures, changes=found["lead_changes"].estimate, comebacks=comebacks)


@topic(
    "What each card is worth",
    "The change in a player's chance of winning when one draw is made to be that card.",
    Ability.CARDS,
)
def _cards(study: Study) -> Finding:
    return methods.card_worth(study)


@topic(
    "What each token is worth",
    "What a player's chance of winning gains by that token's step, when one draw is made to be its card.",
)
def _tokens(study: Study) -> Finding | None:
    return methods.token_worth(study) if methods.has_tokens(study.rules) else None


@topic("Places", "Each seat's mean place among equal players, in the games that were played to the last place.")
def _places(study: Study) -> Finding | None:
    if not (run := study.among_equals().outcome).open_places:
        return None
    basis = Basis(run.open_places, round(run.games * (1 - run.open_places.value)))
    figures = [
        Figure(seat.colour, "number", seat.mean_place, run.games, basis, axis="mean place")
        for seat in run.seats
        if seat.mean_place
    ]
    return Places(games=run.games, figures=figures, fair_place=(len(figures) + 1) / 2)


def _game_sizes(study: Study) -> range:
    """A game without a board is tried with up to four, as the usual boards are."""
    most = study.rules.board.sides if isinstance(study.rules, BoardRules) else 4
    return range(2, min(most, MAX_SEATS) + 1)


def _at_sizes(study: Study, key: str, counts: Sequence[int]) -> dict[Ruleset, Variant]:
    """Those of the counts that these rules can be played with."""
    playable = list(playable_cells(study.rules, {key: sorted({*counts, getattr(study.rules, key)})})[0].values())
    names = measurable(playable, ["turns", "skill", "depth", "seat_gap"])
    return dict(zip(playable, study.under(playable, names), strict=True))


def _sizes(study: Study, key: str, counts: Sequence[int]) -> Finding | None:
    found = {getattr(rules, key): each for rules, each in _at_sizes(study, key, counts).items()}
    figures = [
        each.figure(name, f"{METRICS[name].label} with {count}")
        for name in measurable([study.rules], ["turns", "skill", "depth"])
        for count, each in found.items()
    ]
    return GameSizes(games=study.games, figures=figures, key=key, variants=found) if len(found) > 1 else None


@topic(
    "The number of pawns",
    "With more or fewer pawns for each player. For the other numbers fitted has a short fit, "
    "so their depth may be a few hundredths too low.",
    Ability.BOARD,
)
def _pawns(study: Study) -> Finding | None:
    few = replace(study, games=max(study.games // study.thinning, 1), lab=study.lab.fitting_to(study.rules))
    return _sizes(few, "pawns", (2, 3, 4, 5))


@topic("The number of players", "Length, skill and depth at each size of table.")
def _players(study: Study) -> Finding | None:
    return _sizes(study, "players", _game_sizes(study))


@topic(
    "Fairness at each table size",
    f"Each seat's share of the wins less its fair share, in order of play. {_CAUSES_APART}",
)
def _fairness(study: Study) -> Finding:
    tables, sides, causes, figures = {}, {}, {}, []
    for rules, variant in _at_sizes(study, "players", _game_sizes(study)).items():
        players, names = rules.players, side_names(rules)
        gaps = variant.seat_gaps([f"{players} players, seat {seat}, {side}" for seat, side in enumerate(names, 1)])
        apart = replace(study, rules=rules).seat_causes(gaps)
        tables[players], sides[players], causes[players] = gaps, names, apart
        figures += gaps
        if apart.lot:
            figures += [replace(gap, label=f"{players} players, {gap.label}") for gap in apart.by_order + apart.by_lot]
    return Fairness(games=study.games, figures=figures, tables=tables, sides=sides, causes=causes)
