"""`Env`, and strategies as people hold them."""

import copy
import runpy

import numpy as np
import pytest
from agents import played_out, score
from helpers import ROOT, SHORT, write

import simsorry
from simsorry import Env, InputError, Rules
from simsorry.rules.editions import EDITIONS

POSITION = "red:S,S,14,z2 yellow:S,40,41,H"
ODD = Rules.load("classic", may_pass_turn_off=True, must_move=False, places=True, hand=2, **{"cards.2.again": "may"})


@pytest.mark.slow
@pytest.mark.parametrize("rules", [*EDITIONS, ODD], ids=[*EDITIONS, "odd"])
@pytest.mark.parametrize("opponent", [None, "greedy", score])
def test_env_gives_the_rows_of_simulate(rules, opponent):
    rules = Rules.load(rules, max_turns=250)
    seats = [score, opponent or score, *[score] * (rules.players - 2)]
    mine = played_out(Env(rules, 70, 5, {1: opponent} if opponent else None))
    theirs = simsorry.simulate(seats, rules=rules, games=70, seed=5, save=False).to_pandas()
    assert {"winner", "turns", "cards", "distance_1"} <= set(mine)
    assert mine.astype(float).equals(theirs[mine.columns].astype(float))


def test_env_begins_in_a_position():
    mine = played_out(Env(games=50, position=POSITION, turn="yellow"))
    theirs = simsorry.simulate(score, position=POSITION, turn="yellow", games=50, save=False).to_pandas()
    assert mine.astype(float).equals(theirs[mine.columns].astype(float))


@pytest.mark.parametrize("rules", [*EDITIONS, ODD], ids=[*EDITIONS, "odd"])
def test_an_action_number_names_one_option_and_plays_it(rules):
    by_score, by_number = Env(rules, 60), Env(rules, 60)
    names = by_score.action_names
    assert len(set(names)) == len(names)
    for _ in range(40):
        if by_score.done.all():
            break
        options, legal = by_score.options, by_score.legal
        assert legal.sum() == len(options)
        assert all(names[at].startswith(card) for at, card in zip(by_score.actions, options.card, strict=True))
        assert by_score.observation.shape == (60, len(by_score.observation_names))
        order, actions = np.argsort(options.random), np.zeros(60, int)
        actions[options.game[order]] = by_score.actions[order]
        by_score.step(options.random), by_number.act(actions)
        assert np.array_equal(by_score.observation, by_number.observation)


def test_an_action_names_its_pawns_from_the_leader_back():
    env = Env(games=400, position="red:S,S,17,35 yellow:S,S,10,50")
    options, wanted = env.options, {"5: forward pawn 0": (5, 0), "7: split pawn 1 by 4, then pawn 0": (3, 4)}
    for name, steps in wanted.items():
        rows = (env.actions == env.action_names.index(name)) & (options.seat == 0) & (options.turn == 1)
        assert {tuple(row) for row in (options.own_before - options.own)[rows, :2]} == {steps}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda env: env.step(np.zeros(3)), "shape"),
        (lambda env: env.step(np.full(len(env.options), np.nan)), "NaN"),
        (lambda env: env.step(["a"] * len(env.options)), "numbers"),
        (lambda env: env.act(env.legal.argmax(axis=1)[:, None]), "shape"),
        (lambda env: env.act(env.legal.argmax(axis=1) * 1.0), "whole numbers"),
        (lambda env: env.act([*env.legal.argmax(axis=1)[:-1], env.legal[-1].argmin()]), "not legal in game 19"),
        (lambda env: env.copy([20]), "0 to 19"),
    ],
)
def test_a_wrong_step_leaves_every_game_as_it_was(call, words):
    env = Env(games=20)
    with pytest.raises(InputError, match=words):
        call(env)
    assert played_out(env).equals(played_out(Env(games=20)))
    with pytest.raises(InputError, match="every game is over"):
        env.step([])


def test_an_opponent_that_fails_leaves_every_game_as_it_was():
    fails = []
    env = Env(games=20, opponents={"blue": lambda options: fails[0] / 0 if fails else score(options)})
    fails.append(1)
    with pytest.raises(InputError, match="ZeroDivisionError"):
        played_out(env)
    fails.clear()
    assert played_out(env).equals(played_out(Env(games=20)))


