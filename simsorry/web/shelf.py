"""The saved games that the page can open, which are those under runs/. They are the same files as those of `play`.

A game is locked only while one request changes it, so the terminal and several tabs can take turns with it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from simsorry.api.call import Call
from simsorry.core.players import Player
from simsorry.errors import InputError, quoted
from simsorry.runs.locks import claimed
from simsorry.runs.store import GAME_FILE
from simsorry.strategies.catalogue import is_built_in
from simsorry.tabletop.game_in_progress import GameInProgress
from simsorry.tabletop.saved_game import SavedGame, game_folder, read_game
from simsorry.web.messages import Asked, on_a_board

_MOST_LISTED, _MOST_KEPT = 20, 8

# The lock of a folder refuses whoever comes second, so the requests of this server first queue for one of these.
_queues = [threading.Lock() for _ in range(16)]
_naming = threading.Lock()
_kept: dict[Path, GameInProgress] = {}  # These save playing all the moves of a game again at each request.


def _folders() -> list[Path]:
    return [file.parent for file in Path("runs").glob(f"*/{GAME_FILE}")]


def folder_asked(asked: Asked) -> Path:
    """Finds the game that a request names among those that are there, so that no name is ever used as a path."""
    name = asked.text("game")
    for folder in _folders():
        if folder.name == name:
            return folder
    raise InputError(f"there is no game {quoted(name)} under runs/ where the server was started; choose another")


def saved_in(folder: Path) -> SavedGame:
    on_a_board((saved := read_game(folder)).rules)
    return saved


def latest_games() -> Iterator[tuple[Path, SavedGame]]:
    """Yields the games that were played last. Those that the page cannot open are passed over."""
    for folder in sorted(_folders(), key=lambda folder: -(folder / GAME_FILE).stat().st_mtime)[:_MOST_LISTED]:
        with suppress(InputError):
            yield folder, saved_in(folder)


def is_a_person(saved: SavedGame, seat: int) -> bool:
    """A saved game keeps only names. Any that is not a built-in strategy's is a person's, so no file is ever loaded."""
    return saved.at_a_table or not is_built_in(saved.names[seat])


def _in_progress(call: Call, folder: Path, saved: SavedGame) -> GameInProgress:
    rules = saved.rules
    players: list[Player | None] = [
        None if is_a_person(saved, seat) else call.load(name, rules).player(rules)
        for seat, name in enumerate(saved.names)
    ]
    return GameInProgress(folder, saved, players)


def begun(call: Call, new: SavedGame) -> Path:
    """Saves a new game in a folder of its own, even if one with the same set-up is unfinished."""
    for seat, name in enumerate(new.names):  # A strategy that cannot play is refused before a folder is made.
        if not is_a_person(new, seat):
            call.load(name, new.rules)
    with _naming, game_folder(None, new, is_always_new=True) as (folder, saved):
        _in_progress(call, folder, saved)
    return folder


@contextmanager
def opened(call: Call, folder: Path) -> Iterator[GameInProgress]:
    """Locks a game, and gives it as its file now has it."""
    with _queues[hash(folder) % len(_queues)], claimed(folder):
        saved, game = saved_in(folder), _kept.pop(folder, None)
        if not (game and game.saved == saved):
            game = _in_progress(call, folder, saved)
        yield game
        _kept[folder] = game  # After an error it is not kept, since it may be half way through a move.
        for oldest in list(_kept)[:-_MOST_KEPT]:
            _kept.pop(oldest, None)
