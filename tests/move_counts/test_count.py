"""`count`: its figures against the table itself, its intervals, and what a condition cannot do."""

import math
import subprocess
import sys

import duckdb
import numpy as np
import pytest
from helpers import SHORT, write

import simsorry
from simsorry import InputError
from simsorry.rules.editions import EDITIONS
from simsorry.rules.loading import load_rules
from simsorry.stats.frequencies import SERIES, Sums

FEW = {"settings": SHORT, "games": 200}


def counted(where, **more):
    return simsorry.count(where, **more).to_dict()


def by_hand(moves, where, given="true"):
    """Straight from the exported table, with DuckDB's own reading of the condition."""
    [found] = duckdb.sql(f"""
        SELECT count(*), sum(hits), sum(seen), count(*) FILTER (hits > 0), avg(won[1]::INT)
        FROM (
            SELECT count(*) FILTER (({where}) AND ({given})) hits, count(*) FILTER ({given}) seen,
                list(mover_wins ORDER BY step) FILTER (({where}) AND ({given})) won
            FROM moves GROUP BY game
        )""").fetchall()
    games, hits, seen, games_with, won = found
    return games, hits, games_with / games, hits / games, hits / seen if seen else None, won


def figures(found):
    estimates = (found[key]["value"] for key in ("games_with", "per_game", "share", "mover_wins"))
    return pytest.approx((found["games"], found["matches"], *estimates))


@pytest.mark.slow
@pytest.mark.parametrize("edition", EDITIONS)
def test_counts_are_those_of_the_table(edition):
    settings = {"max_turns": 20 if edition == "express" else 200}
    run = simsorry.simulate("random", rules=edition, settings=settings, games=150)
    moves, where, given = run.trace().read_all(), "options > 2 and lead < 0", "own_turn > 2"
    fresh = counted(where, given=given, by="card", rules=edition, settings=settings, strategy="random", games=150)
    assert by_hand(moves, where, given) == figures(fresh)
    assert by_hand(moves, where, given) == figures(counted(where, given=given, run=run))
    assert len(fresh["groups"]) >= (5 if edition == "shakin" else 6)
    for group in fresh["groups"]:
        assert by_hand(moves, where, f"{given} and card = '{group['value']}'") == figures(group)
    has_no_home = edition in ("shakin", "revenge", "sliders")
    ending = f"game_turns > 15 and {'winner = 0' if has_no_home else 'home_0 > 0'}"
    assert by_hand(moves, ending) == figures(counted(ending, run=run))


@pytest.mark.parametrize(
    "where",
    [
        "card in ('1', '2') and not started",
        "lead not between -5 and 5 or options % 2 = 0",
        "case when slid then 2 else bumped end * 3 > abs(-2.5)",
        "pawns[1] < list_min(pawns_after[5:8]) and len(pawns) = 16",
        "list_contains(pawns, 0) and list_sum(pawns) / 7 > 50",
        "if(rank = 1, turn // 10, least(turn, 3)) = 3 and strategy like 'gr%'",
        "mover_wins is not true and coalesce(winner, -1) <> 2",
        "slid::int + bumped >= 2 -- a comment",
    ],
)
def test_a_condition_means_what_it_does_to_duckdb(where):
    run = simsorry.simulate(settings={"max_turns": 250}, games=30)
    expected = by_hand(run.trace().read_all(), where + "\n")
    assert expected[1] > 0
    assert expected == figures(counted(where, run=run))


def test_someone_starts_in_the_first_round_as_often_as_the_deck_says():
    exact = 1 - math.comb(36, 4) / math.comb(45, 4)
    found = counted("turn <= 4 and started", settings={"max_turns": 4}, games=400_000)["games_with"]
    assert round(exact, 5) == 0.60465
    assert abs(found["value"] - exact) < found["high"] - found["low"] < 0.0031


def test_the_answer_does_not_depend_on_threads_or_pieces(monkeypatch):
    asked = {"by": "rank", "strategy": ["greedy", "random"], "rotate": True, "vary": "pawns=1,2", "games": 3000}
    one = counted("bumped > 0", **asked, threads=1)
    monkeypatch.setattr("simsorry.move_counts.counts._DEALS_WITH_GROUPS", 333)
    assert counted("bumped > 0", **asked, threads=3) == one
    assert [cell["set"] for cell in one["cells"]] == [{"pawns": 1}, {"pawns": 2}]


