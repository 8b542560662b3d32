"""Every command that a result prints reads back as the rules that the result is about."""

import re
import shlex
from pathlib import Path

import pytest
from helpers import write

import simsorry
from simsorry import Rules
from simsorry.rules.options import command_line, grid_options, rules_options
from simsorry.runs.request import read_vary

pytestmark = pytest.mark.usefixtures("with_shared_fits")

pytestmark = pytest.mark.usefixtures("without_pictures")

SLIDES = [{"first": first, "last": first + 1, "riders": "all"} for first in (0, 2, 5, 8, 11)]
AWKWARD = [
    ("classic", {"board.slides": SLIDES}),
    ("classic", {"board": {"slides": [], "safe": (3, 7), "side_length": 12}}),
    ("classic", {"Pawns Per Player": "3", "players": 2.0, "Max-Turns": 500}),
    ("classic", {"cards": {"Tall Poppy": {"copies": 3, "push": 10}, "7": {"split": False}}}),
    ("classic", {"cards": {'Mr. O\'Neil, "$5" `x`!?': {"copies": 2, "back": 2}}}),
    ("classic", {"cards.a=b.copies": 2, "cards.a=b.forward": 9}),
    ("classic", {"cards": {"a,b": {"forward": 9}}, "deck": {"a,b": 3, 4: 0}}),
    ("classic", {"deck": {1: 7, "Sorry!": 0}, "cards.2.again": False}),
    ("classic", {"deck": "my deck.csv"}),
    ("classic", {"seats": ("yellow", "green", "blue"), "opening": {"blue": ["H", "blue.entry+3"]}}),
    ("classic", {"opening.red": "H,4", "opening.blue": 20}),
    ("classic", {"name": "007", "about": "", "assumed": ["one, or two", "[three]"]}),
    ("classic", {"name": 'Zoë\'s \\ "game" $HOME', "assumed": "12"}),
    ("modern", {"hand": 2, "slide_riders": "none"}),
    ("partnership", {"teams": False, "players": 3}),
    ("maedn", {"board.safe": [], "opening": None}),
    ("express", {"dice": [["red", "blue", "yellow", "green", "wild", "sorry"]] * 4}),
    ("express", {"dice.2": ["red", "blue", "wild"], "players": 2}),
    ("it's mine.toml", {"pawns": 2}),
    ("-own deck.toml", {"players": 3}),
    (Path("modern"), {}),
]


@pytest.fixture(autouse=True)
def with_files():
    write("my deck.csv", "card,copies\n6,4")
    write("it's mine.toml", 'base = "retro"\nseats = ["blue", "green"]\n[cards."1.5"]\ncopies = 2\nforward = 2')
    write("-own deck.toml", "[cards.1]\ncopies = 9\nstart = true\nforward = 1\n[cards.6]\ncopies = 9")
    write("modern", "pawns = 1")


def game_of(rules):
    """A card with no copies is no part of the game, and a description is no rule."""
    data = rules.to_dict() | {"about": ""}
    return data | {"cards": {name: card for name, card in data.get("cards", {}).items() if card["copies"]}}


class Read(BaseException):
    """Carries a command's arguments out past the handlers of the command line."""


@pytest.fixture
def rules_of(cli, monkeypatch):
    """Gives the rule sets that a printed command would play, without playing them."""

    def stop(*arguments, **keywords):
        raise Read(keywords)

    def read(command):
        assert "\n" not in command
        with monkeypatch.context() as patched, pytest.raises(Read) as caught:
            for call in ("report", "ask", "design", "count", "replay"):
                patched.setattr(simsorry, call, stop)
            cli(command.removeprefix("simsorry "))
        [given] = caught.value.args
        sources = given["rules"] if isinstance(given["rules"], list) else [given["rules"] or "classic"]
        rule_sets = [Rules.load(source, **given.get("settings") or {}) for source in sources]
        return [game_of(Rules.load(rules, **given.get("change") or {})) for rules in rule_sets]

    return read


@pytest.mark.slow
@pytest.mark.parametrize(("source", "settings"), AWKWARD, ids=str)
def test_rules_are_read_back_from_their_options(source, settings, rules_of):
    rules = Rules.load(source, **settings)
    for given in ((source, settings), (rules, None), (Rules.load(source), settings)):
        for command in ("report", "ask", "design"):
            words = [command, *(["first"] if command == "ask" else []), *rules_options(*given)]
            assert rules_of(command_line(words)) == [game_of(rules)]


@pytest.mark.parametrize(("source", "settings"), [AWKWARD[at] for at in (0, 2, 4, 9, 18)], ids=str)
def test_answers_print_their_rules(source, settings, rules_of):
    rules, few = Rules.load(source, **settings), {"games": 24, "panel": False}
    for question in ("first", "how often is a 7 split"):
        found = simsorry.ask(question, rules=source, settings=settings, **few).to_dict()
        assert rules_of(found["understood"]) == [game_of(rules)]
    example = simsorry.count("turn = 2", rules=rules, games=4).to_dict()["example"]
    assert rules_of(example["command"]) == [game_of(rules)]
    changed = simsorry.ask(change=settings, rules=source, **few).to_dict()
    assert rules_of(changed["understood"]) == [game_of(rules)]


def test_rules_from_python_are_named_where_the_question_has_its_own_edition():
    found = simsorry.ask("modern-assumptions", rules=Rules.load("classic"), games=2, panel=False).to_dict()
    assert "--rules classic" in found["understood"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "sources", [["classic"], [Rules.load("retro", pawns=3)], ["retro", "modern"], [Rules.load(pawns=2), "modern"]]
)
def test_a_report_with_slides_is_made_again_by_its_command(sources, rules_of, monkeypatch):
    kept = [each for each in simsorry.answers.balance.TOPICS if each.title in ("Length", "Fairness at each table size")]
    monkeypatch.setattr("simsorry.answers.balance.TOPICS", kept)
    settings = {"board.slides": SLIDES, "name": "it's $1"}
    found = simsorry.report(rules=sources, settings=settings, games=48, pace=90, panel=False, out="a b.md").to_dict()
    wanted = [game_of(Rules.load(source, **settings)) for source in sources]
    assert rules_of(found["repeat"]) == wanted
    *cures, repeat = re.findall(r"```\n(simsorry .*)\n```", Path("a b.md").read_text())
    assert (repeat, [cure.split()[1] for cure in cures]) == (found["repeat"], ["design"] * len(sources))
    assert [rules for cure in cures for rules in rules_of(cure)] == wanted


def test_a_report_on_a_folder_that_looks_like_an_option(cli):
    simsorry.simulate(games=4, out="-run")
    assert cli(simsorry.report("-run", out="a.md").to_dict()["repeat"].removeprefix("simsorry ")).status == 0


@pytest.mark.parametrize(
    "axes",
    [{"pawns": [1, 2, 3]}, {"opening.red": ["H,4", "H"]}, {"board.slides": [[], SLIDES]}, {"jump_own": [True, False]}],
)
def test_a_grid_is_read_back_from_its_options(axes):
    assert read_vary(shlex.split(command_line(grid_options(axes)))[2::2]) == axes
