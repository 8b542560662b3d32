"""Single positions for people: setting one up as a game, and putting its options into words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simsorry.engine import express
from simsorry.engine.batch import options_of
from simsorry.engine.games import new_games
from simsorry.engine.players import Decisions, Player
from simsorry.engine.state import BACK, ENTER, NOBODY, PASS, PUSH, SORRY, STAY, STOP, SWAP
from simsorry.rules.board import COLOURS, START
from simsorry.rules.cards import FACES
from simsorry.rules.positions import Position, place_text, position_text
from simsorry.rules.ruleset import Rules


def game_at(rules: Rules, position: Position, seat: int, kinds: Sequence[int]) -> np.ndarray:
    """One game in which `seat` holds these cards, or has rolled these faces. The pile is still whole."""
    game = new_games(rules, np.zeros(1, np.int64), seat)
    game["pawns"][0, : rules.players] = position
    if rules.dice:
        game["faces"], game["rolled"] = np.bincount(kinds, minlength=len(FACES) + 1), 1
    elif rules.hand:
        game["hands"][0, seat] = np.bincount(np.array(kinds, np.intp), minlength=game["hands"].shape[-1])
    elif kinds:
        game["card"] = kinds[0]
    return game


def options_at(rules: Rules, games: np.ndarray, scorer: Player | None = None) -> Decisions:
    if rules.dice:
        return express.DiceBatch(rules, [Player()] * rules.players, games, (0, 0)).offered()
    return options_of(rules, games, scorers=[scorer or Player()] * rules.players)


def held_cards(rules: Rules, game: Any) -> list[str]:
    """The mover's hand, or the dice that are still unused."""
    counts = game["faces"] if rules.dice else game["hands"][game["seat"]] if rules.hand else []
    return [name for name, count in zip(rules._kinds, counts, strict=False) for _ in range(count)]


def _die_in_words(rules: Rules, option: Any) -> tuple[str, str]:
    face, colour = FACES[option["card"]], COLOURS[option["colour"]]
    source = "the pool" if option["source"] == express.POOL else rules.seats[option["source"]]
    if option["card"] == express.SLIDE:
        return f"slide: {source}->{colour}", f"sets {source}'s Home to {colour}"
    place = f"{source}'s Home" if option["card"] == express.SORRY else source
    return f"{face}: {colour} from {source.removeprefix('the ')}", f"takes a {colour} pawn from {place}"


def _long(place: str) -> str:
    return {"S": "Start", "H": "Home"}.get(place, place)


def _journey(rules: Rules, game: Any, action: int, landing: Any) -> tuple[str, str, str]:
    """The pawn's move in short and in words, and where it came to rest."""
    seat, pawn = divmod(int(landing["pawn"]), rules.pawns)
    colour, first, length = rules._colours[seat], int(landing["first"]), int(landing["length"])
    origin = place_text(rules, colour, int(game["pawns"][seat, pawn]))
    landed = str(first) if first < rules.board.track else place_text(rules, colour, int(landing["to"]))
    if landed == "S":  # Bumped in its Safety Zone by the other part of a split.
        landed = f"z{first % 32}"
    rest = str(first + length) if length else landed
    whose = "" if seat == game["seat"] else f"{COLOURS[colour]} "
    manner = {BACK: "back ", PUSH: "back ", STAY: "past the turn-off "}.get(action, "")
    words = f"{whose}{_long(origin)} {manner}to {_long(landed)}" + (f", sliding to {rest}" if length else "")
    return f"{whose}{origin}->{rest}", words, rest


def bumped_pawns(rules: Rules, game: Any, option: Any) -> list[tuple[str, str]]:
    """The colour and square of each pawn that the option sends to Start."""
    movers = {int(option[part]["pawn"]): option[part] for part in "ab"}
    bumped = []
    for number, (before, after) in enumerate(zip(game["pawns"].flat, option["pawns"].flat, strict=True)):
        colour = rules._colours[number // rules.pawns]
        if after == START and number in movers:
            bumped.append((COLOURS[colour], _journey(rules, game, option["action"], movers[number])[2]))
        elif after == START != before:
            bumped.append((COLOURS[colour], place_text(rules, colour, int(before))))
    return bumped


def _card_in_words(rules: Rules, game: Any, option: Any) -> tuple[str, str]:
    action = int(option["action"])
    if action == STOP:
        return "stop", "ends the turn"
    if action == PASS:
        return "pass", "discards the card" if rules.hand else "no pawn moves"
    journeys = [_journey(rules, game, action, option[part]) for part in "ab" if option[part]["pawn"] != NOBODY]
    lead = {SORRY: "Sorry! ", SWAP: "swap: ", PUSH: "push ", ENTER: "start a pawn: "}.get(action, "")
    words = lead + ("; " if action == SWAP else ", then ").join(journey[1] for journey in journeys)
    if bumped := bumped_pawns(rules, game, option):
        words += "; bumps " + " and ".join(f"{colour} on {place}" for colour, place in bumped)
    return ", ".join(journey[0] for journey in journeys), words + ("; wins" if option["wins"] else "")


def describe(rules: Rules, game: Any, option: Any) -> dict[str, Any]:
    text, words = _die_in_words(rules, option) if rules.dice else _card_in_words(rules, game, option)
    card = None if option["card"] == NOBODY else rules._kinds[option["card"]]
    return {"card": card, "text": text, "words": words, "position": position_text(rules, option["pawns"])}
