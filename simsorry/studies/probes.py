"""Measurements that look inside board games, by pausing each at one card or by asking what other rules would allow.

Each is a job over a fixed slice of deals, so that it gives the same result on any workers.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from simsorry.core.game_kind import Moves
from simsorry.core.luck import key_for, words
from simsorry.core.players import Decisions
from simsorry.core.records import NOBODY, PAUSED, PLAYING, by_side, side_won, taken, winners
from simsorry.core.ruleset import Ruleset
from simsorry.games.positions import describe, text_of
from simsorry.kinds.board import (
    CARD_STEP,
    FIRE_STEP,
    ICE_STEP,
    PASS,
    SAFETY_SQUARES,
    BoardBatch,
    BoardRules,
    as_board,
    can_be_typed,
    deck_copies,
    new_games,
    options_of,
    own_hands,
    position_type,
    possible_draws,
    running_totals,
    runs_of_options,
    steps_of,
    typed_roll,
)
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules
from simsorry.strategies.base import Strategy

# A job is given the rules, the strategy in every seat, the seed, and one value of its own.
Shared = tuple[BoardRules, Strategy, int, Any]
# A go that begins at the first of these steps moves the token, and one that begins at the second skips it.
_WITH_AND_WITHOUT = {"ice": (ICE_STEP, FIRE_STEP), "fire": (FIRE_STEP, CARD_STEP)}
_PAUSE = 1 << 24  # Each game's count of draws begins so far below this that all of them can pause at the same count.


@dataclass(frozen=True)
class Example:
    """A position in which two sets of rules allow different moves."""

    position: str
    turn: str
    cards: list[str]
    moves: list[str]
    changed_moves: list[str]


def _batch(shared: Shared, games: np.ndarray) -> BoardBatch:
    rules, strategy, seed, _ = shared
    return BoardBatch(rules, [strategy.player(rules)] * rules.players, games, key_for(seed, "play"))


def _around_the_pause(shared: Shared, games: np.ndarray) -> BoardBatch:
    batch = _batch(shared, games)
    batch.allow_more_draws(_PAUSE)
    return batch


def _paused(shared: Shared, deals: range, draws: int | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Plays each deal until `draws` cards have been drawn after the opening ones, and pauses the game there.

    It gives the records of the games that have not ended by then, and for each the seat that drew last. `shared` holds
    the rules, the strategy in every seat and the seed.
    """
    rules = shared[0]
    assert not rules.places, "a game that is won already must not count as one that lasts"
    games = new_games(rules, np.array(deals))
    games["draws"] = _PAUSE - draws - (rules.players * rules.hand or 1)
    _around_the_pause(shared, games).play(pause_at=_PAUSE)
    games = taken(games, np.flatnonzero(games["status"] >= PAUSED))
    drawers = (games["status"] - PAUSED if rules.hand else games["seat"]).astype(np.intp)
    games["status"] = PLAYING
    return games, drawers


def card_outcomes(shared: Shared, deals: range) -> tuple[int, np.ndarray]:
    """Replaces one draw of each game by each card, or each roll of two dice, and plays on to find what each is worth.

    Each game gets two marks of 0 or 1 for each card: whether the drawer won, and whether the game finished, with all
    the marks of the first sort first. It gives the number of games, and a matrix that sums the product of each pair of
    marks over the games. The draw is chosen before the game is played, so that every draw is equally likely to be the
    one.
    """
    rules, _, seed, longest = shared
    games, drawers = _paused(shared, deals, 1 + words(key_for(seed, "draw"), np.array(deals), 0)[0] % longest)
    rows, drawn, ends = np.arange(len(games)), games["card"].astype(np.intp), []
    for _, (card, *second_die), _ in possible_draws(rules):
        changed = taken(games, rows)
        if second_die:
            changed["roll"] = typed_roll(rules, [card, *second_die])
        else:
            changed["card"] = card
        if rules.tokens:
            changed["step"] = ICE_STEP
        if rules.hand:
            changed["hands"][rows, drawers, drawn] -= 1
            changed["hands"][rows, drawers, card] += 1
            free = deck_copies(rules) - changed["hands"].sum(axis=1, dtype=np.int64)
            changed["stock"] = running_totals(rules, np.maximum(free, 0))
        ends.append(winners(_around_the_pause(shared, changed).play()))
    marks = np.vstack([side_won(rules, np.array(ends), drawers), np.array(ends) >= 0]).astype(float)
    return len(games), marks @ marks.T


