"""The public call `report`, which writes a balance report or a brief."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.answers import balance, briefs
from simsorry.answers.balance import BalanceReport, SavedReport
from simsorry.answers.briefs import Brief
from simsorry.answers.goal_table import rules_in_cells
from simsorry.api.call import Call
from simsorry.api.cast import Members, Pair, identities, read_cast
from simsorry.api.pacing import PaceSource, pace_for
from simsorry.api.results import Result, Run
from simsorry.api.simulating import Count, Settings, open_run
from simsorry.context import notices
from simsorry.core.toml_text import toml_value
from simsorry.errors import InputError
from simsorry.rules.loading import load_rules
from simsorry.rules.options import can_be_typed, command_line, grid_texts, rules_options
from simsorry.rules.options import options as option_words
from simsorry.rules.public import RulesSource
from simsorry.runs.request import Vary, read_seed, read_vary
from simsorry.runs.workspace import workspace, write_product
from simsorry.strategies.specs import Spec
from simsorry.studies.goals import cells_of, read_goal
from simsorry.studies.measuring import check_gpu_can_seat
from simsorry.studies.metrics import USUAL_PANEL, Cast
from simsorry.studies.study import Study

_QUICKER = balance.USUAL_GAMES // balance.QUICK_GAMES


def _rules_to_repeat(sources: list[RulesSource], settings: Mapping[str, Any], report: Path) -> list[str]:
    """Gives the options that select these rules, for the command by which the report can be made again.

    Several sets of rules that cannot share their options are written to files beside the report, and named there.
    """
    if len(sources) == 1 or can_be_typed(sources, settings):
        return rules_options(sources, settings)
    files = [report.with_name(f"{report.stem}-rules") / f"{number}.toml" for number in range(1, len(sources) + 1)]
    for source, file in zip(sources, files, strict=True):
        rules = load_rules(source, **settings)
        write_product(file, f"name = {toml_value(rules.name)}\n{rules.to_toml()}")
    return rules_options(files, None)


def _folder_word(folder: object) -> str:
    """Gives a folder as a word of a command line, with "./" in front if it would otherwise pass for an option."""
    return os.path.join(".", str(folder)) if str(folder).startswith("-") else str(folder)


def report(
    runs: Sequence[Run | str | Path] = (),
    *,
    rules: Sequence[RulesSource] | RulesSource | None = None,
    settings: Settings = None,
    brief: bool = False,
    goals: Sequence[str] | str = (),
    at: Vary = None,
    title: str | None = None,
    strategy: Spec = "greedy",
    skill: Pair = ("greedy", "random"),
    panel: Members = USUAL_PANEL,
    games: Count = None,
    quick: bool = False,
    pace: PaceSource = None,
    seed: int = 0,
    out: str | Path | None = None,
    paper: str = "a4",
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Result:
    """Measures how well some rules are balanced, and writes a report on their fairness, length, luck and more.

    If the call is interrupted, the same call goes on where it stopped.

    Arguments:
        runs: Results of `simulate`, `compare` or `sweep`, or their folders. If any are given, the report is about
            those, and no games are played.
        rules: An edition, a TOML file or `Rules`, or a list of up to 8 to set side by side. The default is classic.
        settings: Changes that apply to each of the rules, such as `{"players": 2}`.
        brief: Whether to write only two pages, which recommend one set of rules for somebody who will never run this.
        goals, at: Limits on metrics, and the settings at which they are measured, as in `design`. A goal takes the
            place of the shipped limit on its metric.
        title: The title of the report.
        strategy, skill, panel, pace: Who plays, and how fast, as in `ask`.
        games: The games to play for each figure. The default is 480,000, or 48,000 in a brief, and fewer if games
            are long.
        quick: Whether to play a tenth of the default number of games.
        out: The file to write, ending in .html or .md, or a folder for it. By default it is a folder under runs/.
            A brief may end in .pdf too, which needs the extra `pdf`.
        paper: "a4" or "letter", for a PDF.
        seed, threads, cluster, client, device: As in `simulate`.
    """
    from simsorry.render.pdf import check_can_write_pdf, read_paper
    from simsorry.render.report import write_report

    runs = [runs] if isinstance(runs, Run | str | Path) else list(runs)
    sources = [rules] if isinstance(rules, RulesSource) else list(rules or ["classic"])
    for run in (run for run in runs if isinstance(run, str | Path) and str(run).lower().endswith(".toml")):
        if not os.path.isdir(run):
            raise InputError(f"{run} is not a saved run; put --rules before each rules file")
    if runs and (rules or settings or games or quick):
        raise InputError("saved results bring their own rules and games; drop --rules, --set, --games and --quick")
    if len(sources) > balance.MAX_RULE_SETS:
        raise InputError(f"a report takes up to {balance.MAX_RULE_SETS} rule sets, not {len(sources)}; give fewer")
    if runs and (brief or goals or at):
        raise InputError(
            "goals are measured in new games; drop --brief, --goal and --at, or name rules instead of runs"
        )
    typed_goals, paper = [goals] if isinstance(goals, str) else list(goals), read_paper(paper)
    title = None if title is None else inputs.line_of_text(title, "title")
    suffixes = (".html", ".htm", ".md", *([".pdf"] if brief else []))
    if brief and str(out).lower().endswith(".pdf"):
        check_can_write_pdf()
    with Call(threads, cluster, client, device) as call:
        rule_sets = [load_rules(source, **(settings or {})) for source in sources]
        cast, read_goals, axes = read_cast(strategy, skill, panel), list(map(read_goal, typed_goals)), read_vary(at)
        if "rules" in axes:
            raise InputError("--at cannot take rules; repeat --rules instead")
        rules_in_cells(rule_sets, cells := cells_of(axes))  # This refuses a value under which no rules make a game.
        if brief:
            briefs.check_fits_two_pages(len(rule_sets), len(read_goals), len(cells))
        chosen_pace = pace_for(pace, rule_sets, cast.equal)
        seed = read_seed(seed)
        saved = [(run if isinstance(run, Run) else open_run(run))._summary for run in runs]
        count = None if games is None else inputs.game_count(games)
        if count and quick:
            notices.warning("--games is given, so --quick is not used.")
        if saved and (cast, seed) != (Cast(), 0):
            notices.warning(
                "Saved results have their own players; --strategy, --skill, --panel and --seed are not used."
            )
        saved = [replace(run, pace=chosen_pace) for run in saved] if pace is not None else saved
        options = {
            "strategy": cast.equal,
            "skill": f"{cast.strong},{cast.weak}",
            "panel": cast.panel not in (USUAL_PANEL, ()) and ",".join(cast.panel),
            "no-panel": not cast.panel,
            "games": count,
            "quick": quick,
            "pace": chosen_pace.as_typed,
            "seed": seed,
        }
        for loaded in () if saved else rule_sets:
            check_gpu_can_seat(call.device, cast, loaded)
        words = ["report", *(loaded.name for loaded in rule_sets if not saved)]
        # A saved run is identified by its folder, however it has grown since, and an unsaved one by its totals.
        job: Any = [os.path.abspath(run.source.out) if run.source.out else run.source.totals for run in saved]
        named = options | {"pace": chosen_pace.identity or f"{chosen_pace.in_a_jobs_name:g}"}
        # These are part of a job's name only where they are given, so that the folders of earlier releases are found.
        of_goals: dict[str, Any] = {"brief": brief, "goal": typed_goals, "at": grid_texts(axes)}
        named |= {key: value for key, value in of_goals.items() if value}
        job = job or [named, [[loaded.name, loaded.identity(), identities(cast, loaded)] for loaded in rule_sets]]
        usual = (briefs.usual_games(read_goals) if brief else balance.USUAL_GAMES) // (_QUICKER if quick else 1)
        lab = call.lab(seed, count or usual)
        with workspace(out, words, job, "brief.html" if brief else "report.html", suffixes, shared=True) as (
            path,
            journal,
        ):
            if saved:
                given = [*(_folder_word(run.source.out) for run in saved), *option_words(pace=chosen_pace.as_typed)]
            else:
                given = _rules_to_repeat(sources, settings or {}, path) + option_words(**of_goals, **options)
            repeat = command_line(
                ["report", *given, *option_words(title=title, out=out, paper=paper != "a4" and paper)]
            )
            found: BalanceReport | SavedReport | Brief = SavedReport(saved, repeat, str(path), title)
            if not saved:
                lab = replace(lab, journal=journal)
                studies = [
                    replace(
                        Study.sized(lab, loaded, cast, count, usual, chosen_pace), as_typed=(source, settings or {})
                    )
                    for source, loaded in zip(sources, rule_sets, strict=True)
                ]
                measure = briefs.brief if brief else balance.balance_report
                found = measure(studies, read_goals, cells, title, repeat, path)
            write_report(found, paper)
        return Result(found, call.device)
