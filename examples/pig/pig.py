"""Pig: roll a die to add to your pot, or bank the pot. A 1 loses the pot, and the first to bank 100 wins.

This example follows the recipe in docs/architecture.md. Try `python examples/pig/pig.py run greedy random --rules pig`.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from simsorry.cli import main
from simsorry.core.records import MAX_SEATS
from simsorry.core.ruleset import Ruleset
from simsorry.core.settings import between
from simsorry.kinds.registry import KINDS, Kind
from simsorry.rules.editions import EDITIONS
from simsorry.simd.jit import inline, wide
from simsorry.small_game_driver.game import SmallGame
from simsorry.small_game_driver.loop import GameCode, roll_die, won_by

ROLL, BANK, BUST = range(3)
# Only the mover has a pot or is rolling. `face` is what the die has just shown, or 0.
STATE = np.dtype([*((name, "<i2", MAX_SEATS) for name in ("scores", "pots", "is_rolling")), ("face", "<i2")])


@dataclass(frozen=True, kw_only=True, repr=False)
class PigRules(Ruleset):
    kind = "pig"
    title = "Pig"
    card_names = ("roll", "bank", "bust")

    goal: int = between(1, 1000, default=100)


@inline
def roll(state, settings, seat, go, luck):
    state.face = 1 + roll_die(luck, 6) if state.is_rolling[seat] else 0
    state.pots[seat] = 0 if state.face == 1 else state.pots[seat] + state.face
    state.is_rolling[seat] = 0


@inline
def legal(state, settings, seat, moves):
    if state.face == 1:
        moves[0] = BUST
        return 1
    moves[0], moves[1] = BANK, ROLL
    return 1 if state.scores[seat] + state.pots[seat] >= settings.goal else 2


@inline
def play(state, settings, seat, move):
    if move == ROLL:
        state.is_rolling[seat] = 1
        return seat
    state.scores[seat] += state.pots[seat]
    state.pots[seat] = 0
    return won_by(seat) if state.scores[seat] >= settings.goal else (seat + 1) % settings.players


@inline
def distance(state, settings, seat):
    """A pot that is at stake counts for what it will hold on average, so `greedy` rolls until it has about 20."""
    if state.scores[seat] >= settings.goal:
        return 0
    pot = wide(state.pots[seat])
    if state.is_rolling[seat]:
        pot = (5 * pot + 25) // 6
    return max(settings.goal - state.scores[seat] - pot, 1)


class PigGame(SmallGame):
    code = GameCode(STATE, 2, roll, legal, play, distance)
    distance_unit = "points to go"

    def position_text(self, position):
        seats = zip(self.rules.seats, position["scores"], position["pots"], strict=False)
        return " ".join(f"{colour}:{score}+{pot}" if pot else f"{colour}:{score}" for colour, score, pot in seats)

    def move_in_words(self, game, option):
        pot = game["state"]["pots"][game["seat"]]
        words = (f"rolls with {pot} at stake", f"banks {pot}", "loses the pot to a 1")
        return self.rules.card_names[option["card"]], words[option["card"]]


# A kind of game that ships with simsorry has these two entries in kinds/registry.py and rules/editions.py instead.
KIND = {"pig": Kind(PigRules, lambda: PigGame)}
EDITION = {"pig": Path(__file__).with_name("pig.toml")}

if __name__ == "__main__":
    KINDS.update(KIND)
    EDITIONS.update(EDITION)
    main()