def test_a_copy_has_the_same_future_unless_it_is_dealt_anew():
    env = Env("points", 30)
    env.step(score(env.options))
    seen, plain, anew = env.observation, env.copy(), env.copy([3] * 200, seed=1)
    assert (anew.observation == seen[3]).all()
    anew.act(anew.legal.argmax(axis=1))
    held = [name.startswith("held") for name in env.observation_names]
    assert len(np.unique(anew.observation[anew.seat == anew.seat[0]][:, held], axis=0)) > 50
    deep = copy.deepcopy(env)
    assert played_out(plain).equals(played_out(env))
    assert played_out(deep).equals(env.to_pandas())


def test_what_is_shown_and_what_is_dealt_anew_owe_nothing_to_the_hidden_hands():
    env = Env("points", 20_000, settings={"players": 2, "hand": 1}, position="red:S,9,20,40 yellow:S,S,10,50")
    twins = np.flatnonzero((env.observation == env.observation[env.turns.argmin()]).all(axis=1) & (env.turns == 1))
    assert len(np.unique(env._now.games["hands"][twins, 1], axis=0)) > 5
    assert len({played_out(env.copy([twin] * 9, seed=4)).to_csv() for twin in twins[:8]}) == 1


def test_auto_reset_plays_the_next_deals():
    env, ends = Env(games=16, settings={"players": 2, "pawns": 2}, auto_reset=True), {}
    for _ in range(100):
        env.step(score(env.options))
        ends |= {env.deal[at]: (env.winner[at], env.turns[at]) for at in np.flatnonzero(env.done)}
    rows = played_out(Env(games=max(ends) + 1, settings={"players": 2, "pawns": 2}))
    assert len(ends) > 32
    assert ends == {deal: (rows["winner"][deal], rows["turns"][deal]) for deal in ends}


@pytest.mark.parametrize("rules", ["classic", "points", "express"])
def test_auto_reset_keeps_the_last_observation_of_a_game_that_was_cut_off(rules):
    table = {"opponents": {0: "greedy"}, "settings": {"players": 2, "max_turns": 5 if rules == "express" else 21}}
    env, kept = Env(rules, 16, auto_reset=True, **table), {}
    for _ in range(40):
        env.step(score(env.options))
        final, done = env.final_observation, env.done
        assert np.array_equal(final[~done], env.observation[~done])
        kept |= {env.deal[at]: final[at] for at in np.flatnonzero(done & (env.winner < 0))}
    whole = Env(rules, max(kept) + 1, **table)
    played_out(whole)
    assert len(kept) > 8
    assert np.array_equal(whole.final_observation[list(kept)], list(kept.values()))
    # The opponent had the last turn, and yet each game is shown to the caller's seat.
    assert all(seen[env.observation_names.index("seat_1")] for seen in kept.values())
    if rules != "express":
        own = whole.final_observation[:, : whole.rules.pawns].sum(axis=1)
        assert own.tolist() == whole.to_pandas()["distance_1"].tolist()


def test_the_example_learns_to_beat_greedy_and_is_entered():
    file = str(ROOT / "strategies/learner.py")
    np.save("learner.npy", runpy.run_path(file)["learn"](600, 1024))
    best = simsorry.compare([file, "greedy"], games=4000, save=False).to_dict()["strategies"][0]
    assert best["name"] == "learner"
    assert best["win_rate"]["low"] > 0.5


def test_names_weights_and_a_sweep_over_a_weight(cli):
    write("a=b.toml", "[weights]\nprogress = 1\nbumps = 40")
    entrants = {"bold": {"progress": 1}, "mine": score}
    cells = simsorry.compare(entrants, vary={"weights.bold.bumps": [0, 40]}, games=300).to_dict()["cells"]
    rates = [{each["name"]: each["win_rate"] for each in cell["strategies"]} for cell in cells]
    write("mine.py", "from agents import score")
    by_file = cli("compare bold=a=b.toml mine.py --games 300 --json").json["strategies"]
    assert rates[0] != rates[1] == {each["name"]: each["win_rate"] for each in by_file}
    assert "two strategies" in cli("compare a=greedy a=expert").err
    assert "a=b" in cli("run a=b.toml --games 9").out
    assert "weights.greedy.bumps" in cli("sweep greedy --vary weights.bold.bumps=1,2").err


