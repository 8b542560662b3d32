"""A game that people are in the middle of, with all that they can do in it. It prints nothing and reads no keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from simsorry.core.players import Player
from simsorry.core.records import winners
from simsorry.errors import InputError
from simsorry.experiments.lab import Lab
from simsorry.strategies.base import Strategy
from simsorry.studies import advice
from simsorry.studies.replaying import Replay
from simsorry.tabletop.live_game import Followed, LiveGame
from simsorry.tabletop.saved_game import SavedGame, save_game

HINT_GAMES = 10_000  # A hint plays each move out this often, or less often with a slow judge or very many moves.
_MOST_HINT_GAMES = 400_000


@dataclass
class GameInProgress:
    """A game that people are playing, with its choices, undo and hints. Every change is saved at once.

    `live` holds the position, the moves made so far and the open choice.
    """

    folder: Path
    saved: SavedGame
    players: list[Player | None]  # A person's seat has None.

    def __post_init__(self) -> None:
        self.is_resumed = bool(self.saved.events)
        self.live: LiveGame = self.saved.resumed(self.players)
        self._save()

    def _save(self) -> None:
        now = replace(self.saved, events=list(self.live.events), is_over=self.live.is_over)
        save_game(self.folder, now)
        self.saved = now

    @property
    def is_saved(self) -> bool:
        """Says whether the game's file is up to date. It is not after a change that could not be written."""
        return self.saved.events == self.live.events

    def _followed(self) -> Followed:
        if not isinstance(self.live, Followed):
            raise InputError("simsorry deals the cards of this game; choose a move")
        return self.live

    def choose(self, number: int) -> None:
        """Plays one of `live.options`, counted from 0, and then plays on until a person must choose again."""
        if not (self.live.choice and 0 <= number < len(self.live.choice.options)):
            raise InputError("there is no such move; choose one of the options")
        self.live.choose(number)
        self._save()

    def tell(self, cards: Sequence[int]) -> None:
        """Tells a game on a real board what its mover drew, rolled or holds. With no cards, the mover stops."""
        self._followed().tell(cards)
        self._save()

    def shuffle(self) -> None:
        """Tells a game on a real board that its discards were shuffled before the pile ran out."""
        self._followed().shuffle()
        self._save()

    def _last_entry(self) -> int | None:
        """Gives the index of the last event that a person entered. Forced moves and opponents' moves do not count."""
        live = self.live
        if isinstance(live, Followed) and live.events:
            return len(live.events) - 1
        for index, made in reversed([*enumerate(live.made)]):
            if live.events and self.players[made.seat] is None and len(live.kind.options(made.before).options) > 1:
                return index
        return None

    @property
    def can_undo(self) -> bool:
        return self._last_entry() is not None

    def undo(self) -> str:
        """Takes back the last thing that a person entered, with all that followed it, and says what that thing was."""
        index, before = self._last_entry(), self.live
        if index is None:
            raise InputError("there is nothing to take back yet")
        self.live = replace(self.saved, events=before.events[:index]).resumed(self.players)
        self._save()
        word, *cards = before.events[index]
        if word == "move":
            return before.made[len(self.live.made)].move.words
        return " ".join(cards) or ("stop" if word == "cards" else word)

    def hint(self, lab: Lab, judge: Strategy) -> advice.Advice:
        """Gives each option's chance of winning, or each seat's if there is nothing to choose yet.

        The strategy `judge` plays the games out.
        """
        live, options = self.live, len(self.live.options)
        games = min(HINT_GAMES, max(_MOST_HINT_GAMES // judge.cost // max(options, 1), 50))
        return advice.hint(lab, live.rules, live.game_to_judge, live.choice, judge, games)

    def replay(self) -> Replay:
        return replay_of(self.saved, self.live)


def replay_of(saved: SavedGame, live: LiveGame) -> Replay:
    """Gives the moves that have been made so far, in the form in which `replay` shows and reviews a game."""
    before, options = (
        np.concatenate([getattr(made, name) for made in live.made] or [live.start[:0]]) for name in ("before", "option")
    )
    winner, is_paused = int(winners(live.game)[0]), not live.is_over
    turns = int(before["turns"].max(initial=0) if is_paused else live.game["turns"][0])
    won = winner if winner >= 0 else None
    return Replay(saved.rules, saved.deal, turns, won, saved.names, live.start, before, options, is_paused)
