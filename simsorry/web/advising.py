"""The moves of a position and the advice on them, as the page shows both in an analysis, a game and a review."""

from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from simsorry.core.phrases import capitalised, counted
from simsorry.core.players import Decisions
from simsorry.errors import InputError
from simsorry.experiments.lab import Lab
from simsorry.games.positions import describe
from simsorry.kinds.board import BoardRules, as_board, clicks_for, trails_of
from simsorry.render.reason_words import facts_in_short, why_better
from simsorry.render.views.positions import AdviceView, rollout_warning
from simsorry.strategies.base import Strategy
from simsorry.studies import advice
from simsorry.studies.advice import Advice, JudgedMove
from simsorry.studies.move_facts import MoveFacts, facts_of
from simsorry.web.messages import Asked, rounds, shown
from simsorry.wording.blocks import Line
from simsorry.wording.caveats import NONE_FINISHED
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import INTERVALS, TOO_CLOSE

MOST_MOVES = 2000
USUAL_GAMES = advice.games_for("0.5%", None)  # The command `advise` plays as many.
_MOST_WITH_FACTS = 8
# The first and the last round of advice play at most about so many games of a quick strategy, for all moves together.
_FIRST_WORK, _LAST_WORK = 12_000, 4_000_000


def as_a_heading(words: str) -> str:
    """Gives a move's words a capital letter, unless they begin with a square such as z2."""
    return words if words[1:2].isdecimal() else capitalised(words)


def moves_on_offer(choice: Decisions, with_landmarks: bool = False) -> list[Json]:
    """Gives the options of one game, in the engine's order, by which the page then numbers them."""
    rules, game = as_board(choice.rules), choice.games[0]
    if len(choice.options) > MOST_MOVES:
        raise InputError(f"{len(choice.options):,} moves are over the page's limit of {MOST_MOVES:,}; use the terminal")
    moves = [describe(rules, game, option, with_landmarks) for option in choice.options]
    return [
        {
            "card": move.spelled,
            "words": as_a_heading(move.words),
            "landmarks": capitalised(move.by_landmarks),
            "trails": trails_of(rules, game, option),
            "clicks": clicks_for(rules, game, option),
        }
        for move, option in zip(moves, choice.options, strict=True)
    ]


def rounds_for(asked: Asked, starts: int, judge: Strategy) -> list[int]:
    """Gives the games of each round in which so many positions are played out. Slower work gets fewer."""
    work = starts * judge.cost
    first, most = (max(int(float(f"{budget / work:.1g}")), 1) for budget in (_FIRST_WORK, _LAST_WORK))
    return rounds(min(first, 1000), min(asked.games(USUAL_GAMES), USUAL_GAMES, most))


def _behind(found: Advice, move: JudgedMove) -> str:
    if not (move.gap and move.gap.is_known and len(found.moves) > 1):
        return ""
    if not move.gap.high:
        return "ahead so far" if any(_is_close(found, each) for each in found.moves) else "best"
    gap = f"{shown(move.gap, 'points')['text']} behind"
    return f"{gap}\n{TOO_CLOSE}" if _is_close(found, move) else gap


def _is_close(found: Advice, move: JudgedMove) -> bool:
    return move.too_close_to_call and not found.wins_at_once


def _shown_worse(found: Advice) -> JudgedMove | None:
    return next((move for move in found.moves if move.gap and move.gap.excludes_zero), None)


def _verdict(found: Advice, facts: Mapping[JudgedMove, MoveFacts]) -> tuple[str, str]:
    """Gives a sentence that names the best move, as far as the games show one, and then the reason."""
    best, worse = found.moves[0], _shown_worse(found)
    is_unclear = len({move.move.card for move in found.moves}) > 1 and best.move.card
    name = f"{best.move.spelled}: {best.move.words}" if is_unclear else best.move.words
    name += best.rest_in_words
    if len(found.moves) == 1:
        return f"There is no choice: {name}.", ""
    if not (best.gap and best.gap.is_known):
        return NONE_FINISHED, ""
    if found.wins_at_once:
        return f"Best: {name}.", "It wins at once."
    has_a_reason = worse and not (best.then or worse.then)  # The facts are those of one count, and not of a roll.
    reason = why_better(facts[best], facts[worse], f"\u201c{worse.move.words}\u201d") if worse and has_a_reason else ""
    if close := sum(_is_close(found, move) for move in found.moves):
        return f"Try {name}. Between this and {counted(close, 'other moves')} it is {TOO_CLOSE}.", reason
    return f"Best: {name}.", reason


def _basis(found: Advice, facts: Mapping[JudgedMove, MoveFacts]) -> str:
    text = f"{capitalised(AdviceView(found).subtitle())}, with {found.strategy} in every seat. {INTERVALS}"
    if risk_games := next((each.games for each in facts.values()), 0):
        text += f" The risk is that of having a pawn sent to Start before the next turn, in {counted(risk_games)}."
    return text


def _advice_json(found: Advice, numbers: list[int], facts: Mapping[JudgedMove, MoveFacts]) -> Json:
    verdict, reason = _verdict(found, facts) if found.moves else ("", "")
    moves = [
        {
            "number": number,
            "chance": shown(move.win_rate, "share"),
            "behind": _behind(found, move),
            "facts": [f"then {each.words}" for each in move.then]
            or (facts_in_short(facts[move]) if move in facts else []),
        }
        for number, move in zip(numbers, found.moves, strict=True)
    ]
    return {
        "verdict": verdict,
        "reason": reason,
        "moves": moves,
        "seats": [{"colour": colour, "chance": shown(rate, "share")} for colour, rate in (found.seats or {}).items()],
        "games": found.games,
        "basis": _basis(found, facts),
        "warnings": [line.text for line in rollout_warning(found.unfinished_share, True) if isinstance(line, Line)],
    }


def sharpening(
    lab: Lab, rules: BoardRules, game: np.ndarray, choice: Decisions | None, judge: Strategy, games: list[int]
) -> Iterator[Json]:
    """Yields advice for each number of `games`: on the moves of the choice, or without one on each seat's chance."""
    options = [describe(rules, choice.games[0], option) for option in choice.options] if choice else []

    @cache
    def facts_for(number: int) -> MoveFacts:
        assert choice
        return facts_of(choice, number, judge, lab.seed)

    for count in games:
        found, free = advice.hint(lab, rules, game, choice, judge, count), dict(enumerate(options))
        numbers = []
        for judged in found.moves:  # Two options can read alike, and each must still get a number of its own.
            numbers.append(next(number for number, move in free.items() if move == judged.move))
            del free[numbers[-1]]
        wanted = [*found.moves[:_MOST_WITH_FACTS], _shown_worse(found)]
        facts = {move: facts_for(numbers[found.moves.index(move)]) for move in wanted if move}
        yield _advice_json(found, numbers, facts)
