from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Cast, Changes, Games, Json, Output, Pace, Seed, Work, argument, flag, option

EXAMPLE = "simsorry report --rules classic --rules modern --quick --out both.html"


def report(
    *,
    runs: Annotated[
        list[Path] | None, argument("[RUN]...", "Saved results to report on, in place of new games.")
    ] = None,
    rules: Annotated[
        list[str] | None, option("NAME_OR_FILE", "An edition or a TOML file; repeat it to set several side by side.")
    ] = None,
    changes: Changes,
    cast: Cast,
    games: Games = None,
    quick: Annotated[bool, flag("--quick", "A tenth of the games, and short fits.")] = False,
    pace: Pace = None,
    seed: Seed = 0,
    out: Annotated[Path | None, option("PATH", "A folder, or a file that ends in .html or .md.")] = None,
    work: Work,
    json: Json = False,
) -> None:
    """Write a balance report."""
    result = simsorry.report(
        runs or (),
        rules=rules,
        settings=changes.settings,
        games=games,
        quick=quick,
        pace=pace,
        seed=seed,
        out=out,
        **cast.keywords(),
        **vars(work),
    )
    Output(json=json).give(result)
