"""The options that several commands share.

A single option is an annotated type. A group of options is a dataclass, which a command takes as one parameter.
"""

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

if TYPE_CHECKING:  # These are slow to import, and `--help` must be quick.
    from simsorry.api.results import Result
    from simsorry.core.ruleset import Ruleset
    from simsorry.render.drawing import Drawing
    from simsorry.wording.blocks import Page

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def option(metavar: str, text: str, *names: str, **more: Any) -> Any:
    """Declares an option that takes a value, with `text` as its help.

    If the metavar is the option's own name, give that name in `names` too, or typer 0.27 spells it in capitals.
    """
    return typer.Option(*names, metavar=metavar, help=text, **more)


def flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


def argument(metavar: str, text: str) -> Any:
    return typer.Argument(metavar=metavar, help=text, show_default=False)


def _editions() -> list[str]:
    return [path.stem for path in sorted(Path(__file__).parents[1].glob("rules/edition_files/*.toml"))]


RULES = option(
    "NAME_OR_FILE",
    "The rules to play: an edition such as modern, a TOML rules file, or a small game's .py file. The default is "
    "classic. `simsorry rules` lists the editions.",
    "--rules",
    autocompletion=_editions,
)
Strategies = Annotated[
    list[str] | None,
    argument(
        "[STRATEGY]...",
        "Who plays: built-in strategies such as greedy (`simsorry strategies` lists them), strategy files, or "
        "Python plug-ins written as file.py:function. NAME=STRATEGY shows one under a name of your choice.",
    ),
]
SavedRun = Annotated[Path, argument("RUN", "The folder in which run, compare or sweep saved its games.")]
Games = Annotated[
    str | None,
    option("N", "How many games to play for each figure, such as 250k or 2.5M. Most figures get 480k by default."),
]
Vary = Annotated[
    list[str] | None,
    option(
        "KEY=VALUES",
        "Play once with each of these values of a setting, such as pawns=1..4 or deck=a.csv,b.csv. Repeat it "
        "to play every combination.",
    ),
]
Rotate = Annotated[
    bool,
    flag(
        "--rotate",
        "Play each shuffle of the cards again with the strategies in other seats, so that none gains by its seat.",
    ),
]
Json = Annotated[bool, flag("--json", "Print the result as one JSON object instead of text.")]
Seed = Annotated[int, option("N", "The seed of the random numbers. The same seed gives the same games.")]
Plugins = Annotated[
    list[str] | None,
    option(
        "FILE",
        "The file of a Python plug-in that played in the saved run, which is needed to play its games again. "
        "Repeat it for each plug-in.",
    ),
]
Pace = Annotated[
    str | None,
    option(
        "SECONDS_OR_FILE",
        "How fast people play, for turning games into minutes: 12 means 12 seconds a turn, and 12/card means "
        "12 seconds a card. A CSV or xlsx file of playtests gives their pace. The default is 9.1/card.",
    ),
]
Paper = Annotated[str, option("a4|letter", "The size of the paper for a PDF.")]
Landmarks = Annotated[
    bool,
    flag("--landmarks", "Also tell moves by corners, entries and turn-offs, for a real board, which has no numbers."),
]
Device = Annotated[
    str,
    option(
        "auto|cpu|gpu",
        "Whether to play on the CPU or on an NVIDIA GPU. The games are the same on both, and auto keeps to the CPU.",
    ),
]
Judge = Annotated[
    str | None,
    option(
        "STRATEGY",
        "The strategy that plays on in every seat to measure the chances of winning. The default is expert, "
        "or greedy in Express.",
        "--strategy",
    ),
]


def changes_from(assignments: list[str] | None) -> dict[str, Any]:
    """Reads texts such as "jump_own=false" into a mapping from each setting to its value."""
    changes: dict[str, Any] = {}
    for text in assignments or ():
        key, value = inputs.assignment(text, "jump_own=false")
        if key in changes:
            notices.warning(f"{key} is given twice; the last value, {value}, is used.")
        changes[key] = value if key in ("deck", "name", "about") else inputs.typed(value)
    return changes


