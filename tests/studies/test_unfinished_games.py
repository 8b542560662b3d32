"""Findings when some games, or all, have no winner; and findings from very few games."""

import json
import math
import re
from dataclasses import replace

import pytest
from helpers import SHORT

import simsorry
from simsorry.answers.questions import catalogue
from simsorry.rules.loading import load_rules

pytestmark = pytest.mark.usefixtures("with_shared_fits")

CUT = {"max_turns": 200}
NOTHING = {"value": None, "low": None, "high": None}
ONE_OF_EACH_METHOD = list({question.method: question.id for question in reversed(catalogue())}.values())


def test_seat_gaps_are_shares_of_the_games_that_finished():
    winners = simsorry.simulate(settings=CUT, games=4000, save=False).to_pandas()["winner"]
    answer = simsorry.ask("first", settings=CUT, games=4000).to_dict()
    gaps = [effect["difference"]["value"] for effect in answer["effects"]]
    assert gaps == pytest.approx(list(winners.value_counts(normalize=True).sort_index() - 0.25))
    assert answer["unfinished_share"]["value"] == winners.isna().mean() > 0.7
    assert answer["effects"][0]["finished"] == winners.count()
    assert f"{winners.isna().mean():.1%} (" in answer["answer"]


def test_skill_rests_on_finished_games_and_a_win_rate_on_all():
    run = simsorry.compare(["greedy"], against="random", settings=CUT, games=4000, save=False)
    winners = run.to_pandas()["winner_strategy"]
    won = (winners == "greedy").sum()
    assert run.to_dict()["strategies"][0]["win_rate"]["value"] == pytest.approx(won / 4000)
    assert f"a fair share is {winners.count() / 16_000:.1%}" in run.to_dict()["verdict"]
    skill = simsorry.ask("luck", settings=CUT, games=4000).to_dict()["effects"][0]["difference"]
    assert skill["value"] == pytest.approx((won / winners.count() - 0.25) / 0.75)


def test_a_habit_that_changes_nothing_is_worth_nothing(tmp_path):
    own = tmp_path / "q.toml"
    own.write_text('[[question]]\nid = "idle"\nquestion = "Idle?"\nmethod = "habit"\nweights = { bumps = 0 }')
    effects = simsorry.ask("idle", questions=own, settings=CUT, games=2000).to_dict()["effects"]
    assert [(effect["difference"]["value"], effect["shown"]) for effect in effects] == [(0, False)] * 2


def test_ratings_fit_the_finished_games():
    run = simsorry.compare(["expert", "greedy", "random"], settings={"max_turns": 110}, games=12_000, save=False)
    rows, strategies = run.to_pandas().dropna(subset="winner"), run.to_dict()["strategies"]
    strength = {found["name"]: 10 ** (found["rating"]["value"] / 400) for found in strategies}
    first, second = (rows[f"strategy_{seat}"].map(strength) for seat in (0, 1))
    for name in strength:  # At the best fit, each strategy's expected wins are its wins.
        seated = (rows["strategy_0"] == name) | (rows["strategy_1"] == name)
        expected = (strength[name] / (first + second))[seated].sum()
        assert expected == pytest.approx((rows["winner_strategy"] == name).sum(), abs=1)
    assert 230 < strategies[0]["rating"]["value"] < 250 < strategies[0]["rating"]["high"] < 260


@pytest.mark.slow
@pytest.mark.parametrize("question", ONE_OF_EACH_METHOD)
def test_every_kind_of_answer_names_the_unfinished_and_invents_nothing(question):
    some = simsorry.ask(
        question, settings={"max_turns": 14 if "rivals" in question else 60, "pawns": 1}, games=2400
    ).to_dict()
    assert "did not finish" in some["answer"]
    if question == "even-seats":  # It has nothing to search by.
        with pytest.raises(simsorry.InputError, match="no game finishes"):
            simsorry.ask(question, settings={"max_turns": 2}, games=48)
        return
    result = simsorry.ask(question, settings={"max_turns": 2}, games=48)
    none = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert re.search("did not finish|No game finished", none["answer"])
    for row in none["effects"] + none["figures"]:
        if row["label"].startswith("share of firings"):  # It is unknown if nothing fired, whatever finished.
            continue
        assert ("finished" in row) == (row.get("difference", row.get("estimate")) == NOTHING)
        assert not ("finished" in row and row.get("shown"))
    assert "nan" not in str(result)
    assert result.plot()._repr_png_()


def test_an_answer_with_few_unfinished_does_not_dwell_on_them():
    answer = simsorry.ask("first", settings=SHORT | {"max_turns": 110}, games=4000).to_dict()
    assert 0 < answer["unfinished_share"]["value"] < 0.01
    assert "finish" not in answer["answer"]


