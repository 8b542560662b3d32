"""Intervals against known values, and seatings against their balance."""

from collections import Counter
from dataclasses import asdict

import numpy as np
import pytest
from helpers import SHORT, games_in, parts_in

import simsorry
from simsorry import InputError
from simsorry.rules.loading import load_rules
from simsorry.runs.seating import rotations, tournament
from simsorry.stats.intervals import FIXED, Confidence, proportion, wilson
from simsorry.stats.ratings import _linked
from simsorry.wording.numbers import shown_as


def half_of(found):
    return (found["high"] - found["low"]) / 2


def test_wilson_has_its_textbook_values():
    assert asdict(proportion(81, 263)) == pytest.approx({"value": 0.3080, "low": 0.2553, "high": 0.3662}, abs=1e-4)
    assert asdict(proportion(0, 20)) == pytest.approx({"value": 0, "low": 0, "high": 0.1611}, abs=1e-4)


def test_a_narrow_interval_never_prints_as_exact():
    assert shown_as(proportion(0, 10**7), "share") == "0.000% (0.000 to 0.001)"


def test_the_sequence_holds_at_every_look_and_a_fixed_interval_does_not():
    looks = np.arange(1, 201) * 50
    means = np.random.default_rng(0).binomial(50, 0.5, (2000, len(looks))).cumsum(axis=1) / looks

    def ever_wrong(confidence):
        return (np.abs(means - 0.5) > [confidence.z(n) * 0.5 / n**0.5 for n in looks]).any(axis=1).mean()

    assert 0.01 < ever_wrong(Confidence(planned=2000)) < 0.05 < 0.3 < ever_wrong(FIXED)


def test_a_strategy_ties_itself_exactly_and_the_interval_keeps_a_width():
    result = simsorry.compare(["greedy", "greedy"], games=2000, save=False).to_dict()
    [pair] = result["pairs"]
    assert (pair["difference"]["value"], pair["shown"]) == (0, False)
    assert 0.003 < pair["difference"]["high"] == pair["could_be"] < 0.005
    assert "too close to call" in result["verdict"]
    assert pair["games_to_settle"] > 2000


def test_the_deal_is_the_observation():
    run = simsorry.compare(["greedy", "random", "kind"], settings={"pawns": 2}, games=30_000)
    rows, result = run.to_pandas(), run.to_dict()
    by_deal = {
        name: (rows["winner_strategy"] == name).groupby(rows["deal"]).sum() / 4 for name in ("greedy", "random", "kind")
    }
    for pair in result["pairs"]:
        gaps = by_deal[pair["a"]] - by_deal[pair["b"]]
        assert pair["difference"]["value"] == pytest.approx(gaps.mean())
        assert half_of(pair["difference"]) == pytest.approx(2.638 * gaps.sem(), rel=0.01)
        met = rows[rows["strategy_0"].isin([pair["a"], pair["b"]]) & rows["strategy_1"].isin([pair["a"], pair["b"]])]
        assert pair["head_to_head"]["difference"]["value"] == pytest.approx(
            2 * (met["winner_strategy"] == pair["a"]).mean() - 1
        )


def test_ratings_of_two_are_their_log_odds():
    best, other = simsorry.compare(["greedy", "random"], games=4000, save=False).to_dict()["strategies"]
    odds = {key: 400 * np.log10(rate / (1 - rate)) for key, rate in best["win_rate"].items()}
    assert best["rating"]["value"] - other["rating"]["value"] == pytest.approx(odds["value"], rel=0.01)
    assert 2 * half_of(best["rating"]) == pytest.approx(half_of(odds), rel=0.05)


def test_a_sweep_pairs_its_cells_by_deal():
    run = simsorry.sweep(["greedy", "random"], vary="swapped_pawn_slides=true,false,true", games=20_000)
    turns = run.to_pandas().pivot(index="deal", columns="cell", values="turns")
    _, changed, same = (cell["differences"] for cell in run.to_dict()["cells"])
    assert changed[0]["difference"]["value"] == pytest.approx((turns[1] - turns[0]).mean())
    assert half_of(changed[0]["difference"]) == pytest.approx(2.638 * (turns[1] - turns[0]).sem(), rel=0.05)
    assert [(found["difference"]["value"], found["shown"]) for found in same] == [(0, False)] * 3


