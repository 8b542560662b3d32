"""A saved run: `run.json`, the parts under `games/`, and networks under `strategies/`.

The parts on disk are the only record of progress. Each appears whole, by a rename.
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
from simsorry.rules.loading import rules_from_dict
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
    """How much to play: `games` in each cell, or fewer once win rates are known within `precision`."""

    games: int
    precision: float | None = None
    planned: float | None = None  # The number of games at which the confidence sequence is tightest.


def _described(plan: Plan) -> dict[str, Any]:
    stored = {id(strategy): strategy.stored() for cell in plan.cells for strategy in cell.strategies}
    distinct = {json.dumps(data): data for data in stored.values()}
    numbers = {key: list(distinct).index(json.dumps(data)) for key, data in stored.items()}
    return {
        "kind": plan.kind,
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
                "rules": cell.rules.to_dict(),
                "changed": list(cell.rules.changed_keys),
                "strategies": [numbers[id(strategy)] for strategy in cell.strategies],
                "lineups": [list(lineup) for lineup in cell.lineups],
            }
            for cell in plan.cells
        ],
    }


def identity_of(plan: Plan) -> dict[str, Any]:
    """All that decides the rows, under the names by which a refusal tells what differs."""
    described = _described(plan)
    return {
        "command": plan.kind,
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
    """A folder name that says what was asked, and differs whenever the answer would."""
    text = re.sub(r"[^a-z0-9_]+", "-", "-".join(words).lower())[:60].strip("-")
    return f"{text}-{fingerprint([ENGINE_VERSION, identity])[:8]}"


def _species(stored: dict[str, Any]) -> tuple[str, str, str]:
    return stored["name"], stored["kind"], stored.get("base", stored)["kind"]


class Store:
    """Reads only. Nothing in the folder is ever run as code."""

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
            fixed = {key: manifest[key] for key in ("kind", "names", "seed", "detail", "field")}
            self.plan = Plan(cells=cells, match=match, stored_part_deals=manifest["parts"]["deals_each"], **fixed)
            self.extent, self.run_id = Extent(**manifest["parts"]["asked"]), manifest["id"]
        except InputError:
            raise
        except _UNREADABLE:
            raise InputError(f"{folder / MANIFEST} is damaged; restore it, or play the run into a new folder") from None

    def path_of(self, number: int) -> Path:
        return self.folder / "games" / f"part-{number:06d}.parquet"

    def numbers(self) -> list[int]:
        names = (re.fullmatch(r"part-(\d+)\.parquet", path.name) for path in (self.folder / "games").glob("*"))
        return sorted(int(name[1]) for name in names if name)

    def deals_in(self, number: int) -> int:
        """By the part's footer; 0 if it is missing or that is damaged."""
        try:
            with pq.ParquetFile(self.path_of(number)) as file:
                return int(footer_of(file)["deals"])
        except _UNREADABLE:
            return 0

    def read(self, part: Part, to_sum: bool = False) -> tuple[Played, int] | None:
        """The part's games as far as the file has them, and its number of deals; None if it is missing or damaged."""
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
        today = strategy.stored()
        # Release 1.0.0 does not say which were built in, so there a file of the same name and kind passes for one.
        was_shipped = strategy.name in self.manifest.get("built_in", [strategy.name])
        if not (strategy.is_shipped and was_shipped) or stored == today or _species(stored) != _species(today):
            return strategy
        return restore(stored, rules, self.folder / "strategies", ())

    def with_own_strategies(self, plan: Plan) -> Plan:
        """A built-in name means the strategy that is stored under it, so that shipping a better one breaks no run."""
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
        """The plan with the strategies of one table brought back, or with None those of the whole cell."""
        self.check_engine("replay")
        old, numbers = self.plan.cells[cell], self.manifest["cells"][cell]["strategies"]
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
    """Kernels trust the plan, so a manifest is used only as it was written."""
    free = ("checksum", "format", "engine_version", "simsorry")
    return {key: value for key, value in manifest.items() if key not in free}


def write_json(path: Path, table: dict[str, Any]) -> None:
    """With a line for each key."""
    lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in table.items()]
    write_whole(path, "{\n" + ",\n".join(lines) + "\n}\n")


def _write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    write_json(folder / MANIFEST, manifest | {"checksum": seal_of(_under_seal(manifest))})


class Writer(Store):
    def __init__(self, folder: Path, extent: Extent) -> None:
        super().__init__(folder)
        self._parts = PartWriter(folder)
        self.wanted, last = extent, max(self.numbers(), default=-1)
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
    """Claims the folder for this plan: a new or empty one, or one that holds the same run."""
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
