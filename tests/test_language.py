"""Questions in plain words: each is read as what it means, or refused."""

import json
import random
import re

import pytest
from helpers import ROOT, SHORT, write
from hypothesis import given
from hypothesis import strategies as st

import simsorry
from simsorry import InputError, Rules
from simsorry.language.resolving import resolve
from simsorry.language.terms import _phrases
from simsorry.rules.layers import EDITIONS
from simsorry.rules.settings import SETTINGS
from simsorry.rules.wording import FIXED_RULES, ruling
from simsorry.studies.metrics import Cast
from simsorry.studies.questions import catalogue, explicit_command

QUESTIONS = catalogue()
SAMPLE, WORDINGS = (
    [json.loads(line) for line in (ROOT / "tests/cases" / name).read_text().splitlines()]
    for name in ("questions.jsonl", "wordings.jsonl")
)


def meaning(text):
    try:
        asked = resolve(text, QUESTIONS, QUESTIONS, None, {})
        Rules.load(asked.rules or "classic", **asked.settings)
    except InputError:
        return None
    command = explicit_command(asked, Cast(asked.strategy or "greedy", *asked.question.usual_skill), None, 0)
    return command.removeprefix("simsorry ").replace("ask --explain", "rule:")


def test_each_wording_means_what_it_should():
    assert {case["ask"]: meaning(case["ask"]) for case in WORDINGS} == {case["ask"]: case["means"] for case in WORDINGS}


@pytest.mark.parametrize("case", SAMPLE, ids=lambda case: case["ask"])
def test_a_question_is_answered_as_its_explicit_command_is(case, cli):
    outcome = cli("ask --games 24 --json", case["ask"])
    if not case["means"]:
        assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
        assert len(re.findall(r"[\w-]+ \([^)]+\?\)", outcome.err)) == 3
        assert all(word in outcome.err for word in ("cannot place", "--change", "count"))
        return
    answer, means = outcome.json, case["means"].replace("rule:", "ask --explain")
    assert answer["understood"] == f"simsorry {means} --games 24"
    assert answer.get("rule") == (case["means"][6:] if case["means"].startswith("rule:") else None)
    assert answer["answer"] == cli(means, "--games", 24, "--json").json["answer"]
    assert {"id", "question", "games", "effects", "figures", "seed", "strategy", "unfinished_share"} <= answer.keys()
    assert answer["understood"] in cli("ask --games 24", case["ask"]).out


@pytest.mark.parametrize("word", ["never", "chess", "17", "not not"])
def test_one_more_word_with_a_meaning_is_never_passed_over(word, monkeypatch):
    """A look-up states the rule, so it alone may be asked in the negative, or with a number of squares."""
    monkeypatch.setattr("simsorry.language.resolving._not_understood", lambda *_: InputError())  # It is slow.
    chance = random.Random(0)
    for case in (case for case in SAMPLE + WORDINGS if case["means"]):
        words = case["ask"].rstrip("?.").split()
        words.insert(chance.randrange(1, len(words) + 1), word)
        if not (case["means"].startswith("rule:") and word in ("17", "not not")):
            assert meaning(" ".join(words)) != case["means"], words


@given(
    st.lists(
        st.sampled_from([*map(" ".join, sorted(_phrases()[0])[::7]), "3", "7s", "a 4", "what if", "how often"]),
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


@pytest.mark.parametrize("edition", [name for name in EDITIONS if name != "express"])
def test_every_rule_has_words_and_its_other_reading_is_another_game(edition):
    rules = Rules.load(edition)
    for topic in (*SETTINGS, *FIXED_RULES, *(f"cards.{card.name}" for card in rules.cards)):
        found = ruling(rules, topic)
        assert found.question.endswith("?") and "{" not in found.in_force
        assert (found.printed in ("agree", "differ", "silent")) == (topic in SETTINGS)
        if found.other:
            assert ruling(Rules.load(rules, **{topic: found.other_value}), topic).in_force.startswith(found.other)
            assert not found.in_force.startswith(found.other)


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
    assert "needs an exact count" in classic["answer"].split(". ")[0]
    assert (
        classic["effects"]
        == simsorry.ask(change={"overshoot": "home"}, settings=SHORT, games=4000).to_dict()["effects"]
    )
    assert classic["effects"][0]["difference"]["high"] < 0 < rivals["effects"][0]["difference"]["low"]
    assert "forward 4" in simsorry.ask("what does the sorry card do in the 2013 edition").to_dict()["answer"]
    with pytest.raises(InputError, match="Express"):
        simsorry.ask(question, rules="express")
