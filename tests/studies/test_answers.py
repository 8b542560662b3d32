"""Questions, advice, reviews, detail and deck search."""

import re

import numpy as np
import pytest
import reference
from helpers import SHORT, write

import simsorry
from simsorry import InputError
from simsorry.answers.questions import catalogue
from simsorry.games.positions import read_position
from simsorry.kinds.board.settings.house_rules import SETTINGS
from simsorry.question_parsing.resolving import listed_question
from simsorry.rules.loading import load_rules
from simsorry.strategies.solver import solved
from simsorry.strategies.valued import CERTAIN

pytestmark = pytest.mark.usefixtures("with_shared_fits")

QUESTIONS = catalogue()
SOLVABLE = load_rules("classic", reshuffle="always", **SHORT)


@pytest.mark.slow
@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.id)
def test_every_question_answers(question):
    result = simsorry.ask(question.question, games=240, settings={"max_turns": 600})
    answer = result.to_dict()
    assert answer["question"] == question.question
    assert re.search(r"\([-+]?[\d.,]+%? to [-+]?[\d.,]+%?\)|up to [\d.]+%", answer["answer"]), "it gives no interval"
    assert len(result.summary()) == len(answer["effects"] or answer["figures"]) > 0
    assert answer["understood"].startswith("simsorry ")
    assert all(e["shown"] == (not e["difference"]["low"] <= 0 <= e["difference"]["high"]) for e in answer["effects"])
    assert max(map(len, re.sub(r".*simsorry .*", "", str(result)).splitlines())) <= 80


def test_every_house_rule_has_a_question():
    asked = {key for q in QUESTIONS for name in ("change", "vary") for key in q.arguments.get(name, ())}
    assert set(SETTINGS) - asked == {"max_turns", "scoring", "bonus_stacks", "points_per_home_pawn"}


@pytest.mark.parametrize(
    ("words", "chosen"),
    [
        ("going first", "first"),
        ("LUCK", "luck"),
        ("counting cards", "counting"),
        ("no sorry", "no-sorry"),
        ("jump_own", "jump-own"),
        ("worth", "card-worth"),
        ("start pawn", "always-start"),
        ("bounce", "overshoot-bounce"),
    ],
)
def test_a_few_words_pick_a_question(words, chosen):
    assert listed_question(QUESTIONS, words).id == chosen


def test_a_question_of_ones_own():
    own = write(
        "mine.toml", '[[question]]\nquestion = "What about tiny games?"\nmethod = "change"\nchange = { pawns = 1 }'
    )
    assert simsorry.ask("tiny", questions=own, games=500).to_dict()["effects"][0]["difference"]["high"] < -100
    with pytest.raises(InputError, match="no question is like"):
        simsorry.ask("tiny")


@pytest.mark.parametrize("change", [{"pawns": 4}, {"slide_riders": "others"}, {"max_turns": 9999}])
def test_a_change_that_changes_nothing_has_no_effect(change):
    answer = simsorry.ask(change=change, games=1000).to_dict()
    assert {(effect["difference"]["value"], effect["shown"]) for effect in answer["effects"]} == {(0, False)}
    assert re.match(r"The effect of \S+ is too close to call", answer["answer"])
    assert (answer["alters_moves"]["share"]["value"], answer["alters_moves"]["example"]) == (0, None)


@pytest.mark.parametrize("edition", ["classic", "points"])
def test_the_example_of_a_change_is_real(edition):
    change = {"slide_bumps_own": False, "deck": "6=2,3=0"}
    example = simsorry.ask(change=change, rules=edition, games=500).to_dict()["alters_moves"]["example"]
    before, after = (
        simsorry.moves(example["position"], example["turn"], hand=example["cards"], rules=rules).to_dict()["moves"]
        for rules in (edition, load_rules(edition, **change))
    )
    assert [[move["text"] for move in moves] for moves in (before, after)] == [
        example["moves"],
        example["changed_moves"],
    ]
    assert sorted(move["position"] for move in before) != sorted(move["position"] for move in after)


