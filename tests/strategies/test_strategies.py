"""One contract for every strategy; then features, plug-ins, search and the solver."""

import random

import numpy as np
import pytest
import reference
from generators import crowded_position
from helpers import EXAMPLE, SHORT, write

import simsorry
from simsorry import InputError
from simsorry.core.players import best_options
from simsorry.core.records import taken
from simsorry.core.weights import EFFECT_FEATURES, STACK_FEATURES, TOKEN_FEATURES
from simsorry.games.plugin_view import view_of
from simsorry.games.positions import describe, read_position
from simsorry.games.whole_games import play_games
from simsorry.kinds.board.engine.batch import BoardBatch, options_of
from simsorry.kinds.board.plugin_fields import BOARD_FIELDS
from simsorry.kinds.board.rules import records
from simsorry.kinds.registry import kind_of
from simsorry.learning import gradient
from simsorry.rules.editions import editions_of
from simsorry.rules.loading import load_rules
from simsorry.strategies.catalogue import load_strategy, personalities
from simsorry.strategies.features import FEATURES, fixed_point
from simsorry.strategies.network import Network
from simsorry.strategies.weighted import Weighted

KEY = (5, 6)
SOLVABLE = load_rules("classic", reshuffle="always", **SHORT)
EVERYONE = [
    "random",
    "greedy",
    *personalities(),
    "expert",
    "champion",
    EXAMPLE,
    "lookahead:expert",
    "forgetful:greedy",
    "rollout:greedy",
]
BOARDS = ["classic", "retro", "modern", "fire-and-ice", "partnership", "points", "rivals", "trouble", "maedn"]


def win_rate(name, others, games, **more):
    result = simsorry.compare([name], against=others, games=games, seed=77, save=False, **more)
    return result.to_dict()["strategies"][0]["win_rate"]


@pytest.mark.parametrize("name", EVERYONE)
def test_a_game_does_not_depend_on_its_batch(name):
    rules = load_rules("classic", players=2, max_turns=40 if "rollout" in name else 1000)
    players = [load_strategy(spec, rules).player(rules) for spec in (name, "greedy")]
    many, few = (play_games(rules, players, deals, KEY).columns for deals in (np.arange(40), np.array([39, 3])))
    assert all(np.array_equal(many[column][[39, 3]], few[column]) for column in many)


def mid_games(rules, count):
    games = records.new_games(rules, np.arange(count))
    log = list(BoardBatch(rules, [load_strategy("random", rules).player(rules)] * rules.players, games, KEY).log())
    before = np.concatenate([run[1] for run in log])
    return taken(before, np.flatnonzero((before["seat"] == 0) & (before["turns"] > 20))[::7][:count])


@pytest.mark.parametrize("name", [name for name in EVERYONE if name != "random"])
def test_no_choice_changes_when_hidden_cards_do(name):
    rules = load_rules("points", teams=name != "champion")
    player, games = load_strategy(name, rules).player(rules), mid_games(rules, 12)
    shuffled, chance = taken(games, np.arange(len(games))), np.random.default_rng(0)
    for game, unseen in zip(shuffled, records.unseen_cards(rules, games), strict=True):
        cards = chance.permutation(np.repeat(np.arange(16), unseen))
        game["hands"][1:] = [np.bincount(hand, minlength=16) for hand in cards[:15].reshape(3, 5)]
        game["pile"] = records.running_totals(rules, np.bincount(cards[15:], minlength=16))
        game["stock"] = records.running_totals(rules, records.deck_copies(rules) - game["hands"].sum(axis=0, dtype=int))
    assert not np.array_equal(games["hands"], shuffled["hands"])
    one, two = (options_of(rules, each, KEY, [player] * 4) for each in (games, shuffled))
    assert np.array_equal(*(best_options(d, player) if player.ask else d.options["score"] for d in (one, two)))
    for field in BOARD_FIELDS:
        assert np.array_equal(getattr(view_of(one), field), getattr(view_of(two), field)), field


