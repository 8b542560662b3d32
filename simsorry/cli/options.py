"""Options that mean the same wherever they apply. A command takes a whole group as one parameter."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from simsorry import inputs
from simsorry.cli import terminal
from simsorry.context import notices
from simsorry.errors import InputError
from simsorry.files import make_folder

if TYPE_CHECKING:  # `--help` must not wait for these.
    from simsorry.api.results import Result
    from simsorry.core.ruleset import Ruleset
    from simsorry.render.drawing import Drawing
    from simsorry.wording.blocks import Page

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def option(metavar: str, text: str, *names: str, **more: Any) -> Any:
    """One whose metavar is its own name needs that name in `names`, or typer 0.27 spells it in capitals."""
    return typer.Option(*names, metavar=metavar, help=text, **more)


def flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


def argument(metavar: str, text: str) -> Any:
    return typer.Argument(metavar=metavar, help=text, show_default=False)


def _editions() -> list[str]:
    return [path.stem for path in sorted(Path(__file__).parents[1].glob("rules/edition_files/*.toml"))]


RULES = option("NAME_OR_FILE", "An edition or a TOML file; classic by default.", "--rules", autocompletion=_editions)
Strategies = Annotated[
    list[str] | None, argument("[STRATEGY]...", "Names, strategy files or file.py:function; NAME=STRATEGY names one.")
]
SavedRun = Annotated[Path, argument("RUN", "The folder of a saved result.")]
Games = Annotated[str | None, option("N", "Such as 250000, 250k or 2.5M.")]
Vary = Annotated[list[str] | None, option("KEY=VALUES", "Such as pawns=1..4 or deck=a.csv,b.csv; repeatable.")]
Rotate = Annotated[bool, flag("--rotate", "Play every deal in every seating.")]
Json = Annotated[bool, flag("--json", "Print one JSON object and nothing else.")]
Seed = Annotated[int, option("N", "The same seed gives the same games.")]
Plugins = Annotated[list[str] | None, option("FILE", "A plug-in that played in the saved run; repeatable.")]
Pace = Annotated[
    str | None,
    option("SECONDS", "For a turn, such as 12, or for a card, such as 12/card; 9.1/card by default."),
]
Device = Annotated[str, option("auto|cpu|gpu", "Where the games are played. They are the same games on any device.")]
Judge = Annotated[str | None, option("STRATEGY", "Who plays the games out; expert by default.", "--strategy")]


def changes_from(assignments: list[str] | None) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for text in assignments or ():
        key, value = inputs.assignment(text, "jump_own=false")
        if key in changes:
            notices.warning(f"{key} is given twice; the last value, {value}, is used.")
        changes[key] = value if key in ("deck", "name", "about") else inputs.typed(value)
    return changes


@dataclass
class Changes:
    set: Annotated[
        list[str] | None, option("KEY=VALUE", "Change a setting, such as cards.7.split=false; repeatable.")
    ] = None
    players: Annotated[int | None, option("N", "2 to 4; up to 6 with --set board.sides=6.")] = None
    pawns: Annotated[int | None, option("N", "1 to 8 for each player.")] = None
    deck: Annotated[str | None, option("COPIES", "Such as 1=5,6=4,sorry=0, or a CSV file of card and copies.")] = None

    @property
    def settings(self) -> dict[str, Any]:
        changes = changes_from(self.set)
        for key in ("players", "pawns", "deck"):
            if (value := getattr(self, key)) is not None and changes.setdefault(key, value) != value:
                raise InputError(f"--{key} and --set {key} disagree; keep one")
        return changes


@dataclass
class Game(Changes):
    rules: Annotated[str | None, RULES] = None

    def loaded(self) -> "Ruleset":
        from simsorry.rules.loading import load_rules

        return load_rules(self.rules or "classic", **self.settings)

    def for_position(self, position: str) -> dict[str, Any]:
        """The keywords of a call about it."""
        from simsorry.games.positions import read_position, with_agreed_seats

        rules, pawns = self.loaded(), self.settings.get("pawns", self.settings.get("pawns_per_player"))
        with_agreed_seats(read_position(position, rules, pawns)[0], rules, self.settings)
        return {"rules": rules, "pawns": pawns}

    def keywords(self) -> dict[str, Any]:
        return {"rules": self.rules or "classic", "settings": self.settings}


@dataclass
class Work:
    threads: Annotated[int | None, option("N", "Every core by default.")] = None
    cluster: Annotated[str | None, option("ADDRESS", "A Dask scheduler, or local:N for N processes here.")] = None
    device: Device = "auto"


@dataclass
class Play(Work):
    games: Annotated[str | None, option("N", "For each cell, such as 250000, 250k or 2.5M; 100k by default.")] = None
    precision: Annotated[str | None, option("SHARE", "Play until win rates are known this closely, such as 0.1%.")] = (
        None
    )
    seed: Seed = 0
    rounds: Annotated[int | None, option("N", "Play matches of this many rounds.")] = None
    to_score: Annotated[int | None, option("N", "Play matches to this score.")] = None
    detail: Annotated[bool, flag("--detail", "Also record bumps, stuck turns, lead changes and more.")] = False
    out: Annotated[Path | None, option("DIR", "By default a folder under runs/.")] = None
    no_save: Annotated[bool, flag("--no-save", "Keep nothing on disk.")] = False

    def keywords(self) -> dict[str, Any]:
        given = dict(vars(self))
        return {"save": not given.pop("no_save"), **given}


@dataclass
class Cast:
    strategy: Annotated[str, option("STRATEGY", "Who plays when all players are equal.", "--strategy")] = "greedy"
    skill: Annotated[
        str | None, option("STRONG,WEAK", "The pair by which skill is measured; greedy,random by default.")
    ] = None
    panel: Annotated[
        str | None, option("NAMES", "The players whose findings are compared; casual,greedy,fitted by default.")
    ] = None
    no_panel: Annotated[bool, flag("--no-panel", "Play only --strategy.")] = False

    def keywords(self) -> dict[str, Any]:
        if self.no_panel and self.panel:
            raise InputError("both --panel and --no-panel are given; keep one")
        panel = not self.no_panel if self.panel is None else self.panel
        return {"strategy": self.strategy, "panel": panel} | ({} if self.skill is None else {"skill": self.skill})


@dataclass
class Spot:
    position: Annotated[str, argument("POSITION", 'Such as "red:S,S,14,z2 yellow:S,40,41,H".')]
    turn: Annotated[str | None, option("COLOUR", "Who moves; the first colour by default.")] = None
    card: Annotated[
        str | None, option("CARD", "The card drawn, such as 7 or sorry, or the roll.", "--card", "--roll")
    ] = None
    hand: Annotated[
        str | None, option("CARDS", "The cards held, such as 2,7,7,11,sorry; in Express, the faces rolled.")
    ] = None
    step: Annotated[
        str | None, option("STEP", "With tokens, in place of a card: jump, ice, fire or companion.", "--step")
    ] = None


def picture_path(path: Path) -> Path:
    if path.suffix.lower() not in PICTURE_SUFFIXES or path.is_dir():
        raise InputError(f"{path} cannot be a picture; name a file that ends in {', '.join(PICTURE_SUFFIXES)}")
    make_folder(path.parent)
    return path


def save_picture(figure: "Drawing", path: Path) -> None:
    from simsorry.render.canvas import save

    save(figure, path)


@dataclass
class Output:
    plot: Annotated[Path | None, option("FILE", "Also draw it, as PNG, SVG or PDF.")] = None
    json: Json = False

    def __post_init__(self) -> None:
        if self.plot:  # Before the work, not after it.
            picture_path(self.plot)

    def give(self, result: "Result", page: "Page | None" = None) -> None:
        if self.plot:
            save_picture(result.plot(), self.plot)
        if self.json:
            terminal.show_json(result.to_dict())
        else:
            terminal.show_page(page or result._view.page())


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer each field of a group as an option of its own, and hands the command the group."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in own.items() if dataclasses.is_dataclass(each.annotation)
    }
    flat = [
        part.replace(kind=part.KEYWORD_ONLY)
        for name, each in own.items()
        for part in (inspect.signature(groups[name]).parameters.values() if name in groups else [each])
    ]

    @functools.wraps(command)
    def grouped(**values: Any) -> None:
        made = {
            name: group(**{f.name: values.pop(f.name) for f in dataclasses.fields(group)})
            for name, group in groups.items()
        }
        with terminal.stdout_kept_clean():
            command(**made, **values)

    grouped.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    grouped.__annotations__ = {part.name: part.annotation for part in flat}
    return grouped
