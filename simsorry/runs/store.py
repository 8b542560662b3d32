"""Reads and writes a saved run's folder: `run.json`, the parts under `games/`, and networks under `strategies/`.

The parts on disk are the only record of progress. Each gets its final name only once it is whole.
"""

import dataclasses
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from simsorry import __version__
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.files import fingerprint, make_folder, sweep_drafts, user_path, write_whole
from simsorry.games.matches import Match
from simsorry.games.whole_games import Played
from simsorry.rules.loading import load_its_code, rules_from_dict
from simsorry.runs.locks import claimed
from simsorry.runs.part_writer import PartWriter
from simsorry.runs.parts import footer_of, from_parquet
from simsorry.runs.plan import Cell, Part, Plan
from simsorry.sealing import is_intact, seal_of
from simsorry.strategies.archives import read_archive
from simsorry.strategies.base import Strategy
from simsorry.strategies.catalogue import restore
from simsorry.strategies.specs import Spec
from simsorry.versions import ENGINE_VERSION

FORMAT = 1
MANIFEST = "run.json"
GAME_FILE = "game.json"
_UNREADABLE = (OSError, ValueError, KeyError, TypeError, IndexError, AttributeError, pa.ArrowException)


@dataclass(frozen=True)
class Extent:
    """How much a run plays: `games` in each cell, or fewer once its win rates are known to within `precision`."""

    games: int
    precision: float | None = None
    planned: float | None = None  # With a precision, the intervals are made to be tightest at this number of games.


def _described(plan: Plan) -> dict[str, Any]:
    """Gives the plan as the JSON data that `run.json` holds."""
    stored = {id(strategy): strategy.stored() for cell in plan.cells for strategy in cell.strategies}
    distinct = {json.dumps(data): data for data in stored.values()}
    numbers = {key: list(distinct).index(json.dumps(data)) for key, data in stored.items()}
    return {
        "kind": plan.command,
        "seed": plan.seed,
        "detail": plan.detail,
        "match": plan.match and dataclasses.asdict(plan.match),
        "field": plan.field,
        "names": list(plan.names),
        "built_in": sorted({strategy.name for strategy in plan.cells[0].strategies if strategy.is_shipped}),
        "strategies": list(distinct.values()),
        "cells": [
            {
                "set": cell.set,
                "rules": cell.rules.to_stored(),
                "changed": list(cell.rules.changed_keys),
                "strategies": [numbers[id(strategy)] for strategy in cell.strategies],
                "lineups": [list(lineup) for lineup in cell.lineups],
            }
            for cell in plan.cells
        ],
    }


def identity_of(plan: Plan) -> dict[str, Any]:
    """Gives all that decides a run's games. The keys are the words with which an error says how two runs differ."""
    described = _described(plan)
    return {
        "command": plan.command,
        "seed": [plan.seed, plan.purpose],
        "--detail": plan.detail,
        "match length": described["match"],
        "grid": [cell.set for cell in plan.cells],
        "rules": [cell.rules.identity() for cell in plan.cells],
        "strategies": [
            described["names"],
            described["strategies"],
            [cell["strategies"] for cell in described["cells"]],
        ],
        "seating": [cell["lineups"] for cell in described["cells"]],
    }


def default_name(words: Sequence[str], identity: Any) -> str:
    """Gives a name for a folder: words that say what was asked, and a hash of `identity` to tell results apart."""
    text = re.sub(r"[^a-z0-9_]+", "-", "-".join(words).lower())[:60].strip("-")
    return f"{text}-{fingerprint([ENGINE_VERSION, identity])[:8]}"


def _species(stored: dict[str, Any]) -> tuple[str, str, str]:
    return stored["name"], stored["kind"], stored.get("base", stored)["kind"]


