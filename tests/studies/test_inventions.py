"""What a report finds of each invention, against figures that can be worked out in other ways."""

import pytest
from helpers import EFFECTS, write

import simsorry
from simsorry import Rules

SMALL = {"players": 2, "pawns": 1}


def figures(rules, games, seed=0, question="inventions"):
    found = simsorry.ask(question, rules=rules, games=games, seed=seed, panel=False).to_dict()
    return {each["label"]: each.get("estimate") or each["difference"] for each in found["figures"] or found["effects"]}


def covers(estimate, value):
    return estimate["low"] <= value <= estimate["high"]


def test_firings_and_idle_firings_are_those_of_the_table_of_moves():
    rules = Rules.load(EFFECTS, **SMALL)
    found, rows = figures(rules, 200), simsorry.simulate(rules=rules, games=200).trace().read_pandas()
    for name, fired in {
        "card poppy": rows[rows.card == "poppy"],
        "square 7": rows[rows.special_square == 7],
        "the start of a turn": rows[rows.action == "turn_start"],
    }.items():
        assert found[f"firings of {name} in a game"]["value"] == pytest.approx(len(fired) / 200)
        if name != "square 7":  # A square's row may have the card's effects in it too.
            idle = found[f"share of firings of {name} that do nothing"]["value"]
            assert idle == pytest.approx((fired.effects == 0).mean()) and idle > 0


def test_the_worth_of_an_effect_is_the_gap_between_the_two_positions_that_it_separates():
    """The effect wins every game for red as its first turn begins. Without it, red would go straight to its card."""
    rules = Rules.load(**SMALL, opening={"red": "z4", "yellow": "z3"}, each_turn=[{"if": "leading", "forward": 2}])
    advised = [
        simsorry.advise("red:z4 yellow:z3", "red", card.name, rules=rules, strategy="greedy") for card in rules.cards
    ]
    chances = [max(move["win_rate"]["value"] for move in each.to_dict()["moves"]) for each in advised]
    without = sum(chance * card.copies for chance, card in zip(chances, rules.cards, strict=True)) / 45
    worth = figures(rules, 128_000)["worth of the start of a turn"]
    assert covers(worth, 1 - without) and 0 < worth["low"] < worth["high"] < worth["low"] + 0.04


def test_an_effect_that_changes_nothing_is_worth_exactly_nothing():
    """Without a bump, a swap or a Sorry! to fear on a board of safe squares, a shield changes no game."""
    rules = Rules.load(**SMALL, board={"safe": list(range(15))}, cards={"3": {"effects": [{"shield": True}]}})
    worth = figures(rules, 200)["worth of card 3"]
    assert worth["value"] == 0 and worth["low"] < 0 < worth["high"]


def test_an_invention_that_never_fires_says_so(cli):
    never = "base = 'classic'\npawns = 1\n[board]\nsquares = [{ at = 9, riders = 'others', effects = [{ warp = 3 }] }]"
    assert "Square 9 never fired." in cli("ask inventions --games 50 --no-panel --rules", write("a.toml", never)).out
    assert "no card or square of classic has effects" in cli("ask inventions --rules classic").err


def test_the_game_without_an_invention_is_that_of_a_sweep():
    rules = Rules.load(EFFECTS, **SMALL)
    found = figures(rules, 600, question="without-inventions")
    for name, change in {
        "card poppy": {"deck": {"poppy": 0}},
        "card parade": {"cards.parade.effects": []},
        "square 14": {"board.squares.2.effects": []},
        "the start of a turn": {"each_turn": []},
    }.items():
        turns = [
            simsorry.simulate(rules=each, games=600).to_pandas().turns.mean()
            for each in (rules, Rules.load(rules, **change))
        ]
        assert found[f"without {name}: length"]["value"] == pytest.approx(turns[1] - turns[0])


@pytest.mark.slow
def test_a_report_has_the_inventions_and_each_size_of_table(cli, with_shared_fits, without_pictures):
    text = EFFECTS.read_text().replace("[cards.poppy]", '[cards."Tall <Poppy>"]') + "[for_players.2]\ntime_limit = 5\n"
    found = cli("report --games 96 --pawns 2 --out report.html --json --rules", write("mine.toml", text)).json
    sections = {section["title"]: section for section in found["sections"]}
    labels = [each["label"] for each in sections["What each invention does"]["figures"]["mine"]]
    assert "worth of card tall <poppy>" in labels and len(labels) == 15
    assert len(sections["The game without each invention"]["figures"]["mine"]) == 25
    lengths = {
        each["label"]: each["estimate"]["value"] for each in sections["The number of players"]["figures"]["mine"]
    }
    assert lengths["length with 2"] < 13 < lengths["length with 3"]
    with open("report.html") as report:
        page = report.read()
    assert "Card Tall &lt;Poppy&gt; fires" in page and "With 2 players, these rules have time_limit=5." in page
