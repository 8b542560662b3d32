"""The work of `moves` and `advise`: lists the legal moves in a position, and ranks them by playing each out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.game_kind import Position, Record
from simsorry.core.players import Decisions
from simsorry.core.records import NOBODY, side_won, winners
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.experiments.lab import Lab
from simsorry.games.positions import Described, check_not_won, describe, tell_of_the_clock, text_of
from simsorry.kinds.board import BONUS_STEPS, PASS, STEPS_WITH_TOKENS, TOKENS, BoardRules, as_board, counts_left
from simsorry.kinds.registry import kind_of, with_typed_positions
from simsorry.stats.intervals import FIXED, UNKNOWN, Estimate
from simsorry.strategies.base import Strategy
from simsorry.strategies.solver import Perfect
from simsorry.studies.chances import bracket, knows_its_chances, values_of
from simsorry.studies.roll_endings import endings_after, has_two_dice
from simsorry.studies.rollouts import Wins, distinct, wins_of

_WORTH_A_WARNING = 20_000_000  # If advice takes more games than this in all, the user is told how to make it quicker.


@dataclass(frozen=True)
class Situation:
    """A position with its mover and the mover's cards, about which the user asks."""

    rules: Ruleset
    game: np.ndarray  # This array holds the one record of the game.
    held: list[int]  # These are the numbers of the cards or dice that the mover is known to have.
    step: str | None = None  # This names the token's step or the bonus that the mover is at, if it is not at its card.
    by_landmarks: bool = False  # The moves are also to be told as one sees them on a real board.

    @property
    def has_options(self) -> bool:
        return bool(self.held or self.step)

    @property
    def seat(self) -> int:
        return int(self.game["seat"][0])

    @property
    def position(self) -> str:
        return text_of(self.rules, self.game[0])

    @property
    def in_words(self) -> str:
        colour, cards = self.rules.seats[self.seat], ", ".join(map(self.rules.spelled, self.cards))
        if self.step in BONUS_STEPS:
            return f"{colour} to play {cards and f'{cards}, and then '}a bonus of {getattr(self.rules, self.step)}"
        if has_two_dice(self.rules) and len(counts := self.counts) > len(self.held):
            return f"{colour} to play a double with its undersides: {', '.join(map(str, counts))}"
        if self.step and cards:
            return f"{colour} at the {self.step} step, with card {cards}"
        if self.step:
            return f"{colour} at the {self.step} step"
        return f"{colour} to play {cards}" if cards else f"{colour} to move"

    @property
    def counts(self) -> list[int]:
        return counts_left(self.game[0])

    @property
    def cards(self) -> list[str]:
        return [self.rules.card_names[number] for number in self.held]


@dataclass(frozen=True)
class LegalMoves:
    situation: Situation
    moves: list[Described]
    options: np.ndarray  # These are the moves' records, for drawing them. There are none if no die can be played.


@dataclass(frozen=True)
class JudgedMove:
    move: Described
    win_rate: Estimate
    gap: Estimate | None = None  # This is how far the move is behind the best, or None if there is no choice.
    too_close_to_call: bool = False
    then: tuple[Described, ...] = ()  # With two dice, the chance is that of playing the rest of the roll like this.

    @property
    def rest_in_words(self) -> str:
        return "".join(f"; then {move.words}" for move in self.then)


@dataclass(frozen=True)
class Advice:
    situation: Situation
    games: int
    seed: int
    strategy: str
    unfinished_share: Estimate
    moves: list[JudgedMove]  # The best move comes first.
    seats: dict[str, Estimate] | None = None  # If there is nothing to choose, this holds each colour's chance.
    wins_at_once: bool = False

    @property
    def is_exact(self) -> bool:
        return not self.games


def _token_step(rules: Ruleset, position: Position, typed: object, held: list[int]) -> str:
    """Checks the value `typed` for `--step`, which names a step of Fire and Ice such as "jump", and gives that name.

    It refuses a step that cannot occur in the position, or with the cards `held` by the mover.
    """
    step = inputs.choice(typed, "step", STEPS_WITH_TOKENS[1:])
    if not (isinstance(rules, BoardRules) and rules.tokens):
        raise InputError(
            f"the {step} step is one of Fire and Ice, and these rules have no tokens; add --rules fire-and-ice"
        )
    if step == "jump" and held:
        raise InputError("the jump comes before the card is drawn; give --step jump or --card, and not both")
    if step in TOKENS and held and not getattr(rules.deck[held[0]], step):
        raise InputError(f"card {rules.card_names[held[0]]} does not move the {step}; drop --card, or drop --step")
    if step == "companion" and position.fire != NOBODY:
        raise InputError("a companion follows the fire Home, and the fire is still on the board; drop its f")
    return step


def _bonus_step(rules: BoardRules, typed: object, held: list[int]) -> str:
    step = inputs.choice(inputs.key_of(typed), "step", BONUS_STEPS)
    if not getattr(rules, step):
        raise InputError(f"these rules have no {step}; drop --step, or use --rules parcheesi")
    if len(held) > 1:
        raise InputError("a fresh roll has earned no bonus yet; drop --step, or give only the die that is left")
    return step


