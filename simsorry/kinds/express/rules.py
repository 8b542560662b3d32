"""The rules of Express, on a scalar kernel.

While a game is played its position is one number: 16 bits a seat, with 3 for each colour's pawns and 2 for its Home.
A move is one number too, of its face, its source and its colour.
"""

from typing import Any

import numpy as np

from simsorry.core.luck import threefry
from simsorry.core.players import ALL_SLIPS, Decisions
from simsorry.core.records import NOBODY, PLAYING, UNFINISHED, WON
from simsorry.kinds.board.settings.cards import DICE_COLOURS, FACES
from simsorry.kinds.express.records import (
    ASKING,
    EXPRESS_PAWNS,
    EXPRESS_SEATS,
    GREEDILY,
    HOME_COLOUR,
    MOST_OPTIONS,
    POOL,
    SLIDE_FACE,
    SORRY_FACE,
    TO_LIST,
    TO_LOG,
    WILD_FACE,
)
from simsorry.simd.jit import inline, kernel, routine, wide

_COLOURS, _FACES = len(DICE_COLOURS), len(FACES)
_FROM_POOL = 7
_BUDGET = 200_000


@inline
def _bit(seat: int, column: int) -> int:
    return 16 * seat + 3 * column


@inline
def _held(position: int, seat: int, column: int) -> int:
    return position >> _bit(seat, column) & 7


@inline
def _in_home(position: int, seat: int) -> int:
    return _held(position, seat, _held(position, seat, HOME_COLOUR))


@inline
def _packed(pawns: Any) -> int:
    position = 0
    for seat in range(EXPRESS_SEATS):
        for column in range(HOME_COLOUR + 1):
            position |= wide(pawns[seat, column]) << _bit(seat, column)
    return position


@routine
def _unpack(position: int, pawns: Any) -> None:
    for seat in range(EXPRESS_SEATS):
        for column in range(HOME_COLOUR + 1):
            pawns[seat, column] = _held(position, seat, column)


@inline
def _parts(move: int) -> tuple[int, int, int]:
    return move >> 6, move >> 3 & 7, move & 7


@inline
def _after(position: int, mover: int, move: int) -> int:
    face, source, colour = _parts(move)
    if face == SLIDE_FACE:
        return position + (colour - _held(position, source, HOME_COLOUR) << _bit(source, HOME_COLOUR))
    return position + (1 << _bit(mover, colour)) - (0 if source == _FROM_POOL else 1 << _bit(source, colour))


@inline
def _winner(position: int) -> int:
    winner = NOBODY
    for seat in range(EXPRESS_SEATS):
        winner = seat if _in_home(position, seat) == EXPRESS_PAWNS else winner
    return winner


@inline
def _add(moves: Any, end: int, is_legal: bool, face: int, source: int, colour: int) -> int:
    """It writes the move in any case, since a branch here could not be predicted."""
    moves[end] = face << 6 | source << 3 | colour
    return end + is_legal


@inline
def _add_takings(moves: Any, end: int, position: int, mover: int, face: int, colour: int) -> int:
    in_pool = EXPRESS_PAWNS
    for seat in range(EXPRESS_SEATS):
        in_pool -= _held(position, seat, colour)
    end = _add(moves, end, (in_pool > 0) & (face != SORRY_FACE), face, _FROM_POOL, colour)
    for seat in range(EXPRESS_SEATS):
        at_home = _held(position, seat, HOME_COLOUR) == colour
        reaches = at_home if face == SORRY_FACE else (not at_home) & ((face == WILD_FACE) | (in_pool == 0))
        end = _add(moves, end, reaches & (seat != mover) & (_held(position, seat, colour) > 0), face, seat, colour)
    return end


@inline
def _generate(table: Any, game: Any, position: int) -> int:
    moves, mover, end = table.moves, wide(game.seat), 0
    for colour in range(_COLOURS):
        if game.faces[colour]:
            end = _add_takings(moves, end, position, mover, colour, colour)
    for face in range(WILD_FACE, SORRY_FACE + 1):
        for colour in range(_COLOURS if game.faces[face] else 0):
            end = _add_takings(moves, end, position, mover, face, colour)
    for colour in range(_COLOURS if game.faces[SLIDE_FACE] else 0):
        for seat in range(table.players):
            end = _add(moves, end, _held(position, seat, HOME_COLOUR) != colour, SLIDE_FACE, seat, colour)
    return end


