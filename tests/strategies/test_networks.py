"""Networks: what they see, their arithmetic and their gradient; and which one `champion` is."""

import json
from itertools import pairwise

import numpy as np
import pytest

import simsorry
from simsorry import InputError
from simsorry.games.positions import describe, read_position
from simsorry.kinds.board.rules import records
from simsorry.kinds.registry import kind_of
from simsorry.learning import gradient, training
from simsorry.rules.loading import load_rules
from simsorry.strategies.archives import write_archive
from simsorry.strategies.catalogue import SHIPPED, load_strategy
from simsorry.strategies.network import LAYERS, Network, layer_shapes, rounded
from simsorry.strategies.network_inputs import GOES_AGAIN, TURN_PASSES, Sight, active_inputs, full_sight, shape_of
from simsorry.strategies.network_kernels import HIDDEN_LIMIT, seen_options
from simsorry.strategies.valued import CERTAIN

TABLES = {
    "3": load_rules("classic", players=3),
    "teams": load_rules("partnership"),
    "hands": load_rules("points", players=3),
    "tokens": load_rules("fire-and-ice"),
}
POSITION = "red:S,S,14,z2 yellow:S,40,41,H"


def win_rate(name, others, games, **more):
    result = simsorry.compare([name], against=others, games=games, seed=77, save=False, **more)
    return result.to_dict()["strategies"][0]["win_rate"]


def mid_game_choices(rules, games):
    env = simsorry.Env(rules, games)
    for _ in range(25):
        env.step(env.options.random)
    return env._now.found


@pytest.mark.parametrize(("players", "least"), [(2, 0.66), (3, 0.53), (4, 0.44)])
def test_champion_is_strong(players, least):
    assert win_rate("champion", "greedy", 6000, settings={"players": players})["low"] > least


@pytest.mark.parametrize("file", [path.stem for path in sorted(SHIPPED.glob("champion/[fp]*.npz"))])
def test_champion_beats_expert_with_hands_teams_and_tokens(file, caplog):
    rules = load_rules(file[:-2], players=file[-1]) if file[-1].isdecimal() else load_rules(file)
    assert win_rate("champion", "expert", 2400, rules=rules)["low"] > 1 / rules.side_count
    assert not caplog.text


@pytest.mark.parametrize(
    ("edition", "changes", "words"),
    [
        ("retro", {}, "trained on classic, not with pawns=3"),
        ("points", {"deck": {"4": 0}}, "trained on points, not with changes to the cards"),
        ("classic", {"pawns": 8}, "With more than 4 pawns, champion is no better than expert"),
        ("fire-and-ice", {"pawns": 4}, "With more than 3 pawns"),
        ("points", {"teams": True}, "With hands in teams"),
    ],
)
def test_champion_says_when_it_is_out_of_its_depth(edition, changes, words, caplog):
    simsorry.simulate("champion", rules=load_rules(edition, **changes), games=2, save=False)
    assert words in caplog.text
    assert "fitted" in caplog.text


def test_scoring_is_no_reason_for_a_warning(caplog):
    load_strategy("champion", load_rules("classic", hand=5, start_on_entry=True))
    assert not caplog.text


def test_a_file_for_another_table_is_described_but_not_seated(cli):
    file = SHIPPED / "champion/classic-2.npz"
    assert "with 2 players" in cli("strategies", file).out
    assert "trained for 2 players, not 4" in cli("run", file, "--players", "4").err


@pytest.mark.slow
def test_a_search_on_champion_keeps_its_strength_with_tokens_and_warns_with_hands(caplog):
    rules = load_rules("fire-and-ice", players=2)
    assert win_rate("lookahead:champion", "champion", 1200, rules=rules)["low"] > 0.46
    assert not caplog.text
    load_strategy("lookahead:champion", load_rules("points"))
    assert "far worse than champion alone" in caplog.text


