"""What each card would be worth to the mover in one position, before it is drawn."""

from dataclasses import dataclass

import numpy as np

from simsorry.experiments.lab import Lab
from simsorry.kinds.board import TOKENS, as_board, possible_draws
from simsorry.kinds.registry import with_typed_positions
from simsorry.stats.intervals import Estimate
from simsorry.strategies.base import Strategy
from simsorry.studies.advice import Situation
from simsorry.studies.rollouts import wins_of


@dataclass(frozen=True)
class CardChance:
    draw: str  # This names the card, or the two dice.
    cards: list[str]
    win_rate: Estimate  # This is the mover's chance of winning with the card, which the strategy plays as it likes.
    worth: Estimate  # This is that chance less its mean over the deck.


def card_chances(lab: Lab, now: Situation, strategy: Strategy, games: int) -> list[CardChance]:
    """Plays the position out with each card in the mover's hand, on the same deals. The best card comes first."""
    rules, kind = as_board(now.rules), with_typed_positions(now.rules)
    position, draws, starts = kind.position_of(now.game[0]), possible_draws(rules), []
    for _, cards, _ in draws:
        step = next((token for token in TOKENS if rules.tokens and getattr(rules.deck[cards[0]], token)), None)
        starts.append(kind.ready_to_play(kind.game_at(position, now.seat, cards, step), cards, ()))
    wins = wins_of(lab, rules, strategy, np.concatenate(starts), [now.seat] * len(starts), games)
    worths = wins.gaps_from_mean(np.array([draw.ways for draw in draws]))
    found = [
        CardChance(draw.name, [rules.card_names[card] for card in draw.cards], wins.rate(at), worths[at])
        for at, draw in enumerate(draws)
    ]
    return sorted(found, key=lambda each: -each.win_rate.value)
