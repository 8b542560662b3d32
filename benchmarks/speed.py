"""Games a second, always as the median ratio of alternating runs."""

import importlib.util
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import simsorry
from benchmarks.tools import Row, alternate, at_least, at_most, c_rate, new_folder, one_core, rate, stopwatch
from simsorry.rules.editions import editions_of
from simsorry.strategies.catalogue import SHIPPED, personalities


def _apologies_game() -> None:
    from apologies import Character, Engine, GameMode
    from apologies.source import RandomInputSource

    engine = Engine(GameMode.STANDARD, [Character(f"player {seat}", RandomInputSource()) for seat in range(4)])
    engine.start_game()
    while not engine.completed:
        engine.play_next()


def _openspiel_rate(games: int = 300) -> float:
    import pyspiel

    game, chance = pyspiel.load_game("maedn", {"players": 4}), random.Random(0)

    def play() -> None:
        for state in (game.new_initial_state() for _ in range(games)):
            while not state.is_terminal():
                state.apply_action(chance.randrange(6))
                state.apply_action(chance.choice(state.legal_actions()))

    return games / stopwatch(play)


def _ludo_king_rate(games: int = 20) -> float:
    from ludo_engine.core.game import LudoGame
    from ludo_engine.models import PlayerColor

    chance = random.Random(0)

    def play() -> None:
        for game in (LudoGame(list(PlayerColor)) for _ in range(games)):
            while not game.game_over:
                player, roll = game.get_current_player(), chance.randint(1, 6)
                moves = game.get_valid_moves(player, roll)
                made = game.execute_move(player, chance.choice(moves).token_id, roll) if moves else None
                if not (made.extra_turn if made else roll == 6):
                    game.next_turn()

    return games / stopwatch(play)


def against_c() -> Iterator[Row]:
    with one_core():
        for name, yardstick, target in (("random", "random", 3), ("greedy", "greedy", 3), ("expert", "greedy", 1)):
            ratio, ours, theirs = alternate(partial(rate, name), partial(c_rate, yardstick), rounds=11)
            rates = f" ({ours:,.0f} against {theirs:,.0f} games a second)"
            yield at_least(
                f"`{name}` on one core, against the C baseline's `{yardstick}`", ratio, target, "{:.2f}x", rates
            )
        if importlib.util.find_spec("apologies"):
            seconds = stopwatch(lambda: [_apologies_game() for _ in range(3)])
            yield Row("`apologies`, four random players", f"{3 / seconds:.1f} games a second")
        if importlib.util.find_spec("pyspiel"):
            maedn = partial(rate, "random", 131_072, rules="maedn", settings={"start_on_entry": False})
            ratio, ours, theirs = alternate(maedn, _openspiel_rate, rounds=5)
            figure = f"{ratio:.0f}x ({ours:,.0f} against {theirs:,.0f} games a second)"
            yield Row("`random` in `maedn`, against OpenSpiel's, driven from Python", figure)
        if importlib.util.find_spec("ludo_engine"):
            ratio, ours, theirs = alternate(
                partial(rate, "random", 65_536, rules="ludo-stars"), _ludo_king_rate, rounds=5
            )
            figure = f"{ratio:,.0f}x ({ours:,.0f} against {theirs:,.0f} games a second)"
            yield Row("`random` in `ludo-stars`, against `ludo-king-engine`", figure)