def test_a_checkpoint_without_inputs_for_the_hands_is_not_resumed(tmp_path):
    rules, path = load_rules("points", players=2), tmp_path / "checkpoint.npz"
    state = training._restored(None, "job", rules, 0) | {"round": np.array(10)}
    write_archive(path, state)
    assert training._restored(path, "job", rules, 0)["round"] == 10
    write_archive(path, state | {"inputs": state["inputs"][: layer_shapes(rules, Sight())["inputs"][0]]})
    assert training._restored(path, "job", rules, 0)["round"] == 0


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("champion", load_rules("rivals")),
        ("champion", load_rules("fire-and-ice", players=3)),
        (SHIPPED / "champion/classic-4.npz", load_rules("fire-and-ice")),
    ],
)
def test_a_network_that_cannot_see_the_game_is_refused(name, rules):
    with pytest.raises(InputError, match="use fitted"):
        load_strategy(name, rules)


def options_in(rules, text, cards):
    rules, position = read_position(text, rules)
    games = records.new_games(rules, np.arange(1))
    kind_of(rules).put(games, position)
    games["hands"][0, 0] = np.bincount([rules.card_number(card) for card in cards], minlength=16)
    return kind_of(rules).options(games, load_strategy("random", rules).player(rules))


def test_it_sees_the_cards_that_are_kept_by_their_names():
    sight = full_sight(load_rules("points"))
    rules = load_rules("points", players=2, hand=3, deck={"1": 0}, **{"cards.6.forward": 6, "cards.6.copies": 4})
    found = options_in(rules, "red:14,H,H,H yellow:S,40,41,H", ["2", "6", "8"])
    kept = {
        describe(rules, found.games[0], option).card: (hand[0], [sight.cards[at] for at in np.flatnonzero(hand[1:])])
        for option, hand in zip(found.options, seen_options(sight, found).hands, strict=True)
    }
    assert kept == {"2": (GOES_AGAIN, ["8"]), "6": (TURN_PASSES, ["2", "8"]), "8": (TURN_PASSES, ["2"])}


def test_it_knows_whose_the_tokens_are():
    def chance(text):
        found = simsorry.evaluate([text], "red", rules="fire-and-ice", strategy="champion")
        return found.to_dict()["positions"][0]["seats"][0]["chance"]

    texts = ["red:S,50f,H yellow:S,20,H", "red:S,50,H yellow:S,20,H", "red:S,50,H yellow:S,20f,H"]
    own, none, other = map(chance, texts)
    assert own > none + 0.1 > other + 0.2
    assert chance("red:S,50i,H yellow:S,20,H") < none - 0.03


def test_with_the_hands_unknown_it_judges_as_games_turn_out():
    judged, played = (
        simsorry.evaluate([POSITION], "red", rules="points", strategy="champion", games=games).to_dict()["positions"][0]
        for games in (None, 2000)
    )
    assert judged["seats"][0]["chance"] == pytest.approx(played["seats"][0]["chance"], abs=0.06)


@pytest.mark.parametrize(("edition", "method"), [("points", "games"), ("fire-and-ice", "games")])
def test_a_review_by_champion_sees_what_matters(edition, method, cli):
    command = f"replay --deal 1 --rules {edition} --players 2 --pawns 1 --review --strategy champion --games 20 --json"
    assert cli(command).json["review"]["method"] == method


@pytest.mark.parametrize(("edition", "version"), [("classic", 1), ("points", 2), ("fire-and-ice", 2)])
def test_a_trained_file_has_the_oldest_format_that_holds_it(edition, version):
    rules = load_rules(edition, players=2, pawns=1)
    simsorry.train(rules=rules, games=8, out="mine.npz")
    assert json.loads(np.load("mine.npz")["header"].tobytes())["format"] == version
    assert load_strategy("mine.npz", rules).sight == full_sight(rules)


