"""Express, the dice game: a small scalar kernel behind the same interface as a batch of board games."""

from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from simsorry.engine.jit import inline, kernel, routine, wide
from simsorry.engine.luck import Key, threefry
from simsorry.engine.players import Decisions, Player, best_options, check_stop
from simsorry.engine.records import taken
from simsorry.engine.state import MAX_SEATS, PLAYING, UNFINISHED, WON
from simsorry.rules.board import COLOURS
from simsorry.rules.cards import FACES, MAX_DICE, MAX_FACES
from simsorry.rules.positions import EXPRESS_PAWNS, HOME_COLOUR
from simsorry.rules.ruleset import Rules

POOL = 255
WILD, SORRY, SLIDE = (FACES.index(face) for face in ("wild", "sorry", "slide"))
_COLOURS, _FACES = len(COLOURS), len(FACES)
_MOST_OPTIONS = 64
_BUDGET = 200_000
_RANDOM, _GREEDY, _ASKS = range(3)
_PLAY, _LOG, _LIST = range(3)

_POSITION = ("pawns", "u1", (MAX_SEATS, HOME_COLOUR + 1))
GAME = np.dtype(
    [
        *((name, "<u4") for name in ("deal", "draws", "turns")),  # `draws` counts the dice played
        *((name, "u1") for name in ("seat", "status", "rolled", "played")),  # `played` in this turn
        ("faces", "u1", (_FACES + 1,)),  # the unused dice, counted by face
        _POSITION,
        ("answer", "<i4"),  # the first row of the options that Python was shown, or -1
    ]
)
# `source` is a seat or POOL; after a slide, it is the seat whose Home now has `colour`.
OPTION = np.dtype([*((name, "u1") for name in ("card", "source", "colour", "winner")), _POSITION])
_TABLE = np.dtype(
    [
        *((name, "<i8") for name in ("players", "max_turns", "dice", "mode", "next_game", "rows", "asked")),
        ("key", "<i8", (2,)),
        ("chooser", "<i8", (MAX_SEATS,)),
        ("stream", "<i8", (MAX_SEATS,)),
        ("sides", "<i8", (MAX_DICE,)),
        ("faces", "u1", (MAX_DICE, MAX_FACES)),
    ]
)
_NO_WINNER = 255


@inline
def _in_home(pawns: Any, seat: int) -> int:
    return wide(pawns[seat, pawns[seat, HOME_COLOUR]])


@routine
def _add(table: Any, game: Any, option: Any, face: int, source: int, colour: int) -> int:
    option.card, option.source, option.colour, option.winner = face, source, colour, _NO_WINNER
    for seat in range(MAX_SEATS):
        for column in range(HOME_COLOUR + 1):
            option.pawns[seat, column] = game.pawns[seat, column]
    if face == SLIDE:
        option.pawns[source, HOME_COLOUR] = colour
    else:
        option.pawns[game.seat, colour] += 1
        if source != POOL:
            option.pawns[source, colour] -= 1
    for seat in range(table.players):
        if _in_home(option.pawns, seat) == EXPRESS_PAWNS:
            option.winner = seat
    return 1


@routine
def _generate(table: Any, game: Any, options: Any, first: int) -> int:
    pawns, end = game.pawns, first
    for face in range(_FACES):
        for colour in range(_COLOURS if game.faces[face] else 0):
            in_pool = EXPRESS_PAWNS
            for seat in range(table.players):
                in_pool -= wide(pawns[seat, colour])
            if in_pool and face in (colour, WILD):
                end += _add(table, game, options[end], face, POOL, colour)
            for seat in range(table.players):
                at_home = pawns[seat, HOME_COLOUR] == colour
                if face == SLIDE:
                    legal = not at_home
                elif seat == game.seat or not pawns[seat, colour]:
                    legal = False
                else:
                    legal = face == SORRY if at_home else face == WILD or (face == colour and not in_pool)
                if legal:
                    end += _add(table, game, options[end], face, seat, colour)
    return end - first


@routine
def _luck(table: Any, game: Any, die: int, stream: int) -> tuple[int, int]:
    """The counter is the turn and the die, so a deal rolls the same whatever is played."""
    return threefry(table.key[0], table.key[1] ^ stream, wide(game.deal), wide(game.turns) * 8 + die)


@inline
def _roll(table: Any, game: Any) -> None:
    for face in range(_FACES):
        game.faces[face] = 0
    for die in range(table.dice):
        game.faces[table.faces[die, _luck(table, game, die, 0)[0] * table.sides[die] >> 32]] += 1
    game.rolled, game.played = 1, 0


@inline
def _greedy_score(table: Any, game: Any, option: Any) -> int:
    score = 0
    for seat in range(table.players):
        score += _in_home(option.pawns, seat) * (table.players - 1 if seat == game.seat else -1)
    return 1000 if option.winner == game.seat else score


@routine
def _choose(table: Any, game: Any, options: Any, first: int, count: int, best: Any) -> int:
    top, ties = -1000, 0
    for scan in range(2):
        skip = _luck(table, game, wide(game.played), table.stream[game.seat])[1] * ties >> 32 if ties > 1 else 0
        for i in range(count):
            score = wide(best[game.answer + i]) if game.answer >= 0 else 0
            if table.chooser[game.seat] == _GREEDY:
                score = _greedy_score(table, game, options[first + i])
            if scan == 0 and score >= top:
                top, ties = score, ties + 1 if score == top else 1
            elif scan == 1 and score == top:
                if skip == 0:
                    return first + i
                skip -= 1
    return first


@inline
def _play(game: Any, option: Any) -> None:
    for seat in range(MAX_SEATS):
        for column in range(HOME_COLOUR + 1):
            game.pawns[seat, column] = option.pawns[seat, column]
    game.faces[option.card] -= 1
    game.played += 1
    game.draws += 1
    game.answer = -1
    if option.winner != _NO_WINNER:
        game.seat, game.status = option.winner, WON