def options_in(text, cards, weights=None, edition="classic", **changes):
    rules, position = read_position(text, load_rules(edition, **changes))
    step, held = (
        (cards, []) if cards in records.STEPS else (None, [rules.card_number(card) for card in cards.split(",")])
    )
    game = kind_of(rules).game_at(position, 0, held, step)
    found = options_of(rules, game, KEY, [Weighted("", "", weights or {}).player(rules)] * rules.players)
    return found, [describe(rules, found.games[0], option).text for option in found.options]


FEATURE_CASES = {
    "progress": (1, "red:S,10 yellow:S,S", "10", "10->20"),
    "opponent_progress": (-1, "red:10,20 yellow:13,23", "3", "20->23"),
    "out": (1, "red:S,10 yellow:S,S", "1", "S->4"),
    "safe": (1, "red:1,10 yellow:S,S", "3", "1->z2"),
    "home": (1, "red:1,z3 yellow:S,S", "3", "z3->H"),
    "blocks_entry": (-1, "red:4,10 yellow:S,S", "3", "4->7"),
    "ready_for_back": (1, "red:5,10 yellow:S,S", "3", "10->13"),
    "bumps": (1, "red:10,20 yellow:S,13", "3", "10->13"),
    "leader_bumps": (1, "red:10,20 blue:S,13 yellow:23,H", "3", "20->23"),
    "own_bumps": (1, "red:21,26 yellow:S,S", "3", "21->28"),
    "danger": (-1, "red:20,45 yellow:H,10", "3", "20->23"),
    "risk": (-1, "red:20,50 yellow:10,40", "3", "50->53"),
    "squares": ([0] * 55 + [1], "red:10,20 yellow:S,S", "3", "10->13"),
    "opponent_squares": ([0] * 25 + [-1], "red:10,20 yellow:13,23", "3", "10->13"),
    "in_start": ([0, 1], "red:S,10 yellow:S,S", "1", "10->11"),
    "at_home": ([0, 0, 1], "red:z3,H,10 yellow:S,S,S", "3", "z3->H"),
    "opponent_in_start": ([0, 0, 1], "red:10,20 blue:S,13 yellow:23,40", "3", "10->13"),
    "cards": ({"5": 1}, "red:S,10 yellow:S,S", "3,5", "10->13"),
    "on_safe_square": (1, "red:10,20 yellow:S,S", "3", "20->23"),
    "fire": (1, "red:S,10 yellow:S,40f", "fire", "fire to 10"),
    "fire_progress": (1, "red:10f,20 yellow:S,S", "3", "10->13"),
    "companion_progress": (1, "red:S,z3f,20 yellow:S,S,S", "3", "z3->H"),
    "fire_bumps": (1, "red:10,20 yellow:13f,23", "3", "10->13"),
    "ice_progress": (1, "red:S,S yellow:40,20", "ice", "ice to yellow 20"),
    "ice_leader": (1, "red:S,S blue:S,13 yellow:40,H", "ice", "ice to yellow 40"),
    "ice_last_pawn": (1, "red:S,S blue:20,H yellow:25,26", "ice", "ice to blue 20"),
    "ice_fire": (1, "red:S,S yellow:40f,20", "ice", "ice to yellow 40"),
    "stack": (1, "red:10,13,20 yellow:S,S,S", "3", "10->13"),
    "stack_progress": (1, "red:10,13,20,23 yellow:S,S,S,S", "3", "20->23"),
    "blocking": (1, "red:10,13,20,23 yellow:S,S,S,9", "3", "10->13"),
    **dict.fromkeys(EFFECT_FEATURES, (1, "red:10,19 yellow:S,S", "3", "19->22")),
}
# The square 22 has this effect in the case of each feature of effects.
EFFECT_CASES = {
    "shield": {"shield": True},
    "shield_progress": {"shield": True},
    "opponent_shield": {"who": "next", "shield": True},
    "lost_turn": {"skip": True},
    "opponent_lost_turn": {"who": "next", "skip": True},
    "extra_go": {"again": True},
}


