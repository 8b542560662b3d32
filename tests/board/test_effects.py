"""Effects and the time limit: the rules that no position shows, what people are told, and what players make of them."""

import numpy as np
import pytest
from helpers import EFFECTS, EVERY_EFFECT, games_in, write
from whole_games import KEY, check_games, yardsticks

import simsorry
from simsorry import Env, InputError, Rules
from simsorry.games.positions import read_position, text_of
from simsorry.games.whole_games import play_games
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules
from simsorry.strategies.catalogue import load_strategy
from simsorry.tabletop.live_game import Followed


def with_card(*effects, **more):
    return Rules.load(cards={"x": {"copies": 2, "effects": list(effects)}}, **more)


def with_square(at, *effects, **more):
    return Rules.load(board={"squares": [{"at": at, "effects": list(effects)}]}, **more)


def told(position, card, rules, turn="red"):
    return [move["words"] for move in simsorry.moves(position, turn, card, rules=rules).to_dict()["moves"]]


def chosen(strategy, position, card, rules):
    """The positions after the options that a strategy likes best."""

    rules, pawns = read_position(position, load_rules(rules))
    kind, loaded = kind_of(rules), load_strategy(strategy, rules)
    player = loaded.player(rules)
    found = kind.options(kind.game_at(pawns, 0, [rules.card_number(card)]), player)
    scores = player.ask(found) if player.ask else loaded.scores(found)
    return {text_of(rules, option) for option in found.options[found.highest(scores)]}


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        ({"who": "leader", "back": 10}, "yellow goes back from 26 to 16 and slides to 19"),
        ({"who": "next", "back": 6}, "yellow goes back from 26 to 20 and bumps red on 20"),
        ({"who": "everyone", "forward": 2}, "red goes from 20 to 22, then yellow goes from 26 to 28"),
        ({"warp": 30}, "red warps from 20 to 50"),
        ({"who": "last", "to_start": True}, "yellow is sent from 26 to Start"),
        ({"start": True}, "red starts a pawn on 4"),
        ({"shield": True}, "red gets a shield"),
        ({"who": "next", "skip": True}, "yellow will lose its next turn"),
        ({"again": True}, "red draws again"),
        ({"spin": True}, "every pawn on the track goes 15 squares clockwise"),
        ({"if": "leading", "shield": True}, "nothing happens"),
    ],
)
def test_a_move_says_what_each_effect_did(effect, words):
    assert told("red:S,20 yellow:S,26", "x", with_card(effect)) == [words]


def test_a_move_names_the_square_and_then_the_card():
    rules = Rules.load(with_square(7, {"warp": 30}), cards={"3": {"effects": [{"who": "next", "back": 1}]}})
    assert told("red:19,H yellow:S,52", 3, rules) == [
        "19 to 22; on square 22, red warps from 22 to 52 and bumps yellow on 52; by the card, nothing more happens"
    ]


def test_of_two_pawns_on_special_squares_the_one_nearer_home_is_told_first():
    words = told("red:5,17 yellow:S,S", 7, with_square(7, {"forward": 1}))
    assert "5 to 7, then 17 to 22; on square 22, red goes from 22 to 23; on square 7, red goes from 7 to 8" in words


def test_the_game_ends_when_an_effect_brings_another_player_home():
    rules = with_card({"who": "next", "forward": 1}, {"forward": 1})
    [move] = simsorry.moves("red:z5 yellow:z5", "red", "x", rules=rules).to_dict()["moves"]
    assert (move["words"], move["position"]) == ("yellow goes from z5 to Home; yellow wins", "red:z5 yellow:H")
    advice = simsorry.advise("red:z5 yellow:z5", "red", "x", rules=rules, games=50).to_dict()
    assert advice["moves"][0]["win_rate"]["value"] == 0


