"""The rules of Express. Its games are a few moves long, so a plain scalar kernel serves."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from simsorry.express.records import (
    ASKING,
    EXPRESS_PAWNS,
    EXPRESS_SEATS,
    GREEDILY,
    HOME_COLOUR,
    POOL,
    SLIDE_FACE,
    SORRY_FACE,
    TO_LIST,
    TO_LOG,
    WILD_FACE,
)
from simsorry.playing.luck import threefry
from simsorry.playing.players import ALL_SLIPS, Decisions
from simsorry.playing.records import NOBODY, PLAYING, UNFINISHED, WON
from simsorry.rules.cards import DICE_COLOURS, FACES
from simsorry.simd.jit import inline, kernel, routine, wide

_COLOURS, _FACES = len(DICE_COLOURS), len(FACES)
_MOST_OPTIONS = 64
_BUDGET = 200_000


@inline
def _in_home(pawns: Any, seat: int) -> int:
    return wide(pawns[seat, pawns[seat, HOME_COLOUR]])


@routine
def _add(table: Any, game: Any, option: Any, face: int, source: int, colour: int) -> int:
    option.card, option.source, option.colour, option.winner = face, source, colour, NOBODY
    for seat in range(EXPRESS_SEATS):
        for column in range(HOME_COLOUR + 1):
            option.pawns[seat, column] = game.pawns[seat, column]
    if face == SLIDE_FACE:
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
            if in_pool and face in (colour, WILD_FACE):
                end += _add(table, game, options[end], face, POOL, colour)
            for seat in range(table.players):
                at_home = pawns[seat, HOME_COLOUR] == colour
                if face == SLIDE_FACE:
                    legal = not at_home
                elif seat == game.seat or not pawns[seat, colour]:
                    legal = False
                else:
                    legal = face == SORRY_FACE if at_home else face == WILD_FACE or (face == colour and not in_pool)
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
def greedy_score(table: Any, game: Any, option: Any) -> int:
    score = 0
    for seat in range(table.players):
        score += _in_home(option.pawns, seat) * (table.players - 1 if seat == game.seat else -1)
    return 1000 if option.winner == game.seat else score


@routine
def _choose(table: Any, game: Any, options: Any, first: int, count: int, best: Any) -> int:
    top, ties = -1000, 0
    if table.slips[game.seat]:
        luck = _luck(table, game, wide(game.played), table.stream[game.seat])[1]
        if luck % ALL_SLIPS < table.slips[game.seat]:
            return first + int(luck // ALL_SLIPS * count // ALL_SLIPS)
    for scan in range(2):
        skip = _luck(table, game, wide(game.played), table.stream[game.seat])[1] * ties >> 32 if ties > 1 else 0
        for i in range(count):
            score = wide(best[game.answer + i]) if game.answer >= 0 else 0
            if table.chooser[game.seat] == GREEDILY:
                score = greedy_score(table, game, options[first + i])
            if scan == 0 and score >= top:
                top, ties = score, ties + 1 if score == top else 1
            elif scan == 1 and score == top:
                if skip == 0:
                    return first + i
                skip -= 1
    return first


@inline
def _play(game: Any, option: Any) -> None:
    for seat in range(EXPRESS_SEATS):
        for column in range(HOME_COLOUR + 1):
            game.pawns[seat, column] = option.pawns[seat, column]
    game.faces[option.card] -= 1
    game.played += 1
    game.draws += 1
    game.answer = -1
    if option.winner != NOBODY:
        game.seat, game.status = option.winner, WON


@inline
def _log(table: Any, game: Any, options: Any, count: int, chosen: int, log: Any) -> None:
    before, taken, notes = log
    before[table.logged], taken[table.logged] = game, options[chosen]
    note = notes[table.logged]
    note.game, note.options, note.could = table.next_game, count, 0
    for option in range(table.rows, table.rows + count):
        note.could |= 1 << wide(options[option].card)
    table.logged += 1


@kernel
def advance_dice(tables: Any, games: Any, options: Any, best: Any, asked: Any, firsts: Any, log: Any) -> None:
    """Plays on from `next_game`, each game until it ends or asks. Stops early when work or room runs out."""
    table, budget = tables[0], _BUDGET
    while table.next_game < len(games):
        game = games[table.next_game]
        while game.status == PLAYING:
            budget -= 1
            if budget < 0 or table.rows + 2 * _MOST_OPTIONS > len(options) or table.logged == len(log[0]):
                return
            if not game.rolled:
                _roll(table, game)
            count = _generate(table, game, options, table.rows)
            asks = table.chooser[game.seat] == ASKING and count > 1 and game.answer < 0
            if asks or table.mode == TO_LIST:
                asked[table.asked], firsts[table.asked] = table.next_game, table.rows
                table.asked += 1
                table.rows += count
                break
            if count:
                chosen = _choose(table, game, options, table.rows, count, best)
                if table.mode == TO_LOG:
                    _log(table, game, options, count, chosen, log)
                _play(game, options[chosen])
            elif game.turns == table.max_turns:
                game.status = UNFINISHED
            else:
                game.turns, game.seat, game.rolled = game.turns + 1, (game.seat + 1) % table.players, 0
        table.next_game += 1


def greedy_scores(decisions: Decisions) -> np.ndarray:
    table = SimpleNamespace(players=decisions.rules.players)
    games, options = decisions.games.view(np.recarray), decisions.options.view(np.recarray)
    return np.array(
        [greedy_score(table, games[at], option) for at, option in zip(decisions.owners, options, strict=True)]
    )
