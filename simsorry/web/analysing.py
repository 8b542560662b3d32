"""The work behind the view Analyse: a position that is typed or dragged, its legal moves, and their chances."""

from collections.abc import Iterator

import numpy as np

from simsorry import inputs
from simsorry.core.game_kind import Position
from simsorry.core.phrases import capitalised, counted, sentence
from simsorry.core.players import Decisions
from simsorry.core.records import PLAYING
from simsorry.games.positions import read_position, text_of
from simsorry.kinds.board import (
    BONUS_STEPS,
    STEPS_WITH_TOKENS,
    TOKENS,
    BoardRules,
    as_board,
    as_typed,
    board_scene,
    marks_in_words,
    pawns_scene,
    possible_draws,
    what_card_does,
    with_pawn_on,
    with_token_on,
)
from simsorry.kinds.registry import kind_of, with_typed_positions
from simsorry.rules.loading import load_rules
from simsorry.rules.options import command_line, options, rules_options
from simsorry.stats.intervals import Estimate
from simsorry.strategies.base import Strategy
from simsorry.studies import advice
from simsorry.studies.advice import Situation
from simsorry.studies.card_chances import CardChance, card_chances
from simsorry.web.advising import moves_on_offer, rounds_for, sharpening
from simsorry.web.messages import Asked, shown
from simsorry.web.offering import by_size_of_table
from simsorry.wording.blocks import Line
from simsorry.wording.cells import assumed_line
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import TOO_CLOSE

MOST_CARDS = 8  # No hand is larger.


def cards_on_offer(rules: BoardRules) -> list[Json]:
    return [
        {"name": card.name, "label": capitalised(rules.spelled(card.name)), "does": what_card_does(rules, card)}
        for card in rules.deck
    ]


def assumed_notes(rules: BoardRules) -> list[str]:
    return [line.text for line in assumed_line(rules.assumed) if isinstance(line, Line)]


def position_asked(asked: Asked, given: BoardRules) -> tuple[BoardRules, Position]:
    """Reads the position's text, which sets the seats and the pawns. Without one, it is the opening."""
    if asked.has("position"):
        rules, position = read_position(asked.text("position"), given)
        return as_board(rules), position
    rules = load_rules(given, players=asked.whole("players", 2, 6)) if asked.has("players") else given
    text = text_of(rules, kind_of(rules).new_games(np.zeros(1, np.int64))[0])
    return position_asked(Asked({"position": text}, asked.machine), rules)


def _edited(asked: Asked, rules: BoardRules, position: Position) -> Position:
    """Gives the position after the pawn in the request has been dropped on a spot, or given a token."""
    if not asked.has("pawn"):
        return position
    kind, number = with_typed_positions(rules), asked.whole("pawn", 0, rules.players * rules.pawns - 1)
    if asked.has("token"):
        changed = with_token_on(position, number, inputs.choice(asked.text("token"), "token", TOKENS))
    else:
        changed = with_pawn_on(rules, position, number, asked.text("spot"))
    return kind.read_position(kind.position_text(changed))


def _steps(rules: BoardRules) -> list[str]:
    return list(STEPS_WITH_TOKENS[1:]) if rules.tokens else [step for step in BONUS_STEPS if getattr(rules, step)]


def _situation_json(given: BoardRules, now: Situation) -> Json:
    rules, kind = as_board(now.rules), with_typed_positions(now.rules)
    position = kind.read_position(now.position)  # The page numbers the pawns as the text lists them.
    return {
        "position": now.position,
        "turn": rules.seats[now.seat],
        "held": now.cards,
        "heading": sentence(now.in_words),
        "seats": list(rules.seats),
        "sizes": list(by_size_of_table(given)),
        "noun": rules.noun,
        "cards": cards_on_offer(rules),
        "most_held": kind.most_held,
        "tokens": list(TOKENS) if rules.tokens else [],
        "steps": _steps(rules),
        "has_two_dice": rules.two_dice,
        "board": board_scene(rules),
        "pawns": pawns_scene(rules, position),
        "notes": marks_in_words(rules, position) + assumed_notes(rules),
    }


def _moves_json(choice: Decisions) -> list[Json]:
    """Gives the moves, each with what follows it, unless it ends the game or leaves a roll that cannot be typed."""
    rules, moves = as_board(choice.rules), moves_on_offer(choice)
    for move, after in zip(moves, kind_of(rules).games_after(choice.games, choice.owners, choice.options), strict=True):
        left = as_typed(rules, after) if rules.two_dice else ([], None)
        if after["status"] == PLAYING and left:
            move["next"] = {"position": text_of(rules, after), "turn": rules.seats[after["seat"]]}
            move["next"] |= {"held": "\n".join(rules.card_names[die] for die in left[0]), "step": left[1] or ""}
    return moves


def _points(worth: Estimate) -> str:
    text = f"{shown(worth, 'points', '+')['text']} points"
    return text if worth.excludes_zero else f"{text}: {TOO_CLOSE}"


def _worths_json(rules: BoardRules, found: list[CardChance], games: int) -> Json:
    rows = [
        {
            "name": each.draw,
            "cards": each.cards,
            "label": capitalised(", ".join(map(rules.spelled, each.cards))),
            "chance": shown(each.win_rate, "share"),
            "worth": _points(each.worth),
        }
        for each in found
    ]
    basis = f"Each {rules.noun} is played out in {counted(games)}, and its points are those above the average one."
    return {"rows": rows, "basis": basis}


def _command(given: BoardRules, now: Situation, judge: Strategy, games: int, seed: int) -> str:
    cards = {"hand" if now.rules.hand else "roll" if given.two_dice else "card": ",".join(now.cards) or None}
    more = options(turn=now.rules.seats[now.seat], **cards, step=now.step, games=games, seed=seed or None)
    more += options(strategy=judge.name != "expert" and judge.name)
    return command_line(["advise", now.position, *rules_options(given, None), *more])


def analyse(asked: Asked) -> Iterator[Json]:
    """Yields the position and its moves at once, and then their chances for more and more games."""
    given = asked.rules()
    rules, position = position_asked(asked, given)
    turn = asked.text("turn") if asked.text("turn") in rules.seats else None  # A new text may lack the mover.
    held = asked.texts("held", MOST_CARDS) or None
    now = advice.situation(rules, _edited(asked, rules, position), turn, None, held, asked.text("step") or None)
    yield {"situation": _situation_json(given, now)}
    now, game, choice = advice.prepared(now, None)
    yield {"moves": _moves_json(choice) if choice else []}
    with asked.machine.call() as call:
        lab, judge = call.lab(asked.seed()), call.judge(asked.judge(), rules)
        games = rounds_for(asked, len(choice.options) if choice else len(possible_draws(rules)), judge)
        for count, found in zip(games, sharpening(lab, rules, game, choice, judge, games), strict=True):
            yield {"advice": found, "command": _command(given, now, judge, count, lab.seed)}
            if not choice:
                yield {"worths": _worths_json(rules, card_chances(lab, now, judge, count), count)}
