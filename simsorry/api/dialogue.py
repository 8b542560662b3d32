"""The call by which a person plays a game, or has a real one followed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from simsorry import inputs
from simsorry.api.keyboard import Keyboard, keyboard
from simsorry.api.results import Result
from simsorry.api.simulating import Settings
from simsorry.core.players import Player
from simsorry.core.workers import threads_for
from simsorry.errors import InputError, quoted
from simsorry.experiments.lab import Lab
from simsorry.games.kinds import kind_of
from simsorry.kinds.board.pictures.in_text import key_to_the_board
from simsorry.render import play_pages
from simsorry.render.blocks import Line, Page, print_page
from simsorry.render.cells import assumed_line
from simsorry.render.numbers import rules_text
from simsorry.render.play_pages import SOMEONE, YOU
from simsorry.render.views.positions import AdviceView
from simsorry.render.views.replays import ReplayView
from simsorry.rules.options import command_line
from simsorry.rules.ruleset import Rules
from simsorry.runs.devices import check_gpu_can_play, read_device
from simsorry.runs.request import Request, RulesSource, read_seed
from simsorry.strategies.base import Strategy
from simsorry.strategies.catalogue import built_in, load_strategy
from simsorry.strategies.plugin import read_plugins_afresh
from simsorry.strategies.specs import Named, Spec, specs_in
from simsorry.studies import advice
from simsorry.studies.replaying import replay_played
from simsorry.tabletop.live_game import Event, Followed, LiveGame
from simsorry.tabletop.saved_game import SavedGame, game_folder, save_game

HINT_GAMES = 10_000  # For each move, or fewer with a slow judge or very many moves.
_MOST_HINT_GAMES = 400_000
_SHORT_FORMS = {"h": "hint", "u": "undo", "b": "board", "q": "quit", "exit": "quit", "?": "help", "back": "undo"}


class _Person(Strategy):
    pass


class _Quit(Exception):
    pass


@dataclass
class _Talk:
    """The game with a person at the keyboard."""

    folder: Path
    game: SavedGame
    players: list[Player | None]
    judge: Strategy
    lab: Lab
    keyboard: Keyboard

    def __post_init__(self) -> None:
        self.live: LiveGame = self.game.resumed(self.players)
        self.told = max(len(self.live.made) - 4, 0) if self.game.events else 0
        self.needs_board = True

    def show(self, page: Page) -> None:
        print_page(page, self.keyboard.console)

    def _save(self) -> None:
        self.game = replace(self.game, events=list(self.live.events), is_over=self.live.is_over)
        save_game(self.folder, self.game)

    def _read(self) -> str:
        live, rules = self.live, self.game.rules
        colour = rules.seats[live.seat]
        if live.choice:
            prompt = f"{colour}'s move (1 to {len(live.options)}, hint, undo, quit or help)"
        elif live.is_over:
            prompt = "undo, or quit"
        else:
            what = "dice" if live.kind.most_held > 1 and not rules.hand else rules.noun
            more = ", or the whole hand" * bool(rules.hand) + ", or stop" * (
                isinstance(live, Followed) and live.may_stop
            )
            prompt = f"Turn {live.game['turns'][0]}: {colour}'s {what}{more}"
        if (line := self.keyboard.ask(f"{prompt}> ")) is None:
            raise _Quit
        return inputs.word_of(line.strip("\ufeff"))

    def _before_the_last_entry(self) -> list[Event]:
        live = self.live
        if isinstance(live, Followed):
            last = len(live.events) - 1
        else:
            chose = (
                at
                for at, made in reversed([*enumerate(live.made)])
                if self.players[made.seat] is None and len(live.kind.options(made.before).options) > 1
            )
            last = next(chose, -1)
        if last < 0:
            raise InputError("there is nothing to take back yet")
        return live.events[:last]

    def _undo(self) -> None:
        events = self._before_the_last_entry()
        (word, *cards), made = self.live.events[len(events)], self.live.made
        self.live = replace(self.game, events=events).resumed(self.players)
        self.told, self.needs_board = len(self.live.made), True
        move = made[len(self.live.made)].move if word == "move" else None
        entry = move.words if move else " ".join(cards) or ("stop" if word == "cards" else word)
        self.show([Line(f"Taken back: {entry}.", "note")])

    def _hint(self) -> None:
        live, options = self.live, self.live.options
        games = min(HINT_GAMES, max(_MOST_HINT_GAMES // self.judge.cost // max(len(options), 1), 50))
        game = live.kind.told(live.game, (), live.discards) if isinstance(live, Followed) and not options else live.game
        view = AdviceView(advice.hint(self.lab, live.rules, game, live.choice, self.judge, games))
        page = (
            view.ranking({move: at for at, move in reversed([*enumerate(options, 1)])}) if options else view.body()[1:]
        )
        self.show([*page, Line(f"{view.subtitle()}.", "note"), *view.notes()])

    def _enter(self, word: str) -> None:
        live, count = self.live, len(self.live.options)
        if live.is_over:
            raise InputError("the game is over; type undo or quit")
        if count:
            digits = word.rstrip(".")
            if not (digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= count):
                raise InputError(f"{quoted(word)} is no move; type a number from 1 to {count}, or help")
            live.choose(int(digits) - 1)
        elif isinstance(live, Followed):
            live.tell([] if word == "stop" and live.may_stop else live.rules._kinds_in(word, "the cards"))
        self.needs_board = not isinstance(live, Followed) or bool(live.choice) or live.is_over

    def _obey(self, typed: str) -> None:
        live = self.live
        word = typed if typed in live.rules._kinds and not live.choice else _SHORT_FORMS.get(typed, typed)
        if word == "quit":
            raise _Quit
        if word == "undo":
            self._undo()
        elif word == "hint" and not live.is_over:
            self._hint()
        elif word in ("help", ""):
            self.show([*play_pages.help_page(live), Line(key_to_the_board(live.rules), "note")])
        elif word == "board":
            self.needs_board = True
        elif word in ("discards", "shuffle") and isinstance(live, Followed) and live.counts_discards:
            if word == "shuffle":
                live.shuffle()
            self.show(play_pages.discards_page(live))
        else:
            self._enter(word)

    def _bring_up_to_date(self) -> None:
        live, names = self.live, self.game.names
        self.show(play_pages.moves_made(live, names, live.made[self.told :]))
        if self.needs_board:
            self.show(play_pages.board_of(live) + (play_pages.choice_page(live, names) if live.choice else []))
            self.show([ReplayView(replay_played(self.game, live)).ending()] * live.is_over)
        self.told, self.needs_board = len(live.made), False

    def run(self) -> None:
        """At a real table the last card may have been mistyped, so that game waits for `quit` even when it is over."""
        rules = self.game.rules
        seats = ", ".join(play_pages.who(self.live, self.game.names, seat) for seat in range(rules.players))
        opening = f"{'Going on with' if self.game.events else 'A new game of'} {rules_text(rules)}: {seats}."
        self.show(
            [
                Line(opening, "title"),
                Line(f"{key_to_the_board(rules)} Type help for more.".strip(), "note"),
                *assumed_line(rules.assumed),
            ]
        )
        while True:
            self._save()
            self._bring_up_to_date()
            if self.live.is_over and not self.game.at_a_table:
                break
            try:
                self._obey(self._read())
            except InputError as error:
                self.show([Line(f"{error}", "warning")])
            except _Quit:
                break
        going_on = "" if self.live.is_over else " The same command goes on with it."
        self.show(
            [
                Line(f"Saved in {self.folder}.{going_on} To review it:"),
                Line(command_line(["replay", self.folder, "--review"]), "verbatim"),
            ]
        )


def _seated(spec: Spec, table: bool) -> Spec:
    """A person is `you` or NAME=you; at a table, any name."""
    if isinstance(spec, Named):
        name, word = str(spec), spec.spec
    elif isinstance(spec, str):
        name, _, word = spec.rpartition("=")
    else:
        return spec
    if isinstance(word, str) and word.strip().lower() == YOU:
        return _Person(str(Named(name or YOU, YOU)), "A person.")
    return _Person(str(Named(spec, YOU)), "A person.") if table and not name else spec


def _is_a_first_name(spec: Spec) -> bool:
    return isinstance(spec, str) and spec.isalpha() and spec.istitle() and spec.lower() not in built_in()


def _line_up(given: Sequence[Spec] | Spec | None, table: bool, judge: str) -> list[Spec]:
    seated = [_seated(spec, table) for spec in specs_in([] if given is None else given)]
    people = [each for each in seated if isinstance(each, _Person)]
    if table and (len(people) < len(seated) or len(people) == 1):
        raise InputError("at a --table every seat is a person's; give a name for each seat, or none")
    if not table and len(seated) > 1 and all(map(_is_a_first_name, seated)):
        raise InputError(f"{quoted(seated[0])} is no strategy; seat people as NAME=you, or follow a board with --table")
    if table:
        return seated or [_Person(SOMEONE, "A person.")]
    return seated if people else [_Person(YOU, "A person."), *(seated or [judge])]


def play(
    strategies: Sequence[Spec] | Spec | None = None,
    *,
    table: bool = False,
    rules: RulesSource = "classic",
    settings: Settings = None,
    position: str | None = None,
    turn: str | None = None,
    hints: Spec | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    colour: bool = True,
    threads: int | None = None,
    device: str = "auto",
) -> Result:
    """Seats a person, "you", among strategies, or with `table` follows a game on a real board.

    It talks through standard input and output, or a notebook's input box, and gives the game as `replay` would.
    """
    chosen = read_device(device)
    read_plugins_afresh()
    loaded = Rules.load(rules, **(settings or {}))
    specs = _line_up(strategies, table, kind_of(loaded).judge)
    has_one_opponent = [isinstance(each, _Person) for each in specs] == [True, False]
    if has_one_opponent and position is None and (loaded._players_chosen or loaded.teams):
        specs += [specs[1]] * (loaded.players - 2)
    plan = Request("run", specs, rules, settings, seed=seed, position=position, turn=turn).plan()
    [cell] = plan.cells
    seated = [cell.strategies[at] for at in cell.lineups[0]]
    players = [None if isinstance(each, _Person) else each.player(cell.rules) for each in seated]
    judge = load_strategy(hints or kind_of(cell.rules).judge, cell.rules)
    check_gpu_can_play(chosen, cell.rules, [judge])
    new = SavedGame(cell.rules, [each.name for each in seated], read_seed(seed), bool(table))
    with game_folder(out, new) as (folder, game), keyboard(colour) as keys:
        talk = _Talk(folder, game, players, judge, Lab(threads_for(threads, chosen), game.seed), keys)
        talk.run()
    return Result(replay_played(talk.game, talk.live), chosen)