@pytest.mark.parametrize("feature", FEATURES)
def test_each_feature_picks_its_move(feature):
    weight, text, cards, expected = FEATURE_CASES[feature]
    rules = {
        "hand": 2 * ("," in cards),
        "tokens": feature in TOKEN_FEATURES,
        "board.safe": [8] * ("on_safe" in feature),
        "board.squares": [{"at": 7, "effects": [EFFECT_CASES[feature]]}] if feature in EFFECT_CASES else [],
    }
    found, texts = options_in(
        text, cards, {feature: weight}, "ludo" if feature in STACK_FEATURES else "classic", **rules
    )
    assert len(texts) > 1
    assert [texts[at] for at in np.flatnonzero(found.highest(found.options["score"]))] == [expected]


@pytest.mark.parametrize("edition", BOARDS)
def test_greedy_can_be_written_as_weights(edition):
    file = write("mine.toml", "\ufeff[Weights]\r\nProgress = 0.5\r\nopponent-progress = -0.5\r\n")
    one, two = (simsorry.simulate(name, rules=edition, games=300, save=False).to_pandas() for name in (file, "greedy"))
    assert one[["winner", "turns"]].equals(two[["winner", "turns"]])


@pytest.mark.parametrize("edition", BOARDS)
def test_expert_beats_greedy(edition):
    assert win_rate("expert", "greedy", 2000, rules=edition)["low"] > 1 / load_rules(edition).side_count + 0.05


def test_lookahead_improves_greedy():
    assert win_rate("lookahead:greedy", "greedy", 4000, settings={"players": 2})["low"] > 0.5


def test_rollouts_improve_random():
    assert win_rate("rollout:random", "random", 120, settings={"players": 2, "pawns": 2})["low"] > 0.5


def test_what_a_plug_in_sees():
    found, texts = options_in("red:S,21,26 blue:S,S,z5 yellow:S,27,H", "3")
    view = view_of(found)
    assert texts == ["21->28", "26->29"]
    assert view.own.tolist() == [[40, 66, 66], [39, 47, 66]]
    assert view.own_before.tolist() == [[42, 47, 66]] * 2
    assert view.others.tolist() == [[1, 66, 66, 0, 66, 66], [1, 66, 66, 0, 11, 66]]
    assert view.own_squares.tolist() == [[28, -1, -1], [29, 21, -1]]
    assert view.other_squares[1].tolist() == [-1, -1, -1, -1, 27, -1]
    assert (view.bumped.tolist(), view.bumped_own.tolist()) == ([1, 0], [1, 0])
    assert (view.card.tolist(), view.action.tolist()) == (["3", "3"], ["forward", "forward"])
    assert 0 <= view.random.min() < view.random.max() < 1
    with pytest.raises(ValueError, match="read-only"):
        view.own[0] = 0


@pytest.mark.slow
@pytest.mark.parametrize("edition", ["classic", "partnership", "rivals", "express"])
def test_greedy_can_be_written_as_a_plug_in(edition):
    rules = load_rules(edition, max_turns=300)

    def score(options):
        assert all(len(getattr(options, name)) == len(options) for name in kind_of(rules).plugin_fields)
        return np.where(
            options.wins, 10**6, options.others.sum(axis=1) - (rules.side_count - 1) * options.own.sum(axis=1)
        )

    one, two = (simsorry.simulate(spec, rules=rules, games=200, save=False).to_pandas() for spec in (score, "greedy"))
    assert one[["winner", "turns"]].equals(two[["winner", "turns"]])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return o.own", "returned shape"),
        ("return o.random * np.nan", "NaN"),
        ("return o.card", "return numbers"),
        ("return 1 / 0", "ZeroDivisionError on line 3"),
        ("return o.pile", "have no 'pile'"),
        ("return o.own.sum(axis=1) / o.own.sum()  * 1e6", "that row alone"),
        ("return np.arange(len(o))", "that row alone"),
        ("return np.random.rand(len(o))", "options.random"),
        ("return (", "SyntaxError"),
    ],
)
def test_a_faulty_plug_in_is_named_with_the_cause(body, cause, tmp_path):
    write("mine.py", f"import numpy as np\ndef score(o):\n    {body}\n")
    with pytest.raises(InputError, match=rf"mine\.py:score: .*{cause}"):
        simsorry.simulate(["mine.py:score", "greedy"], games=500, out="run")
    assert not (tmp_path / "run/run.json").exists()