def token_gains(shared: Shared, deals: range) -> dict[str, np.ndarray]:
    """Measures what moving the ice or the fire token is worth to the player who draws a card that allows it.

    One draw of each game is replaced by such a card, and the game is played on both with the token's step and without
    it. For each token it gives the difference in the drawer's wins (1, 0 or -1) in each game that finishes both ways.
    """
    rules, _, seed, longest = shared
    games, drawers = _paused(shared, deals, 1 + words(key_for(seed, "draw"), np.array(deals), 0)[0] % longest)

    def winners_from(step: int, numbers: np.ndarray) -> np.ndarray:
        changed = taken(games, np.arange(len(games)))
        changed["card"], changed["step"] = numbers[changed["deal"] % len(numbers)], step
        return winners(_around_the_pause(shared, changed).play())

    gains = {}
    for token, steps in _WITH_AND_WITHOUT.items():
        copies = [card.copies * getattr(card, token) for card in rules.deck]
        if any(copies):
            used, unused = (winners_from(step, np.repeat(np.arange(len(copies)), copies)) for step in steps)
            gains[token] = ((used == drawers).astype(np.int8) - (unused == drawers))[(used >= 0) & (unused >= 0)]
    return gains


def comebacks(shared: Shared, deals: range) -> np.ndarray:
    """Gives [games, wins] for a side that is alone in last place at half time, and then for one alone in the lead.

    Only games that finish are counted.
    Half time is a number of cards drawn, which is the last item of `shared`.
    """
    rules, _, _, half_time = shared
    games, _ = _paused(shared, deals, half_time)
    left = by_side(rules, kind_of(rules).standing(games)[1])
    winner, counts = winners(_around_the_pause(shared, games).play()), []
    for end in (left.max(axis=1, keepdims=True), left.min(axis=1, keepdims=True)):
        alone = ((left == end).sum(axis=1) == 1) & (winner >= 0)
        counts.append([alone.sum(), (alone & side_won(rules, winner, (left == end).argmax(axis=1))).sum()])
    return np.array(counts)


def logged_moves(shared: Shared, deals: range) -> Iterator[Moves]:
    return (run for run in _batch(shared, new_games(shared[0], np.array(deals))).log() if len(run[0]))


def _by_game(rules: BoardRules, games: np.ndarray, measure: Callable[[Decisions], np.ndarray]) -> np.ndarray:
    """Gives one number for each game, which `measure` works out from that game's legal moves.

    The moves are listed for some of the games at a time, since there are too many to hold all at once.
    """
    found = np.zeros(len(games), np.uint64)
    for run in runs_of_options(rules, taken(games, np.arange(len(games)))):
        found[run.index] = measure(run)
    return found


def _moves_into_safety(found: Decisions) -> np.ndarray:
    enters = np.maximum(*(found.options[part]["first"] for part in "ab")) >= SAFETY_SQUARES
    return np.add.reduceat(enters, found.firsts, dtype=int)


# No pawn may be landed on in a Home row, so rules without that block need these changes, which make it a Safety Zone.
_ROW_AS_A_ZONE = {"board.home_row": False, "board.jump_in_row": True, "tries_closed_up": False, "leave_safety": False}


def safety_blocks(shared: Shared, deals: range) -> np.ndarray:
    """Counts in each game the cards that were passed only because an own pawn stood in the way in the Safety Zone."""
    as_a_zone = _ROW_AS_A_ZONE if shared[0].board.home_row else {}
    landing = "stack" if shared[0].stacking else "bump"
    free, lost = load_rules(shared[0], land_on_own=landing, **as_a_zone), np.zeros(len(deals), np.int64)
    for game, before, options in logged_moves(shared, deals):
        passed = np.flatnonzero(options["action"] == PASS)
        tight, loose = (_by_game(each, taken(before, passed), _moves_into_safety) for each in (shared[0], free))
        np.add.at(lost, game[passed], loose > tight)
    return lost


