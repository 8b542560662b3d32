"""The public call `design`, which searches for a deck."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.api.call import Call
from simsorry.api.cast import Members, Pair, identities, read_cast
from simsorry.api.pacing import PaceSource, pace_for
from simsorry.api.results import Result
from simsorry.api.simulating import Count
from simsorry.rules.loading import load_rules
from simsorry.rules.public import RulesSource
from simsorry.runs.request import Vary, read_seed, read_vary
from simsorry.runs.workspace import workspace, write_product
from simsorry.strategies.specs import Spec
from simsorry.studies import designing
from simsorry.studies.design_requests import DesignRequest
from simsorry.studies.measuring import check_gpu_can_seat
from simsorry.studies.metrics import USUAL_PANEL


def design(
    goals: Sequence[str] | str = (),
    *,
    maximise: str | None = None,
    minimise: str | None = None,
    vary: Vary = None,
    at: Vary = None,
    cards: int | None = None,
    rules: RulesSource = "classic",
    strategy: Spec = "greedy",
    skill: Pair = ("greedy", "random"),
    panel: Members = USUAL_PANEL,
    games: Count = "200k",
    pace: PaceSource = None,
    generations: int = 20,
    seed: int = 0,
    out: str | Path | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Result:
    """Searches for a deck, and settings, that meet some goals, as in `design(["turns<=180", "stuck<=15%"])`.

    It writes the best rules to a file, and the result compares the finalists on deals that the search never saw. If the
    call is interrupted, the same call goes on where it stopped.

    Arguments:
        goals: Limits on metrics, such as `turns`, `minutes`, `stuck` or `depth`. docs/questions.md lists them all.
        maximise, minimise: A metric to make as large, or as small, as the goals allow. Give at most one. With goals
            alone, the search looks for the smallest change that meets them.
        vary: Settings that may change too, or bounds on a card's copies, with their values as in `sweep`.
        at: Settings with values under all of which the goals must hold, such as "players=2..4".
        cards: The size of the deck. By default it keeps the size that it has.
        rules: The rules to begin from: an edition, a TOML file or `Rules`.
        strategy, skill, panel, pace: Who plays, and how fast, as in `ask`.
        games: The games in which each finalist is measured. The search gives its candidates a fraction of them.
        generations: How many rounds of new candidates the search tries.
        out: The .toml file to write, or a folder for it. By default it goes into a folder under runs/.
        seed, threads, cluster, client, device: As in `simulate`.
    """
    from simsorry.render.canvas import save

    with Call(threads, cluster, client, device) as call:
        goals = [goals] if isinstance(goals, str) else list(goals)
        loaded = load_rules(rules)
        aims, cast = {1: maximise, -1: minimise}, read_cast(strategy, skill, panel)
        request = DesignRequest.read(
            loaded, goals, aims, read_vary(vary), cards, cast, read_vary(at), pace_for(pace, [loaded], cast.equal)
        )
        count = inputs.game_count(games)
        rounds = inputs.whole(generations, "generations", 1, 10_000)
        seed = read_seed(seed)
        wanted = (
            [[goal.metric, goal.sign, goal.limit] for goal in request.goals],
            request.objective,
            request.axes,
            request.cards,
        )
        job = [
            loaded.identity(),
            wanted,
            identities(cast, loaded),
            count,
            rounds,
            seed,
            request.cells,
            request.pace.in_a_jobs_name,
        ]
        check_gpu_can_seat(call.device, cast, loaded)
        lab = call.lab(seed, count)
        with workspace(out, ["design", loaded.name], job, "best.toml", (".toml",)) as (path, journal):
            found = designing.design(replace(lab, journal=journal), request, count, rounds, path)
            write_product(path, found.best_rules.to_toml())
            result = Result(found, call.device)
            if journal.folder == path.parent:
                save(result.plot(), path.with_name("trade-off.png"))
        return result
