"""One harness for every edition and for the example Pig, through the interface of a kind of game and nothing else."""

import numpy as np
import pytest
from helpers import EFFECTS, EVERY_EFFECT, ROOT, write

import simsorry
from simsorry.core.game_kind import Ability, TypedPositions
from simsorry.core.players import Player
from simsorry.core.records import by_side, winners
from simsorry.core.weights import greedy_weights
from simsorry.games.plugin_view import view_of
from simsorry.games.positions import describe, read_position, text_of
from simsorry.games.whole_games import play_games
from simsorry.kinds.board import BoardRules, can_be_typed
from simsorry.kinds.registry import kind_of
from simsorry.rules.editions import EDITIONS
from simsorry.rules.loading import load_rules, rules_from_dict

KEY = (11, 12)
PIG = str(ROOT / "examples" / "pig.py")
VARIANTS = {"effects": EVERY_EFFECT, "effects-in-hand": EVERY_EFFECT | {"hand": 2, "pawns": 2}}


@pytest.fixture(params=[*EDITIONS, PIG, *VARIANTS], ids=lambda name: name.split("/")[-1])
def kind(request):
    """A variant is written to a file of its name, so that `--rules` finds it as it finds an edition."""
    if request.param in VARIANTS:
        write(request.param, load_rules(EFFECTS, **VARIANTS[request.param]).to_toml())
    return kind_of(load_rules(request.param))


def named(kind):
    return PIG if kind.rules.kind == "own" else kind.rules.name


def mixed(kind):
    return [Player(None if seat % 2 else greedy_weights(kind.rules)) for seat in range(kind.rules.players)]


def logged(kind, deals, players=None):
    """Gives the games as they ended, and for each the record before every move with the option that was taken."""
    games, moves = kind.new_games(np.array(deals)), [[] for _ in deals]
    for run in kind.batch(players or mixed(kind), games, KEY).log():
        for game, before, option in zip(*run, strict=True):
            moves[game].append((before, option))
    return games, moves


def test_the_rules_are_the_same_after_being_stored_or_printed(kind, tmp_path):
    assert rules_from_dict(kind.rules.to_dict()) == kind.rules
    if kind.rules.kind != "own":
        (tmp_path / "printed.toml").write_text(kind.rules.to_toml())
        assert load_rules("printed.toml") == kind.rules
    assert load_rules(kind.rules, max_turns=7).identity() != kind.rules.identity()


def test_the_log_tells_the_game_that_is_played(kind):
    games, logs = logged(kind, range(5))
    rows = play_games(kind.rules, mixed(kind), np.arange(5), KEY).columns
    assert np.array_equal(winners(games), rows["winner"])
    for at, moves in enumerate(logs):
        texts = [text_of(kind.rules, record) for move in moves for record in move]
        if isinstance(kind, TypedPositions):  # In other games a roll may change the position between two moves.
            assert texts[1:-1:2] == texts[2::2]
        assert texts[-1] == text_of(kind.rules, games[at])
        if getattr(kind.rules, "two_dice", False):
            assert rows["cards"][at] == len({before["draws"] for before, _ in moves})
        else:
            assert rows["cards"][at] == sum(describe(kind.rules, *move).card is not None for move in moves)
        assert rows["turns"][at] == moves[-1][0]["turns"]


def test_a_side_has_won_when_its_pawns_are_home(kind):
    games = kind.batch(mixed(kind), kind.new_games(np.arange(300)), KEY).play()
    home, sides = by_side(kind.rules, kind.standing(games)[0]), kind.rules.side_count
    assert np.array_equal(home == kind.rules.pawns_needed, winners(games)[:, None] % sides == np.arange(sides))
    assert (kind.standing(kind.new_games(np.arange(1)))[1] > 0).all()


