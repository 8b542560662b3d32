"""The games of an `Env` stay right under interrupts, threads, plug-ins that call back, and pickling."""

import dataclasses
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from agents import played_out, score
from helpers import write
from interrupts import interrupted, lines_run_by

import simsorry
from simsorry import Env, InputError
from simsorry.rules.editions import EDITIONS

CALLS = {
    "step": lambda env: env.step(score(env.options)),
    "act": lambda env: env.act(env.legal.argmax(axis=1)),
    "reset": lambda env: env.reset(first_deal=500),
    "reset with a seed": lambda env: env.reset(seed=9),
    "copy": lambda env: env.copy(seed=3),
}


def state_of(env):
    arrays = (env.observation, env.final_observation, env.actions, env.options.game, env.options.random, env.deal)
    return [array.tobytes() for array in arrays]


def future_of(env, steps=3):
    """It steps the Env itself, and so uses whatever an earlier call has left behind in it."""
    states = [state_of(env)]
    for _ in range(steps):
        env.step(score(env.options))
        states.append(state_of(env))
    return states


@pytest.mark.slow
@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(("rules", "opponent"), [("classic", "greedy"), ("points", score), ("express", "random")])
def test_an_interrupted_call_is_made_in_every_game_or_in_none(rules, opponent, call):
    """Each case is interrupted 40 times, which makes 600 in all."""
    start, make = Env(rules, 150, opponents={1: opponent}, settings={"max_turns": 12}, auto_reset=True), CALLS[call]
    future_of(start, 2)
    made = start.copy()
    lines = lines_run_by(make, made)
    futures, count = (future_of(start.copy()), future_of(made)), 0
    for line in np.random.default_rng(1).integers(lines, size=200):
        env = start.copy()
        count += interrupted(line, make, env)  # A plug-in is checked in some calls only, so the lines vary a little.
        assert future_of(env) in futures
        if count == 40:
            break
    assert count == 40


def test_a_reset_after_any_number_of_interrupts_gives_the_games_of_its_seed():
    env = Env(games=300, opponents={1: "greedy"}, settings={"players": 2, "pawns": 2})
    expected, lines = played_out(env.copy()), lines_run_by(CALLS["step"], env.copy())
    for line in range(0, lines, 5):
        interrupted(line, CALLS["step"], env)
        env.reset()
    assert played_out(env).equals(expected)


@pytest.mark.parametrize("rules", ["classic", "express"])
def test_threads_that_share_an_env_step_it_in_turn_or_are_refused(rules):
    env = Env(rules, 2000, settings={"max_turns": 30}, auto_reset=True)
    alone = env.copy()

    def step_often(_):
        made = 0
        while made < 15:
            try:
                env.step(ScoresAtTheCall(env))
                made += 1
            except InputError as refusal:
                assert "another thread" in str(refusal) or "shape" in str(refusal)
        return made

    with ThreadPoolExecutor(3) as pool:
        steps = sum(pool.map(step_often, range(3)))
    assert state_of(env) == future_of(alone, steps)[-1]


class ScoresAtTheCall:
    """Scores that are worked out inside `step`, so that they cannot be those of an earlier moment."""

    def __init__(self, env):
        self.env = env

    def __array__(self, dtype=None, copy=None):
        return score(self.env.options)


def test_a_plug_in_may_look_at_its_env_and_play_on_copies_but_not_move_it():
    inside = []

    def opponent(options):
        if inside:
            inside.pop()(env)
        return score(options)

    env = Env(games=60, opponents={1: opponent}, settings={"players": 2, "pawns": 2})
    plain = Env(games=60, opponents={1: score}, settings={"players": 2, "pawns": 2})
    inside.append(lambda env: (env.describe(), played_out(env.copy())))
    assert future_of(env) == future_of(plain)
    for call in ("step", "reset", "reset with a seed"):
        inside.append(CALLS[call])
        with pytest.raises(InputError, match="a plug-in moved this Env"):
            CALLS["step"](env)
        CALLS[call](plain)
        assert future_of(env) == future_of(plain)


def test_a_plug_in_file_may_play_with_another_as_it_loads():
    write("inner.py", "from agents import score")
    write("outer.py", "import simsorry\nfrom agents import score\nsimsorry.Env(games=4, opponents={1: 'inner.py'})")
    assert future_of(Env(games=9, opponents={1: "outer.py"})) == future_of(Env(games=9, opponents={1: score}))


def test_a_plug_in_file_that_was_interrupted_as_it_loaded_is_loaded_again():
    stops = "from pathlib import Path\nif Path('stop').exists():\n    raise KeyboardInterrupt\n"
    env = Env(games=9, opponents={1: write("mine.py", stops + "from agents import score")})
    pickled = pickle.dumps(env)
    Env(games=1, opponents={1: "mine.py"})  # This reads the file afresh, so the pickle has to load its own again.
    write("stop", "")
    with pytest.raises(KeyboardInterrupt):
        pickle.loads(pickled)
    Path("stop").unlink()
    assert future_of(pickle.loads(pickled)) == future_of(env)


def scribble_on(owner, names):
    for array in [value for name in names if isinstance(value := getattr(owner, name), np.ndarray)]:
        array.flags.writeable = True
        array[...] = np.full(1, 99).astype(array.dtype)


@pytest.mark.parametrize("rules", ["fire-and-ice", "points", "express"])
def test_no_array_that_is_handed_out_is_trusted_afterwards(rules):
    env, plain = Env(rules, 40), Env(rules, 40)
    for _ in range(5):
        scribble_on(env.options, dir(env.options))
        scribble_on(env, [name for name in dir(env) if not name.startswith("_")])
        env.act(plain.legal.argmax(axis=1)), plain.act(plain.legal.argmax(axis=1))
    assert state_of(env) == state_of(plain)
    with pytest.raises(AttributeError):
        env.rules = simsorry.Rules.load(pawns=8)


@pytest.mark.parametrize("change", [{"hand": 200}, {"pawns": 40}, {"max_turns": 0}, {"seats": ("red",) * 4}])
def test_rules_that_were_changed_without_load_are_checked_before_any_kernel_sees_them(change):
    with pytest.raises(InputError):
        Env(dataclasses.replace(simsorry.Rules.load(), **change), 4)
    assert Env(dataclasses.replace(simsorry.Rules.load(), pawns=3), 4).rules.pawns == 3


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_pickled_env_has_the_same_future(rules):
    env = Env(rules, 30, 4, {1: "greedy"}, settings={"max_turns": 20}, auto_reset=True)
    future_of(env, 6)
    twin = pickle.loads(pickle.dumps(env))
    assert future_of(twin, 12) == future_of(env, 12)
    twin.reset(), env.reset()
    assert state_of(twin) == state_of(env)


def test_a_pickle_plays_on_in_another_process_without_the_plug_in_file():
    write("mine.py", "def score(options):\n    return options.bumped")
    opponents = {1: "mine.py", 2: "champion", 3: "lookahead:greedy"}
    env = Env(games=8, opponents=opponents, settings={"players": 4}).copy(seed=2)
    write("env.pickle", pickle.dumps(env))
    Path("mine.py").unlink()
    code = "import pickle; e = pickle.load(open('env.pickle', 'rb')); e.step(e.options.random); print(e.describe(7))"
    env.step(env.options.random)
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == env.describe(7) + "\n"


def test_a_pickle_of_another_release_is_refused(monkeypatch):
    pickled = pickle.dumps(Env(games=2))
    monkeypatch.setattr("simsorry.api.env_state.__version__", "99.0")
    with pytest.raises(InputError, match="pickled by another simsorry"):
        pickle.loads(pickled)
