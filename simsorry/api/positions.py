"""The public calls about a position or a single game: `moves`, `advise`, `evaluate` and `replay`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.api.call import Call
from simsorry.api.results import Evaluation, Result, Run, store_of
from simsorry.api.simulating import Count, Settings
from simsorry.context import notices
from simsorry.errors import InputError
from simsorry.games.positions import by_landmarks, read_position
from simsorry.rules.loading import load_its_code, load_rules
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
    landmarks: bool = False,
) -> Result:
    """Lists the legal moves in a position, as in `moves("red:S,S,14,z2 yellow:S,40,41,H", "red", 7)`.

    Arguments:
        position: Each colour's pawns. S is Start, a number is a square of the track, z2 is the second square of the
            Safety Zone, and H is Home. The position sets the seats and the number of pawns.
        turn: The colour that is to move. By default it is the first.
        card: The card that the mover drew, or the face that it rolled. With two dice, give both, as in "3,5", or only
            the one that is left to play.
        hand: The mover's cards or dice, under rules that let it hold several. Give it instead of `card`.
        step: In Fire and Ice, the step to list the moves of: "jump", "ice", "fire" or "companion". With two dice,
            the bonus to be played: "bump_bonus" or "home_bonus".
        rules: An edition, a TOML file or `Rules`.
        pawns: The number of pawns of each player. If it is given, the position may leave out those in Start.
        landmarks: Whether also to tell each move by corners, entries and turn-offs, for a real board. That is done
            anyway if the position names a square so, as in `blue.entry+3`.
    """
    now = advice.situation(*read_position(position, load_rules(rules), pawns), turn, card, hand, step)
    now = replace(now, by_landmarks=by_landmarks(now.rules, landmarks, position))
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
    landmarks: bool = False,
    strategy: Spec | None = None,
    precision: Count = "0.5%",
    games: Count = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Result:
    """Ranks the moves in a position by their chance of winning, which it finds by playing each out many times.

    Without a card, a hand or a step, it gives each seat's chance of winning instead.

    Arguments:
        position, turn, card, hand, step, rules, pawns, landmarks: As in `moves`.
        discards: The cards that have been played since the last shuffle, and so cannot be drawn next.
        strategy: The strategy that plays on in every seat. The default is "expert", or in Express "greedy". With
            "perfect" the chances are exact, and no games are played.
        precision: How closely each chance is to be known. It sets the number of games.
        games: The most games to play for each move, even if the precision needs more.
        seed, threads, cluster, client, device: As in `simulate`.
    """
    now = advice.situation(*read_position(position, load_rules(rules), pawns), turn, card, hand, step)
    now = replace(now, by_landmarks=by_landmarks(now.rules, landmarks, position))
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
    """Gives each seat's chance of winning in each of many positions, before the mover draws a card.

    The result can be used as an array, with a row for each position and a column for each seat.

    Arguments:
        positions: Up to a million positions, written as for `moves`, all with the same colours and number of pawns.
        turn: The colour that is to move, or a list with one for each position. By default it is the first.
        rules, pawns: As in `moves`.
        strategy: The strategy that judges, by default that of `advise`. A network or "perfect" gives its own values.
            Any other plays each position out in every seat.
        games: The games to play from each position, 10,000 by default. If it is given, a network plays them too.
        seed, threads, cluster, client, device: As in `simulate`.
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
    landmarks: bool = False,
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
    """Shows one game move by move, by playing it again from its seed, as in `replay(run, 5)`.

    Arguments:
        run: A saved `Run`, its folder, or a folder that `play` wrote. With None, the game is the one that `simulate`
            would play on the deal `game`.
        game: The number of the game, from the run's `game` column. A folder from `play` needs none.
        longest, unfinished: Instead of a number, choose the run's longest game, or its first without a winner.
        plugins: The plug-ins that played in the game, if any did.
        review: Whether also to find each player's mistakes and luck, by playing the game's positions out.
        landmarks: Whether also to tell each move as in `moves`.
        strategy: The strategy that judges a review. The default is that of `advise`.
        games: The games that a review plays from each position. By default it chooses enough.
        rules, settings, seats, seed: Only without a run, these are the game's rules, strategies and seed, as in
            `simulate`.
        threads, cluster, client, device: As in `simulate`.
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
            load_its_code(played.rules, plugins)
            found, seed = replay_of(played, played.resumed()), played.seed
        else:
            seed = (store := store_of(run)).plan.seed
            found = replaying.replay(store, replaying.pick_game(store, game, longest, unfinished), plugins)
        found = replace(found, by_landmarks=by_landmarks(found.rules, landmarks))
        if not review:
            return Result(found, call.device)
        judge = call.judge(strategy, found.rules)
        return Result(reviewed(call.lab(seed), found, judge, count), call.device)