@pytest.mark.parametrize("hand", [0, 2])
def test_a_card_that_wins_is_worth_most_a_blank_one_less_than_nothing_and_twins_the_same(hand):
    cards = {"win": {"copies": 1, "forward": 30, "again": "must"}, "blank": {"copies": 1, "forward": 0}}
    cards["twin"] = {"copies": 1, "forward": 12}
    rules = load_rules("classic", overshoot="home", start_move="count", hand=hand, cards=cards, **SHORT)
    worths = simsorry.ask("card-worth", rules=rules, games=40_000).to_dict()["effects"]
    by_card = {worth["label"]: worth["difference"] for worth in worths}
    assert (worths[0]["label"], worths[0]["shown"]) == ("win", True)
    assert by_card["blank"]["high"] < 0 < by_card["12"]["low"]
    assert by_card["12"]["low"] < by_card["twin"]["value"] < by_card["12"]["high"]


def test_the_wait_to_leave_start_has_its_closed_form():
    rules = load_rules("classic", reshuffle="always", deck="sorry=0", players=2)
    wait = simsorry.ask("leave-start", rules=rules, games=640_000).to_dict()["figures"][0]["estimate"]
    assert wait["value"] == pytest.approx(41 / 9, abs=2 * (wait["high"] - wait["value"]))


def test_one_pawn_never_blocks_itself():
    assert simsorry.ask("safety-block", settings=SHORT, games=500).to_dict()["figures"][0]["estimate"]["value"] == 0
    assert simsorry.ask("safety-block", games=500).to_dict()["figures"][0]["estimate"]["low"] > 0.2


def test_detail_agrees_with_the_replay():
    run = simsorry.simulate(["greedy", "random", "random"], games=6, detail=True)
    landed = 0
    for row in run.to_pandas().to_dict("records"):
        replayed = simsorry.replay(run, row["game"])
        game, left = replayed.to_dict(), replayed._view.game.distances[1:]
        leaders = [int(gaps.argmin()) for gaps in left if (gaps == gaps.min()).sum() == 1]
        assert row["lead_changes"] == np.count_nonzero(np.diff(leaders))
        assert row["winner_deficit"] == (left[:, row["winner"]] - left.min(axis=1)).max()
        for seat, colour in enumerate(("red", "blue", "yellow")):
            own = [step for step in game["steps"] if step["colour"] == colour]
            assert row[f"bumps_given_sorry_{seat}"] == sum(step["words"].startswith("Sorry!") for step in own)
            assert sum(row[f"bumps_taken_{cause}_{seat}"] for cause in ("landing", "slide", "sorry")) == sum(
                step["words"].count(f"{colour} on ") for step in game["steps"]
            )
        turns = [[step for step in game["steps"] if step["turn"] == turn] for turn in range(1, row["turns"] + 1)]
        stuck = [turn[0] for turn in turns if all(step["text"] == "pass" for step in turn)]
        pawns = [
            dict(group.split(":") for group in step["position"].split())[step["colour"]].split(",") for step in stuck
        ]
        assert row["start_waits"] == sum(set(own) <= {"S", "H"} for own in pawns)
        landed += sum(step["text"].count("->") - step["text"].count("->H") for step in game["steps"])
    counted = run.to_dict()["landings"]
    assert sum(counted["track"]) + sum(map(sum, counted["safety"].values())) == landed


def test_a_lone_pawn_is_stuck_only_in_start_or_near_home():
    rows = simsorry.simulate(settings=SHORT | {"deck": "sorry=0"}, games=2000, detail=True, save=False).to_pandas()
    assert rows["exact_waits"].sum() > 0
    assert (rows["start_waits"] + rows["exact_waits"]).equals(rows["stuck_turns"])


def test_advice_agrees_with_the_exact_solution():
    perfect, advice = (
        solved(SOLVABLE),
        simsorry.advise("red:5 yellow:20", "red", 10, rules=SOLVABLE, strategy="perfect"),
    )
    moves = advice.to_dict()["moves"]
    assert len(moves) == 2
    assert moves[0]["win_rate"]["value"] >= moves[1]["win_rate"]["value"]
    for move in moves:
        pawns = as_record(move["position"])
        exact = perfect.evaluate(SOLVABLE, pawns, np.array([1]), np.array([0]))[0] / CERTAIN
        assert move["win_rate"]["value"] == pytest.approx(exact, abs=0.01)
        assert move["win_rate"]["high"] - move["win_rate"]["low"] <= 0.01


