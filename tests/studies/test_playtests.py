"""Files of playtests, the pace that fits them, and the search for even seats."""

import datetime

import numpy as np
import openpyxl
import pytest
from helpers import write

import simsorry
from simsorry.api.call import Call
from simsorry.rules.loading import load_rules
from simsorry.stats.small_samples import student_t
from simsorry.stats.summaries import outcome_of
from simsorry.studies.playtest_files import Playtest, PlaytestFile, read_playtests
from simsorry.studies.playtests import Model, beside_the_models

pytestmark = pytest.mark.usefixtures("with_shared_fits")

CLEAN = "players,minutes,turns,winner\n4,25,190,blue\n2,65,,red\n"
GAMES = [(4, 25, 190, 1), (2, 65, None, 0)]


def read(name):
    found = read_playtests(simsorry.files.user_path(name), [load_rules("classic")])
    return [(game.rules.players, game.minutes, game.turns, game.winner) for game in found.games]


def workbook(name, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(name)
    return name


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffSpring playtests\r\n\r\nDate; # Players ;Duration (min);Total turns;Won by\r\n"
        "May;4;25,0;190;Blue\r\n;2;65;-;1\r\n",
        "Players\tTime\tTurns\tWinner\n4 players\t0:25\t190\tseat 2\n2\t1:05:00\t\tRED\nTotal\t1:30\t\t\n",
        "people,length (s),turns,winner\n4,1500,190,P2\n2,3900,n/a,red",
        "players,time,turns,winner\n4,25:00,190,blue\n2,65:00,,red",
        "# our games\n# players,time,turns,winner\n4,25:00,190,blue\n2,1:05:00,,red",
        "players,time (mm:ss),turns,winner\n4,25:00,190,blue\n2,1:05:00,,red",
        "players,time,turns,winner\n4,25:00:00,190,blue\n2,65:00:00,,red",
        "players,time,duration,turns,winner\n4,19:30,25 min,190,blue\n2,20:15,1h 5m,,red",
    ],
)
def test_a_file_as_people_keep_it_reads_like_a_clean_one(text):
    assert read(write("games.csv", text)) == GAMES


def test_playtests_and_decks_come_from_workbooks_too():
    rows = [4, datetime.time(0, 25), 190.0, "blue"], [2, datetime.timedelta(minutes=65), None, 1]
    assert read(workbook("games.XLSX", ["Our games"], [], ["Players", "Length", "Turns", "Winner"], *rows)) == GAMES
    deck = workbook("deck.xlsx", ["Card", "Copies"], [6, 4], ["Sorry!", 0])
    assert load_rules("classic", deck=deck) == load_rules("classic", deck="6=4,sorry=0")


def test_a_bad_row_is_named_and_a_file_without_a_good_one_is_refused(cli):
    outcome = cli("playtests --games 100 --json", write("games.csv", CLEAN + "\n4,ages\n9,20\n"))
    assert ([each["row"] for each in outcome.json["unread"]], outcome.json["playtests"]) == ([5, 6], 2)
    assert "row 5 is left out" in outcome.err
    for name, text in (("a.csv", "players,minutes\n4,ages"), ("b.csv", "a,b\n1,2"), ("c.xlsx", "no"), ("d.ods", "")):
        outcome = cli("playtests", write(name, text))
        assert (outcome.status, outcome.err.count("\n"), name in outcome.err) == (2, 1, True)


def test_students_t_is_that_of_the_tables():
    assert [student_t(freedom) for freedom in (1, 2, 11, 100)] == pytest.approx([12.706, 4.303, 2.201, 1.984], abs=2e-3)


@pytest.mark.parametrize(("has_turns", "mood"), [(False, 0), (True, 0), (False, 0.2), (True, 0.2)])
def test_the_interval_of_twelve_playtests_covers_the_pace(has_turns, mood, monkeypatch):
    """Each evening has a pace of its own, which varies by `mood`, and people note whole minutes."""
    monkeypatch.setattr("simsorry.studies.playtests._needed", lambda spread: 0)
    rules, trials, pace, chance = load_rules("classic"), 1000, 8, np.random.default_rng(0)
    with Call() as call:
        lab = call.lab(1)
        models = {rules: Model.of(outcome_of(lab.tally([lab.equals(rules, "greedy")], 20_000), 0))}
    real = simsorry.simulate(games=12 * trials, seed=2, save=False).to_pandas()
    minutes = np.round(real["cards"] * pace / 60 * chance.lognormal(-(mood**2) / 2, mood, len(real)))
    games = [Playtest(0, rules, *each, None) for each in zip(minutes, real["turns"] * has_turns, strict=True)]
    found = [
        beside_the_models(PlaytestFile("", games[at : at + 12], {}, True), models, "greedy", 0)
        for at in range(0, len(games), 12)
    ]
    assert 0.93 <= np.mean([each.seconds.low <= pace <= each.seconds.high for each in found]) <= 0.97
    assert np.mean([each.disagrees for each in found]) < 0.07


def test_games_far_longer_than_the_models_disagree_with_it():
    found = simsorry.playtests(write("games.csv", "players,minutes,turns\n" + "4,90,700\n4,80,650\n" * 3), games=500)
    assert found.to_dict()["disagrees"]
    assert "of the model's turns" in " ".join(str(found).split())


def test_minutes_at_a_measured_pace_include_its_error(cli):
    write("games.csv", "players,minutes\n4,30\n4,45\n4,38")
    pace = cli("playtests games.csv --json").json["seconds_per_card"]
    exact = cli(f"run --games 2000 --pace {pace['value']}/card --out a --json").json["minutes"]
    measured = cli("summary a --pace games.csv --json").json["minutes"]
    assert measured == pytest.approx({end: exact[end] * pace[end] / pace["value"] for end in exact})
    for command in ("compare greedy random", "sweep --vary pawns=1,2"):
        assert "minutes" in cli(f"{command} --games 48 --pace games.csv").out


@pytest.mark.slow
def test_even_seats_are_even_in_games_that_the_search_never_saw(cli):
    found = cli("ask even-seats --players 3 --pawns 2 --panel kind --games 240k --out even.toml --json").json
    assert found["figures"][0]["estimate"]["low"] > 0.03
    seats = cli("run --rules even.toml --players 3 --seed 7 --games 100k --json").json["seats"]
    assert all(abs(seat["win_rate"]["value"] - 1 / 3) < 0.015 for seat in seats)
    assert "kind" in found["panel"]
    assert load_rules("even.toml", players=4).identity() == load_rules("classic", pawns=2).identity()


def test_a_start_that_fresh_games_do_not_show_to_be_fairer_is_not_advised(cli):
    found = cli("ask even-seats --players 3 --pawns 1 --set board.sides=3 --no-panel --games 480 --json").json
    assert (found["for_players"], "no other start is shown to be fairer" in found["answer"]) == ({"3": {}}, True)


@pytest.mark.parametrize(
    ("rows", "warning"),
    [("4,35\n4,350\n4,41\n4,30", "row 3 is far from"), ("4,0.5\n4,0.75", "Time (h)"), ("4,35\n4,60\n4,20", "")],
)
def test_a_length_that_is_probably_mistyped_is_told_of(rows, warning, cli):
    said = cli("playtests --games 100", write("games.csv", f"players,minutes\n{rows}")).err
    assert warning in said if warning else not said