class Store:
    """A saved run that is open for reading. Nothing in its folder is ever run as code."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = folder = user_path(folder)
        if (folder / GAME_FILE).is_file():
            raise InputError(f"{folder} holds one game that a person played, and no run; see it with `simsorry replay`")
        if not (folder / MANIFEST).is_file():
            raise InputError(f"{folder} is not a saved run, since it has no {MANIFEST}; name a folder that `run` made")
        try:
            self.manifest = manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise InputError(
                    f"{folder} has format {manifest['format']}, newer than this simsorry; upgrade simsorry"
                )
            if not is_intact(_under_seal(manifest), manifest["checksum"]):
                raise ValueError("changed")
            cells = [
                Cell(
                    rules_from_dict(cell["rules"], cell.get("changed", ())),
                    [tuple(lineup) for lineup in cell["lineups"]],
                    (),
                    cell["set"],
                )
                for cell in manifest["cells"]
            ]
            match = manifest["match"] and Match(**manifest["match"])
            fixed = {key: manifest[key] for key in ("names", "seed", "detail", "field")}
            self.plan = Plan(
                manifest["kind"], cells, match=match, stored_part_deals=manifest["parts"]["deals_each"], **fixed
            )
            self.extent, self.run_id = Extent(**manifest["parts"]["asked"]), manifest["id"]
        except InputError:
            raise
        except _UNREADABLE:
            raise InputError(f"{folder / MANIFEST} is damaged; restore it, or play the run into a new folder") from None

    def path_of(self, number: int) -> Path:
        return self.folder / "games" / f"part-{number:06d}.parquet"

    def numbers(self) -> list[int]:
        """Gives the numbers of the parts that have a file, in order."""
        names = (re.fullmatch(r"part-(\d+)\.parquet", path.name) for path in (self.folder / "games").glob("*"))
        return sorted(int(name[1]) for name in names if name)

    def deals_in(self, number: int) -> int:
        """Gives the number of deals that a part's footer states, or 0 if the file or its footer cannot be read."""
        try:
            with pq.ParquetFile(self.path_of(number)) as file:
                return int(footer_of(file)["deals"])
        except _UNREADABLE:
            return 0

    def read(self, part: Part, to_sum: bool = False) -> tuple[Played, int] | None:
        """Gives a part's stored games and the number of deals in its file, or None if that is missing or damaged."""
        try:
            return from_parquet(self.plan, part, self.path_of(part.number).read_bytes(), self.run_id, to_sum)
        except _UNREADABLE:
            return None

    def check_engine(self, action: str) -> None:
        if (version := self.manifest["engine_version"]) != ENGINE_VERSION:
            raise InputError(
                f"{self.folder} was played by engine version {version}, and version {ENGINE_VERSION} plays other games "
                f"from the same seed; to {action} it use simsorry {self.manifest['simsorry']}, or play a new run"
            )

    def _as_it_played(self, strategy: Strategy, stored: dict[str, Any], rules: Ruleset) -> Strategy:
        """Gives a built-in strategy as the run saved it in `stored`, if simsorry has changed the strategy since then.

        Any other `strategy` is given back as it is.
        """
        today = strategy.stored()
        # Release 1.0.0 did not store which were built in, so there a file of the same name and type passes for one.
        was_shipped = strategy.name in self.manifest.get("built_in", [strategy.name])
        if not (strategy.is_shipped and was_shipped) or stored == today or _species(stored) != _species(today):
            return strategy
        return restore(stored, rules, self.folder / "strategies", ())

    def with_own_strategies(self, plan: Plan) -> Plan:
        """Gives the plan with each built-in strategy as this run stored it.

        A run can then be extended after a release has shipped a better strategy under the same name.
        """
        shapes = [(cell.rules, len(cell.strategies)) for cell in plan.cells]
        numbers = [cell["strategies"] for cell in self.manifest["cells"]]
        if shapes != [(cell.rules, len(own)) for cell, own in zip(self.plan.cells, numbers, strict=True)]:
            return plan
        cells = [
            dataclasses.replace(
                cell,
                strategies=[
                    self._as_it_played(strategy, self.manifest["strategies"][number], cell.rules)
                    for strategy, number in zip(cell.strategies, own, strict=True)
                ],
            )
            for cell, own in zip(plan.cells, numbers, strict=True)
        ]
        return dataclasses.replace(plan, cells=cells)

    def playable(self, cell: int, lineup: int | None, plugins: Sequence[Spec]) -> Plan:
        """Gives the run's plan with its saved strategies loaded, so that the games of one line-up can be played again.

        If `lineup` is None, all the strategies of the cell are loaded. `plugins` supplies any user code that played.
        """
        self.check_engine("replay")
        old, numbers = self.plan.cells[cell], self.manifest["cells"][cell]["strategies"]
        load_its_code(old.rules, plugins)
        seated = {
            at: restore(self.manifest["strategies"][numbers[at]], old.rules, self.folder / "strategies", plugins)
            for at in (range(len(numbers)) if lineup is None else set(old.lineups[lineup]))
        }
        cells = list(self.plan.cells)
        cells[cell] = dataclasses.replace(
            old, strategies=[seated.get(at, seated[min(seated)]) for at in range(len(numbers))]
        )
        return dataclasses.replace(self.plan, cells=cells)


