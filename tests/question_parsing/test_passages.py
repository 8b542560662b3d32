"""What `ask` shows of the rule sheet when it cannot read a question, and its answers of yes or no."""

import json

import pytest
from helpers import ROOT

import simsorry

pytestmark = pytest.mark.usefixtures("with_shared_fits")

CASES = [json.loads(line) for line in (ROOT / "tests/cases/passages.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["ask"])
def test_a_question_gets_its_look_up_or_its_passage(case, cli):
    outcome = cli("ask --games 24 --no-panel --json", case["ask"])
    if "rule" in case:
        assert outcome.json["rule"] == case["rule"]
        return
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    shown = [(each["rules"], each["subject"]) for each in json.loads(outcome.out or '{"passages": []}')["passages"]]
    assert (case["rules"], case["passage"]) in shown[:2] == shown if case["passage"] else not shown


def test_a_passage_is_labelled_and_comes_from_the_rules_that_were_given(cli):
    outcome = cli("ask --set jump_own=false", "do two pawns next to each other make a blockade nobody can pass")
    text = " ".join(outcome.out.split())
    assert outcome.status == 2
    assert "The question was not understood" in text
    assert "under 'Jumping'" in text
    assert "may pass a pawn of the same colour" in text
    with pytest.raises(simsorry.InputError) as refusal:
        simsorry.ask("Can you bump your partner?")
    assert "Landing on a partner's pawn bumps it" in refusal.value.__notes__[0]


@pytest.mark.parametrize(
    ("question", "setting", "value_for_yes", "value_for_no"),
    [
        ("must I move", "must_move", True, False),
        ("can I pass", "must_move", False, True),
        ("do I need an exact count to get home", "overshoot", "blocked", "home"),
        ("can you slide on your own colour", "slide_riders", "all", "others"),
        ("can I jump over my own pawn", "jump_own", True, False),
        ("do I have to swap", "swap_optional", False, True),
    ],
)
def test_yes_or_no_follows_the_setting(question, setting, value_for_yes, value_for_no):
    for value, word in ((value_for_yes, "Yes. "), (value_for_no, "No. ")):
        answer = simsorry.ask(question, settings={setting: value}, games=24, panel=False).to_dict()["answer"]
        assert answer.startswith(word)
        assert len(answer.partition("On the other reading")[2]) < 330


def test_a_question_that_asks_for_more_gets_neither():
    assert simsorry.ask("what happens if I overshoot home", games=24, panel=False).to_dict()["answer"].startswith("In ")