def test_intervals_are_over_deals_not_moves_or_seatings():
    """All moves of a game agree on its length, and two copies of a strategy play a deal alike in both seatings."""
    games = counted("game_turns > 40", **FEW)
    assert games["share"]["high"] - games["share"]["low"] > 0.8 * (
        games["games_with"]["high"] - games["games_with"]["low"]
    )
    twins = counted("game_turns > 40", strategy=["greedy", "GREEDY"], rotate=True, settings=SHORT, games=400)
    assert twins["games"] == 400
    assert twins["games_with"] == pytest.approx(games["games_with"])


@pytest.mark.slow
def test_intervals_cover_the_truth():
    asked = {"given": "card = 7", "settings": SHORT}
    truth = counted("slid", games=200_000, seed=999, **asked)
    runs = [counted("slid", games=500, seed=seed, threads=1, **asked) for seed in range(100)]
    for key in ("games_with", "per_game", "share", "mover_wins"):
        assert sum(run[key]["low"] <= truth[key]["value"] <= run[key]["high"] for run in runs) >= 88
        spread = np.std([run[key]["value"] for run in runs])
        assert np.mean([run[key]["high"] - run[key]["low"] for run in runs]) == pytest.approx(3.92 * spread, rel=0.25)


def test_an_event_that_is_never_seen_has_an_upper_bound():
    found = counted("bumped > 1", **FEW)
    assert (found["matches"], found["example"], found["mover_wins"]["value"]) == (0, None, None)
    assert found["games_with"]["high"] == pytest.approx(3.84 / 203.84, rel=0.01)
    assert min(found[key]["high"] for key in ("per_game", "share")) > 0
    assert "never seen" in found["answer"] and "up to 1.9% of games" in found["answer"]
    assert "no share" in counted("slid", given="turn < 0", **FEW)["answer"]


def test_the_sentence_leads_with_what_was_asked():
    assert "of 200 games:" in counted("slid", **FEW)["answer"].split(". ")[0]
    given = counted("slid", given="card = 4", **FEW)["answer"]
    assert "moves where card = 4" in given.split(". ")[0] and "need not come from it" in given
    for more in ({}, {"given": "card = 4"}):
        ending = counted("minutes > 5", **more, **FEW)["answer"]
        assert "games" in ending and "moves" not in ending and "times a game" not in ending
    assert "too close to call" in counted("slid", by="game % 3", **FEW)["answer"]
    assert "did not finish" in counted("slid", settings={"max_turns": 9}, games=50)["answer"]


@pytest.mark.parametrize(
    "options",
    [
        "--seed 5 --rules modern --set cards.7.split=false --deck 6=2 --strategy expert",
        "--strategy kind --strategy random --rotate",
        "--vary rules=rivals,points --vary pawns=2,3",
        "--run saved",
    ],
)
def test_the_example_is_real_and_its_command_shows_it(cli, options):
    cli("compare greedy random --games 40 --out saved")
    found = cli(f"count 'bumped > 0 and turn > 5' --games 40 --json {options}").json
    for example in (cell["example"] for cell in found.get("cells", [found])):
        assert "bumps" in example["words"]
        assert example["words"] in " ".join(cli(example["command"].removeprefix("simsorry ")).out.split())


def test_rules_from_python_reach_the_example(cli):
    rules = load_rules(
        "classic", players=3, cards={"7": {"split": False}}, board={"slides": [{"first": 6, "last": 12}]}
    )
    example = counted("slid", rules=rules, games=5)["example"]
    assert example["words"] in " ".join(cli(example["command"].removeprefix("simsorry ")).out.split())


def test_precision_stops_when_it_is_reached():
    found = counted("game_turns > 40", settings=SHORT, precision="1%")
    assert found["games_with"]["high"] - found["games_with"]["low"] <= 0.02
    assert 10_000 < found["games"] < 60_000


def test_cards_are_text_that_a_number_can_name(cli):
    sevens = counted("card = '7'", **FEW)["matches"]
    assert {
        counted(where, **FEW)["matches"] for where in ("card = 7", "7 = CARD", "card in (7)", "card = \u201807\u2019")
    } == {sevens}
    high = counted("card in (8, 10, 11, 12)", **FEW)["matches"]
    assert {counted(where, **FEW)["matches"] for where in ("card > 7", "card > '7'", "not card <= 7")} == {high}
    assert "leaves out sorry" in cli("count 'card > 7' --games 5").err
    assert counted("card = 'Sorry!'", **FEW)["matches"] == counted("card = 'sorry'", **FEW)["matches"] > 0
    assert counted("bumped / bumped_own > 1", **FEW)["matches"] == 0