@pytest.mark.parametrize("strategy", ["greedy", "expert", "lookahead:greedy", "champion"])
def test_letting_another_player_win_is_the_last_choice(strategy):
    """The move onto the square gains 30 squares, but it brings yellow's last pawn Home."""
    rules = with_square(7, {"warp": 30}, {"who": "next", "forward": 1})
    assert chosen(strategy, "red:S,S,4,40 yellow:z5,H,H,H", 3, rules) == {"red:S,S,4,43 yellow:z5,H,H,H"}


@pytest.mark.parametrize("strategy", ["greedy", "casual", "expert"])
def test_weights_see_a_warp_and_a_trap(strategy):
    position = "red:S,S,19,47 yellow:S,S,S,S"
    assert chosen(strategy, position, 3, with_square(7, {"warp": 36})) == {"red:S,S,47,58 yellow:S,S,S,S"}
    assert chosen(strategy, position, 3, with_square(5, {"to_start": True})) == {"red:S,S,22,47 yellow:S,S,S,S"}


@pytest.mark.parametrize(
    ("effect", "feature"),
    [
        ({"shield": True}, "shield"),
        ({"shield": True}, "shield_progress"),
        ({"who": "next", "shield": True}, "opponent_shield"),
        ({"skip": True}, "lost_turn"),
        ({"who": "next", "skip": True}, "opponent_lost_turn"),
        ({"again": True}, "extra_go"),
    ],
)
def test_each_feature_of_effects_draws_a_player_to_its_square_or_away(effect, feature):
    seeking, avoiding = (
        chosen({"progress": 1, feature: weight}, "red:19,47 yellow:S,S", 3, with_square(7, effect))
        for weight in (1, -1)
    )
    assert [[text.split()[0] for text in each] for each in (seeking, avoiding)] == [["red:22,47"], ["red:19,50"]]


def test_weights_score_an_effect_as_they_score_the_same_move_by_a_card():
    weights = {"progress": 1, "safe": 9, "home": 5, "at_home": [0, 3, 11], "in_start": [0, 4, 5], "bumps": 7, "out": 6}
    weights |= {"opponent_progress": -1, "opponent_in_start": [0, 2, 9], "own_bumps": -3, "leader_bumps": 4, "risk": -1}

    for position, card, effect in [
        ("red:S,21 yellow:S,26", {"forward": 3}, {"forward": 3}),
        ("red:z3,H yellow:S,26", {"forward": 2}, {"forward": 2}),
        ("red:S,z3 yellow:S,26", {"forward": 3}, {"forward": 3}),
        ("red:S,H yellow:S,4", {"start": True}, {"start": True}),
        ("red:S,20 yellow:S,26", {"push": 6}, {"who": "next", "back": 6}),
    ]:
        cards = {"x": {"copies": 1} | card, "y": {"copies": 1, "effects": [effect]}}
        rules, pawns = read_position(position, load_rules(hand=2, cards=cards))
        game = kind_of(rules).game_at(pawns, 0, rules.card_numbers_in("x,y", ""))
        by_card, by_effect = kind_of(rules).options(game, load_strategy(weights, rules).player(rules)).options["score"]
        assert by_card == by_effect != 0, position


def test_a_fit_learns_to_keep_off_a_square_that_costs_a_turn():
    rules = load_rules(with_square(7, {"skip": True}, players=2))
    assert load_strategy("fitted", rules).weights["lost_turn"] < 0


@pytest.mark.parametrize(
    "changes",
    [
        {},
        EVERY_EFFECT,
        EVERY_EFFECT | {"hand": 2, "cards.1.again": "may", "pawns": 2, "scoring": True},
        EVERY_EFFECT | {"time_limit": 9, "tries": 2, "again_when_stuck": False},
        EVERY_EFFECT | {"players": 6, "board.sides": 6, "pawns": 2, "pawns_to_win": 1},
    ],
)
def test_every_step_of_games_with_the_example(changes):
    check_games(load_rules(EFFECTS, **changes), range(2))


