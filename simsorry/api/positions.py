"""Calls about one position or one game."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.api.results import Evaluation, Result, Run, store_of
from simsorry.api.simulating import Count, Settings
from simsorry.core.devices import Device
from simsorry.core.workers import threads_for
from simsorry.errors import InputError, notices
from simsorry.experiments.lab import Lab
from simsorry.games.kinds import kind_of
from simsorry.games.positions import read_position
from simsorry.rules.ruleset import Rules
from simsorry.runs.devices import check_gpu_can_play, read_device
from simsorry.runs.request import Request, RulesSource, read_seed
from simsorry.runs.workers import workers_for
from simsorry.strategies.base import Strategy
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.fitting import Fitter
from simsorry.strategies.plugin import read_plugins_afresh
from simsorry.strategies.specs import Spec
from simsorry.studies import advice, chances, replaying
from simsorry.studies.review import review as reviewed
from simsorry.tabletop.saved_game import holds_a_game, read_game

Cards = Sequence[str | int] | str | None


def _judge(spec: Spec | None, rules: Rules, threads: int | None, device: Device) -> Strategy:
    judge = load_strategy(spec or kind_of(rules).judge, rules, Fitter(threads_for(threads, device)))
    check_gpu_can_play(device, rules, [judge])
    return judge


def moves(
    position: str,
    turn: str | None = None,
    card: str | int | None = None,
    *,
    hand: Cards = None,
    step: str | None = None,
    rules: RulesSource = "classic",
    pawns: int | None = None,
) -> Result:
    """The legal moves for the colour `turn`, by default the first, with a card or at a token `step`.

    The position sets the seats and the pawns. Given the number of `pawns`, it may leave out those in Start.
    """
    now = advice.situation(*read_position(position, Rules.load(rules), pawns), turn, card, hand, step)
    return Result(advice.legal_moves(now))


def advise(
    position: str,
    turn: str | None = None,
    card: str | int | None = None,
    *,
    hand: Cards = None,
    step: str | None = None,
    discards: Cards = None,
    rules: RulesSource = "classic",
    pawns: int | None = None,
    strategy: Spec | None = None,
    precision: Count = "0.5%",
    games: Count = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Result:
    """Each move's chance of winning, with `strategy` playing on in every seat. Without a card, each seat's."""
    now = advice.situation(*read_position(position, Rules.load(rules), pawns), turn, card, hand, step)
    count = advice.games_for(precision, games)
    chosen = read_device(device, cluster, client)
    read_plugins_afresh()
    judge, seed = _judge(strategy, now.rules, threads, chosen), read_seed(seed)
    with workers_for(threads, cluster, client, chosen) as workers:
        return Result(advice.advise(Lab(workers, seed), now, discards, judge, count), chosen)


def evaluate(
    positions: Iterable[str] | str,
    turn: Sequence[str] | str | None = None,
    *,
    rules: RulesSource = "classic",
    pawns: int | None = None,
    strategy: Spec | None = None,
    games: Count = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Evaluation:
    """Each side's chance in each position, before the colour `turn` draws. There may be a `turn` for each.

    A network or `perfect` gives its own values, unless a number of `games` is given. Any other plays the games out.
    """
    texts = list(positions) if isinstance(positions, Iterable) and not isinstance(positions, str) else [positions]
    read = chances.read_positions(Rules.load(rules), texts, turn, pawns)
    chosen = read_device(device, cluster, client)
    read_plugins_afresh()
    judge, count = _judge(strategy, read.rules, threads, chosen), None if games is None else inputs.game_count(games)
    with workers_for(threads, cluster, client, chosen) as workers:
        return Evaluation(chances.chances_in(Lab(workers, read_seed(seed)), read, judge, count), chosen)


def replay(
    run: Run | str | Path | None,
    game: int | None = None,
    *,
    longest: bool = False,
    unfinished: bool = False,
    plugins: Sequence[Spec] = (),
    review: bool = False,
    strategy: Spec | None = None,
    games: Count = None,
    rules: RulesSource | None = None,
    settings: Settings = None,
    seats: Sequence[Spec] | Spec | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Result:
    """A stored game, move by move. With `review`, `strategy` judges it by playing each move out.

    With no run, it is the game that `simulate` would play with `seats` as its strategies.
    """
    count = inputs.game_count(games, limit=1_000_000) if games else None
    if not review and (strategy or games):
        notices.warning("--strategy and --games are for a review, and are not used without --review.")
    chosen = read_device(device, cluster, client)
    read_plugins_afresh()
    if run is None:
        if game is None or longest or unfinished or plugins:
            raise InputError("replay needs a saved run, or else --deal N with no --longest, --unfinished or --plugin")
        fitter = Fitter(threads_for(threads, chosen))
        plan = Request("run", seats or "greedy", rules or "classic", settings, seed=seed or 0, fitter=fitter).plan()
        found, seed = replaying.replay_anew(plan, inputs.whole(game, "the deal", 0, inputs.MAX_GAMES)), plan.seed
    elif rules or settings or seats or seed is not None:
        raise InputError("a saved run brings its own rules, players and seed; drop those options, or use --deal")
    elif not isinstance(run, Run) and holds_a_game(run):
        if game not in (None, 0, (played := read_game(run)).deal):
            raise InputError(f"{run} holds one game; drop the number")
        found, seed = replaying.replay_played(played, played.resumed()), played.seed
    else:
        seed = (store := store_of(run)).plan.seed
        found = replaying.replay(store, replaying.pick_game(store, game, longest, unfinished), plugins)
    if not review:
        return Result(found, chosen)
    with workers_for(threads, cluster, client, chosen) as workers:
        judge = _judge(strategy, found.rules, threads, chosen)
        return Result(reviewed(Lab(workers, seed), found, judge, count), chosen)