def test_precision_stops_on_the_same_part_and_keeps_none_beyond():
    results = [
        simsorry.simulate(settings=SHORT, precision="0.2%", threads=threads, out=f"run{threads}").to_dict()
        for threads in (1, 2)
    ]
    assert results[0]["seats"] == results[1]["seats"] == simsorry.open_run("run2").to_dict()["seats"]
    assert results[0]["games"] == len(games_in("run2")) == 65_536 * len(parts_in("run2"))
    assert 0.0018 < half_of(results[0]["seats"][0]["win_rate"]) <= 0.002
    capped = simsorry.compare(["greedy", "kind"], settings=SHORT, precision="0.01%", games=1001, save=False).to_dict()
    assert (capped["games"], capped["precision"]["reached"]) == (1002, False)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("count", range(2, 17))
def test_no_seat_and_no_neighbour_favours_anyone(count, players):
    lineups = tournament(load_rules("classic", players=players), count)
    assert len(set(lineups)) == len(lineups) <= max(24, count * (count - 1))
    seats = Counter((seat, who) for lineup in lineups for seat, who in enumerate(lineup))
    assert (len(seats), len(set(seats.values()))) == (count * players, 1)
    for seat in range(players):
        before = Counter((lineup[seat - 1], lineup[seat]) for lineup in lineups if lineup[seat - 1] != lineup[seat])
        assert (len(before), len(set(before.values()))) == (count * (count - 1), 1)


@pytest.mark.parametrize("players", [5, 6])
@pytest.mark.parametrize("count", [2, 3, 4, 5, 6, 7, 10])
def test_nor_at_a_table_of_five_or_six(count, players):
    lineups = tournament(load_rules("classic", players=players, **{"board.sides": 6}), count)
    assert {len(set(lineup)) for lineup in lineups} == {min(count, players)}
    seats = Counter((seat, who) for lineup in lineups for seat, who in enumerate(lineup))
    assert (len(seats), len(set(seats.values()))) == (count * players, 1)
    before = Counter(
        pair for each in lineups for pair in zip(each, each[1:] + each[:1], strict=True) if len(set(pair)) > 1
    )
    assert (len(before), len(set(before.values()))) == (count * (count - 1), 1)


def test_teams_sit_whole_and_partners_stay_partners():
    teams = load_rules("partnership")
    assert tournament(teams, 2) == [(0, 1, 0, 1), (1, 0, 1, 0)]
    assert [abs(lineup.index(0) - lineup.index(2)) for lineup in rotations(teams, (0, 1, 2, 3))] == [2] * 8


def test_an_invalid_cell_is_named_before_any_game(tmp_path):
    with pytest.raises(InputError, match=r"cell pawns=9, players=2: pawns is 9"):
        simsorry.sweep(vary=["pawns=7..9", "players=2,3"])
    assert not list(tmp_path.iterdir())


def test_match_win_rates_count_matches():
    run = simsorry.simulate(["greedy", "random"], rules="express", to_score=2, games=500)
    result, last = run.to_dict(), run.to_pandas().groupby("match").last()
    assert (result["games"], result["seats"][0]["wins"]) == (500, (last["winner"] == 0).sum())
    assert result["match"]["mean_rounds"]["value"] == pytest.approx(last["round"].mean() + 1)
    assert result["winning_scores"] == [{"score": 2, "count": 500}]


def test_a_rare_winners_interval_follows_its_games_and_not_its_deals():
    """Deals of 16 games that are as good as independent: the interval must be Wilson's for all the games."""
    wins = np.random.default_rng(0).binomial(16, 0.03, (1000, 200)) / 16
    found = [wilson(rates.mean(), rates.var() / 200, 200) for rates in wins]
    assert 0.94 < np.mean([each.low <= 0.03 <= each.high for each in found]) < 0.98
    assert asdict(wilson(0.03, 0.03 * 0.97 / 3200, 200)) == pytest.approx(asdict(proportion(96, 3200)), abs=0.001)


def test_one_deal_counts_as_one_game():
    assert wilson(0.25, 0, 1) == proportion(0.25, 1)


def test_very_many_moves_are_compared_as_a_few_are(monkeypatch):
    def advice():
        return simsorry.advise("red:5,9,22 yellow:20,40,S", card=7, games=300).to_dict()

    in_a_matrix = advice()
    monkeypatch.setattr("simsorry.studies.rollouts._MOST_IN_A_MATRIX", 1)
    assert advice() == in_a_matrix


def ratings_in(result):
    return {found["name"]: found["rating"]["value"] for found in result["strategies"]}


