"""Questions in plain words: each is read as what it means, or refused."""

import json
import random
import re

import pytest
from helpers import ROOT, SHORT, write
from hypothesis import given
from hypothesis import strategies as st

import simsorry
from simsorry import InputError
from simsorry.answers.questions import catalogue, explicit_command
from simsorry.kinds.board.words.fixed_rules import FIXED_RULES
from simsorry.kinds.board.words.rulings import WORDED_SETTINGS
from simsorry.kinds.registry import kind_of
from simsorry.question_parsing import terms
from simsorry.question_parsing.resolving import resolve
from simsorry.question_parsing.rewrites import JOINS, QUANTITIES, SPELLINGS, rewritten
from simsorry.question_parsing.terms import phrases
from simsorry.rules.editions import editions_of
from simsorry.rules.loading import load_rules
from simsorry.studies.metrics import Cast

pytestmark = pytest.mark.usefixtures("with_shared_fits")

QUESTIONS = catalogue()
SAMPLE, WORDINGS, HUNTED = (
    [json.loads(line) for line in (ROOT / "tests/cases" / name).read_text().splitlines()]
    for name in ("questions.jsonl", "wordings.jsonl", "hunted.jsonl")
)


def meaning(text):
    try:
        asked = resolve(text, QUESTIONS, QUESTIONS, None, {})
        load_rules(asked.rules or "classic", **asked.settings)
    except InputError:
        return None
    command = explicit_command(asked, Cast(asked.strategy or "greedy", *asked.question.usual_skill), None, 0)
    return command.removeprefix("simsorry ").replace("ask --explain", "rule:")


@pytest.fixture
def quick_refusals(monkeypatch):
    """Finding the words in the way and the nearest questions is slow, and other tests read the message."""
    monkeypatch.setattr("simsorry.question_parsing.reading._in_the_way", lambda *_: [])
    monkeypatch.setattr("simsorry.question_parsing.resolving._not_understood", lambda *_: "")
    monkeypatch.setattr("simsorry.question_parsing.resolving._passages_for", lambda *_: [])


@pytest.mark.parametrize("cases", [WORDINGS, HUNTED], ids=["wordings", "hunted"])
def test_each_wording_means_what_it_should(cases, quick_refusals):
    assert {case["ask"]: meaning(case["ask"]) for case in cases} == {case["ask"]: case["means"] for case in cases}


@pytest.mark.parametrize(
    ("stage", "rewrite"),
    [pytest.param(stage, each, id=each.example) for stage in (SPELLINGS, QUANTITIES, JOINS) for each in stage],
)
def test_each_rewrite_is_needed_for_its_example(stage, rewrite):
    assert rewritten(rewrite.example, stage) == rewrite.result
    assert rewritten(rewrite.example, [each for each in stage if each is not rewrite]) != rewrite.result


def test_the_order_of_the_rewrites_means_nothing(monkeypatch):
    texts = [case["ask"] for case in WORDINGS + HUNTED]
    usual = [terms.terms_of.__wrapped__(text) for text in texts]
    for stage in ("SPELLINGS", "QUANTITIES", "JOINS"):
        monkeypatch.setattr(terms, stage, getattr(terms, stage)[::-1])
    assert [terms.terms_of.__wrapped__(text) for text in texts] == usual


def test_a_roll_comes_once_in_six():
    share = simsorry.ask("how often do I roll a 6 in trouble", games=400, panel=False).to_dict()["share"]
    assert share["low"] < 1 / 6 < share["high"] < 0.18