@pytest.mark.slow
@pytest.mark.parametrize("turns", [5, 200])
def test_every_finding_of_a_report_names_them(turns, without_pictures):
    result = simsorry.report(rules=["classic", "retro"], settings={"max_turns": turns}, games=96, out="r.md").to_dict()
    findings = [finding for section in result["sections"] for finding in section["findings"]]
    # The others are remarks on the panel, which follow a finding.
    assert sum(bool(re.search("did not finish|No game finished", finding)) for finding in findings) == 23


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "compare greedy random --detail --games 40 --plot a.png --out run",
        "compare greedy random --vary pawns=2,3 --games 40",
        "run --rounds 2 --pawns 2 --games 2",
        "advise 'red:S,5 yellow:S,20' --card 10 --games 40 --plot a.png",
        "advise 'red:S,5 yellow:S,20' --games 40",
        "design --maximise skill --generations 1 --games 48",
        "tune --games 240",
    ],
)
def test_no_command_hides_that_nothing_finished(command, cli):
    outcome = cli(command, "--set", "max_turns=2")
    assert re.search("did not finish|No game finished", " ".join(outcome.out.split())), outcome.err
    assert not re.search(r"nan|Best:|is best", outcome.out)
    assert not re.search("NaN|Infinity", cli(command, "--set", "max_turns=2", "--json").out)


def test_with_none_finished_a_rating_is_null_and_a_win_rate_nought(cli):
    result = cli("compare greedy random --set max_turns=2 --detail --games 40 --out run --json").json
    assert [(found["rating"], found["win_rate"]["value"]) for found in result["strategies"]] == [(NOTHING, 0)] * 2
    assert result["detail"]["comebacks"] == result["detail"]["winner_deficit"] == NOTHING
    assert ",,," in cli("export run").out


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        *(f"ask {question}" for question in ONE_OF_EACH_METHOD),
        "compare greedy kind random",
        "sweep --vary pawns=1,2",
        "advise 'red:S,5 yellow:S,20' --card 10",
    ],
)
@pytest.mark.parametrize("games", [1, 3])
def test_very_few_games_print_nothing_absurd(command, games, cli):
    outcome = cli(command, "--games", games)
    text = " ".join(outcome.out.split())
    assert outcome.status == 0
    assert not re.search(r"\de[+-]\d|\b(in|of) 0 games|\b(in|of|over) 1 games|nan\b| 0 a second", text)
    assert not re.search(r"\d{3,}(?<!100) points|% \u00b1\d{3}", re.sub(r"\.\d+", "", text))


def test_a_slow_run_tells_its_speed():
    summary = simsorry.simulate(games=1, save=False)._summary
    slow = replace(summary, source=replace(summary.source, games_per_second=0.0412))
    assert "Played 0.041 a second" in str(simsorry.Result(slow))


def leads(games, chance, sides):
    wins = range(games // sides + 1, games + 1)
    return sum(math.comb(games, k) * chance**k * (1 - chance) ** (games - k) for k in wins)


@pytest.mark.parametrize("players", [2, 4])
def test_the_games_that_show_the_better_player_are_those_of_the_binomial(players):
    asked = {"settings": {"players": players}, "games": 20_000}
    rates, needs = (simsorry.ask(name, **asked).to_dict()["figures"] for name in ("luck", "who-is-better"))
    for rate, need in zip(rates, needs, strict=True):
        games, chance = int(need["estimate"]["value"]), rate["estimate"]["value"]
        assert leads(games - 1, chance, players) < 0.95 <= min(leads(n, chance, players) for n in range(games, 200))


@pytest.mark.parametrize(("skill", "words"), [("random,greedy", "is worse"), ("greedy,greedy", "too close to call")])
def test_a_player_that_is_not_better_needs_no_number_of_games(skill, words):
    answer = simsorry.ask("who-is-better", skill=skill, games=2000).to_dict()
    assert (answer["figures"][0]["estimate"], words in answer["answer"]) == (NOTHING, True)


def test_no_conclusion_survives_when_nothing_finished():
    answer = simsorry.ask("rivals-assumptions", settings={"max_turns": 5}, games=30).to_dict()["answer"]
    assert answer.startswith("As assumed, too few games finish")


def test_no_conclusion_survives_when_the_games_are_too_few_to_show_one():
    answer = simsorry.ask("shakin-assumptions", games=60).to_dict()["answer"]
    assert "the 3 alternatives show no more, so there is no conclusion to test" in answer


def test_games_that_are_cut_off_do_not_pass_for_short_ones():
    rules = load_rules("classic", **SHORT)
    result = simsorry.design("turns<=15", vary="max_turns=10,10000", rules=rules, games=300, generations=1).to_dict()
    assert (result["met"], "max_turns" in result["finalists"][0]["set"]) == (False, False)


def test_a_review_keeps_the_clock_of_its_game():
    run = simsorry.simulate(settings=SHORT | {"max_turns": 30}, games=20)
    review = simsorry.replay(run, unfinished=True, review=True, games=100).to_dict()["review"]
    assert [rate["value"] for rate in review["chances"][-1]["win_rates"]] == [0, 0]
    assert min(rate["value"] for rate in review["chances"][0]["win_rates"]) > 0.05


def test_a_sweep_does_not_blame_the_first_seat_and_its_plot_says_why():
    run = simsorry.sweep(vary="max_turns=10000,200", games=4000, save=False)
    change = run.to_dict()["cells"][1]["differences"][1]
    assert (change["label"], abs(change["difference"]["value"]) < 0.05) == ("first seat", True)
    assert "did not finish" in run.plot().get_supxlabel()
