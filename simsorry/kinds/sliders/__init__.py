"""Sorry! Sliders. All of its rules are in game.py, which is written as a user's own game is."""

from dataclasses import dataclass
from pathlib import Path

from simsorry.small_game_driver.file_rules import BoxRules


@dataclass(frozen=True, kw_only=True, repr=False)
class SlidersRules(BoxRules):
    kind = "sliders"
    title = "Sliders"
    path = Path(__file__).with_name("game.py")
    cost_of_a_card = 32