def test_a_sorry_card_counts_as_a_way_out_of_start():
    assert simsorry.ask("how often does a sorry card get a pawn out", games=50, panel=False).to_dict()["matches"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("case", SAMPLE, ids=lambda case: case["ask"])
def test_a_question_is_answered_as_its_explicit_command_is(case, cli):
    outcome = cli("ask --games 24 --json", case["ask"])
    if not case["means"]:
        assert (outcome.status, outcome.err.count("\n")) == (2, 1)
        assert not outcome.out or json.loads(outcome.out).keys() == {"command", "passages"}
        if case["ask"] in ("what if my son only had 2 pawns", "what if dad has to bump"):
            assert "a rule holds for every player" in outcome.err
        else:
            assert len(re.findall(r"[\w-]+ \([^)]+\?\)", outcome.err)) == 3
            assert all(word in outcome.err for word in ("cannot place", "--change", "count"))
        return
    answer, means = outcome.json, case["means"].replace("rule:", "ask --explain")
    assert answer["understood"] == f"simsorry {means} --games 24"
    assert answer.get("rule") == (case["means"][6:] if case["means"].startswith("rule:") else None)
    explicit = cli(means, "--games", 24, "--json").json["answer"]
    ours, theirs = (text.removeprefix("Yes. ").removeprefix("No. ") for text in (answer["answer"], explicit))
    if ours != answer["answer"] and theirs == explicit:
        # A yes or a no is followed by the same rule, and of the figures only by the change of length.
        rule, _, figures = ours.partition(" That changes a game by ")
        assert theirs.startswith(rule)
        assert figures.split(" in 24 games")[0] in theirs
    else:
        assert ours == theirs
    assert {"id", "question", "games", "effects", "figures", "seed", "strategy", "unfinished_share"} <= answer.keys()
    assert answer["understood"] in cli("ask --games 24", case["ask"]).out


@pytest.mark.slow
@pytest.mark.parametrize(
    "word", ["never", "chess", "17", "tuesdays", "not not", "my son", "by 2", "unless", "per turn"]
)
def test_one_more_word_with_a_meaning_is_never_passed_over(word, quick_refusals):
    """A look-up states the rule, so it alone may be asked in the negative, or with a number of squares."""
    chance = random.Random(0)
    for case in (case for case in SAMPLE + WORDINGS if case["means"]):
        words = case["ask"].rstrip("?.").split()
        words.insert(chance.randrange(1, len(words) + 1), word)
        if not (case["means"].startswith("rule:") and word in ("17", "tuesdays", "not not")):
            assert meaning(" ".join(words)) != case["means"], words


@given(
    st.lists(
        st.sampled_from([*map(" ".join, sorted(phrases())[::7]), "3", "7s", "a 4", "what if", "how often"]),
        max_size=7,
    )
    | st.lists(st.text())
)
def test_any_words_are_read_or_refused(words):
    found = meaning(" ".join(words))
    assert found is None or found.startswith(("ask ", "count ", "rule: "))


def test_a_refusal_names_the_words_and_the_nearest_questions():
    with pytest.raises(InputError, match=r"cannot place 'chess'; the nearest are first \("):
        simsorry.ask("is going first an advantage in chess")
    with pytest.raises(InputError, match=r"a rule holds for every player; .* or `ask handicap`"):
        simsorry.ask("what if my son only had 2 pawns")
    with pytest.raises(InputError, match="did you mean 'luck'"):
        simsorry.ask("lcuk")
    with pytest.raises(InputError, match="already has jump_own=true"):
        simsorry.ask("what if you could jump your own pawns")
    with pytest.raises(InputError, match="limit"):
        simsorry.ask("why " * 200)


@pytest.mark.parametrize(("options", "says"), [("--players 4", "players=3"), ("--rules retro", "about modern")])
def test_words_and_options_must_agree(cli, options, says):
    status, _, err = cli(f"ask 'is going first an advantage in modern with 3 players' {options}")
    assert (status, says in err) == (2, True)


def test_a_change_is_read_against_the_rules_in_force():
    def understood(text, **more):
        return simsorry.ask(text, games=8, **more).to_dict()["understood"].removesuffix(" --games 8")

    assert (
        understood("what if home needed an exact count", rules="rivals") == "simsorry ask overshoot-home --rules rivals"
    )
    assert understood("what if we add two more 12s", settings={"deck": "12=1"}).endswith("copies=3 --deck 12=1")


def test_ones_own_entry_is_found_by_half_of_the_words_and_shadows_no_plain_question():
    entry = '[[question]]\nid = "{}"\nquestion = "{}"\nmethod = "change"\nchange = {{ pawns = 1 }}\n'
    own = write("q.toml", entry.format("grandma", "What do Grandma's rules do?") + entry.format("luck", "Tiny?"))
    found = simsorry.ask("grandma rules on tuesday", questions=own, games=8).to_dict()
    assert found["understood"] == "simsorry ask grandma --questions q.toml --games 8"
    found = simsorry.ask("is there any skill in this game at all", questions=own, games=8).to_dict()
    assert (found["question"], found["understood"]) == ("How much is luck?", "simsorry ask luck --games 8")


@pytest.mark.parametrize("edition", editions_of("board"))
def test_every_rule_has_words_and_its_other_reading_is_another_game(edition):
    rules = load_rules(edition)
    for topic in (*WORDED_SETTINGS, *FIXED_RULES, *(f"cards.{card.name}" for card in rules.cards)):
        found = kind_of(rules).ruling(topic)
        assert found.question.endswith("?") and "{" not in found.in_force
        has_sheets = topic in WORDED_SETTINGS and (bool(found.sheets) or not rules.stacking)
        assert (found.printed in ("agree", "differ", "silent")) == has_sheets
        assert not (rules.stacking and re.search("Trouble|Rivals|classic", found.sheets))
        if found.other:
            assert (
                kind_of(load_rules(rules, **{topic: found.other_value})).ruling(topic).in_force.startswith(found.other)
            )
            assert not found.in_force.startswith(found.other)


@pytest.mark.parametrize("edition", ["trouble", "maedn"])
def test_a_look_up_in_a_game_with_a_die_speaks_of_that_game(edition):
    rules = load_rules(edition, tries=3)
    for topic in (*WORDED_SETTINGS, *FIXED_RULES, "cards.6", "cards.7"):
        found = kind_of(rules).ruling(topic)
        said = " ".join([found.question, found.in_force, found.other or "", found.sheets])
        assert not re.search(
            r"Sorry!|classic|Rivals|2013|Safety Zone|\b(cards?\b(?!\.\d)|deck|draw|holds? rolls)", said
        )


def test_a_listed_question_is_put_in_the_words_of_the_game():
    def question(name):
        return simsorry.ask(name, rules="trouble", games=8, panel=False).to_dict()["question"]

    assert question("again-when-stuck") == "What if a 6 that cannot move ends the turn?"
    assert question("reshuffle") == "What if every card goes straight back into the pile?"
    assert not any("{" in each.question for each in QUESTIONS)


def test_a_rule_that_cannot_arise_has_no_other_reading():
    found = kind_of(load_rules("trouble")).ruling("slide_bumps_own")
    assert (found.in_force, found.other) == ("the board has no slides, so this does not arise", None)
    assert (
        kind_of(load_rules("trouble")).ruling("again_when_stuck").question
        == "Does a 6 that cannot move still roll again?"
    )


@pytest.mark.parametrize("topic", ["must_bump", "tries", "tries_closed_up", "board.jump_in_row"])
def test_a_printed_variant_is_not_called_a_house_rule(topic):
    found = kind_of(load_rules("maedn", tries=3)).ruling(topic)
    assert found.other and "Schmidt's 2006 sheet" in found.sheets
    assert "variant" in found.sheets and "house rule" not in found.sheets


def test_a_setting_of_the_board_is_looked_up_with_its_effect():
    answer = simsorry.ask("can I jump my own pieces in the home row in maedn", games=48, panel=False).to_dict()
    assert (answer["rule"], answer["ruling"]["other"]["value"]) == ("board.jump_in_row", False)
    assert "no pawn may pass one that is in the Home row. That changes a game by" in answer["answer"]


def test_express_has_look_ups_of_its_own():
    rules = load_rules("express")
    for topic in ("players", "max_turns", "pawns", "deck", "winning", "cards.wild", "cards.sorry", "cards.slide"):
        found = kind_of(rules).ruling(topic)
        assert not re.search(r"card|deck|board|Rivals", f"{found.question} {found.in_force} {found.sheets}")
    assert "die 3 has red, blue, yellow, green, slide, sorry" in kind_of(rules).ruling("deck").in_force


def test_a_look_up_gives_the_rule_of_the_edition_and_the_effect_of_the_other():
    question = "do you need an exact count to get home"
    classic, rivals = (
        simsorry.ask(question, rules=name, settings=SHORT, games=4000).to_dict() for name in ("classic", "rivals")
    )
    assert (classic["ruling"]["value"], rivals["ruling"]["value"], classic["ruling"]["printed"]) == (
        "blocked",
        "home",
        "differ",
    )
    assert classic["answer"].startswith("Yes. In classic, Home needs an exact count")
    assert (
        classic["effects"]
        == simsorry.ask(change={"overshoot": "home"}, settings=SHORT, games=4000).to_dict()["effects"]
    )
    assert classic["effects"][0]["difference"]["high"] < 0 < rivals["effects"][0]["difference"]["low"]
    assert "forward 4" in simsorry.ask("what does the sorry card do in the 2013 edition").to_dict()["answer"]
    with pytest.raises(InputError, match="Express"):
        simsorry.ask(question, rules="express")
