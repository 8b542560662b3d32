"""Findings over several players: the panel, the metrics, habits, briefs for `design`, and the scorecard."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import SHORT, write

import simsorry
from simsorry import InputError
from simsorry.answers.scorecard import LIMITS, Score
from simsorry.rules.loading import load_rules
from simsorry.stats.intervals import UNKNOWN, Estimate
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.fitting import Fitter
from simsorry.studies.agreement import agree

pytestmark = pytest.mark.usefixtures("with_shared_fits")

pytestmark = pytest.mark.usefixtures("without_pictures")

PANEL = ["casual", "greedy", "fitted"]
TWO = {"players": 2, "pawns": 2}


def effects_of(found):
    return {effect["metric"]: effect for effect in found["effects"]}


@pytest.mark.parametrize(
    ("one", "other", "holds"),
    [
        ((100, 99, 101), (109, 108, 110), True),
        ((100, 99, 101), (120, 119, 121), False),
        ((100, 90, 110), (120, 110, 130), True),
        ((-0.1, -0.11, -0.001), (0.1, 0.001, 0.11), False),
        ((-0.1, -0.3, 0.1), (0.4, 0.1, 0.7), True),
        ((-100, -101, -99), (-80, -81, -79), False),
    ],
)
def test_members_agree_unless_their_intervals_show_otherwise(one, other, holds):
    assert agree([Estimate(*one), UNKNOWN, Estimate(*other)]) is holds
    assert agree([UNKNOWN]) is None


@pytest.mark.parametrize("question", ["first", "no-sorry", "comeback", "card-worth", "how often is a 7 split"])
def test_a_member_has_the_figures_that_it_would_have_alone(question):
    together = simsorry.ask(question, settings=TWO, games=400).to_dict()
    assert list(together["panel"]) == PANEL
    for name in PANEL:
        alone = simsorry.ask(question, settings=TWO, games=400, strategy=name, panel=False).to_dict()
        assert (alone["panel"], alone["holds"]) == ({}, None)
        for key in ("effects", "figures"):
            assert together["panel"][name][key] == alone[key]
            assert name != "greedy" or together[key] == alone[key]


def test_the_sentence_gives_the_range_and_says_whether_it_holds():
    length = simsorry.ask("players", games=2000).to_dict()
    assert not length["holds"]
    assert re.search(r"depends on how people play: it runs .* for (casual|fitted) to .* for greedy", length["answer"])
    few, many = (simsorry.ask("first", settings=SHORT, games=games).to_dict() for games in (200, 48_000))
    assert few["holds"] is many["holds"] is True
    assert "going first may hold for everyone, but that is too close to call" in few["answer"]
    assert "going first holds for everyone" in many["answer"]


def test_a_disagreement_beside_the_leading_figure_is_named():
    found = simsorry.ask("hand", games=4000).to_dict()
    assert re.search(r"The members go opposite ways on .*real choices", found["answer"])


def test_with_goals_alone_one_setting_is_all_that_changes():
    found = simsorry.design("minutes<=30", vary="players=2..4", games=2000, generations=2, panel=False).to_dict()
    assert found["finalists"][0]["set"] == {"players": 2}
    assert found["baseline"]["seat_gap"]["low"] >= 0


@pytest.mark.slow
def test_games_that_are_cut_off_earn_no_verdict():
    found = simsorry.report(settings={"max_turns": 150}, games=480, out="a.md").to_dict()
    verdicts = {each["topic"]: each["verdict"] for each in found["verdicts"]}
    assert [verdicts[topic] for topic in ("length", "skill", "catching up", "finishing")] == [*["unknown"] * 3, "poor"]
    assert "simsorry report --set max_turns=10000" in Path("a.md").read_text()
    assert "holds for everyone" not in Path("a.md").read_text()


def test_the_panel_can_be_chosen_and_is_in_the_command(cli):
    found = cli("ask first --games 50 --panel 'Kind, runner,kind' --json").json
    assert (list(found["panel"]), found["understood"]) == (
        ["kind", "runner"],
        "simsorry ask first --games 50 --panel kind,runner",
    )
    assert cli("ask first --games 50 --no-panel --json").json["understood"].endswith("--no-panel")
    assert cli("ask first --panel kind --no-panel").status == 2
    outcome = cli("ask hit-leader --games 50 --panel random,casual --json")
    assert list(outcome.json["panel"]) == ["casual"]
    assert "random is left out" in outcome.err


def test_a_member_whose_games_do_not_finish_is_named():
    write("staller.toml", "[weights]\nout = -100")
    settings = SHORT | {"must_move": False, "max_turns": 400}
    found = simsorry.ask("first", settings=settings, panel="greedy,staller.toml", games=200).to_dict()
    assert "There is no figure for staller.toml" in found["answer"]
    assert "of the games of staller.toml did not finish" in found["answer"]


def test_express_has_no_panel_and_no_depth_and_says_so():
    found = simsorry.ask(change={"players": 3}, rules="express", games=100).to_dict()
    assert (found["panel"], "depth" in effects_of(found)) == ({}, False)
    assert "measured only in games with a board" in found["answer"]
    report = simsorry.report(rules="express", games=100, out="express.md").to_dict()
    assert (report["panel"], {each["topic"]: each["verdict"] for each in report["verdicts"]}["skill"]) == (
        {},
        "unknown",
    )


def test_depth_is_not_fooled_by_a_foolish_random():
    found = effects_of(simsorry.ask(change={"must_move": False}, games=8000, panel=False).to_dict())
    assert max(map(abs, found["depth"]["difference"].values())) < found["skill"]["difference"]["low"] / 2


def test_the_new_metrics_are_those_of_the_games():
    found = effects_of(simsorry.ask(change={"overshoot": "home"}, settings=TWO, games=4000, pace=30).to_dict())
    for key, settings in (("baseline", TWO), ("changed", TWO | {"overshoot": "home"})):
        run = simsorry.simulate(settings=settings, games=4000, detail=True, save=False).to_pandas()
        assert found["minutes"][key]["value"] == pytest.approx(run["turns"].mean() / 2)
        assert found["turns_p95"][key]["value"] == np.quantile(run["turns"], 0.95, method="inverted_cdf")
        assert found["choices"][key]["value"] == pytest.approx(run["choices"].mean())
        assert found["bumps"][key]["value"] == pytest.approx(run.filter(like="bumps_given").sum(axis=1).mean())
        comeback = simsorry.ask("comeback", settings=settings, games=4000, panel=False).to_dict()
        assert found["catch_up"][key] == comeback["figures"][0]["estimate"]
    short_fit = load_strategy("fitted", load_rules(**TWO), Fitter(effort="short"))
    duel = simsorry.compare([short_fit], against="casual", settings=TWO, games=4000, save=False).to_dict()
    assert found["depth"]["baseline"]["value"] == pytest.approx(2 * duel["strategies"][0]["win_rate"]["value"] - 1)
    for effect in found.values():
        assert effect["difference"]["value"] == pytest.approx(effect["changed"]["value"] - effect["baseline"]["value"])


def test_a_habit_is_taken_from_a_player_who_has_it():
    found = simsorry.ask("wait-for-four", games=20_000).to_dict()
    effects = {effect["label"]: effect["difference"] for effect in found["effects"]}
    assert list(effects) == ["greedy with the habit", "expert with the habit", "expert without the habit"]
    assert effects["expert without the habit"]["high"] < -0.02
    assert "expert has the habit already: dropping it hurts" in found["answer"]
    assert all(member["leading"]["estimate"]["low"] > 0 for member in found["panel"].values())


@pytest.mark.slow
def test_goals_must_hold_in_every_cell():
    brief = {"vary": "pawns=1..3", "at": "players=2,4", "games": 2000, "generations": 3, "pace": 20}
    found = simsorry.design("minutes<=25", maximise="turns", **brief).to_dict()
    best = found["finalists"][0]
    assert (found["met"], best["set"]["pawns"], found["rules"]) == (True, 1, "classic, 4 pawns, at 2 and 4 players")
    assert [cell["set"] for cell in best["cells"]] == [{"players": 2}, {"players": 4}]
    for cell in best["cells"]:
        fresh = simsorry.simulate(rules=found["out"], settings=cell["set"], games=4000, seed=9, save=False).to_dict()
        assert cell["metrics"]["minutes"]["value"] == pytest.approx(fresh["turns"]["value"] / 3, rel=0.06)
        assert cell["metrics"]["minutes"]["high"] <= 25 < cell["baseline"]["minutes"]["low"]
    meeting = [
        name for name, own in best["panel"].items() if all(c["metrics"]["minutes"]["high"] <= 25 for c in own["cells"])
    ]
    assert "greedy" in best["meets_goals_for"] == meeting


@pytest.mark.slow
def test_a_goal_that_is_missed_is_named_with_its_cell():
    rules, goals = load_rules(pawns=2), ["turns<=65", "stuck<=90%"]
    found = simsorry.design(goals, at="players=2,4", rules=rules, games=1000, generations=6, panel=False).to_dict()
    assert not found["met"]
    assert found["answer"].count("Of the goals, turns<=65 is missed with players=4.") == 1


@pytest.mark.slow
def test_a_varied_table_is_compared_with_its_own_size():
    found = simsorry.design(minimise="turns", vary="players=2..4", games=1000, generations=4, panel=False).to_dict()
    assert (found["finalists"][0]["set"]["players"], found["rules"]) == (2, "classic, 2 players, 4 pawns")
    assert 145 < found["baseline"]["turns"]["value"] < 165


@pytest.mark.slow
def test_a_count_can_be_a_goal():
    name, rules = "per_game(card = 'sorry' and bumped > 0)", load_rules(**TWO)
    goals = ["Per_Game( card = 'sorry' and bumped > 0 ) <= 1", "games_with(slid)>=50%"]
    found = simsorry.design(goals, rules=rules, games=1000, generations=4, panel=False).to_dict()
    best = found["finalists"][0]["metrics"]
    assert found["goals"][0] == f"{name}<=1"
    assert best[name]["high"] <= 1 < found["baseline"][name]["low"]
    again = simsorry.count("card = 'sorry' and bumped > 0", rules=found["out"], games=4000, seed=5).to_dict()
    assert best[name]["low"] < again["per_game"]["high"]
    assert again["per_game"]["low"] < best[name]["high"]


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"at": "players=2..5"}, "--at players=5"),
        ({"at": "players=2..4", "vary": "players=2,3"}, "both --at and --vary"),
        ({"at": "cards.1.copies=1,2"}, "the deck is what is searched"),
        ({"at": ["max_turns=100..200"]}, "over the limit"),
        ({"maximise": "per_game(select 1)"}, "condition"),
        ({"maximise": "dept"}, "did you mean 'depth'"),
    ],
)
def test_a_bad_brief_is_refused(more, words):
    with pytest.raises(InputError, match=words):
        simsorry.design("turns<=100", **more)


@pytest.mark.parametrize(
    ("ends", "verdict"),
    [
        ([(20, 25)], "good"),
        ([(29, 31)], "good"),
        ([(20, 25), (31, 70)], "mixed"),
        ([(61, 62)], "poor"),
        ([(25, 70)], "unknown"),
    ],
)
def test_a_fault_counts_only_if_it_is_shown(ends, verdict):
    badness = [LIMITS["length"].badness(Estimate((low + high) / 2, low, high)) for low, high in ends]
    assert Score("length", "", badness, {}, {}, 0.25, 4).verdict == verdict


@pytest.mark.slow
def test_the_report_on_a_variant(cli):
    write("ours.toml", 'base = "retro"\npawns = 2\n[cards.6]\ncopies = 2')
    found = simsorry.report(rules="ours.toml", games=4000, out="ours.md").to_dict()
    verdicts, text = {each["topic"]: each for each in found["verdicts"]}, Path("ours.md").read_text()
    assert list(verdicts)[:3] == [f"fairness with {count} players" for count in (2, 3, 4)]
    assert verdicts["fairness with 3 players"]["verdict"] in ("mixed", "poor")
    assert "third seat (yellow) is favoured" in verdicts["fairness with 3 players"]["text"]
    opening = text[: text.index("## The rules tested")]
    assert all(each["text"] in opening for each in verdicts.values())
    assert not re.search(r"\([-+\d.]+ to ", opening)
    assert "They differ from retro" in text
    assert "| card 6 | 2 that move a pawn forward 6 | none |" in text
    length = next(section for section in found["sections"] if section["title"] == "Length")
    retro = simsorry.simulate(rules="retro", games=4000, save=False).to_dict()
    assert (found["base"], length["base"][0]["estimate"], length["holds"]) == ("retro", retro["turns"], False)
    assert list(found["panel"]) == PANEL
    [search] = re.findall(r"worst fault.*\n+```\nsimsorry (.*)\n```", text)
    assert cli(search, "--games", 48, *["--generations", 1] * search.startswith("design")).status == 0


def test_an_edition_at_another_table_is_no_variant():
    assert simsorry.report(rules="modern", settings={"players": 2}, games=24, out="a.md").to_dict()["base"] is None


def test_a_sweep_over_table_sizes_gives_edges_and_its_detail(cli):
    command = "sweep --vary players=2..4 --pawns 1 --games 2000 --detail --no-save"
    for cell in cli(command, "--json").json["cells"]:
        edges = [seat["win_rate"]["value"] - 1 / len(cell["seats"]) for seat in cell["seats"]]
        assert [edge["value"] for edge in cell["edges"]] == pytest.approx(edges)
    text = cli(command).out
    assert ("seat 3 edge" in text, "stuck turns" in text, "seat 1's share" in text) == (True, True, False)


def test_pictures_have_units_and_keep_their_arrows_on_the_board():
    position = "red:S,3,14,58 blue:S,S,20,40"
    figure = simsorry.moves(position, card=11).plot()
    figure.draw_without_rendering()
    arrows = [(ax, note.arrow_patch) for ax in figure.axes for note in ax.texts if getattr(note, "arrow_patch", None)]
    assert len(arrows) > 8
    assert all(ax.bbox.padded(2).containsy(arrow.get_window_extent().y1) for ax, arrow in arrows)
    assert simsorry.advise(position, card=11, games=20).plot().axes[1].get_title().startswith("1. ")
    for ax in simsorry.ask(change={"pawns": 2}, games=24).plot().axes:
        assert re.fullmatch(r"\w.+ \(bars: 95% intervals\)", ax.get_xlabel())