@pytest.mark.slow
def test_a_function_plays_in_ask_and_report(without_pictures):
    rules = Rules.load("classic", players=2, pawns=2)
    asked = simsorry.ask("first", rules=rules, strategy=score, panel=[score, "random"], games=200).to_dict()
    assert list(asked["panel"]) == ["score", "random"]
    assert "replay" not in str(simsorry.count("slid", strategy=score, games=9))
    found = simsorry.report(rules="express", strategy={"mine": score}, games=24).to_dict()
    assert found["strategy"] == "mine"


def test_a_plug_in_can_log_each_choice_once_and_join_it_to_the_run():
    seen = []

    def logger(options):
        if not options.trial:
            seen.extend(set(zip(options.game.tolist(), options.decision.tolist(), strict=True)))
        return score(options)

    rows = simsorry.compare([logger, "greedy"], games=100).to_pandas()
    once = list(seen)
    simsorry.compare([logger, "greedy"], games=100)
    assert seen == once
    assert len(set(seen)) == len(seen)
    assert {game for game, _ in seen} == set(rows["game"])


def test_lookahead_on_a_plug_in_is_lookahead_on_the_same_values(cli):
    value = "return p.others.sum(axis=1) - p.own.sum(axis=1)"
    write("mine.py", f"def evaluate(p):\n    {value}\ndef score(p):\n    {value}\n")
    mine, built_in = (
        cli(f"run lookahead:{name} greedy --games 150 --json").json["seats"][0]["wins"]
        for name in ("mine.py", "greedy")
    )
    assert abs(mine - built_in) <= 12
    write("plain.py", f"def score(p):\n    {value}\n")
    assert "evaluate(positions)" in cli("run lookahead:plain.py").err


def test_tune_reports_what_it_began_from(cli):
    found = cli("tune --start kind --players 2 --pawns 2 --games 2000 --json").json
    rate = cli("compare kind greedy --pawns 2 --games 20k --json").json["strategies"]
    [kind] = [each["win_rate"]["value"] for each in rate if each["name"] == "kind"]
    assert abs(found["start"]["win_rate"]["value"] - kind) < 0.05


def test_evaluate_and_advise_agree_with_games_played_out(cli):
    rules, positions = Rules.load("classic", reshuffle="always", **SHORT), ["red:20 yellow:10", "red:z2 yellow:S"]
    exact = np.array(simsorry.evaluate(positions, ["red", "yellow"], rules=rules, strategy="perfect"))
    played = simsorry.evaluate(positions, ["red", "yellow"], rules=rules, strategy="perfect", games=20_000)
    assert exact.shape == (2, 2)
    assert np.abs(exact - played).max() < 0.012
    advice = simsorry.advise("red:20 yellow:10", card=10, rules=rules, strategy="perfect").to_dict()
    after = simsorry.evaluate([move["position"] for move in advice["moves"]], "yellow", rules=rules, strategy="perfect")
    assert advice["games"] == 0
    assert [move["win_rate"]["value"] for move in advice["moves"]] == pytest.approx(after[:, 0], abs=1e-4)


def test_evaluate_reads_a_file_of_many_megabytes(cli):
    """It is larger than a file of a million usual positions. Those would take minutes, so most of it is comments."""
    write("p.txt", f"{POSITION}\n" * 500 + f"# {'x' * 40_000}\n" * 1000 + "red:H,H,H,z5 yellow:S,S,S,S")
    found = cli("evaluate --file p.txt --games 20 --json").json["positions"]
    assert (len(found), found[-1]["position"]) == (501, "red:z5,H,H,H yellow:S,S,S,S")


def test_evaluate_reads_a_file_and_names_a_wrong_line(cli):
    write("p.txt", f"\ufeff{POSITION}\r\n\r\n RED:h,h,h,Z5 yellow:S,S,S,S\r\n")
    found = cli("evaluate --file p.txt --strategy champion --json").json["positions"]
    assert 0.4 < found[0]["seats"][0]["chance"] < 0.6 < 0.9 < found[1]["seats"][0]["chance"]
    assert "position 2, 'red:S,S,S,99" in cli("evaluate", POSITION, "red:S,S,S,99 yellow:S,S,S,S").err