def test_each_move_is_among_the_options_of_its_position(kind):
    """Where positions can be typed, the game is first written as text and read back."""
    rules, (_, [moves]) = kind.rules, logged(kind, [3])
    for before, option in moves[:: max(len(moves) // 40, 1)]:
        made, game = describe(rules, before, option), np.array([before])
        if isinstance(kind, TypedPositions) and (not isinstance(rules, BoardRules) or can_be_typed(rules, game)[0]):
            held = [rules.card_number(card) for card in kind.held_cards(before) or [made.card] if card]
            step = None if made.step == "card" and held else made.step
            assert len(held) <= kind.most_held
            game = kind.game_at(read_position(text_of(rules, before), rules)[1], int(before["seat"]), held, step)
        untouched, found = game.tobytes(), kind.options(game)
        assert game.tobytes() == untouched
        assert made.text == "stop" or made in [describe(rules, found.games[0], each) for each in found.options]


def test_a_game_goes_on_from_any_option(kind):
    _, [moves] = logged(kind, [4])
    for before, option in (moves[len(moves) // 2], moves[-1]):
        found = kind.options(np.array([before]))
        after = kind.games_after(found.games, found.owners, found.options)
        described = [describe(kind.rules, found.games[0], each) for each in found.options]
        assert np.array_equal(kind.standing(after), kind.standing(found.options))
        if kind.rules.name != "revenge":  # There the other hands have gone back into the pile.
            assert [text_of(kind.rules, game) for game in after] == [move.position for move in described]
        assert (winners(after)[described.index(describe(kind.rules, before, option))] >= 0) == (before is moves[-1][0])
        assert (winners(kind.batch(mixed(kind), after, KEY).play()) >= 0).all()


def test_the_squares_of_a_move_lead_from_its_position_to_the_next(kind):
    def pawns_in(text):
        groups = (group.split(":") for group in text.split())
        pawns = ((colour, square.rstrip("fi")) for colour, squares in groups for square in squares.split(","))
        return sorted(pawn for pawn in pawns if pawn[0] not in ("shield", "skip"))

    for before, option in logged(kind, [5])[1][0]:
        move = describe(kind.rules, before, option)
        if not kind.has(Ability.BOARD):
            assert move.pawns == ()
            continue
        pawns = pawns_in(text_of(kind.rules, before))
        for pawn in move.pawns:
            pawns.remove((pawn.colour, pawn.start))
            pawns.append((pawn.colour, pawn.end))
        assert sorted(pawns) == pawns_in(move.position)
        assert any(pawn.is_bumped for pawn in move.pawns) == ("bumps" in move.words or "is sent" in move.words)


def test_choosing_in_python_plays_the_games_that_choosing_in_the_kernel_does(kind):
    def by_scores(decisions):
        assert all(len(getattr(view_of(decisions), name)) == len(decisions.options) for name in ("own", "card"))
        return kind.scores(decisions)

    stepping = [
        Player(each.weights, by_scores if each.weights else lambda d: np.zeros(len(d.options))) for each in mixed(kind)
    ]
    deals = np.arange(9000 if kind.has(Ability.WEIGHTS) else 300)
    one, two = (play_games(kind.rules, players, deals, KEY).columns for players in (mixed(kind), stepping))
    assert all(np.array_equal(one[name], two[name]) for name in one)
    assert [len(moves) for moves in logged(kind, range(3), stepping)[1]] == [
        len(moves) for moves in logged(kind, range(3))[1]
    ]


def test_a_game_does_not_depend_on_its_batch(kind):
    many, few = (
        play_games(kind.rules, mixed(kind), deals, KEY).columns
        for deals in (np.arange(10_000), np.arange(9990, 10_000))
    )
    assert all(np.array_equal(many[name][-10:], few[name]) for name in many)


def test_an_env_the_table_of_moves_and_a_replay_show_the_games_of_a_run(kind):
    name = named(kind)
    run = simsorry.simulate(lambda options: options.random, rules=name, games=4, seed=2, threads=1)
    games, env = run.to_pandas(), simsorry.Env(name, 4, 2)
    while not env.done.all():
        assert env.observation.shape == (4, len(env.observation_names))
        assert env.legal.sum() == len(env.options)
        env.step(env.options.random)
    assert (env.winner.tolist(), env.turns.tolist()) == (games.winner.tolist(), games.turns.tolist())
    run = simsorry.simulate(rules=name, games=4, threads=1)
    moves = run.trace().read_pandas().groupby("game").last()
    assert moves.turn.tolist() == run.to_pandas().turns.tolist()
    assert simsorry.replay(run, 3).to_dict()["turns"] == moves.turn[3]


def test_a_person_can_play_it_to_the_end(kind, cli):
    outcome = cli("play random --rules", named(kind), "--set", "max_turns=12", typed="help\n1\nundo\n" + "1\n" * 200)
    assert (outcome.status, "The same command goes on" in outcome.out, "To review it" in outcome.out) == (
        0,
        False,
        True,
    )


NEEDING = {
    Ability.BOARD: "board --plot board.png",
    Ability.CARDS: "ask card-worth --games 8",
    Ability.DETAIL: "run --detail --games 8",
    Ability.WEIGHTS: "run cautious --games 8",
}


@pytest.mark.parametrize("ability", Ability)
def test_what_it_says_it_can_do_works_and_the_rest_is_refused(kind, ability, cli):
    outcome = cli(NEEDING[ability], "--rules", named(kind))
    assert (outcome.status, "does not work in" in outcome.err) == ((0, False) if kind.has(ability) else (2, True))


@pytest.mark.parametrize("command", ["solve", "tune", "train", "design --goal turns<=9", "run perfect", "ask handicap"])
@pytest.mark.parametrize("edition", ["express", "revenge", PIG])
def test_what_only_a_board_game_can_do_is_refused_in_one_line(command, edition, cli):
    outcome = cli(command, "--rules", edition)
    assert (outcome.status, outcome.err.count("\n"), "does not work in" in outcome.err) == (2, 1, True)


@pytest.mark.parametrize("command", ["moves 'red:1 yellow:2'", "play --table", "run --position 'red:1 yellow:2'"])
def test_a_game_whose_positions_cannot_be_typed_says_so(command, cli):
    outcome = cli(command, "--rules", PIG)
    assert (outcome.status, "cannot be typed in" in outcome.err) == (2, True)