def plain_threat(rules, position, square):
    """As docs/strategies.md has it, in 256ths of the deck."""
    deck, total = rules.deck, 0
    size = sum(card.copies for card in deck)
    for colour in rules.seats[1:]:
        turn_off = reference.own_square(rules, colour, rules.board.turn_off)
        target = (square - turn_off - 1) % 60
        for pawn in position[colour]:
            if pawn not in ("S", "H"):
                gap = target - (59 + int(pawn[1:]) if isinstance(pawn, str) else (pawn - turn_off - 1) % 60)
                whole = sum(card.copies for card in deck if gap and gap in (card.forward, -card.back))
                total += (
                    (whole + sum(card.copies // 2 for card in deck if card.split and 0 < gap < card.forward))
                    * 256
                    // size
                )
        if "S" in position[colour]:
            entering = square == reference.own_square(rules, colour, rules.board.entry)
            total += sum(card.copies for card in deck if card.sorry) * 256 // size
            total += sum(card.copies for card in deck if card.start) * 256 // size * entering
    return min(total, 255)


@pytest.mark.slow
@pytest.mark.parametrize("feature", ["danger", "risk"])
def test_danger_and_risk_are_what_the_manual_says(feature):
    rules, chance, changes = load_rules("classic", players=3), random.Random(0), []
    [unit] = {fixed.danger or fixed.danger_step for fixed in [fixed_point({feature: 1}, rules)]}
    for _ in range(300):
        before = crowded_position(rules, chance)
        found, _ = options_in(reference.show(before), chance.choice(["1", "4", "7", "10"]), {feature: 1}, players=3)

        def exposure(position, before=before):
            squares = [pawn for pawn in position["red"] if isinstance(pawn, int)]
            stakes = [
                1 if feature == "danger" else 66 - reference.distance(rules, {"red": [pawn]}, "red") for pawn in squares
            ]
            return sum(stake * plain_threat(rules, before, pawn) for stake, pawn in zip(stakes, squares, strict=True))

        for option in found.options[found.options["wins"] == 0]:
            after = reference.parse(describe(rules, found.games[0], option).position)
            changes.append((exposure(after) - exposure(before)) * unit / 256)
            assert option["score"] == pytest.approx(changes[-1], abs=4), (before, after)
    assert np.count_nonzero(np.abs(changes) > 40) > 200


@pytest.mark.slow
def test_the_solution_is_what_perfect_players_get():
    solved, games = simsorry.solve(rules=SOLVABLE).to_dict()["win_rate"], 400_000
    played = simsorry.simulate("perfect", rules=SOLVABLE, games=games, save=False).to_dict()["seats"][0]["win_rate"]
    assert solved["high"] - solved["low"] < 1e-4
    assert abs(played["value"] - solved["value"]) < 4 * 0.5 / games**0.5
    assert win_rate("greedy", "perfect", 100_000, rules=SOLVABLE)["high"] < 0.5


@pytest.mark.slow
def test_the_solver_on_a_small_lopsided_board_with_two_pawns():
    board = {"side_length": 5, "turn_off": 1, "entry": 3, "safety": 2, "slides": [{"first": 0, "last": 2}]}
    rules = load_rules(SOLVABLE, pawns=2, seats="blue,red", board=board, overshoot="bounce")
    solved, games = simsorry.solve(rules=rules).to_dict()["win_rate"], 200_000
    played = simsorry.simulate("perfect", rules=rules, games=games, save=False).to_dict()["seats"][0]["win_rate"]
    assert abs(solved["value"] - 0.5) > 0.01
    assert abs(played["value"] - solved["value"]) < 4 * 0.5 / games**0.5


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"pawns": 3}, r"2\.7e\+09 positions"), ({"players": 3}, "GB"), ({"reshuffle": "empty"}, "reshuffle=always")],
)
def test_what_cannot_be_solved_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        simsorry.solve(rules=load_rules(SOLVABLE, **changes))


