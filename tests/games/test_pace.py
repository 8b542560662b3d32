"""Minutes at the table: by the card unless a pace is given by the turn."""

import re

import pytest

import simsorry
from simsorry import InputError, Rules
from simsorry.games.pace import read_pace
from simsorry.rules.loading import load_rules

pytestmark = pytest.mark.usefixtures("with_shared_fits")

AGAIN = {f"cards.{card}.again": "must" for card in (3, 5, 8)}


@pytest.mark.parametrize(
    ("typed", "rules", "words"),
    [
        (None, "classic", "9.1 seconds a card"),
        (None, "maedn", "9.1 seconds a roll"),
        (None, "express", "10 seconds a turn"),
        *((typed, "classic", "12 seconds a turn") for typed in (12, 12.0, "12", " 12 / Turn", "12s")),
        *((typed, "classic", "7.5 seconds a card") for typed in ("7.5/card", "7.5 s/CARD", "7.5 seconds a roll")),
    ],
)
def test_a_pace_is_read_and_can_be_typed_again(typed, rules, words):
    assert read_pace(typed).in_words(load_rules(rules)) == words
    assert read_pace(read_pace(typed).as_typed) == read_pace(typed)


@pytest.mark.parametrize("typed", [0, -1, 3601, "", "fast", "/card", "12/game", "12 minutes", "nan/card", True, [12]])
def test_any_other_pace_is_refused_with_both_forms(typed):
    with pytest.raises(InputError, match="such as 12, or for a card, such as 12/card"):
        read_pace(typed)


@pytest.mark.parametrize(
    ("rules", "pace", "column", "seconds"),
    [
        ("classic", None, "cards", 9.1),
        ("points", None, "cards", 9.1),
        ("fire-and-ice", "6/card", "cards", 6),
        ("trouble", 12, "turns", 12),
        ("express", None, "turns", 10),
    ],
)
def test_every_command_charges_the_same_minutes(rules, pace, column, seconds):
    table, games = Rules.load(rules, players=2), {"games": 240}
    run = simsorry.simulate(rules=table, save=False, **games)
    rows = run.to_pandas()
    minutes = rows[column] * seconds / 60
    traced = run.trace(columns=["game", "minutes"], pace=pace).read_pandas().groupby("game")["minutes"].first()
    assert traced.tolist() == pytest.approx(minutes.tolist())

    limit = round(minutes.median()) + 0.001
    counted = simsorry.count(f"minutes > {limit}", rules=table, pace=pace, **games).to_dict()
    assert counted["games_with"]["value"] == pytest.approx((minutes > limit).mean())
    assert counted["pace"] == pytest.approx(minutes.sum() * 60 / rows["turns"].sum())
    assert counted["seconds_per_card"] == (seconds if column == "cards" else None)

    assert minutes_in(change={"max_turns": 9999}, rules=table, pace=pace, **games)["baseline"][
        "value"
    ] == pytest.approx(minutes.mean())


def minutes_in(**asked):
    effects = simsorry.ask(**asked, panel=False).to_dict()["effects"]
    return next(effect for effect in effects if effect["metric"] == "minutes")


def test_cards_that_draw_again_save_turns_but_no_time():
    by_the_card, by_the_turn = (minutes_in(change=AGAIN, games=3000, pace=pace) for pace in (None, 10))
    assert by_the_card["baseline"]["value"] == pytest.approx(by_the_turn["baseline"]["value"], rel=0.01)
    assert by_the_turn["difference"]["high"] < -8
    assert by_the_card["difference"]["low"] > -1


def test_an_answer_tells_the_minutes_when_the_turns_alone_would_mislead():
    again, fewer = (simsorry.ask(change=change, games=3000, panel=False) for change in (AGAIN, {"pawns": 3}))
    assert re.search(r"length by -\d.* turns: at 9.1 seconds a card it changes by \+\d", again.to_dict()["answer"])
    assert ("Playing time" in fewer.to_dict()["answer"], "9.1 seconds a card" in str(fewer)) == (False, True)


def test_a_question_on_length_is_answered_in_minutes_too():
    answer = simsorry.ask("how many minutes does a game take", games=200, pace=30, panel=False).to_dict()
    turns, minutes = ([figure["estimate"]["value"] for figure in answer[key]] for key in ("figures", "minutes"))
    assert minutes == pytest.approx([each / 2 for each in turns])
    assert "At 30 seconds a turn, that is " in answer["answer"]


def test_a_design_for_minutes_names_its_pace(cli):
    command = "design --players 2 --pawns 1 --goal minutes<=9 --generations 1 --games 48 --no-panel --pace 12/card"
    assert "12 seconds a card" in cli(command).out


@pytest.mark.slow
def test_a_report_charges_by_the_card_and_repeats_only_a_pace_that_was_given(cli, without_pictures, tmp_path):
    few = "--players 2 --pawns 1 --games 48 --no-panel"
    assert cli(f"report {few} --out usual.md").status == cli(f"report {few} --pace 7/card --out own.md").status == 0
    usual, own = ((tmp_path / name).read_text() for name in ("usual.md", "own.md"))
    assert ("at 9.1 seconds a card" in usual, "--pace" in usual) == (True, False)
    assert ("at 7 seconds a card" in own, "--pace 7/card" in own) == (True, True)


@pytest.mark.slow
@pytest.mark.parametrize("pace", ["", "--pace 10"])
@pytest.mark.parametrize("command", ["design --goal minutes<=9 --generations 1", "report"])
def test_a_job_keeps_the_folder_that_release_1_1_0_gave_it(command, pace, cli, without_pictures, tmp_path):
    assert cli(f"{command} --players 2 --pawns 1 --games 48 --no-panel {pace}").status == 0
    [folder] = (tmp_path / "runs").iterdir()
    assert folder.name == {"design": "design-classic-603a8029", "report": "report-classic-180c33d5"}[command.split()[0]]