@routine
def _write_option(position: int, mover: int, move: int, option: Any) -> None:
    option.card, source, option.colour = _parts(move)
    option.source, after = POOL if source == _FROM_POOL else source, _after(position, mover, move)
    option.winner = _winner(after)
    _unpack(after, option.pawns)


@inline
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
def _greedy_score(players: int, mover: int, position: int) -> int:
    own, everyones = _in_home(position, mover), 0
    for seat in range(EXPRESS_SEATS):
        everyones += _in_home(position, seat)
    return 1000 if own == EXPRESS_PAWNS else players * own - everyones


@inline
def _choose(table: Any, game: Any, position: int, count: int, best: Any) -> int:
    """The place of a move in the list."""
    mover, top, ties = wide(game.seat), -1000, 0
    if count == 1:
        return 0
    luck = _luck(table, game, wide(game.played), table.stream[mover])[1]
    if luck % ALL_SLIPS < table.slips[mover]:
        return int(luck // ALL_SLIPS * count // ALL_SLIPS)
    for at in range(count):
        score = wide(best[game.answer + at]) if game.answer >= 0 else 0
        if table.chooser[mover] == GREEDILY:
            score = _greedy_score(table.players, mover, _after(position, mover, table.moves[at]))
        ties *= score <= top
        top = max(top, score)
        table.ties[ties] = at
        ties += score == top
    return wide(table.ties[luck * ties >> 32])


@inline
def _play(game: Any, position: int, move: int) -> int:
    after = _after(position, wide(game.seat), move)
    game.faces[_parts(move)[0]] -= 1
    game.played += 1
    game.draws += 1
    game.answer = -1
    if _winner(after) != NOBODY:
        game.seat, game.status = _winner(after), WON
    return after


@routine
def _log(table: Any, game: Any, position: int, count: int, move: int, log: Any) -> None:
    before, taken, notes = log
    _unpack(position, game.pawns)
    before[table.logged] = game
    _write_option(position, wide(game.seat), move, taken[table.logged])
    note = notes[table.logged]
    note.game, note.options, note.could = table.next_game, count, 0
    for at in range(count):
        note.could |= 1 << _parts(table.moves[at])[0]
    table.logged += 1


@kernel
def advance_dice(tables: Any, games: Any, options: Any, best: Any, asked: Any, firsts: Any, log: Any) -> None:
    """Plays on from `next_game`, each game until it ends or asks. Stops early when work or room runs out."""
    table, budget = tables[0], _BUDGET
    while table.next_game < len(games):
        game = games[table.next_game]
        position = _packed(game.pawns)
        while game.status == PLAYING:
            budget -= 1
            if budget < 0 or table.rows + MOST_OPTIONS > len(options) or table.logged == len(log[0]):
                _unpack(position, game.pawns)
                return
            if not game.rolled:
                _roll(table, game)
            count = _generate(table, game, position)
            asks = table.chooser[game.seat] == ASKING and count > 1 and game.answer < 0
            if asks or table.mode == TO_LIST:
                asked[table.asked], firsts[table.asked] = table.next_game, table.rows
                for at in range(count):
                    _write_option(position, wide(game.seat), table.moves[at], options[table.rows + at])
                table.asked += 1
                table.rows += count
                break
            if count:
                move = table.moves[_choose(table, game, position, count, best)]
                if table.mode == TO_LOG:
                    _log(table, game, position, count, move, log)
                position = _play(game, position, move)
            elif game.turns == table.max_turns:
                game.status = UNFINISHED
            else:
                game.turns, game.rolled = game.turns + 1, 0
                game.seat = 0 if game.seat + 1 == table.players else game.seat + 1
        _unpack(position, game.pawns)
        table.next_game += 1


def greedy_scores(decisions: Decisions) -> np.ndarray:
    options = zip(decisions.movers.tolist(), decisions.options["pawns"], strict=True)
    return np.array([_greedy_score(decisions.rules.players, mover, _packed(pawns)) for mover, pawns in options])