def test_advice_takes_a_win_and_counts_the_discards():
    best, *others = simsorry.advise("red:z2,z3 yellow:z5,H", hand="7,1", rules="points", games=2000).to_dict()["moves"]
    assert (best["position"], best["win_rate"]["value"]) == ("red:H,H yellow:z5,H", 1)
    assert all(move["gap"]["low"] > 0 for move in others)
    all_but_ones = ",".join(card.name for card in load_rules().cards[1:] for _ in range(card.copies))
    seats = simsorry.advise("red:z5 yellow:z5", "yellow", discards=all_but_ones, games=500).to_dict()["seats"]
    assert [seat["win_rate"]["value"] for seat in seats] == [0, 1]
    with pytest.raises(InputError, match="seen 5 times"):
        simsorry.advise("red:5 yellow:20", card=7, discards="7,7,7,7")


def test_advice_in_express():
    moves = simsorry.advise("red:red,red,red yellow:yellow", hand="wild", rules="express", games=500).to_dict()["moves"]
    assert (moves[0]["text"], moves[0]["win_rate"]["value"]) == ("wild: red from pool", 1)
    assert moves[1]["win_rate"]["value"] < 1


@pytest.mark.slow
@pytest.mark.parametrize("edition", ["classic", "rivals", "express"])
def test_a_review_blames_the_random_player(edition):
    run = simsorry.simulate(["greedy" if edition == "express" else "expert", "random"], rules=edition, games=4)
    game = simsorry.replay(run, 3, review=True, games=150).to_dict()
    review = game["review"]
    assert review["chances"][-1]["win_rates"][game["winner"]]["value"] == 1
    assert game["seats"][1]["colour"] in [mistake["colour"] for mistake in review["mistakes"]]
    assert review["seats"][0]["choices"]["value"] > 0


def exact_account(game, perfect):
    """What the draws and the choices of a solved game did to red's chance, each summed from its own moments."""

    def chance(text, to_move):
        pawns = as_record(text)
        return perfect.evaluate(SOLVABLE, pawns, np.array([to_move]), np.array([0]))[0] / CERTAIN

    cards, choices, position = 0, 0, game["start"]
    for step in game["steps"]:
        seat = SOLVABLE.seats.index(step["colour"])
        next_up = seat if step["card"] == "2" else 1 - seat
        moves = reference.options(SOLVABLE, reference.parse(position), step["colour"], [step["card"]])
        best = (min if seat else max)(chance(after, next_up) for _, _, after in moves)
        cards += best - chance(position, seat)
        choices += chance(step["position"], next_up) - best
        position = step["position"]
    return {"opening": chance(game["start"], 0), "choices": choices, "cards": cards}


def test_a_review_splits_a_solved_game_as_the_solution_does():
    run, perfect = simsorry.simulate(["random", "greedy"], rules=SOLVABLE, games=40), solved(SOLVABLE)
    accounts = [exact_account(simsorry.replay(run, game).to_dict(), perfect) for game in range(40)]
    worst = min(range(40), key=lambda game: accounts[game]["choices"])
    review = simsorry.replay(run, worst, review=True, strategy="perfect", games=3000).to_dict()["review"]
    assert accounts[worst]["choices"] < -0.2
    for key, exact in accounts[worst].items():
        found = review["seats"][0][key]
        assert abs(found["value"] - exact) < found["high"] - found["low"] < 0.12, key


@pytest.mark.slow
def test_design_meets_a_goal_that_holds_on_other_deals():
    rules = load_rules("classic", players=2, pawns=2)
    result = simsorry.design(
        "turns<=65", vary="cards.6.copies=0..2", rules=rules, games=20_000, generations=4, out="d"
    ).to_dict()
    assert result["met"]
    assert result["baseline"]["turns"]["low"] > 70
    assert sum(card.copies for card in load_rules("d/best.toml").cards) == 45
    assert simsorry.simulate(rules="d/best.toml", games=50_000, seed=9, save=False).to_dict()["turns"]["value"] < 65


def test_design_says_when_nothing_meets_the_goals():
    result = simsorry.design("turns<=3", rules=load_rules("classic", **SHORT), games=2000, generations=1).to_dict()
    assert not result["met"]
    assert result["answer"].startswith("No candidate")


def as_record(text):
    return np.array([(read_position(text, SOLVABLE)[1].pawns,)], [("pawns", "u1", (2, 1))])