def _step(rules: Ruleset, position: Position, typed: object, held: list[int]) -> str:
    if isinstance(rules, BoardRules) and (rules.two_dice or inputs.key_of(typed) in BONUS_STEPS):
        return _bonus_step(rules, typed, held)
    return _token_step(rules, position, typed, held)


def _with_its_card(now: Situation) -> Situation:
    """Gives the situation with the card that moves the ice or the fire put in the mover's hand, if it is needed.

    It is needed when the user asks about one of those two steps and names no card, since the card is played after the
    step. Unless exactly one card of the deck moves that token, the situation is refused.
    """
    if now.held or now.step not in TOKENS:
        return now
    cards = [number for number, card in enumerate(as_board(now.rules).deck) if getattr(card, now.step)]
    if len(cards) != 1:
        fix = "say which was drawn with --card" if cards else f"set cards.1.{now.step}=true"
        raise InputError(f"{len(cards)} different cards move the {now.step}; {fix}")
    kind = with_typed_positions(now.rules)
    game = kind.game_at(kind.position_of(now.game[0]), now.seat, cards, now.step)
    return replace(now, game=game, held=cards)


def situation(rules: Ruleset, position: Position, turn: object, card: object, hand: object, step: object) -> Situation:
    if card is not None and hand is not None:
        raise InputError("both a card and a hand are given; keep one")
    kind = with_typed_positions(rules)
    given = card if hand is None else hand
    held = [] if given is None else rules.card_numbers_in(given, "the hand")
    if has_two_dice(rules) and len(held) > kind.most_held:
        raise InputError(f"{len(held)} dice are given; give the two that were rolled, or the one that is left")
    if len(held) > kind.most_held == 1 and rules.noun != "card":
        raise InputError(f"{len(held)} {rules.noun}s are given, and these rules play one at a time; give only one")
    if len(held) > kind.most_held:
        raise InputError(
            f"{len(held)} cards are given, and these rules allow {kind.most_held}; give fewer, or use rules with a hand"
        )
    seat = 0 if turn is None else rules.seat_of(turn)
    name = None if step is None else _step(rules, position, step, held)
    return Situation(rules, kind.game_at(position, seat, held, name), held, name)


def _described(now: Situation, found: Decisions) -> list[Described]:
    return [describe(found.rules, found.games[0], option, now.by_landmarks) for option in found.options]


def legal_moves(now: Situation) -> LegalMoves:
    if not now.has_options:
        example = "7" if "7" in now.rules.card_names else now.rules.card_names[-1]
        if has_two_dice(now.rules):
            example = ",".join(now.rules.card_names[-2:])
        or_a_step = ", or a --step" if isinstance(now.rules, BoardRules) and now.rules.tokens else ""
        flag = "roll" if now.rules.noun == "roll" else "card"
        raise InputError(f"no {now.rules.noun} is given; add one, such as --{flag} {example}{or_a_step}")
    found = kind_of(now.rules).options(now.game)
    stuck = Described(None, "pass", "no die can be played", now.position)
    return LegalMoves(now, _described(now, found) or [stuck], found.options)


def games_for(precision: object, cap: object) -> int:
    """Gives the number of games that measures any win rate to within `precision`, but no more than `cap`.

    The number is fixed before any game is played, so that no interval has to allow for stopping early.
    """
    needed = math.ceil((FIXED.z(1) / 2 / inputs.share(precision, "precision")) ** 2)
    return min(needed, inputs.MAX_GAMES if cap is None else inputs.game_count(cap))


class _Exact(Wins):
    """The exact chances of a solved game, in the shape of `Wins`. Their intervals are bounds that always hold."""

    def __init__(self, chances: np.ndarray, gap: float) -> None:
        super().__init__(len(chances))
        self.totals, self._gap = chances, gap

    def rate(self, start: int) -> Estimate:
        return bracket(self.totals[start], self._gap)

    def unfinished_share(self) -> Estimate:
        return Estimate(0.0, 0.0, 0.0)

    def gaps_behind(self, best: int, family: int) -> list[Estimate]:
        return [bracket(gap, 2 * self._gap, -1) for gap in self.totals[best] - self.totals]


def _judged(lab: Lab, rules: Ruleset, strategy: Strategy, starts: np.ndarray, seats: Sequence[int], games: int) -> Wins:
    """Gives each listed seat's chance of winning from its position in `starts`, or from the only position there.

    The chances are exact if the strategy is `perfect`. Otherwise each position is played out `games` times.
    """
    if not (isinstance(strategy, Perfect) and knows_its_chances(strategy)):
        return wins_of(lab, rules, strategy, starts, seats, games)
    values = np.broadcast_to(values_of(rules, strategy, starts), (len(seats), rules.players))
    return _Exact(values[np.arange(len(seats)), seats], strategy.gap)