def test_a_network_of_format_1_that_was_trained_with_hands_stays_blind_to_them():
    rules, chance = load_rules("points", players=2), np.random.default_rng(0)
    layers = rounded({name: chance.normal(0, 0.1, shape) for name, shape in layer_shapes(rules, Sight()).items()})
    with open("old.npz", "wb") as file:
        file.write(Network("", "Old.", layers, rules, Sight()).to_bytes())
    old, found = load_strategy("old.npz", rules), mid_game_choices(rules, 20)
    by_pawns = old.evaluate(rules, found.options, found.options["next"].astype(int), found.movers)
    assert np.array_equal(old.option_chances(found), by_pawns)


@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_the_fixed_point_network_follows_the_floating_one(rules):
    state, seen = gradient.untrained(rules, 0), seen_options(full_sight(rules), mid_game_choices(rules, 30))
    chances = Network("", "", rounded(state), rules, full_sight(rules)).chances(rules, seen) / CERTAIN
    slopes = gradient.gradient(state, rules, seen, chances.astype(np.float32))
    assert chances.std() > 0.005
    assert np.abs(slopes["output_bias"]).max() < 5e-4


def cross_entropy(state, rules, seen, targets):
    """The network written out densely, in double precision."""
    active, ends = active_inputs(rules, full_sight(rules), seen)
    inputs = np.array([np.bincount(active[a:b], minlength=len(state["inputs"])) for a, b in pairwise(ends)])
    first = np.clip(inputs @ state["inputs"], 0, HIDDEN_LIMIT)
    logits = np.maximum(first @ state["middle"].T + state["middle_bias"], 0) @ state["output"].T + state["output_bias"]
    return (np.logaddexp(0, logits) - targets * logits).sum() / len(targets)


@pytest.mark.parametrize("layer", LAYERS)
def test_each_layers_gradient_is_the_slope_of_the_loss(layer):
    rules, chance = TABLES["3"], np.random.default_rng(1)
    state, seen = gradient.untrained(rules, 0), seen_options(Sight(), mid_game_choices(rules, 15))
    state["inputs"] *= 20  # So that some units reach their upper limit, where they must pass no slope.
    lesson = (seen, chance.random((len(seen.pawns), 3), np.float32))
    slopes, exact = (
        gradient.gradient(state, rules, *lesson)[layer],
        {name: state[name].astype(float) for name in LAYERS},
    )
    for _ in range(3):
        step = chance.normal(0, 1e-7, slopes.shape)
        above, below = (cross_entropy(exact | {layer: exact[layer] + way * step}, rules, *lesson) for way in (1, -1))
        assert (slopes * step).sum() == pytest.approx((above - below) / 2, rel=1e-3, abs=0)


@pytest.mark.parametrize("spread", [0.05, 3, 30])
@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_a_network_is_exact_with_any_weights_and_marks_what_it_scores_highest(rules, spread):
    chance, sight = np.random.default_rng(0), full_sight(rules)
    shapes = layer_shapes(rules, sight).items()
    layers = rounded({name: chance.normal(0, spread if name == "inputs" else 0.03, shape) for name, shape in shapes})
    network = Network("", "", layers, rules, sight)
    whole, found = {name: each.astype(np.int64) for name, each in layers.items()}, mid_game_choices(rules, 200)
    seen, shape = seen_options(sight, found), shape_of(rules, sight)
    active, ends = active_inputs(rules, sight, seen)
    assert np.array_equal(np.flatnonzero(active[: ends[-1]] % (shape.bias_at + 1) == shape.bias_at), ends[:-1])
    hidden = np.clip(np.add.reduceat(whole["inputs"][active[: ends[-1]]], ends[:-1]), 0, HIDDEN_LIMIT * 1024 - 1)
    levels = np.maximum(hidden @ whole["middle"].T + whole["middle_bias"] * 1024, 0)
    logits = (levels @ whole["output"].T + (whole["output_bias"] << 20) >> 18) / 4096
    assert np.array_equal(network.chances(rules, seen), np.rint(2**24 / (1 + np.exp(-logits.clip(-16, 16)))))
    assert np.array_equal(network.player(rules).marks(found), found.highest(network.scores(found)))