def test_a_turn_that_effects_make_endless_is_cut_off_after_100_cards_for_each_of_max_turns():
    squares = [{"at": at, "effects": [{"again": True}]} for at in range(2)]
    board = {"sides": 2, "side_length": 2, "turn_off": 0, "entry": 1, "safety": 30, "slides": [], "squares": squares}
    write("endless.toml", "[cards.back]\ncopies = 1\nback = 1\nstart = true\n")
    rules = load_rules("endless.toml", board=board, players=2, pawns=1, max_turns=3, each_turn=[{"forward": 1}])
    rows = play_games(rules, yardsticks(rules, ["random"] * 2), np.arange(3), KEY).columns
    assert [set(rows[name]) for name in ("winner", "turns", "cards")] == [{-1}, {1}, {300}]


@pytest.mark.parametrize("rules", ["classic", "partnership", "fire-and-ice", "rivals"])
def test_a_time_limit_ends_a_whole_round_with_the_nearest_side_ahead(rules):
    rules = load_rules(rules, time_limit=2)
    check_games(rules, range(12))
    rows = play_games(rules, yardsticks(rules, ["random"] * rules.players), np.arange(2000), KEY).columns
    assert not (rows["turns"] % rules.players).any()
    assert rows["turns"].min() == 2 * rules.players < rows["turns"].max()


def test_games_that_are_played_on_keep_the_clock(cli):
    rules = Rules.load(players=2, time_limit=3)
    env = Env(rules, 200)
    assert set(env.observation[~env.done, env.observation_names.index("turns_left_0")]) <= set(range(7))
    outcome = cli('advise "red:S,40 yellow:S,S" --set time_limit=1 --games 2000 --json')
    assert "no clock" in outcome.err
    assert outcome.json["seats"][0]["win_rate"]["value"] > 0.85
    review = simsorry.replay(None, 0, rules=rules, review=True, games=200).to_dict()["review"]
    assert sorted(chance["value"] for chance in review["chances"][-1]["win_rates"]) == [0, 1]


def test_a_position_without_a_card_is_one_before_the_start_of_the_turn():
    rules = Rules.load(EFFECTS, **EVERY_EFFECT)
    run = simsorry.simulate(rules=rules, position="red:S,20 yellow:S,S skip:red shield:red", games=1)
    steps = simsorry.replay(run, 0).to_dict()["steps"][:2]
    assert [(step["turn"], step["words"], step["position"]) for step in steps] == [
        (1, "its shield ends; the turn is lost", "red:S,20 yellow:S,S"),
        (2, "yellow starts a pawn on 34", "red:S,20 yellow:S,34"),
    ]


def test_a_position_lists_its_marks_in_their_usual_order_and_refuses_one_that_the_rules_lack():
    rules = Rules.load(EFFECTS, **EVERY_EFFECT)
    found = simsorry.moves("SKIP: yellow, red yellow:S red:S Shield:yellow", "red", 5, rules=rules).to_dict()
    assert found["position"] == "red:S yellow:S shield:yellow skip:red,yellow"
    for text, rules_in_use, words in [
        ("red:S yellow:S shield:red", "classic", "no effect of these rules gives one"),
        ("red:S yellow:S shield:blue", rules, "shield: unknown colour in play 'blue'"),
        ("red:S yellow:S sheild:red", rules, "did you mean 'shield'"),
        ("red:- yellow:- skip:red", "express", "Express has no such thing"),
    ]:
        with pytest.raises(InputError, match=words):
            simsorry.moves(text, "red", "red" if rules_in_use == "express" else 5, rules=rules_in_use)