@pytest.mark.slow
def test_tuning_beats_its_opponent_and_resumes():
    rules = load_rules("classic", players=2, pawns=2)
    first = simsorry.tune(rules=rules, games="600k", start="greedy", out="work").to_dict()
    tuned, journal = (open(f"work/{name}").read() for name in ("tuned.toml", "journal.jsonl"))  # noqa: SIM115
    assert first["win_rate"]["low"] > 0.52
    write("work/journal.jsonl", journal[: len(journal) // 2])
    assert simsorry.tune(rules=rules, games="600k", start="greedy", out="work", threads=1).to_dict() == first
    assert load_strategy("work/tuned.toml", rules).to_toml() == tuned


@pytest.mark.slow
def test_training_learns_and_resumes(monkeypatch):
    rules = load_rules("classic", players=2, pawns=2)
    whole = simsorry.train(rules=rules, games=14_000, out="whole.npz").to_dict()
    assert whole["win_rate"]["low"] > 0.5
    study, rounds = gradient.study, []

    def dying(*arguments):
        rounds.append(1)
        if len(rounds) == 12:
            raise KeyboardInterrupt
        study(*arguments)

    monkeypatch.setattr(gradient, "study", dying)
    with pytest.raises(KeyboardInterrupt):
        simsorry.train(rules=rules, games=14_000, out="cut.npz")
    simsorry.train(rules=rules, games=14_000, out="cut.npz", threads=1)
    assert len(rounds) == 12 + 4
    assert load_strategy("cut.npz", rules).digest == load_strategy("whole.npz", rules).digest


@pytest.mark.parametrize("edition", [name for name in editions_of("board") if not load_rules(name).two_dice])
def test_replies_inside_the_tile_are_those_of_the_listed_options(edition, monkeypatch):
    def rows():
        seats = ["lookahead:expert", "forgetful:cautious", "greedy", "random"][: load_rules(edition).players]
        return simsorry.simulate(seats, rules=edition, settings={"max_turns": 120}, games=12, save=False).to_pandas()

    quick = rows()
    monkeypatch.setattr("simsorry.strategies.search.Greedy", Network)
    assert quick.equals(rows())


@pytest.mark.parametrize(
    "changes",
    [
        {"pawns": 8, "board.side_length": 28, "board.slides": [{"first": 5, "last": 26, "riders": "others"}]},
        {"players": 2, "pawns": 8, "hand": 3, "board.entry": 12, "land_on_own": "bump"},
        {"teams": True, "cards.3.push": 2},
        {"tokens": True, "cards.1.ice": True, "board.safe": [8], "pawns_to_win": 2},
    ],
)
@pytest.mark.parametrize(
    "weights", [{"progress": 3, "opponent_progress": -1}, {"progress": -1, "opponent_progress": -1}]
)
def test_steps_summed_in_bytes_score_as_any_weights_do(changes, weights):
    rules = load_rules("classic", **changes)
    player = Weighted("", "", weights).player(rules)
    batches = [BoardBatch(rules, [player] * rules.players, records.new_games(rules, np.arange(300)), KEY) for _ in "ab"]
    for seat in batches[1].tile.seats:
        seat.weights.plain = False
    assert batches[0].tile.seats[0].weights.plain
    assert np.array_equal(*(batch.play(pause_at=500) for batch in batches))