def prepared(now: Situation, discards: object) -> tuple[Situation, np.ndarray, Decisions | None]:
    """Checks a typed situation, and gives it with a record that can be played on and the mover's options, if any."""
    rules, kind = now.rules, with_typed_positions(now.rules)
    now = _with_its_card(now)
    check_not_won(rules, now.game)
    tell_of_the_clock(rules)
    discarded = [] if discards is None else rules.card_numbers_in(discards, "the discards")
    game = kind.ready_to_play(now.game, now.held, discarded)
    found = kind.options(game) if now.has_options else None
    return now, game, found if found and len(found.options) else None


def advise(lab: Lab, now: Situation, discards: object, strategy: Strategy, games: int) -> Advice:
    now, game, found = prepared(now, discards)
    return _ranked(lab, now, found, strategy, games) if found else _without_a_choice(lab, now, game, strategy, games)


def hint(
    lab: Lab, rules: Ruleset, game: np.ndarray, choice: Decisions | None, strategy: Strategy, games: int
) -> Advice:
    """Gives advice in a game that is under way, by ranking the options of the `choice` that the mover faces.

    If `choice` is None, it gives each seat's chance of winning instead.
    """
    if not choice:
        return _without_a_choice(lab, Situation(rules, game, []), game, strategy, games)
    held = [number for number, count in enumerate(kind_of(rules).held(game[0])) for _ in range(count)]
    return _ranked(lab, Situation(rules, game, held), choice, strategy, games)


def _without_a_choice(lab: Lab, now: Situation, game: np.ndarray, strategy: Strategy, games: int) -> Advice:
    rules = now.rules
    wins = _judged(lab, rules, strategy, game, range(rules.players), games)
    forced = [JudgedMove(move, wins.rate(now.seat)) for move in legal_moves(now).moves] if now.has_options else []
    seats = {colour: wins.rate(seat) for seat, colour in enumerate(rules.seats)}
    return Advice(now, wins.games, lab.seed, strategy.name, wins.unfinished_share(), forced, seats)


def _is_a_pass(rules: Ruleset, option: Record) -> bool:
    return isinstance(rules, BoardRules) and bool(option["action"] == PASS)


def _with_the_rest_of_the_roll(
    rules: Ruleset, starts: np.ndarray
) -> tuple[np.ndarray, list[dict[int, tuple[Described, ...]]]]:
    """Gives the games to play out, and for each start the moves that lead to each of those that it can reach."""
    if not has_two_dice(rules):
        return starts, [{at: ()} for at in range(len(starts))]
    each = endings_after(rules, starts)
    games = {outcome: ending.game for own in each for outcome, ending in own.items()}
    numbers = {outcome: at for at, outcome in enumerate(games)}
    ways = [{numbers[outcome]: ending.moves for outcome, ending in own.items()} for own in each]
    return np.concatenate(list(games.values())), ways


def _ranked(lab: Lab, now: Situation, found: Decisions, strategy: Strategy, games: int) -> Advice:
    rules, moves = now.rules, _described(now, found)
    # Moves that play the same card to the same position are played out only once. A pass is kept apart from a move
    # that happens to end where it began.
    outcomes = [
        (move.card, move.position, _is_a_pass(rules, option)) for move, option in zip(moves, found.options, strict=True)
    ]
    firsts, which = distinct(outcomes)
    starts = kind_of(rules).games_after(found.games, found.owners[firsts], found.options[firsts])
    starts, ways = _with_the_rest_of_the_roll(rules, starts)
    if len(starts) * games > _WORTH_A_WARNING:
        notices.info(f"Playing out {len(starts):,} moves {games:,} times each; a smaller --games is quicker.")
    wins = _judged(lab, rules, strategy, starts, [now.seat] * len(starts), games)
    # A move that wins at once is certain, where another has at best won every game so far.
    certain = starts["places"][:, now.seat] != 0 if rules.places else side_won(rules, winners(starts), now.seat)
    merit = wins.totals + certain
    best, ends = int(merit.argmax()), [max(sorted(ways[at]), key=merit.__getitem__) for at in which]
    none_finished = 0 < wins.games == wins.unfinished.min()
    gaps, judged = wins.gaps_behind(best, math.comb(len(starts), 2)), []
    for move, first, at in zip(moves, which, ends, strict=True):
        is_best = not none_finished and bool(at == best or certain[at])
        gap = UNKNOWN if none_finished else Estimate(0.0, 0.0, 0.0) if is_best else gaps[at]
        judged.append(JudgedMove(move, wins.rate(at), gap, not (is_best or gap.excludes_zero), ways[first][at]))
    order = sorted(range(len(moves)), key=lambda at: (-merit[ends[at]], judged[at].too_close_to_call))
    best_first = [judged[at] for at in order]
    return Advice(
        now, wins.games, lab.seed, strategy.name, wins.unfinished_share(), best_first, None, bool(certain[best])
    )