@pytest.mark.parametrize(
    ("where", "says"),
    [
        ("bumpd > 0", "did you mean 'bumped'"),
        ("color = 'red'", "did you mean 'colour'"),
        ("card = sorry", "single quotes"),
        ('card = "sorry"', "single quotes"),
        ("card = 'sory'", "did you mean 'sorry'"),
        ("action = 'switch'", "unknown action"),
        ("winner = 'red'", "seats count from 0"),
        ("winner = null", "IS NULL"),
        ("action > 'pass'", "not a number"),
        ("1 < turn < 5", "AND"),
        ("pawns[0] = 1", "count from 1"),
        ("card", "neither true nor false"),
        ("turn >", "one expression"),
        ("", "give text"),
        ("turn * 1000000 * 1000000 * 1000000 * 1000000 > 0", "simplify"),
        ("len(range(100000000)) > turn", "cannot be used"),
        ("len(repeat('x', 2000000000)) > 0", "cannot be used"),
        ("random() < 0.5", "cannot be used"),
        ("getenv('HOME') = 'x'", "cannot be used"),
        ("current_setting('threads') = 1", "cannot be used"),
        ("(select count(*) from read_csv('mine.csv')) > 0", "cannot be used"),
        ("exists (from 'mine.csv')", "cannot be used"),
        ("true from read_csv('mine.csv')", "one expression"),
        ("true; copy (select 1) to 'made.csv'", "cannot be used"),
        ("true; from 'mine.csv'", "one expression"),
        ("true) or (true", "one expression"),
        ("true, true", "one expression"),
        ("true as x", "one expression"),
        ("distinct true", "one expression"),
        ("sum(turn) > 1", "cannot be used"),
        ("lag(turn) over () > 1", "cannot be used"),
        ("list_transform(pawns, x -> x)[1] > 0", "cannot be used"),
        ("main.abs(turn) > 0", "cannot be used"),
        ("* is null", "cannot be used"),
        ("#1 > 0", "cannot be used"),
        ("$1 > 0", "cannot be used"),
        ("_row > 0", "unknown column"),
        ("turn::int[100000000] is null", "cannot be used"),
        ("strategy like '%a%a%a%a%a%b'", "LIKE"),
        ("case " * 20 + "turn" + " when 1 then 1 when 2 then 2 end" * 20, "CASE"),
        ("(" * 30 + "turn" + " between 0 and 1)" * 30, "too involved"),
        ("1/(" * 40 + "turn" + ")" * 40, "too involved"),
        ("abs(" * 190 + "turn" + ")" * 190 + " > 0 and x", "simplify|unknown"),
        ("true or " * 200 + "true", "limit"),
    ],
)
def test_what_is_no_condition_is_refused_in_a_line(cli, tmp_path, where, says):
    write("mine.csv", "a\n1\n")
    for asked in ({"where": where}, {"where": "true", "given": where}):
        with pytest.raises(InputError, match=says) as refusal:
            simsorry.count(**asked, games=2)
        assert "\n" not in str(refusal.value)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.csv"]


def test_text_in_a_condition_stays_text():
    assert counted("card = 'x'') or (true --' or strategy = '$$'", **FEW)["matches"] == 0


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("count slid --rules express", "Express has no column slid"),
        ("count 'home_3 > 0' --players 3", "a game of 3 has no column home_3"),
        ("count true --by game --games 2000", "over 1,000 values"),
        ("count true --by pawns", "a list cannot name a group"),
        ("count true --run r --players 2", "brings its own rules"),
        ("count --by card", "nothing to count"),
        ("count true --pace 0", "pace"),
    ],
)
def test_refusals(cli, command, says):
    status, out, err = cli(command)
    assert (status, out, says in err, err.count("\n")) == (2, "", True, 1)


def test_a_question_file_can_count_and_cannot_do_more(cli):
    entry = (
        '[[question]]\nid = "q"\nquestion = "Slides?"\nmethod = "count"\nwhere = "{}"\ngiven = "card = 4"\nby = "seat"'
    )
    answer = cli("ask q --games 50 --json --questions", write("q.toml", entry.format("slid"))).json
    assert answer["groups"] == cli(answer["understood"].removeprefix("simsorry "), "--json").json["groups"]
    assert cli("ask q --questions", write("q.toml", entry.format("len(range(100000000)) > turn"))).status == 2


