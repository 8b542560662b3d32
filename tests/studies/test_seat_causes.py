"""The order of play and the place round the board are measured apart, and each gap is put down to its own cause."""

from pathlib import Path

import pytest
from helpers import write

import simsorry
from simsorry.rules.loading import load_rules
from simsorry.studies.seat_causes import lot_of

pytestmark = pytest.mark.usefixtures("with_shared_fits")

pytestmark = pytest.mark.usefixtures("without_pictures")

THREE = {"players": 3, "pawns": 2}
# A lone pawn runs a short way Home with nothing to stop it, so the order counts for much and the place for nothing.
RACE = {
    "pawns": 1,
    "start_on_entry": True,
    "overshoot": "home",
    "board.slides": [],
    "deck": "4=0,11=0,sorry=0",
    "board.side_length": 6,
}


def figures_in(found):
    return {figure["label"]: figure["estimate"] for figure in found["figures"]}


@pytest.mark.parametrize(
    ("edition", "settings", "lot"),
    [
        ("classic", {}, None),
        ("classic", {"players": 2}, None),
        ("classic", {"players": 3}, "place"),
        ("classic", {"players": 3, "board.sides": 3}, None),
        ("classic", {"seats": "red,blue"}, "place"),
        ("classic", {"seats": "green,blue"}, None),
        ("classic", {"players": 5, "board.sides": 6}, "place"),
        ("classic", {"seats": "red,yellow,orange", "board.sides": 6}, None),
        ("partnership", {}, None),
        ("partnership", {"board.sides": 5}, "place"),
        ("classic", {"opening.blue": "H"}, "opening"),
        ("classic", {"players": 2, "opening.red": "H", "opening.yellow": "H"}, None),
        ("classic", {"players": 3, "opening.blue": "H"}, "place and opening"),
        ("express", {"players": 3}, None),
        ("express", {"dice.1": "red,red,blue,yellow,green,wild"}, "colour"),
    ],
)
def test_what_else_sets_the_seats_apart(edition, settings, lot):
    assert lot_of(load_rules(edition, **settings)) == lot


@pytest.mark.parametrize(
    ("edition", "settings"),
    [
        ("classic", THREE),
        ("classic", RACE | {"seats": "red,blue"}),
        ("classic", RACE | {"players": 5, "board.sides": 6, "places": True}),
        ("partnership", {"pawns": 1, "board.sides": 5, "hand": 2}),
    ],
)
def test_each_cause_is_the_mean_over_tables_at_which_another_colour_begins(edition, settings):
    rules = load_rules(edition, **settings)
    found = list(figures_in(simsorry.ask("first", rules=rules, games=30_000, panel=False).to_dict()).values())
    sides, seats = len(found) // 2, rules.seats
    order, place = [0.0] * sides, [0.0] * sides
    for first in range(len(seats)):
        turned = {"seats": seats[first:] + seats[:first]}
        run = simsorry.simulate(rules=rules, settings=turned, games=30_000 // len(seats), seed=first + 1, save=False)
        for turn, seat in enumerate(run.to_dict()["seats"][:sides]):
            order[turn] += seat["win_rate"]["value"] / len(seats)
            place[(first + turn) % sides] += seat["win_rate"]["value"] / len(seats)
    assert [each["value"] + 1 / sides for each in found] == pytest.approx(order + place, abs=0.012)


def test_with_three_players_the_place_is_blamed_and_not_the_order():
    found = simsorry.ask("first", settings={"players": 3}, games=24_000, panel="greedy,casual").to_dict()
    figures = figures_in(found)
    assert -0.015 < figures["going first"]["low"] < 0 < figures["going first"]["high"] < 0.015
    assert max(figures["the place of red"]["high"], found["effects"][0]["difference"]["high"]) < -0.02
    assert f"going first is worth {figures['going first']['value'] * 100:+.2f} points" in found["answer"]
    assert "the place of yellow is worth +" in found["answer"]
    assert "The worth of going first" in found["answer"]
    assert all(abs(each["leading"]["estimate"]["value"]) < 0.01 for each in found["panel"].values())


def test_a_question_about_places_leads_with_them():
    own = write("q.toml", '[[question]]\nid = "sit"\nquestion = "Where?"\nmethod = "seats"\nabout = "place"')
    found = simsorry.ask("sit", questions=own, settings=THREE, games=6000, panel="greedy,casual").to_dict()
    assert found["answer"].startswith("The places round the board differ")
    assert "The worth of the place of yellow" in found["answer"]


def test_a_head_start_is_not_taken_for_the_worth_of_going_first():
    settings = {"players": 2, "pawns": 2, "opening.red": "H"}
    found = simsorry.ask("first", settings=settings, games=6000, panel=False).to_dict()
    assert figures_in(found)["going first"]["high"] < 0.03 < 0.1 < figures_in(found)["the opening of red"]["low"]


def test_the_conclusion_on_going_first_leaves_out_the_place():
    own = write(
        "q.toml",
        '[[question]]\nid = "sure"\nquestion = "Sure?"\nmethod = "assumptions"\n'
        '[question.alternatives]\n"three sides" = { "board.sides" = 3 }',
    )
    found = simsorry.ask("sure", questions=own, settings={"players": 3}, games=24_000, panel=False).to_dict()
    assert "going first is worth under a point, or is too close to call; that survives" in found["answer"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "words", "cure"),
    [
        (THREE, "(yellow) is favoured because of its place round the board:", "ask --change board.sides=3"),
        (RACE | {"players": 2}, "(red) is favoured because of the order of play:", "design"),
        ({"players": 2, "pawns": 2, "opening.red": "H"}, "(red) is favoured because of its opening:", "ask first"),
    ],
)
def test_the_scorecard_names_the_cause(settings, words, cure, monkeypatch):
    fairness = [each for each in simsorry.answers.balance.TOPICS if "fairness" in each.title.lower()]
    monkeypatch.setattr("simsorry.answers.balance.TOPICS", fairness)
    found = simsorry.report(settings=settings, games=6000, panel=False, out="seats.md").to_dict()
    verdicts = {each["topic"]: each["text"] for each in found["verdicts"]}
    assert words in verdicts[f"fairness with {settings['players']} players"]
    assert f"```\nsimsorry {cure}" in Path("seats.md").read_text()
    sizes = found["sections"][1]
    assert "3 players, going first" in [figure["label"] for figure in sizes["figures"]["classic"]]