def _under_seal(manifest: dict[str, Any]) -> dict[str, Any]:
    """Gives the entries of `run.json` that its checksum covers, which are all but the versions and the checksum.

    The checksum is needed since the compiled code does not validate a plan, so an edited plan must not be used.
    """
    free = ("checksum", "format", "engine_version", "simsorry")
    return {key: value for key, value in manifest.items() if key not in free}


def write_json(path: Path, data: dict[str, Any]) -> None:
    """Writes a JSON object to a file, with a line for each key."""
    lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in data.items()]
    write_whole(path, "{\n" + ",\n".join(lines) + "\n}\n")


def _write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    write_json(folder / MANIFEST, manifest | {"checksum": seal_of(_under_seal(manifest))})


class Writer(Store):
    """A saved run that is open for adding parts. `writing` gives one, and holds the lock on its folder."""

    def __init__(self, folder: Path, extent: Extent) -> None:
        super().__init__(folder)
        self._parts = PartWriter(folder)
        self.wanted = extent
        last = max(self.numbers(), default=-1)
        self.reached = self._end_of(last, self.deals_in(last) or self.plan.part_deals) if last >= 0 else 0

    def _end_of(self, number: int, deals: int) -> int:
        return number // len(self.plan.cells) * self.plan.part_deals + deals

    def write(self, part: Part, content: bytes) -> None:
        self.check_engine("extend")
        if part.deals.stop > self.reached and self.extent != self.wanted:
            self.extent = self.wanted
            self.manifest["parts"]["asked"] = dataclasses.asdict(self.wanted)
            _write_manifest(self.folder, self.manifest)
        self._parts.write(self.path_of(part.number), content)

    def finish_writing(self) -> None:
        self._parts.finish()


@contextmanager
def writing(folder: Path, plan: Plan, extent: Extent) -> Iterator[Writer]:
    """Locks a folder and opens it for this plan's parts. It must be new or empty, or hold the same run already."""
    marks = {name: fingerprint(value)[:16] for name, value in identity_of(plan).items()}
    with claimed(folder):
        if (folder / MANIFEST).exists():
            stored = Store(folder).manifest["identity"]
            if differs := [name for name in marks if stored.get(name) != marks[name]]:
                raise InputError(
                    f"{folder} holds another run (it differs in {', '.join(differs)}); choose another --out"
                )
        elif any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise InputError(f"{folder} holds something that is not a run; choose a new or empty folder for --out")
        else:
            manifest = {"format": FORMAT, "engine_version": ENGINE_VERSION, "simsorry": __version__}
            parts = {"deals_each": plan.part_deals, "asked": dataclasses.asdict(extent)}
            _write_manifest(
                folder, manifest | {"id": fingerprint(marks)[:16], "identity": marks, "parts": parts} | _described(plan)
            )
        sweep_drafts(folder)
        make_folder(folder / "games")
        for strategy in {id(one): one for cell in plan.cells for one in cell.strategies}.values():
            for name, content in strategy.attachments().items():
                if not read_archive(folder / "strategies" / name):
                    write_whole(folder / "strategies" / name, content, scratch=folder)
        yield Writer(folder, extent)