def test_the_table_of_moves_and_detail_count_what_effects_did():
    rules = Rules.load(EFFECTS, **EVERY_EFFECT, max_turns=400)
    run = simsorry.simulate(rules=rules, games=40, detail=True)
    rows, games = run.trace().read_pandas(), run.to_pandas()
    by_game = rows.groupby("game")
    assert (by_game.bumped.sum() + by_game.bumped_own.sum()).tolist() == games.filter(like="given").sum(axis=1).tolist()
    assert run.to_dict()["detail"]["bumps_by_effect"]["value"] == games.filter(like="taken_effect").sum().sum() / 40 > 0
    by_cards = rows.assign(moved=rows.moved & (rows.card != "")).groupby(["game", "turn"]).moved.any()
    assert (~by_cards).groupby("game").sum().tolist() == games.stuck_turns.tolist()
    game, own = simsorry.replay(run, 0).to_dict(), rows[rows.game == 0]
    for square, offsets in ((7, (7, 22, 37, 52)), (14, (14, 29, 44, 59))):
        firsts = [step["words"].partition("on square ")[2].partition(",")[0] for step in game["steps"]]
        assert (own.special_square == square).sum() == sum(first in map(str, offsets) for first in firsts) > 0
    assert (own.action == "lost_turn").sum() == sum(step["text"] == "lost turn" for step in game["steps"]) > 0
    assert set(rows[rows.card == "poppy"].action) == {"effect"} and rows[rows.card == "poppy"].could_effect.all()
    assert set(rows[rows.has_shield].action) >= {"turn_start"} and rows[rows.card == "3"].effects.max() >= 1


def test_a_sweep_over_an_effect_has_the_same_columns_in_cells_without_effects(cli):
    vary = "cards.3.effects=[],[{who='next',back=4},{shield=true}]"
    assert len(cli("sweep --detail --games 50 --out run --json --vary", vary).json["cells"]) == 2
    assert games_in("run").groupby("cell").bumps_given_effect_0.sum().gt(0).tolist() == [False, True]
    assert cli("summary run").status == 0


def test_plug_ins_and_env_see_effects():
    env = Env(Rules.load(EFFECTS, **EVERY_EFFECT, hand=2), 300)
    assert {"poppy: effect", "3: effect"} <= set(env.action_names)
    assert {"shield_0", "skip_3"} <= set(env.observation_names)
    for _ in range(30):
        options = env.options
        played = ~np.isin(options.action, ("pass", "stop"))
        assert options.own_shield[played & (options.card == "3")].all()
        assert options.other_skip[played & (options.card == "8"), 0].all()
        assert not options.effects[~played].any()
        env.step(options.random)
    assert env.observation[:, env.observation_names.index("shield_1")].any()
    seen = Env(with_square(7, {"who": "next", "forward": 1}), 200, position="red:4,40 yellow:z5,H").options
    assert (seen.loses == (seen.others.sum(axis=1) == 0)).all() and seen.loses.any()


@pytest.mark.parametrize("more", [{}, {"hand": 2}, {"time_limit": 12}])
def test_a_real_board_is_followed_through_lost_turns_and_shields(more):
    rules = load_rules(EFFECTS, **EVERY_EFFECT, pawns=2, players=3, **more)
    game, table = simsorry.replay(None, 1, rules=rules).to_dict(), Followed(rules, [])
    for step in (step for step in game["steps"] if step["card"]):
        table.tell([rules.card_number(card) for card in step["hand"] or [step["card"]]])
        if table.choice:
            table.choose([(move.card, move.words) for move in table.options].index((step["card"], step["words"])))
    shown = [made.move.words for made in table.made if table.kind.worth_telling(made.before, made.option)[0]]
    assert shown == [step["words"] for step in game["steps"]]
    assert (table.is_over, table.seat) == (True, game["winner"])


def test_the_board_shows_special_squares_and_marks(cli):
    write("all.toml", Rules.load(EFFECTS, **EVERY_EFFECT).to_toml())
    out = " ".join(cli('board "red:S,20 yellow:S,S shield:red skip:yellow" --rules all.toml --plot b.svg').out.split())
    assert "6 7A 8" in out and "13o 14B 15" in out
    assert "A: when a card leaves a pawn on 7, 22, 37 or 52, the player warps 30 squares" in out
    assert "Red has a shield. Yellow loses its next turn." in out


@pytest.mark.parametrize("rules", [{"each_turn": [{"start": True}]}, {"time_limit": 5}])
def test_solving_refuses_what_it_cannot_follow(rules):
    with pytest.raises(InputError, match=f"solving cannot follow {next(iter(rules))}"):
        simsorry.solve(rules=Rules.load(players=2, pawns=1, reshuffle="always", **rules))