@dataclass
class Changes:
    """The options that change settings of the rules."""

    set: Annotated[
        list[str] | None,
        option(
            "KEY=VALUE",
            "Change one setting of the rules, such as jump_own=false or cards.7.split=false. Repeat it to change "
            "several. `simsorry rules classic` shows the settings.",
        ),
    ] = None
    players: Annotated[
        int | None, option("N", "The number of players: 2 to 4, or up to 6 with --set board.sides=6.")
    ] = None
    pawns: Annotated[int | None, option("N", "The number of pawns that each player has, from 1 to 8.")] = None
    deck: Annotated[
        str | None,
        option(
            "COPIES",
            "Change how many copies of some cards the deck has, such as 1=5,6=4,sorry=0, or name a CSV or xlsx "
            "file with the columns card and copies.",
        ),
    ] = None

    @property
    def settings(self) -> dict[str, Any]:
        changes = changes_from(self.set)
        for key in ("players", "pawns", "deck"):
            if (value := getattr(self, key)) is not None and changes.setdefault(key, value) != value:
                raise InputError(f"--{key} and --set {key} disagree; keep one")
        return changes


@dataclass
class Game(Changes):
    """The options that choose the rules: an edition or a file, and changes to it."""

    rules: Annotated[str | None, RULES] = None

    def loaded(self) -> "Ruleset":
        from simsorry.rules.loading import load_rules

        return load_rules(self.rules or "classic", **self.settings)

    def for_position(self, position: str) -> dict[str, Any]:
        """Gives the `rules` and `pawns` for a call about a position, after checking that the options agree with it."""
        from simsorry.games.positions import read_position, with_agreed_seats

        rules = self.loaded()
        pawns = self.settings.get("pawns", self.settings.get("pawns_per_player"))
        with_agreed_seats(read_position(position, rules, pawns)[0], rules, self.settings)
        return {"rules": rules, "pawns": pawns}

    def keywords(self) -> dict[str, Any]:
        return {"rules": self.rules or "classic", "settings": self.settings}


@dataclass
class Work:
    """The options that say where the games are played: on which threads, cluster or device."""

    threads: Annotated[int | None, option("N", "How many threads to use. The default is one for each core.")] = None
    cluster: Annotated[
        str | None,
        option(
            "ADDRESS",
            "Play on a Dask cluster: give its scheduler's address, such as tcp://10.0.0.1:8786, or local:N to "
            "start N worker processes on this machine.",
        ),
    ] = None
    device: Device = "auto"


@dataclass
class Play(Work):
    """The options of `run`, `compare` and `sweep` that say how many games to play and what to keep of them."""

    games: Annotated[
        str | None,
        option(
            "N", "How many games to play with each set of rules, such as 250000, 250k or 2.5M. The default is 100k."
        ),
    ] = None
    precision: Annotated[
        str | None,
        option(
            "SHARE",
            "Play until the win rates are known to within this margin, such as 0.1%. --games is then the upper limit.",
        ),
    ] = None
    seed: Seed = 0
    rounds: Annotated[int | None, option("N", "Play matches of this many rounds instead of single games.")] = None
    to_score: Annotated[
        int | None, option("N", "Play matches that end when a player reaches this score, instead of single games.")
    ] = None
    detail: Annotated[
        bool, flag("--detail", "Also record each game's bumps, turns without a move, changes of the lead and more.")
    ] = False
    out: Annotated[
        Path | None,
        option(
            "DIR",
            "The folder in which to save the games. The default is a folder under runs/ that is named after the "
            "command.",
        ),
    ] = None
    no_save: Annotated[bool, flag("--no-save", "Do not save the games.")] = False
    pace: Pace = None

    def keywords(self) -> dict[str, Any]:
        given = dict(vars(self))
        return {"save": not given.pop("no_save"), **given}