def threads() -> Iterator[Row]:
    games = 786_432
    ratio, ours, theirs = alternate(
        lambda: rate(games=games, threads=2) / rate(games=games // 2), lambda: c_rate(processes=2) / c_rate(), rounds=5
    )
    yield at_least(
        "two threads' gain, against two C processes'", ratio, 0.9, "{:.0%}", f" ({ours:.2f}x against {theirs:.2f}x)"
    )

    def sweep_rate() -> float:
        grid = ["max_turns=10000..10049"]  # Fifty cells of equal work.
        return simsorry.sweep(vary=grid, out=new_folder()).to_dict()["games_per_second"]

    ratio, *_ = alternate(sweep_rate, partial(rate, games=2_000_000, threads=None), rounds=3)
    yield at_least("a sweep of 50 cells, against `run`", ratio, 0.9, "{:.0%}")


def _cards_rate(strategy: str, games: int, **more: Any) -> float:
    run = simsorry.simulate(strategy, games=games, threads=1, out=new_folder(), **more)
    return run.to_dict()["games_per_second"] * run.to_pandas()["cards"].mean()


def strategies() -> Iterator[Row]:
    with one_core():
        for name in [*personalities(), "expert"]:
            ratio, ours, _ = alternate(partial(rate, name, 65_536), partial(rate, "greedy", 65_536), rounds=5)
            yield at_least(
                f"`{name}`, against `greedy`",
                ratio,
                {"expert": 0.25, "casual": 0.6}.get(name, 0.5),
                "{:.0%}",
                f" ({ours:,.0f} a second)",
            )
        for label, name, target in (
            ("the example plug-in", str(SHIPPED / "example.py"), 5000),
            ("`champion`", "champion", 2000),
        ):
            yield at_least(f"{label}, two-player games a second", rate([name] * 2, 4 * target), target, "{:,.0f}")


def editions() -> Iterator[Row]:
    classic = partial(_cards_rate, "greedy", 65_536)
    targets = {"partnership": 0.4, "points": 0.1, "rivals": 0.1, "maedn": 0.7, "ludo": 0.6, "parcheesi": 0.15}
    with one_core():
        for edition in (*editions_of("board")[1:], "express"):
            games = {"rivals": 16_384, "express": 262_144}.get(edition, 65_536)
            ratio, ours, _ = alternate(partial(_cards_rate, "greedy", games, rules=edition), classic, rounds=3)
            measure, more = f"{edition}: cards a second, against classic's", f" ({ours / 1e6:.1f} million)"
            yield (
                at_least(measure, ratio, targets[edition], "{:.0%}", more)
                if edition in targets
                else Row(measure, f"{ratio:.0%}{more}")
            )
        ratio, *_ = alternate(
            *(partial(_cards_rate, "greedy", 65_536, rules=each) for each in ("fire-and-ice", "modern"))
        )
        yield at_least("fire-and-ice: cards a second, against modern's", ratio, 0.5, "{:.0%}")
        ratio, *_ = alternate(
            partial(_cards_rate, "greedy", 32_768, settings={"board.sides": 6, "players": 6}), classic
        )
        yield at_least("six players on six sides: cards a second, against classic's", ratio, 0.5, "{:.0%}")
        ratio, *_ = alternate(partial(rate, games=131_072, detail=True), partial(rate, games=131_072))
        yield at_most(
            "games a second lost to `--detail`", 1 - ratio, 0.4, "{:.0%}", f" ({1 / ratio - 1:.0%} more time)"
        )


def _openspiel_pig(games: int = 1000) -> tuple[float, float]:
    """Gives its games a second, and the mean number of choices in a game."""
    import pyspiel

    game, chance, choices = pyspiel.load_game("pig", {"horizon": 100_000}), random.Random(0), []

    def play() -> None:
        for state in (game.new_initial_state() for _ in range(games)):
            count = 0
            while not state.is_terminal():
                count += not state.is_chance_node()
                state.apply_action(chance.choice(state.legal_actions()))
            choices.append(count)

    return games / stopwatch(play), sum(choices) / games


def small_games() -> Iterator[Row]:
    pig = Path(__file__).parents[1] / "examples" / "pig.py"
    with one_core():
        for edition, target in (("shakin", 20_000), ("revenge", 20_000), ("sliders", 2000)):
            for name in ("random", "greedy", "expert"):
                rate(name, 100, rules=edition)
                _, ours, baseline = alternate(partial(rate, name, 2 * target, rules=edition), c_rate, rounds=3)
                measure, more = f"`{name}` in {edition}, games a second", f" scaled ({ours:,.0f} as measured)"
                yield at_least(measure, ours * 40_000 / baseline, target, "{:,.0f}", more)
        if importlib.util.find_spec("pyspiel"):
            ratio, ours, theirs = alternate(
                partial(rate, "random", 200_000, rules=pig), lambda: _openspiel_pig()[0], rounds=5
            )
            rates = f" ({ours:,.0f} against {theirs:,.0f} games a second)"
            yield at_least("`random` in Pig, against OpenSpiel's, driven from Python", ratio, 100, "{:.0f}x", rates)
            moves = simsorry.simulate("random", rules=pig, games=10_000, save=False).trace(columns=["action"])
            own = (moves.read_pandas()["action"] != "bust").sum() / 10_000
            yield Row(
                "choices in a game, here and there",
                f"{own:.1f} and {_openspiel_pig(10_000)[1]:.1f}, in 10,000 games each",
            )


def effects() -> Iterator[Row]:
    example = Path(__file__).parents[1] / "examples" / "effects.toml"
    with one_core():
        for strategy, games in (("greedy", 65_536), ("expert", 32_768)):
            with_effects, classic = (partial(_cards_rate, strategy, games, rules=each) for each in (example, "classic"))
            ratio, ours, _ = alternate(with_effects, classic)
            measure = f"`{strategy}` with examples/effects.toml: cards a second, against classic's"
            more = f" ({ours / 1e6:.1f} million)"
            yield (
                at_least(measure, ratio, 0.25, "{:.0%}", more)
                if strategy == "greedy"
                else Row(measure, f"{ratio:.0%}{more}")
            )