def comparable(rules: Ruleset, other: Ruleset) -> bool:
    """Says whether every position under one set of rules is a position under the other, with the same steps."""

    def shape(each: BoardRules) -> tuple[Any, ...]:
        return (
            each.seats,
            each.pawns,
            bool(each.hand),
            each.board.sides,
            each.board.track,
            each.board.home,
            each.board.goal,
            each.board.turn_off,
            position_type(each),
            (each.stacking, each.again_after_bump, each.again_after_home, each.streak_limit),
            each.two_dice and (each.deck, each.undersides, each.bump_bonus, each.home_bonus),
            each.tokens and (each.board.fire, [(c.name, c.ice, c.fire) for c in each.deck if c.ice or c.fire]),
        )

    return isinstance(rules, BoardRules) and isinstance(other, BoardRules) and shape(rules) == shape(other)


def _under(other: BoardRules, rules: BoardRules, games: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Copies the games, which were played under `rules`, with their cards renumbered for the deck of the `other` rules.

    It also gives a boolean for each game, which is true if the mover's cards all exist in that deck.
    """
    numbers = np.array([other.card_names.index(name) if name in other.card_names else -1 for name in rules.card_names])
    games = taken(games, np.arange(len(games)))
    if not rules.hand:
        known = numbers[games["card"]] >= 0
        games["card"] = np.maximum(numbers[games["card"]], 0)
        return games, known
    known = ~own_hands(games)[:, np.flatnonzero(numbers < 0)].any(axis=1)
    hands = np.zeros_like(games["hands"])
    hands[..., numbers[numbers >= 0]] = games["hands"][..., np.flatnonzero(numbers >= 0)]
    games["hands"] = hands
    return games, np.asarray(known)


def _marks(found: Decisions, names: list[str]) -> np.ndarray:
    """Gives a hash of each game's legal moves, so that two sets of rules can be checked for offering the same ones.

    It covers each move's card and resulting position, and ignores the moves' order. A card is known by the index of its
    name in `names`.
    """
    rules, chance = as_board(found.rules), np.random.default_rng(0)
    by_pawn = chance.integers(0, 2**64, (rules.players, 256), np.uint64)
    by_card = chance.integers(0, 2**64, 256, np.uint64)
    by_number = np.zeros(NOBODY + 1, np.uint64)
    by_number[: len(rules.card_names)] = by_card[[names.index(name) for name in rules.card_names]]
    marks = by_number[found.options["card"]]
    for seat, pawn in np.ndindex(rules.players, rules.pawns):
        marks += by_pawn[seat].take(found.options["pawns"][:, seat, pawn])
    if rules.has_effects:  # An effect may change no pawn, and still give a shield, a lost turn or another go.
        for at, name in enumerate(name for name in ("shields", "skips") if name in (found.options.dtype.names or ())):
            marks += np.roll(by_card, at + 1).take(found.options[name])
        marks += found.options["again"] * by_card[-1]
    return np.add.reduceat((marks ^ (marks >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15), found.firsts)


def _example(positions: list[tuple[BoardRules, np.ndarray]]) -> Example:
    """Takes the same positions under two sets of rules, and makes an example of the one with the fewest options."""
    fewest = np.sum([_by_game(*each, lambda run: run.counts) for each in positions], axis=0).argmin(keepdims=True)
    now, then = (options_of(rules, taken(games, fewest)) for rules, games in positions)
    rules, game = now.rules, now.games[0]
    moves = [[describe(d.rules, d.games[0], option).text for option in d.options] for d in (now, then)]
    cards = kind_of(rules).held_cards(game) or [rules.card_names[game["card"]]]
    return Example(text_of(rules, game), rules.seats[game["seat"]], cards, *moves)


def altered_moves(shared: Shared, deals: range) -> tuple[int, Example | None]:
    """Counts the games in which the other rules would ever have offered other moves, and gives the simplest example."""
    rules, _, _, other = shared
    names = sorted({*rules.card_names, *other.card_names})
    altered, examples = np.zeros(len(deals), bool), []
    for game, before, _ in logged_moves(shared, deals):
        of_a_card = np.flatnonzero(steps_of(rules, before) == CARD_STEP)
        game, before = game[of_a_card], taken(before, of_a_card)
        translated, known = _under(other, rules, before)
        picks, both = np.flatnonzero(known & ~altered[game]), ((rules, before), (other, translated))
        now, then = (_by_game(each, taken(games, picks), partial(_marks, names=names)) for each, games in both)
        differs = picks[now != then]
        altered[game[differs]] = True
        if len(differs := differs[can_be_typed(rules, taken(before, differs))]):
            examples.append(_example([(each, taken(games, differs)) for each, games in both]))
    return int(altered.sum()), min(examples, key=lambda found: len(found.moves + found.changed_moves), default=None)
