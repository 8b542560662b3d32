"""Calls about one position or one game."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.api.call import Call
from simsorry.api.results import Evaluation, Result, Run, store_of
from simsorry.api.simulating import Count, Settings
from simsorry.context import notices
from simsorry.errors import InputError
from simsorry.games.positions import read_position
from simsorry.rules.loading import load_rules
from simsorry.rules.public import RulesSource
from simsorry.runs.request import Request, read_seed
from simsorry.strategies.specs import Spec
from simsorry.studies import advice, chances, replaying
from simsorry.studies.review import review as reviewed
from simsorry.tabletop.game_in_progress import replay_of
from simsorry.tabletop.saved_game import holds_a_game, read_game

Cards = Sequence[str | int] | str | None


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
    now = advice.situation(*read_position(position, load_rules(rules), pawns), turn, card, hand, step)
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
    now = advice.situation(*read_position(position, load_rules(rules), pawns), turn, card, hand, step)
    count = advice.games_for(precision, games)
    with Call(threads, cluster, client, device) as call:
        judge, seed = call.judge(strategy, now.rules), read_seed(seed)
        return Result(advice.advise(call.lab(seed), now, discards, judge, count), call.device)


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
    read = chances.read_positions(load_rules(rules), texts, turn, pawns)
    with Call(threads, cluster, client, device) as call:
        judge, count = call.judge(strategy, read.rules), None if games is None else inputs.game_count(games)
        return Evaluation(chances.chances_in(call.lab(read_seed(seed)), read, judge, count), call.device)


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
    with Call(threads, cluster, client, device) as call:
        if run is None:
            if game is None or longest or unfinished or plugins:
                raise InputError(
                    "replay needs a saved run, or else --deal N with no --longest, --unfinished or --plugin"
                )
            plan = Request(
                "run", seats or "greedy", rules or "classic", settings, seed=seed or 0, fitter=call.fitter
            ).plan()
            found, seed = replaying.replay_anew(plan, inputs.whole(game, "the deal", 0, inputs.MAX_GAMES)), plan.seed
        elif rules or settings or seats or seed is not None:
            raise InputError("a saved run brings its own rules, players and seed; drop those options, or use --deal")
        elif not isinstance(run, Run) and holds_a_game(run):
            if game not in (None, 0, (played := read_game(run)).deal):
                raise InputError(f"{run} holds one game; drop the number")
            found, seed = replay_of(played, played.resumed()), played.seed
        else:
            seed = (store := store_of(run)).plan.seed
            found = replaying.replay(store, replaying.pick_game(store, game, longest, unfinished), plugins)
        if not review:
            return Result(found, call.device)
        judge = call.judge(strategy, found.rules)
        return Result(reviewed(call.lab(seed), found, judge, count), call.device)
