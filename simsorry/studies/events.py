"""The work of `count`: counts a condition, and adds an example from a real game with the command that replays it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simsorry.core.workers import Workers
from simsorry.errors import InputError
from simsorry.games.positions import describe
from simsorry.move_counts.counts import Count, Instance, count_again, count_new
from simsorry.move_counts.tallying import Moment, Query
from simsorry.rules.options import command_line, options, rules_options
from simsorry.runs.plan import Plan
from simsorry.runs.request import Request, is_a_weight
from simsorry.runs.reruns import Rerun
from simsorry.runs.store import Extent
from simsorry.strategies.specs import Named, Spec
from simsorry.studies.replaying import Replay, replay, replay_anew


def _words(query: Query, game: Replay, row: int) -> str:
    """Describes an example of a counted condition: the move with index `row` in the game.

    If the condition is about how the game ends, it tells who won and after how many turns instead.
    """
    rules = game.rules
    if query.is_about_the_ending:
        ending = "nobody has won after" if game.winner is None else f"{rules.seats[game.winner]} wins in"
        turns = "turns" if game.won_in > 1 else "turn"
        rest = f", and the game lasts {game.turns:,}" if game.won_in != game.turns else ""
        return f"{ending} {game.won_in:,} {turns}{rest}"
    return describe(rules, game.before[row], game.taken[row]).told(rules.seats[game.before[row]["seat"]])


def _instance(query: Query, game: int, moment: Moment, replayed: Replay | None, words: Sequence[Any]) -> Instance:
    """Makes an example of a counted condition from one `moment` of a game, with the `replay` command that shows it.

    `words` are the arguments of that command. The first two say which game it is, and `--turn` is put after them.
    """
    turn = options(turn=None if query.is_about_the_ending else moment.turn)
    command = command_line(["replay", *words[:2], *turn, *words[2:]])
    return Instance(game, moment.turn, moment.step, command, _words(query, replayed, moment.step) if replayed else None)


def count_in_new_games(request: Request, plan: Plan, query: Query, extent: Extent, workers: Workers) -> Count:
    if any(map(is_a_weight, plan.cells[0].set)):
        raise InputError("count cannot vary a weight; play it with `simsorry sweep`, and count in that run with --run")
    specs = dict.fromkeys(request.specs)
    names = [str(spec) if isinstance(spec, str | Path) else name for spec, name in zip(specs, plan.names, strict=True)]

    can_be_typed = all(isinstance(spec, str | Path) and not isinstance(spec, Named) for spec in specs)

    def pointer(own: Plan, moment: Moment, in_words: bool) -> Instance:
        [cell], (part, lineup, _) = own.cells, own.locate(moment.game)
        varied, seated = dict(cell.set), [names[at] for at in cell.lineups[lineup]]
        rules = rules_options(varied.pop("rules", request.rules), {**(request.settings or {}), **varied})
        players = options(seat=seated if len(names) > 1 else [name for name in names if name != "greedy"])
        words = ["--deal", part.deals.start, *rules, *players, *options(seed=plan.seed or None)]
        found = _instance(query, part.deals.start, moment, replay_anew(own, moment.game) if in_words else None, words)
        return found if can_be_typed else replace(found, command=None)

    return count_new(plan, query, extent, workers, pointer)


def count_in_run(rerun: Rerun, folder: str, plugins: Sequence[Spec], query: Query, workers: Workers) -> Count:
    def pointer(own: Plan, moment: Moment, in_words: bool) -> Instance:
        assert rerun.store
        replayed = replay(rerun.store, moment.game, plugins) if in_words else None
        files = options(plugin=[str(spec) for spec in plugins if not callable(spec)])
        return _instance(query, moment.game, moment, replayed, [folder, moment.game, *files])

    return count_again(
        rerun, [rerun.playable(cell, plugins) for cell in range(len(rerun.deals))], query, workers, pointer
    )
