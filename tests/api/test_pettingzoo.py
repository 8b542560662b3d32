"""The PettingZoo environment. PettingZoo cannot be installed on every Python, so these tests may be skipped."""

import copy
import pickle

import numpy as np
import pytest
from interrupts import interrupted, lines_run_by

import simsorry
from simsorry import Env, InputError, pettingzoo_env
from simsorry.rules.editions import EDITIONS

checks = pytest.importorskip("pettingzoo.test")
conversions = pytest.importorskip("pettingzoo.utils.conversions")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # Its advice on dictionaries and names.


def played_out(env):
    """Takes the first legal action each time. It gives each agent's reward, whether it was cut off, and what it saw."""
    rewards, sights = {}, []
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, truncated, _ = env.last()
        sights.append(seen["observation"].tobytes())
        assert seen["action_mask"].any() != (terminated or truncated)
        env.step(None if terminated or truncated else seen["action_mask"].argmax())
    return rewards, truncated, b"".join(sights)


def next_game(env, seed=None):
    env.reset(seed=seed)
    return played_out(env)


def on_env(rules, games, opponents=None, **settings):
    """The same games of seed 1, all at once."""
    env = Env(rules, games, 1, opponents, settings=settings)
    while not env.done.all():
        env.act(env.legal.argmax(axis=1))
    return env


@pytest.mark.parametrize("edition", EDITIONS)
def test_pettingzoo_accepts_every_edition(edition):
    checks.api_test(pettingzoo_env(edition, seed=0), num_cycles=100)
    checks.seed_test(lambda: pettingzoo_env(edition), num_cycles=20)


def test_the_winning_team_is_rewarded():
    rewards = next_game(pettingzoo_env("partnership", pawns=1, opponents={3: "random"}), seed=1)[0]
    assert rewards["player_0"] == rewards["player_2"] == -rewards["player_1"] != 0


def test_deals_in_which_the_agent_has_no_choice_count_like_any_other():
    table = {"opponents": {1: "random"}, "players": 2, "pawns": 2}
    without_a_choice = Env("trouble", 120, 1, {1: "random"}, settings={"players": 2, "pawns": 2}).done
    assert 5 < without_a_choice.sum() < 60
    env = pettingzoo_env("trouble", seed=1, **table)
    rewards = [next_game(env)[0]["player_0"] for _ in range(120)]
    assert rewards == np.where(on_env("trouble", 120, **table).won[:, 0], 1, -1).tolist()


def test_a_game_without_any_choice_takes_one_step():
    env = pettingzoo_env("trouble", players=2, pawns=1, seed=1)
    checks.api_test(env, num_cycles=20)
    env.reset()
    assert [env.observe(agent)["action_mask"].sum() for agent in env.agents] == [1, 0]
    with pytest.raises(InputError, match="not legal"):
        env.step(1)
    env.step(0)
    assert sorted(env.rewards.values()) == [-1, 1]


def test_games_are_fresh_until_there_is_a_seed():
    def make(**more):
        return pettingzoo_env(players=2, max_turns=80, opponents={1: "random"}, **more)

    used = make()
    used.reset()
    envs = [make(), make(), used, pickle.loads(pickle.dumps(used)), copy.deepcopy(used)]
    assert len({next_game(env)[2] + next_game(env)[2] for env in envs}) == 5
    seeded = make(seed=7)
    games = [next_game(seeded), next_game(seeded)]
    assert games == [next_game(used, seed=7), next_game(used)]
    assert games[0] != games[1]


def test_a_pickle_goes_on_with_the_game_and_with_the_deals():
    env = pettingzoo_env("points", players=2, max_turns=30, seed=3)
    env.reset()
    env.step(env.last()[0]["action_mask"].argmax())
    twin = pickle.loads(pickle.dumps(env))
    assert (played_out(twin), next_game(twin)) == (played_out(env), next_game(env))


def test_second_place_can_be_worth_more_than_last():
    table = {"players": 4, "pawns": 1, "places": True}
    by_place, by_win = pettingzoo_env(reward="place", seed=1, **table), pettingzoo_env(seed=1, **table)
    for places in on_env("classic", 4, **table).to_pandas().filter(like="place").to_numpy():
        (paid, is_cut_off, _), won = next_game(by_place), next_game(by_win)[0]
        assert [paid[f"player_{seat}"] for seat in np.argsort(places)] == pytest.approx([1, 1 / 3, -1 / 3, -1])
        assert [won[f"player_{seat}"] for seat in np.argsort(places)] == [1, -1, -1, -1]
        assert not is_cut_off


def test_seats_that_are_cut_off_share_the_places_that_are_left():
    table = {"places": True, "max_turns": 12, "position": "red:H,z5 blue:S,S yellow:S,S"}
    env = pettingzoo_env(reward="place", seed=1, **table)
    ends = {(*(paid[agent] for agent in sorted(paid)), cut) for paid, cut, _ in (next_game(env) for _ in range(20))}
    assert ends == {(1, -0.5, -0.5, True), (0, 0, 0, True)}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"reward": "place"}, "add places=True"),
        ({"reward": "points"}, "win, place"),
        ({"seed": -1}, "seed is"),
        ({"players": 2, "opponents": {0: "random", 1: "random"}}, "no agent"),
    ],
)
def test_bad_arguments_are_refused(arguments, words):
    with pytest.raises(InputError, match=words):
        simsorry.pettingzoo_env(**arguments)


def test_an_interrupted_step_leaves_the_game_as_it_was_or_asks_for_a_reset():
    env, refusals = pettingzoo_env(players=2, max_turns=20), 0
    expected = next_game(env, seed=1)
    env.reset(seed=1)
    action = env.last()[0]["action_mask"].argmax()
    for line in range(0, lines_run_by(env.step, action), 9):
        env.reset(seed=1)
        interrupted(line, env.step, action)
        try:
            assert played_out(env) == expected
        except InputError as refusal:
            refusals += "call reset()" in str(refusal)
            assert next_game(env, seed=1) == expected
    assert refusals > 10


@pytest.mark.parametrize("seed", [None, 5])
@pytest.mark.parametrize("opponents", [None, {1: "greedy"}])
def test_supersuit_vectorises_it_and_the_copies_play_different_deals(opponents, seed):
    supersuit = pytest.importorskip("supersuit")
    to_parallel = conversions.aec_to_parallel if opponents else conversions.turn_based_aec_to_parallel
    env = pettingzoo_env(players=2, pawns=2, max_turns=40, opponents=opponents)
    copies = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(to_parallel(env)), 4)
    seen, sights, ends = copies.reset(seed=seed)[0], [], 0
    for _ in range(60):
        sights.append(seen["observation"])
        seen, _, terminated, truncated, _ = copies.step(seen["action_mask"].argmax(axis=1))
        ends = ends + (terminated | truncated)
    assert ends.all()
    assert len(np.unique(np.stack(sights, axis=1).reshape(4, -1), axis=0)) == 4


def test_supersuit_vectorises_it_turn_by_turn():
    copies = pytest.importorskip("supersuit").vectorize_aec_env_v0(pettingzoo_env(players=2, max_turns=40), 4)
    copies.reset()
    sights = []
    for _ in range(100):
        seen = copies.last()[0]
        sights.append([each["observation"] for each in seen])
        copies.step([each["action_mask"].argmax() for each in seen])
    assert len(np.unique(np.stack(sights, axis=1).reshape(4, -1), axis=0)) == 4


def test_looking_before_the_first_reset_asks_for_one():
    with pytest.raises(InputError, match="call reset"):
        simsorry.pettingzoo_env(players=2).last()
