"""The public calls that study the rules themselves: `design`, which searches for a deck, and `report`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.answers import balance
from simsorry.answers.balance import BalanceReport, SavedReport
from simsorry.api.call import Call
from simsorry.api.cast import Members, Pair, identities, read_cast
from simsorry.api.results import Result, Run
from simsorry.api.simulating import Count, Settings, open_run
from simsorry.context import notices
from simsorry.core.toml_text import toml_value
from simsorry.errors import InputError
from simsorry.games.pace import USUAL_PACE, read_pace
from simsorry.rules.loading import load_rules
from simsorry.rules.options import can_be_typed, command_line, rules_options
from simsorry.rules.options import options as option_words
from simsorry.rules.public import RulesSource
from simsorry.runs.request import Vary, read_seed, read_vary
from simsorry.runs.workspace import workspace, write_product
from simsorry.strategies.specs import Spec
from simsorry.studies import designing
from simsorry.studies.briefs import Brief
from simsorry.studies.measuring import check_gpu_can_seat
from simsorry.studies.metrics import USUAL_PANEL, Cast
from simsorry.studies.study import Study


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
    pace: float | str | None = None,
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
        brief = Brief.read(loaded, goals, aims, read_vary(vary), cards, cast, read_vary(at), read_pace(pace))
        count = inputs.game_count(games)
        rounds = inputs.whole(generations, "generations", 1, 10_000)
        seed = read_seed(seed)
        wanted = (
            [[goal.metric, goal.sign, goal.limit] for goal in brief.goals],
            brief.objective,
            brief.axes,
            brief.cards,
        )
        job = [
            loaded.identity(),
            wanted,
            identities(cast, loaded),
            count,
            rounds,
            seed,
            brief.cells,
            brief.pace.in_a_jobs_name,
        ]
        check_gpu_can_seat(call.device, cast, loaded)
        lab = call.lab(seed, count)
        with workspace(out, ["design", loaded.name], job, "best.toml", (".toml",)) as (path, journal):
            found = designing.design(replace(lab, journal=journal), brief, count, rounds, path)
            write_product(path, found.best_rules.to_toml())
            result = Result(found, call.device)
            if journal.folder == path.parent:
                save(result.plot(), path.with_name("trade-off.png"))
        return result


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
    strategy: Spec = "greedy",
    skill: Pair = ("greedy", "random"),
    panel: Members = USUAL_PANEL,
    games: Count = None,
    quick: bool = False,
    pace: float | str | None = None,
    seed: int = 0,
    out: str | Path | None = None,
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
        strategy, skill, panel, pace: Who plays, and how fast, as in `ask`.
        games: The games to play for each figure. The default is 480,000, and fewer if games are long.
        quick: Whether to play a tenth of the default number of games.
        out: The file to write, ending in .html or .md, or a folder for it. By default it is a folder under runs/.
        seed, threads, cluster, client, device: As in `simulate`.
    """
    from simsorry.render.report import write_report

    runs = [runs] if isinstance(runs, Run | str | Path) else list(runs)
    sources = [rules] if isinstance(rules, RulesSource) else list(rules or ["classic"])
    if runs and (rules or settings or games or quick):
        raise InputError("saved results bring their own rules and games; drop --rules, --set, --games and --quick")
    if len(sources) > balance.MAX_RULE_SETS:
        raise InputError(f"a report takes up to {balance.MAX_RULE_SETS} rule sets, not {len(sources)}; give fewer")
    with Call(threads, cluster, client, device) as call:
        chosen_pace = read_pace(pace)
        rule_sets = [load_rules(source, **(settings or {})) for source in sources]
        cast = read_cast(strategy, skill, panel)
        seed = read_seed(seed)
        saved = [(run if isinstance(run, Run) else open_run(run))._summary for run in runs]
        count = None if games is None else inputs.game_count(games)
        if count and quick:
            notices.warning("--games is given, so --quick is not used.")
        if saved and (cast, chosen_pace, seed) != (Cast(), USUAL_PACE, 0):
            notices.warning(
                "Saved results have their own players; --strategy, --skill, --panel, --pace and --seed are not used."
            )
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
        named = options | {"pace": chosen_pace.as_typed or f"{chosen_pace.in_a_jobs_name:g}"}
        job = job or [named, [[loaded.name, loaded.identity(), identities(cast, loaded)] for loaded in rule_sets]]
        usual = balance.QUICK_GAMES if quick else balance.USUAL_GAMES
        lab = call.lab(seed, count or usual)
        with workspace(out, words, job, "report.html", (".html", ".htm", ".md"), shared=True) as (path, journal):
            if saved:
                given = [_folder_word(run.source.out) for run in saved]
            else:
                given = _rules_to_repeat(sources, settings or {}, path) + option_words(**options)
            repeat = command_line(["report", *given, *option_words(out=out)])
            found: BalanceReport | SavedReport = SavedReport(saved, repeat, str(path))
            if not saved:
                lab = replace(lab, journal=journal)
                studies = [
                    replace(
                        Study.sized(lab, loaded, cast, count, usual, chosen_pace), as_typed=(source, settings or {})
                    )
                    for source, loaded in zip(sources, rule_sets, strict=True)
                ]
                found = balance.balance_report(studies, repeat, path)
            write_report(found)
        return Result(found, call.device)
