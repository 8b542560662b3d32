"""The JSON of a run's results for one set of rules: by seat, by strategy, and for each pair of strategies compared."""

from simsorry.render.views.run_tables import ROTATING
from simsorry.stats.figures import Heading
from simsorry.stats.minutes import minutes_of, pace_keys
from simsorry.stats.outcomes import Outcome, Pair, SeatOutcome, Standing, Summary
from simsorry.wording.json_forms import Json, difference_json, heading_json, present, settling_json


def seat_json(seat: SeatOutcome) -> Json:
    names = {"colour": seat.colour, "strategy": seat.strategy or ROTATING}
    return (
        names | {"wins": seat.wins, "win_rate": seat.win_rate} | present(score=seat.score, mean_place=seat.mean_place)
    )


def standing_json(found: Standing) -> Json:
    return {"name": found.name, "games": found.games, "win_rate": found.win_rate} | present(
        rating=found.rating, mean_place=found.mean_place
    )


def outcome_json(outcome: Outcome, summary: Summary) -> Json:
    data = heading_json(Heading([outcome.rules])) | {
        "games": outcome.games,
        "deals": outcome.deals,
        "unfinished": outcome.unfinished,
        "seed": summary.seed,
        "unfinished_share": outcome.unfinished_share,
        "turns": outcome.turns,
        "turns_median": outcome.turns_median,
        "turns_p95": outcome.turns_p95,
        "minutes": minutes_of(outcome, summary.pace),
        **pace_keys(outcome, summary.pace),
        "seats": list(map(seat_json, outcome.seats)),
        "strategies": list(map(standing_json, outcome.strategies)),
    }
    data |= present(open_places=outcome.open_places, counted=outcome.counted or None)
    if match := outcome.match:
        data["match"] = {
            "rounds": match.length.rounds,
            "to_score": match.length.to_score,
            "mean_rounds": match.mean_rounds,
            "unfinished_rounds": match.unfinished_rounds,
        }
    if outcome.winning_scores is not None:
        data["winning_scores"] = [{"score": score, "count": count} for score, count in outcome.winning_scores]
    if detail := outcome.detail:
        data["detail"] = detail.means
        data["landings"] = {"games": detail.landing_games, "track": detail.track, "safety": detail.safety}
    return data


def pair_json(pair: Pair) -> Json:
    data = {"a": pair.a, "b": pair.b} | difference_json(pair.difference) | settling_json(pair.difference)
    return data | present(head_to_head=pair.head_to_head and difference_json(pair.head_to_head))
