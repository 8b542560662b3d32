"""The conversation at the terminal in which a person plays a game. The game itself is in `tabletop/`."""

from simsorry import inputs
from simsorry.api.keyboard import Keyboard
from simsorry.errors import InputError, quoted
from simsorry.experiments.lab import Lab
from simsorry.render import play_pages
from simsorry.render.views.positions import AdviceView
from simsorry.render.views.replays import ReplayView
from simsorry.rules.options import code_options, command_line
from simsorry.strategies.base import Strategy
from simsorry.tabletop.game_in_progress import GameInProgress
from simsorry.tabletop.live_game import Followed
from simsorry.wording.blocks import Line, Page, print_page
from simsorry.wording.cells import assumed_line
from simsorry.wording.numbers import rules_text

_SHORT_FORMS = {"h": "hint", "u": "undo", "b": "board", "q": "quit", "exit": "quit", "?": "help", "back": "undo"}
_MOVES_RECALLED = 4  # A game that is resumed begins by showing this many of its last moves.


class _Quit(Exception):
    """Raised when the person types `quit`, or the input is closed."""


class Dialogue:
    """Shows a game in progress, and reads the person's moves and commands from the keyboard."""

    def __init__(self, game: GameInProgress, keyboard: Keyboard, lab: Lab, judge: Strategy, by_landmarks: bool) -> None:
        self.game, self.keyboard, self.by_landmarks = game, keyboard, by_landmarks
        self.lab, self.judge = lab, judge  # These work out the hints.
        self.moves_shown = max(len(game.live.made) - _MOVES_RECALLED, 0) if game.is_resumed else 0
        self.needs_board = True

    def _show(self, page: Page) -> None:
        print_page(page, self.keyboard.console)

    def _prompt(self) -> str:
        live = self.game.live
        rules, colour = live.rules, live.rules.seats[live.seat]
        if live.choice:
            return f"{colour}'s move (1 to {len(live.options)}, hint, undo, quit or help)"
        if live.is_over:
            return "undo, or quit"
        assert isinstance(live, Followed)  # Any other game has a choice until it is over.
        wanted = ["dice" if live.kind.most_held > 1 and not rules.hand else rules.noun]
        if rules.hand:
            wanted.append("or the whole hand")
        if live.may_stop:
            wanted.append("or stop")
        return f"Turn {live.game['turns'][0]}: {colour}'s {', '.join(wanted)}"

    def _read(self) -> str:
        if (line := self.keyboard.ask(f"{self._prompt()}> ")) is None:
            raise _Quit
        return inputs.word_of(line.strip("\ufeff"))

    def _undo(self) -> None:
        entry = self.game.undo()
        self.moves_shown, self.needs_board = len(self.game.live.made), True
        self._show([Line(f"Taken back: {entry}.", "note")])

    def _hint(self) -> None:
        view = AdviceView(self.game.hint(self.lab, self.judge))
        numbers = {move: number for number, move in reversed([*enumerate(self.game.live.options, 1)])}
        page = view.ranking(numbers) if numbers else view.body()[1:]
        self._show([*page, Line(f"{view.subtitle()}.", "note"), *view.notes()])

    def _enter(self, word: str) -> None:
        """Handles typed input that is not a command: it plays the move with that number, if moves are on offer.

        Otherwise, in a game on a real board, it takes the input as the cards that were drawn.
        """
        live, count = self.game.live, len(self.game.live.options)
        if live.is_over:
            raise InputError("the game is over; type undo or quit")
        if count:
            digits = word.rstrip(".")
            if not (digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= count):
                raise InputError(f"{quoted(word)} is no move; type a number from 1 to {count}, or help")
            self.game.choose(int(digits) - 1)
        elif isinstance(live, Followed):
            self.game.tell([] if word == "stop" and live.may_stop else live.rules.card_numbers_in(word, "the cards"))
        self.needs_board = not isinstance(live, Followed) or bool(live.choice) or live.is_over

    def _obey(self, typed: str) -> None:
        live = self.game.live
        word = typed if typed in live.rules.card_names and not live.choice else _SHORT_FORMS.get(typed, typed)
        if word == "quit":
            raise _Quit
        if word == "undo":
            self._undo()
        elif word == "hint" and not live.is_over:
            self._hint()
        elif word in ("help", ""):
            self._show([*play_pages.help_page(live), Line(live.kind.picture_key(), "note")])
        elif word == "board":
            self.needs_board = True
        elif word in ("discards", "shuffle") and isinstance(live, Followed) and live.counts_discards:
            if word == "shuffle":
                self.game.shuffle()
            self._show(play_pages.discards_page(live))
        else:
            self._enter(word)

    def _bring_up_to_date(self) -> None:
        live, names = self.game.live, self.game.saved.names
        self._show(play_pages.moves_made(live, names, live.made[self.moves_shown :], self.by_landmarks))
        if self.needs_board:
            choice = play_pages.choice_page(live, names, self.by_landmarks) if live.choice else []
            self._show(play_pages.board_of(live) + choice)
            self._show([ReplayView(self.game.replay()).ending()] if live.is_over else [])
        self.moves_shown, self.needs_board = len(live.made), False

    def _greet(self) -> None:
        live, names = self.game.live, self.game.saved.names
        seats = ", ".join(play_pages.who(live, names, seat) for seat in range(live.rules.players))
        opening = f"{'Going on with' if self.game.is_resumed else 'A new game of'} {rules_text(live.rules)}: {seats}."
        key = f"{live.kind.picture_key()} Type help for more.".strip()
        self._show([Line(opening, "title"), Line(key, "note"), *assumed_line(live.rules.assumed)])

    def run(self) -> None:
        """Talks with the person until the game is over or they quit.

        On a real board the last card may have been mistyped, so that game waits for `quit` even when it is over.
        """
        self._greet()
        while True:
            self._bring_up_to_date()
            if self.game.live.is_over and not self.game.saved.at_a_table:
                break
            try:
                self._obey(self._read())
            except InputError as error:
                if not self.game.is_saved:  # Playing on would lose the moves.
                    raise
                self._show([Line(f"{error}", "warning")])
            except _Quit:
                break
        going_on = "" if self.game.live.is_over else " The same command goes on with it."
        review = command_line(["replay", self.game.folder, "--review", *code_options(self.game.live.rules)])
        self._show([Line(f"Saved in {self.game.folder}.{going_on} To review it:"), Line(review, "verbatim")])