def test_a_strategy_that_never_won_and_one_that_never_lost_have_no_rating():
    run = simsorry.compare(["expert", "greedy"], rules="rivals", games=20, save=False)
    assert [found["win_rate"]["value"] for found in run.to_dict()["strategies"]] == [1, 0]
    assert ratings_in(run.to_dict()) == {"expert": None, "greedy": None}
    assert "greedy never won against expert" in run.to_dict()["warnings"][-1]
    assert "There are no ratings" in str(run)


def test_the_others_are_rated_by_their_games_with_each_other():
    result = simsorry.compare(["expert", "greedy", "random"], games=12, save=False).to_dict()
    assert [found["win_rate"]["value"] for found in result["strategies"]] == pytest.approx([7 / 8, 5 / 8, 0])
    half = 200 * np.log10(3.5 / 1.5)  # They won three games and one, and each is given half a win more.
    assert ratings_in(result) == {"expert": pytest.approx(half), "greedy": pytest.approx(-half), "random": None}
    assert result["warnings"][-1].startswith("Only expert and greedy are rated")


@pytest.mark.parametrize("seats", [2, 3])
def test_strategies_are_rated_together_only_if_each_has_beaten_the_other(seats):
    """The groups that follow from the sums must be those that follow from who won each game."""
    rng, sizes = np.random.default_rng(0), set()
    for _ in range(200):
        tables = np.array([rng.permutation(5) < seats for _ in range(rng.integers(2, 12))])
        beat = np.eye(5, dtype=int)
        winners = [rng.choice(np.flatnonzero(table)) for table in tables]
        for table, winner in zip(tables, winners, strict=True):
            beat[winner, table] = 1
        reached = np.linalg.matrix_power(beat, 5) > 0
        group, below = _linked(tables, np.ones(len(tables)), np.bincount(winners, minlength=5))
        member, groups = group.argmax(), reached & reached.T
        assert (list(group), list(group | below)) == (list(groups[member]), list(reached[member]))
        assert group.sum() == groups.sum(axis=1).max()
        sizes.add(group.sum())
    assert sizes == {1, 2, 3, 4, 5}


def test_ratings_on_two_deals_of_many_seatings_cover():
    def ratings(games, seed):
        asked = {"settings": {"players": 4, "pawns": 2}, "games": games, "seed": seed, "save": False, "threads": 1}
        found = simsorry.compare(["expert", "greedy", "runner", "cautious"], **asked).to_dict()["strategies"]
        return {each["name"]: each["rating"] for each in found}

    truth = ratings(48_000, 0)
    runs = [(truth[name]["value"], found) for seed in range(1, 26) for name, found in ratings(48, seed).items()]
    assert np.mean([found["low"] <= value <= found["high"] for value, found in runs if found["low"]]) >= 0.9


@pytest.mark.parametrize(
    ("command", "says"),
    [
        (
            "compare greedy kind runner cautious aggressive expert --players 6 --set board.sides=6 --games 300",
            "300 games rest on only 10 deals",
        ),
        ("run greedy random kind runner --rotate --games 96", "96 games rest on only 4 deals"),
        ("sweep greedy random --rotate --vary jump_own=true,false --games 20", "20 games rest on only 10 deals"),
    ],
)
def test_many_games_on_few_deals_come_with_a_warning(cli, command, says):
    [warning] = cli(command, "--pawns", 1, "--out", "few", "--json").json["warnings"]
    assert says in warning and warning in " ".join(cli("summary few").out.split())


def test_enough_deals_and_games_that_share_none_need_no_warning():
    assert simsorry.compare(["greedy", "kind"], settings=SHORT, games=100, save=False).to_dict()["warnings"] == []
    assert simsorry.simulate(games=3, save=False).to_dict()["warnings"] == []


def test_a_rare_counter_of_the_detail_is_given_room_for_its_bursts():
    """Few of these games come near Home in 16 turns, but one that does may wait there for several."""
    run = simsorry.simulate(settings=SHORT | {"max_turns": 16}, detail=True, games=30, save=False)
    waits, found = run.to_pandas()["exact_waits"], run.to_dict()["detail"]["exact_waits"]
    assert 0 < (waits > 0).sum() < 20 and waits.max() > 1
    assert found["value"] == pytest.approx(waits.mean())
    assert 0 < found["low"] < found["value"] < found["value"] + 3 * waits.sem() < found["high"]