@dataclass
class Cast:
    """The options that choose which strategies play in `ask`, `design` and `report`."""

    strategy: Annotated[
        str,
        option(
            "STRATEGY",
            "The strategy that plays in every seat when a figure is measured among equal players.",
            "--strategy",
        ),
    ] = "greedy"
    skill: Annotated[
        str | None,
        option(
            "STRONG,WEAK",
            "The stronger and the weaker strategy that are set against each other to measure skill. The default "
            "is greedy,random, except that `ask handicap` takes expert,sloppy:casual.",
        ),
    ] = None
    panel: Annotated[
        str | None,
        option(
            "NAMES",
            "The strategies with which each finding is measured again, to see whether it depends on how people "
            "play. The default is casual,greedy,fitted.",
        ),
    ] = None
    no_panel: Annotated[bool, flag("--no-panel", "Measure with --strategy alone, which is quicker.")] = False

    def keywords(self) -> dict[str, Any]:
        if self.no_panel and self.panel:
            raise InputError("both --panel and --no-panel are given; keep one")
        panel = not self.no_panel if self.panel is None else self.panel
        return {"strategy": self.strategy, "panel": panel} | ({} if self.skill is None else {"skill": self.skill})


@dataclass
class Spot:
    """The position, the mover and the card that `moves` and `advise` are asked about."""

    position: Annotated[
        str,
        argument(
            "POSITION",
            'Where the pawns stand, such as "red:S,S,14,z2 yellow:S,40,41,H". S is Start, a number is a square as '
            "`simsorry board` draws it, z2 is the second square of the Safety Zone, and H is Home.",
        ),
    ]
    turn: Annotated[str | None, option("COLOUR", "The colour that is to move. The default is the first colour.")] = None
    card: Annotated[
        str | None,
        option(
            "CARD",
            "The card that was drawn, such as 7 or sorry, or the number that was rolled. With two dice, give both, "
            "such as 3,5, or only the one that is left to play.",
            "--card",
            "--roll",
        ),
    ] = None
    hand: Annotated[
        str | None,
        option(
            "CARDS",
            "The cards that the mover holds, such as 2,7,7,11,sorry, under rules with hands. In Express, the "
            "faces that were rolled.",
        ),
    ] = None
    step: Annotated[
        str | None,
        option(
            "STEP",
            "Under rules with the Fire and Ice tokens, ask about this step of the turn instead of a card's move: "
            "jump, ice, fire or companion. With two dice, ask about a bonus: bump_bonus or home_bonus.",
            "--step",
        ),
    ] = None
    landmarks: Landmarks = False


def picture_path(path: Path) -> Path:
    """Checks that a path can name a picture, makes its folder, and gives the path back."""
    if path.suffix.lower() not in PICTURE_SUFFIXES or path.is_dir():
        raise InputError(f"{path} cannot be a picture; name a file that ends in {', '.join(PICTURE_SUFFIXES)}")
    make_folder(path.parent)
    return path


def save_picture(figure: "Drawing", path: Path) -> None:
    from simsorry.render.canvas import save

    save(figure, path)


@dataclass
class Output:
    """The options that say how to give a result: as text or JSON, and whether to draw it too."""

    plot: Annotated[
        Path | None, option("FILE", "Also draw the result in this file, which must end in .png, .svg or .pdf.")
    ] = None
    json: Json = False

    def __post_init__(self) -> None:
        if self.plot:  # A bad path is refused here, before any time is spent on games.
            picture_path(self.plot)

    def give(self, result: "Result", page: "Page | None" = None) -> None:
        """Prints a result, and draws it if that was asked for. A `page` is printed instead of its usual text."""
        if self.plot:
            save_picture(result.plot(), self.plot)
        if self.json:
            terminal.show_json(result.to_dict())
        else:
            terminal.show_page(page or result._view.page())


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Wraps a command so that typer sees each field of its dataclass parameters as a separate option.

    The wrapper gathers the values into the dataclasses again before it calls the command.
    """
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