def test_the_listed_examples_run_and_plots_are_drawn(cli):
    for example in cli("count --json").json["examples"]:
        assert cli(example.removeprefix("simsorry "), "--games", 40, "--plot", "a.svg").status == 0
    curve = simsorry.count("slid", by="own_turn", **FEW)
    assert list(curve.plot().axes[0].lines[0].get_ydata()) == pytest.approx(list(100 * curve.summary()["share"]))


def test_duckdb_is_loaded_only_to_count():
    code = "import sys, simsorry; simsorry.ask('luck', games=8); simsorry.simulate(games=1).trace().read_all()"
    assert subprocess.run([sys.executable, "-c", f"{code}; sys.exit('duckdb' in sys.modules)"]).returncode == 0


def sums_of(matches, rows=200):
    """The sums of deals of one game each, with so many matches in each."""
    series = dict.fromkeys(SERIES, np.ones(len(matches))) | {"matches": matches, "games_with": matches > 0}
    series |= dict.fromkeys(("rows", "rows_given"), np.full(len(matches), rows))
    return Sums.over(np.array([series[name] for name in SERIES]))


@pytest.mark.parametrize("expected", [0.5, 2, 3, 5, 12])
def test_intervals_cover_rare_bursts_and_rare_exceptions(expected):
    rng, truth = np.random.default_rng(0), expected / 300
    runs = (rng.random((1000, 300)) < truth) * rng.geometric(1 / 15, (1000, 300))
    events, exceptions = [sums_of(run) for run in runs], [sums_of(200 - run) for run in runs]
    for sums, measure, value in [
        (events, "games_with", truth),
        (events, "per_game", truth * 15),
        (events, "share", truth * 15 / 200),
        (exceptions, "share", 1 - truth * 15 / 200),
    ]:
        assert np.mean([found.low <= value <= found.high for found in (s.estimate(measure) for s in sums)]) >= 0.93


@pytest.mark.parametrize("games", [1, 2, 3, 5, 10, 40])
def test_a_share_of_very_few_games_covers_every_chance(games):
    found = [sums_of(1.0 * (np.arange(games) < hits)).estimate("games_with") for hits in range(games + 1)]
    for chance in np.arange(0.005, 1, 0.005):
        covering = [hits for hits, each in enumerate(found) if each.low <= chance <= each.high]
        assert sum(math.comb(games, k) * chance**k * (1 - chance) ** (games - k) for k in covering) >= 0.94


def test_many_bursts_have_about_the_normal_interval():
    rng = np.random.default_rng(0)
    matches = (rng.random(10_000) < 0.05) * rng.geometric(1 / 15, 10_000)
    assert sums_of(matches).estimate("per_game").half_width == pytest.approx(1.96 * matches.std() / 100, rel=0.05)


def test_an_unseen_event_may_fill_a_game_even_if_nothing_was_given():
    moves = counted("true", **FEW)["per_game"]["value"]
    for given in (None, "turn < 0"):
        assert 3 * moves / 200 < counted("bumped > 1", given=given, **FEW)["per_game"]["high"] < 12 * moves / 200


def test_a_count_on_few_deals_says_so():
    asked = {"strategy": ["greedy", "random", "kind", "runner"], "rotate": True, "settings": {"pawns": 1}}
    assert "120 games rest on only 5 deals" in counted("slid", games=120, **asked)["answer"]
    assert "deals" not in counted("slid", games=1200, **asked)["answer"]


@pytest.mark.parametrize(
    ("options", "listed", "left_out"),
    [
        ("", {"slid", "could_wild", "place_0"}, set()),
        ("--rules shakin", {"card", "distance"}, {"slid", "could_wild", "at_home"}),
        ("--rules express", {"could_wild"}, {"slid"}),
        ("--players 2", {"slid", "home_1"}, {"could_wild", "home_2"}),
    ],
)
def test_the_list_of_columns_has_only_those_of_the_rules(options, listed, left_out, cli):
    in_json = {column["name"] for column in cli(f"count --json {options}").json["columns"]}
    in_text = set(cli(f"count {options}").out.replace(",", " ").split())
    for names in (in_json, in_text):
        assert (listed - names, left_out & names) == (set(), set())
