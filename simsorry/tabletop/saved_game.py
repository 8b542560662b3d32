"""Saves and reads a game that people play. Its folder holds `game.json`, which is rewritten after every move."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from simsorry.core.luck import key_for
from simsorry.core.players import Player
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError, blaming
from simsorry.files import sweep_drafts, user_path
from simsorry.inputs import read_bytes
from simsorry.rules.loading import rules_from_dict
from simsorry.runs.locks import claimed
from simsorry.runs.store import GAME_FILE, default_name, write_json
from simsorry.sealing import is_intact, seal_of
from simsorry.tabletop.live_game import Dealt, Event, Followed, LiveGame
from simsorry.versions import ENGINE_VERSION

FORMAT = 1
_MOST_BYTES = 200_000_000


@dataclass(frozen=True)
class SavedGame:
    rules: Ruleset
    names: list[str]  # This holds the name of the player in each seat.
    seed: int
    at_a_table: bool  # This is true for a game that is followed on a real board.
    deal: int = 0
    events: list[Event] = field(default_factory=list)
    is_over: bool = False

    @property
    def identity(self) -> dict[str, Any]:
        return {"rules": self.rules.identity(), "players": self.names, "seed": self.seed, "--table": self.at_a_table}

    def resumed(self, players: list[Player | None] | None = None) -> LiveGame:
        """Rebuilds the game in progress by playing its saved events again.

        `players` has a player for each seat, or None for a person. Without it, the game stops at the next choice of any
        seat.
        """
        if self.at_a_table:
            return Followed(self.rules, self.events)
        seated = players or [None] * self.rules.players
        return Dealt(self.rules, seated, key_for(self.seed, "play"), self.deal, self.events)


def holds_a_game(folder: str | Path) -> bool:
    return (user_path(folder) / GAME_FILE).is_file()


def save_game(folder: Path, game: SavedGame) -> None:
    data = {name: getattr(game, name) for name in ("names", "seed", "at_a_table", "deal", "is_over", "events")}
    data = {"rules": game.rules.to_stored(), "changed": list(game.rules.changed_keys)} | data
    whole = {"format": FORMAT, "engine_version": ENGINE_VERSION, "checksum": seal_of(data)} | data
    write_json(folder / GAME_FILE, whole)


def read_game(folder: str | Path) -> SavedGame:
    with blaming(path := user_path(folder) / GAME_FILE):
        content = read_bytes(path, _MOST_BYTES)
        try:
            data = json.loads(content)
            if data.pop("format") > FORMAT or data.pop("engine_version") > ENGINE_VERSION:
                raise InputError("it was saved by a newer simsorry; upgrade simsorry")
            seal = data.pop("checksum")
            if not is_intact(data, seal):
                raise KeyError("changed")
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError, AttributeError, RecursionError):
            raise InputError("it is damaged; restore it, or play in another --out") from None
        return SavedGame(rules_from_dict(data.pop("rules"), data.pop("changed")), **data)


def _default_folder(game: SavedGame, is_always_new: bool) -> tuple[Path, int]:
    """Gives the folder for a game with no `--out`, and its deal, which is the number that decides its luck.

    They are those of an unfinished game with the same set-up, or else a new folder with the next deal. All the folders
    are looked at, since the user may have deleted any of the earlier ones.
    """
    words = ["table", game.rules.name] if game.at_a_table else ["play", game.rules.name, *game.names]
    name, runs = default_name(words, game.identity), Path("runs")
    saved = {
        int(found[1] or 1) - 1: folder
        for folder in runs.glob(f"{name}*")
        if (found := re.fullmatch(rf"{name}(?:-([1-9][0-9]{{0,8}}))?", folder.name)) and holds_a_game(folder)
    }
    for deal in () if is_always_new else sorted(saved):
        if not read_game(saved[deal]).is_over:
            return saved[deal], deal
    deal = max(saved, default=-1) + 1
    return runs / (f"{name}-{deal + 1}" if deal else name), deal


@contextmanager
def game_folder(
    out: str | Path | None, game: SavedGame, is_always_new: bool = False
) -> Iterator[tuple[Path, SavedGame]]:
    """Locks the folder `out`, or a default one, and gives it together with the game to play there.

    That is the saved game if the folder holds one, and otherwise `game`. A folder that holds a game with another
    set-up, or other files, is refused. With `is_always_new`, the default folder is a new one.
    """
    folder, deal = _default_folder(game, is_always_new) if out is None else (user_path(out), 0)
    with claimed(folder):
        if holds_a_game(folder):
            kept = read_game(folder)
            if differs := [key for key, value in game.identity.items() if kept.identity[key] != value]:
                raise InputError(
                    f"{folder} holds another game (it differs in {', '.join(differs)}); choose another --out"
                )
            game = replace(kept, rules=game.rules)
        elif any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise InputError(f"{folder} holds something that is not a game; choose a new or empty folder for --out")
        else:
            game = replace(game, deal=deal)
        sweep_drafts(folder)
        yield folder, game
