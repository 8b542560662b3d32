"""The work behind the view Design: the form, the figures of a draft, and the files that can be taken away."""

import base64
import binascii
import importlib.util
import re
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from simsorry import inputs
from simsorry.answers.briefs import MOST_GOALS
from simsorry.api.printing import kit
from simsorry.api.reporting import report
from simsorry.errors import InputError
from simsorry.kinds.board import BoardRules, board_scene, draft_of, form_for, form_notes
from simsorry.rules.differences import edition_of
from simsorry.rules.editions import EDITIONS
from simsorry.rules.loading import rules_from_a_stranger
from simsorry.rules.options import command_line, grid_texts, options
from simsorry.studies.goals import Measurement, read_goal
from simsorry.studies.metrics import METRICS
from simsorry.web.analysing import assumed_notes
from simsorry.web.figures import MOST_DEPTH_GAMES, QUICK_METRICS, ROWS, figures_json, measured
from simsorry.web.messages import Asked, on_a_board, rounds
from simsorry.web.offering import by_size_of_table
from simsorry.web.streams import MOST_BYTES
from simsorry.wording.json_forms import Json

FIRST_GAMES, USUAL_GAMES = 750, 192_000
USUAL_GOALS = [ROWS[metric].goal for metric in QUICK_METRICS]

_drawing = threading.Lock()  # matplotlib's settings belong to the whole process, so one file is made at a time.


def _uploaded(asked: Asked) -> BoardRules:
    """Reads an uploaded rules file from a copy on disk, so that it is read exactly as the command line would."""
    try:
        content = base64.b64decode(asked.text("file", MOST_BYTES), validate=True)
    except (binascii.Error, ValueError):
        raise InputError("the file did not arrive whole; choose it again") from None
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "rules.toml").write_bytes(content)
        data = inputs.read_toml(path)
    name = re.sub(r"(?i)\.(toml|txt)$", "", asked.text("name")) or "mine"
    return on_a_board(rules_from_a_stranger({"name": name} | data))


def form(asked: Asked) -> Iterator[Json]:
    """Gives the form, and a draft to begin from: an uploaded file's, or else the edition's."""
    if asked.has("name"):
        rules = _uploaded(asked)
    else:
        rules = asked.edition("rules")
        rules = replace(rules, name=f"my-{rules.name}", about="")
    begun = {"rules": edition_of(rules).name, "draft": draft_of(rules)}
    yield {"form": begun | {"parts": form_for(rules), "goals": USUAL_GOALS}}


def _file_name(rules: BoardRules) -> str:
    """Gives a name that is safe in a folder and on a command line, and that no edition has."""
    name = re.sub(r"[^\w]+", "-", rules.name)[:60].strip("-") or "mine"
    return f"my-{name}" if name.lower() in EDITIONS else name


def _goals(asked: Asked) -> list[str]:
    goals = [read_goal(text) for text in asked.texts("goals", MOST_GOALS) or USUAL_GOALS]
    if any(goal.metric not in METRICS for goal in goals):
        raise InputError(f"the page takes goals on {', '.join(METRICS)}; use the command line for a counted one")
    return [goal.text for goal in goals]


def _sizes(asked: Asked, rules: BoardRules) -> dict[int, BoardRules]:
    """Gives the rules at each size of table, or only at the one that the draft insists on."""
    is_fixed = asked.draft().get("players") or asked.draft().get("seats")
    return {rules.players: rules} if is_fixed else by_size_of_table(rules)


def _command(rules: BoardRules, metrics: Sequence[str], sizes: Sequence[int], games: int, seed: int) -> str:
    both = options(rules=[rules.edition, f"{_file_name(rules)}.toml"], goal=[ROWS[each].goal for each in metrics])
    more = options(at=grid_texts({"players": list(sizes)}), games=games, seed=seed or None)
    return command_line(["report", "--brief", *both, *more, "--no-panel"])


def design(asked: Asked) -> Iterator[Json]:
    """Yields the draft's board at once, then its figures for more and more games, and its depth on the way."""
    rules, seed, last = asked.rules(), asked.seed(), asked.games(USUAL_GAMES)
    notes = {"notes": form_notes(rules, asked.draft()), "assumed": assumed_notes(rules)}
    yield {"drawn": {"board": board_scene(rules)} | notes}
    drafts, editions = _sizes(asked, rules), by_size_of_table(asked.edition("rules"))

    def figures(metrics: tuple[str, ...], sizes: Sequence[int], games: int) -> Json:
        def of(each: BoardRules) -> Measurement:
            return measured(each, metrics, games, seed, asked.machine)

        found = {size: (of(editions[size]) if size in editions else None, of(drafts[size])) for size in sizes}
        return figures_json(rules, metrics, found) | {"command": _command(rules, metrics, sizes, games, seed)}

    counts = rounds(FIRST_GAMES, last)
    before_depth = [games for games in counts if games <= MOST_DEPTH_GAMES]
    for games in before_depth:
        yield {"figures": figures(QUICK_METRICS, list(drafts), games)}
    yield {"depth": figures(("depth",), [rules.players], min(last, MOST_DEPTH_GAMES))}
    for games in counts[len(before_depth) :]:
        yield {"figures": figures(QUICK_METRICS, list(drafts), games)}


def download(asked: Asked) -> Iterator[Json]:
    """Makes the rules file, the brief or the kit of a draft. The brief is a PDF if the extra `pdf` is there."""
    rules, what = asked.rules(), inputs.choice(asked.text("what"), "download", ("rules", "brief", "kit"))
    suffix = "pdf" if what == "kit" or importlib.util.find_spec("typst") else "html"
    name = f"{_file_name(rules)}.toml" if what == "rules" else f"{_file_name(rules)}-{what}.{suffix}"
    paper = asked.text("paper") or "a4"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        if what == "rules":
            path.write_text(rules.to_toml(), "utf-8")
        elif what == "kit":
            with _drawing:
                kit(rules, paper=paper, out=path)
        else:
            both, at = [asked.edition("rules"), rules], {"players": list(_sizes(asked, rules))}
            work: Json = {"games": asked.games(MOST_DEPTH_GAMES), "seed": asked.seed()} | vars(asked.machine)
            with _drawing:
                report(rules=both, brief=True, goals=_goals(asked), at=at, out=path, paper=paper, **work)
        yield {"download": {"name": name, "content": base64.b64encode(path.read_bytes()).decode()}}
