"""The rule sheet, the kit, the brief, the drawing of boards, and moves told by landmarks."""

import re
from pathlib import Path

import pytest
from generators import board_rules
from helpers import EFFECTS, write
from hypothesis import given, settings
from pypdf import PdfReader

import simsorry
from simsorry.answers.goal_table import Entry, GoalTable
from simsorry.games.pace import USUAL_PACE
from simsorry.kinds.board.pictures.layout import layout_of
from simsorry.kinds.registry import kind_of
from simsorry.render.goal_words import recommendation
from simsorry.rules.editions import editions_of
from simsorry.rules.loading import load_rules
from simsorry.stats.figures import Basis
from simsorry.stats.intervals import Estimate
from simsorry.studies.goals import Measurement, read_goal

pytestmark = pytest.mark.usefixtures("with_shared_fits")

MARKUP = '#panic() *a* <b>$x^$ @y "]'


def text_of(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def sheet(cli, options):
    return {each["subject"]: each["text"] for each in cli(f"rules --sheet --json {options}").json["sheet"]}


@pytest.mark.parametrize("edition", [*editions_of("board"), "express"])
def test_every_edition_has_a_sheet_that_names_each_card(edition, cli):
    rules, found = load_rules(edition), cli("rules --sheet --json", edition).json["sheet"]
    assert {"What you need", "Setting up", "A turn", "Winning"} <= {each["section"] for each in found}
    subjects = {each["subject"].lower().rstrip("!") for each in found}
    assert edition not in editions_of("board") or {card.name for card in rules.deck} <= subjects
    assert not re.search(r"[{}`_]|\.\.", " ".join(each["text"] for each in found))


def test_the_sheet_has_the_words_of_the_look_ups_in_the_games_own_terms(cli):
    for value in ("blocked", "home", "bounce"):
        said = kind_of(load_rules("classic", overshoot=value)).ruling("overshoot").in_force
        assert said.lower() in sheet(cli, f"--set overshoot={value}")["Reaching Home"].lower()
    trouble = " ".join(sheet(cli, "trouble").values())
    assert "peg" in trouble
    assert not re.search("pawn|card|slide", trouble)


def test_the_sheet_ends_with_what_differs_by_size_of_table(cli):
    found = cli("rules --sheet --json --set for_players.2.pawns=6").json["sheet"]
    assert [each["text"] for each in found if each["section"] == "With 2 players"] == [
        "Each player has 6 pawns of one colour."
    ]


@settings(max_examples=60)
@given(board_rules())
def test_any_board_is_drawn_in_one_piece_with_nothing_overlapping(rules):
    layout = layout_of(rules.board, rules.pawns)
    assert not layout.has_overlaps
    assert len(layout.quarters) == min(rules.board.sides, 6)
    for colour, quarter in enumerate(layout.quarters):
        route = layout.route(colour)
        assert abs(quarter.start - route[rules.board.entry_progress]) < 5
        assert abs(route[rules.board.track + 1] - route[rules.board.track]) < 5
    assert kind_of(rules).rule_sheet()


def test_a_kit_has_every_card_at_its_count_and_names_stay_text():
    rules = simsorry.Rules.load(EFFECTS, name=MARKUP, cards={"#x*y": {"copies": 7, "forward": 9}})
    made = simsorry.kit(rules, paper="Letter", out="deep/kit.pdf").to_dict()
    pages, copies = text_of("deep/kit.pdf"), sum(card["copies"] for card in rules.to_dict()["cards"].values())
    cards = " ".join(pages[-made["board_pages"] - -(-copies // 9) : -made["board_pages"]])
    assert (made["cards"], cards.count("#x*y")) == (copies, 7)
    assert MARKUP in pages[0]
    assert [float(side) for side in PdfReader("deep/kit.pdf").pages[0].mediabox[2:]] == pytest.approx([612, 792])
    assert all("The board: row" in page for page in pages[-made["board_pages"] :])


def test_a_kit_for_a_die_has_no_cards_and_a_bad_file_is_refused(cli):
    assert cli("kit --rules trouble --json").json["cards"] == 0
    for options in ("--out kit.png", "--paper a3"):
        outcome = cli(f"kit {options}")
        assert (outcome.status, outcome.err.count("\n")) == (2, 1)


def table_of(**minutes):
    """Gives a table for the goal of 20 minutes, in which each set of rules has these minutes, give or take 1."""

    def entry(value):
        basis = Basis(Estimate(0, 0, 0))
        measured = Measurement({"minutes": Estimate(value, value - 1, value + 1)}, {"minutes": basis}, 100)
        return Entry({}, measured, {}, measured)

    entries = {name: [entry(value)] for name, value in minutes.items()}
    return GoalTable([read_goal("minutes<=20")], True, entries, "greedy", USUAL_PACE)


@pytest.mark.parametrize(
    ("minutes", "recommended", "opening"),
    [
        ({"a": 25, "b": 15}, "b", "Choose b."),
        ({"a": 12, "b": 15}, "a", "Choose a."),
        ({"a": 14, "b": 15}, None, "It is too close to call between a and b."),
        ({"a": 19.5, "b": 30}, None, "It is too close to call whether a meets the goals."),
        ({"a": 25, "b": 30}, None, "None of these rule sets meets all the goals."),
        ({"a": 25}, None, "a does not meet the goals."),
    ],
)
def test_a_recommendation_says_only_what_the_games_show(minutes, recommended, opening):
    table = table_of(**minutes)
    assert (table.recommended, recommendation(table)[0]) == (recommended, opening)


def test_a_recommendation_names_every_goal_that_is_shown_to_be_missed():
    values = {"minutes": (25, 24, 26), "stuck": (0.2, 0.19, 0.21), "seat_gap": (0.04, 0, 0.08)}
    bases = dict.fromkeys(values, Basis(Estimate(0, 0, 0)))
    measured = Measurement({name: Estimate(*each) for name, each in values.items()}, bases, 100)
    goals = [*map(read_goal, ["minutes<=20", "stuck<=15%", "seat_gap<=1%"])]
    reason = recommendation(GoalTable(goals, True, {"a": [Entry({}, measured, {}, measured)]}, "greedy", USUAL_PACE))[1]
    assert re.search("figure for stuck turns.*also misses the goal on playing time.$", reason)


@pytest.mark.parametrize(
    ("text", "limit"),
    [("seat_gap<=1", 0.01), ("seat_gap <= 1.5 points", 0.015), ("stuck<=15", 0.15), ("minutes<=20min", 20)],
)
def test_a_goal_is_read_in_the_unit_of_the_results(text, limit):
    assert read_goal(text).limit == pytest.approx(limit)


def test_a_brief_has_the_figures_of_each_size_of_tables_own_rules(cli):
    write("short.toml", 'pawns = 1\nabout = "<script>*x*"\n[for_players.3]\npawns = 6')
    options = "--rules short.toml --rules classic --goal minutes<=15 --at players=2..3 --games 240 --no-panel"
    found = cli(f"report --brief {options} --out a.html --json --title", MARKUP).json
    met = {(row["rules"], row["set"]["players"]): row["meets_goals"] for row in found["goal_table"]}
    assert met == {("short", 2): True, ("short", 3): False, ("classic", 2): False, ("classic", 3): False}
    assert (found["recommended"], found["title"]) == (None, MARKUP)
    page = Path("a.html").read_text()
    assert ("<script>" in page, "<b>$" in page, "simsorry report" in page) == (False, False, False)
    assert cli(found["repeat"].removeprefix("simsorry "), "--json").json == found


@pytest.mark.parametrize("players", [2, 4])
def test_a_brief_tells_the_rules_of_each_size_of_table_in_words(players, cli):
    write("sized.toml", f"players = {players}\nhand = 2\npawns = 1\n[for_players.2]\npawns = 2")
    assert cli("report --brief --rules sized.toml --games 24 --no-panel --out a.md").status == 0
    by_size = "With 2 players: Each player has 2 pawns. With 3 or 4 players: Each player has one pawn."
    assert f"2 hidden cards, plays one and draws another. {by_size}" in Path("a.md").read_text()


@pytest.mark.parametrize("section", ["", "[for_players.2]", "for_players.3.pawns = 2"])
def test_a_brief_tells_unusual_seats(section, cli):
    write("near.toml", f'pawns = 1\n{section}\nseats = ["red", "blue"]')
    assert cli("report --brief --rules near.toml --games 24 --no-panel --out a.md").status == 0
    assert "The 2 players sit at red and blue." in Path("a.md").read_text()


@pytest.mark.slow
def test_a_brief_says_whose_facts_are_assumed_and_gives_a_long_description_the_spare_room(cli):
    write("long.toml", f'about = "{"It goes on. " * 120}That is all."')
    assert cli("report --brief --rules long.toml --rules ludo --games 24 --out brief.pdf").status == 0
    text = " ".join(text_of("brief.pdf"))
    assert ("That is all." in text, "For ludo, no rule sheet at hand confirms" in text) == (True, True)


def test_the_largest_brief_fits_two_pages(cli):
    names = [write(f"{'long name ' * 3}{at}.toml", f'base = "{EFFECTS}"\npawns = {1 + at % 3}') for at in range(8)]
    goals = ["minutes<=20", "stuck<=15%", "seat_gap<=1", "catch_up>=10%"]
    words = [*(f"--rules={name}" for name in names), *(f"--goal={goal}" for goal in goals)]
    assert cli("report --brief --at players=2..4 --games 48 --out a.pdf", *words).status == 0
    assert len(text_of("a.pdf")) == 2
    refused = cli("report --brief --at pawns=1..4", *words)
    assert (refused.status, "room for" in refused.err) == (2, True)


def test_a_goal_replaces_the_limit_in_a_full_report_and_commands_come_last(cli, without_pictures):
    def length(*goal):
        found = cli("report --rules express --games 240 --out a.md --json", *goal).json
        return next(each["verdict"] for each in found["verdicts"] if each["topic"].lower() == "length")

    assert (length("--goal=minutes<=500"), length("--goal=minutes<=0.5")) == ("good", "poor")
    text = Path("a.md").read_text()
    assert text.index("meets all") < text.index("verdict") < text.index("## Definitions") < text.index("```")


@pytest.mark.parametrize(
    ("position", "card", "told"),
    [
        (
            "green:red.corner red:S",
            11,
            "green's pawn on red's corner goes forward 11 to the 4th square before blue's corner",
        ),
        (
            "green:red.entry red:blue.corner-3",
            5,
            "green's pawn on red's entry goes forward 5 to the 5th square past red's entry, "
            "and slides to the 2nd square "
            "before blue's corner; red's pawn on the 3rd square before blue's corner goes back to Start",
        ),
        ("green:green.entry red:S", 4, "green's pawn on green's entry goes back 4 to green's corner"),
    ],
)
def test_a_position_with_landmarks_has_its_moves_told_by_them(position, card, told):
    assert simsorry.moves(position, turn="green", card=card).to_dict()["moves"][0]["landmarks"] == told


def test_landmarks_come_only_when_asked_for(cli):
    assert "corner" not in cli("moves 'red:14 blue:S' --card 1").out
    assert "blue's corner" in cli("moves 'red:14 blue:S' --card 1 --landmarks").out
    assert "entry" in cli("replay --deal 1 --pawns 1 --landmarks").out
    assert "entry" in cli("play greedy --pawns 2 --landmarks", typed="1\n" * 5).out
    assert cli("replay --deal 1 --rules express --landmarks").status == 2
