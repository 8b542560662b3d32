"""The `report` command, which writes a balance report."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Cast, Changes, Games, Json, Output, Pace, Seed, Work, argument, flag, option

EXAMPLE = "simsorry report --rules classic --rules modern --quick --out both.html"


def report(
    *,
    runs: Annotated[
        list[Path] | None, argument("[RUN]...", "Folders of saved runs to report on, instead of playing new games.")
    ] = None,
    rules: Annotated[
        list[str] | None,
        option(
            "NAME_OR_FILE",
            "The rules to report on: an edition such as modern, or a TOML rules file. Repeat it to set several "
            "side by side. The default is classic.",
        ),
    ] = None,
    changes: Changes,
    cast: Cast,
    games: Games = None,
    quick: Annotated[
        bool,
        flag(
            "--quick",
            "Finish sooner, with wider intervals: play a tenth of the games, and tune the `fitted` strategy only "
            "briefly.",
        ),
    ] = False,
    pace: Pace = None,
    seed: Seed = 0,
    out: Annotated[
        Path | None,
        option(
            "PATH",
            "Where to write the report: a file that ends in .html or .md, or a folder. The default is a folder "
            "under runs/.",
        ),
    ] = None,
    work: Work,
    json: Json = False,
) -> None:
    """Write a report on how fair, long and skilful a game is.

    The report is an HTML or Markdown page that opens with a scorecard, and then has a section for each finding. It can
    set up to eight sets of rules side by side.
    """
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
