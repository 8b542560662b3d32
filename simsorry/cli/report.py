"""The `report` command, which writes a balance report."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Cast, Changes, Games, Json, Output, Pace, Paper, Seed, Work, argument, flag, option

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
    brief: Annotated[
        bool,
        flag("--brief", "Write two pages with a recommendation, for somebody who will never run simsorry."),
    ] = False,
    goal: Annotated[
        list[str] | None,
        option(
            "LIMIT",
            'A limit that the rules should keep, such as "minutes<=20" or "stuck<=15%", as in design. It takes the '
            "place of simsorry's own limit on that metric. It can be repeated.",
        ),
    ] = None,
    at: Annotated[
        list[str] | None,
        option("KEY=VALUES", "Measure the goals at each of these values, such as players=2..4. It can be repeated."),
    ] = None,
    title: Annotated[str | None, option("TEXT", "The title of the report.")] = None,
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
            "Where to write the report: a file that ends in .html or .md, or for a brief in .pdf too, or a "
            "folder. The default is a folder under runs/.",
        ),
    ] = None,
    paper: Paper = "a4",
    work: Work,
    json: Json = False,
) -> None:
    """Write a report on how fair, long and skilful a game is.

    The report is an HTML or Markdown page that opens with a scorecard, and then has a section for each finding. It can
    set up to eight sets of rules side by side. With --brief it is two pages that recommend one of them.
    """
    result = simsorry.report(
        runs or (),
        rules=rules,
        settings=changes.settings,
        brief=brief,
        goals=goal or (),
        at=at,
        title=title,
        paper=paper,
        games=games,
        quick=quick,
        pace=pace,
        seed=seed,
        out=out,
        **cast.keywords(),
        **vars(work),
    )
    Output(json=json).give(result)