@kernel
def _advance(tables: Any, games: Any, options: Any, best: Any, asked: Any, firsts: Any, log: Any) -> None:
    """Plays on from `next_game`, each game until it ends or asks. Stops early when work or room runs out."""
    table, budget = tables[0], _BUDGET
    while table.next_game < len(games):
        game = games[table.next_game]
        while game.status == PLAYING:
            budget -= 1
            if budget < 0 or table.rows + 2 * _MOST_OPTIONS > len(options):
                return
            if not game.rolled:
                _roll(table, game)
            count = _generate(table, game, options, table.rows)
            asks = table.chooser[game.seat] == _ASKS and count > 1 and game.answer < 0
            if asks or table.mode == _LIST:
                asked[table.asked], firsts[table.asked] = table.next_game, table.rows
                table.asked += 1
                table.rows += count
                break
            if count:
                chosen = _choose(table, game, options, table.rows, count, best)
                if table.mode == _LOG:
                    log[0], options[table.rows] = game, options[chosen]
                    table.rows += 1
                _play(game, options[chosen])
                if table.mode == _LOG:
                    return
            elif game.turns == table.max_turns:
                game.status = UNFINISHED
            else:
                game.turns, game.seat, game.rolled = game.turns + 1, (game.seat + 1) % table.players, 0
        table.next_game += 1


def new_games(rules: Rules, deals: np.ndarray, first_seat: Any = 0) -> np.ndarray:
    games = np.zeros(len(deals), GAME)
    games["deal"], games["turns"], games["seat"], games["answer"] = deals, 1, first_seat, -1
    games["pawns"][:, : rules.players, HOME_COLOUR] = rules._colours
    return games


def games_after(games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
    after, won = taken(games, owners), options["winner"] != _NO_WINNER
    after["faces"][np.arange(len(after)), options["card"]] -= 1
    after["pawns"], after["played"], after["turns"], after["answer"] = options["pawns"], after["played"] + 1, 1, -1
    after["seat"], after["status"] = np.where(won, options["winner"], after["seat"]), won * WON
    return after


def greedy_scores(decisions: Decisions) -> np.ndarray:
    table = SimpleNamespace(players=decisions.rules.players)
    games, options = decisions.games.view(np.recarray), decisions.options.view(np.recarray)
    return np.array(
        [_greedy_score(table, games[at], option) for at, option in zip(decisions.owners, options, strict=True)]
    )


def in_home(rules: Rules, pawns: np.ndarray) -> np.ndarray:
    seated = pawns[:, : rules.players]
    return np.take_along_axis(seated, seated[..., HOME_COLOUR:].astype(np.intp), axis=2)[..., 0]


class DiceBatch:
    """Plays `games`, an array of records, in place."""

    def __init__(self, rules: Rules, players: Sequence[Player], games: np.ndarray, key: Key) -> None:
        self.rules, self.players, self.games, self.key = rules, players, games, key
        self.tables = np.zeros(1, _TABLE)
        self.table = table = self.tables[0]
        table["players"], table["max_turns"], table["dice"] = rules.players, rules.max_turns, len(rules.dice)
        table["key"] = key
        for seat, player in enumerate(players):
            table["chooser"][seat] = _ASKS if player.ask else _GREEDY if player.weights else _RANDOM
            table["stream"][seat] = player.stream
        for die, faces in enumerate(rules.dice):
            table["sides"][die], table["faces"][die, : len(faces)] = len(faces), [*map(FACES.index, faces)]
        self.options = np.empty(1 << 17, OPTION)
        self.asked, self.firsts = np.empty((2, len(self.options)), np.intp)
        self.best, self.before = np.zeros(1, np.bool_), np.zeros(1, GAME)

    def _call(self) -> Decisions:
        check_stop()
        self.table["rows"] = self.table["asked"] = 0
        _advance(self.tables, self.games, self.options, self.best, self.asked, self.firsts, self.before)
        index, firsts = (column[: self.table["asked"]].copy() for column in (self.asked, self.firsts))
        return Decisions(
            self.rules, self.key, index, taken(self.games, index), firsts, self.options[: self.table["rows"]]
        )

    def _answer(self, decisions: Decisions) -> np.ndarray:
        best = np.zeros(len(decisions.options), np.bool_)
        for seat in np.unique(decisions.games["seat"]):
            own = decisions.only(decisions.games["seat"] == seat)
            best[decisions.movers == seat] = best_options(own, self.players[seat])
        return best

    def _steps(self) -> Iterator[Decisions]:
        """Passes over all games until none is left. The answers of one pass are played in the next."""
        if not len(self.games):
            self._call()  # Loads the kernel, which is all that an empty batch is for.
        while (self.games["status"] == PLAYING).any():
            self.table["next_game"], answers, rows = 0, [self.best[:0]], 0
            while self.table["next_game"] < len(self.games):
                decisions = self._call()
                if len(decisions.index):
                    answers.append(self._answer(decisions))
                    self.games["answer"][decisions.index] = rows + decisions.firsts
                    rows += len(decisions.options)
                yield decisions
            self.best = np.concatenate(answers)

    def play(self) -> np.ndarray:
        for _ in self._steps():
            pass
        return self.games

    def log(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """As `Batch.log`, for a batch of one game."""
        self.table["mode"] = _LOG
        for step in self._steps():
            if len(step.options) and not len(step.index):
                yield np.zeros(1, np.intp), self.before.copy(), step.options.copy()

    def offered(self) -> Decisions:
        """The options of a few games as they stand."""
        self.table["mode"] = _LIST
        return self._call()
