"""What a plug-in or a learning agent sees in Express, beside what it sees in any small game."""

import numpy as np

from simsorry.core.game_kind import Numbering
from simsorry.core.players import Decisions
from simsorry.core.plugin_fields import Field, clockwise, in_a_row, still_held
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.express.rules import HOME_COLOUR, POOL, SORRY_FACE, dice_in, holdings_in, parts_of
from simsorry.kinds.express.ruleset import FACES, PAWN_COLOURS


def _holdings_seen(rules: Ruleset, records: np.ndarray, viewers: np.ndarray) -> np.ndarray:
    return clockwise(holdings_in(records["state"])[:, : rules.players], viewers, range(rules.players))


EXPRESS_FIELDS: dict[str, Field] = {
    "bumped": lambda d: (d.options["card"] == SORRY_FACE).astype(np.int64),
    "hand": lambda d: still_held(d, dice_in(d.games["state"])),
    "held": lambda d: _holdings_seen(d.rules, d.options, d.movers)[:, :, :HOME_COLOUR],
    "homes": lambda d: _holdings_seen(d.rules, d.options, d.movers)[:, :, HOME_COLOUR],
}


def express_numbering(rules: Ruleset) -> Numbering:
    """Gives a fixed number and a name for every possible option of Express, for agents that learn it.

    Options are ordered by the die's face, then by where the pawn is taken from, and then by its colour. The players
    come clockwise from the one to move, and the shared pool of pawns comes last.
    """
    sources = [*(f"player {step}" for step in range(rules.players)), "the pool"]
    names = [f"{face}: {source}, {colour}" for face in FACES for source in sources for colour in PAWN_COLOURS]

    def numbers(d: Decisions) -> np.ndarray:
        face, source, colour = parts_of(d.options["move"].astype(np.int64))
        source = np.where(source == POOL, rules.players, (source - d.movers) % rules.players)
        return np.asarray((face * len(sources) + source) * len(PAWN_COLOURS) + colour)

    return Numbering(names, numbers)


def express_observed(rules: Ruleset, games: np.ndarray, viewers: np.ndarray) -> dict[str, np.ndarray]:
    holdings = _holdings_seen(rules, games, viewers)
    return {
        "pawns": in_a_row(holdings[:, :, :HOME_COLOUR]),
        "home": in_a_row(holdings[:, :, HOME_COLOUR:] == np.arange(len(PAWN_COLOURS))),
        "held": dice_in(games["state"]),
    }
