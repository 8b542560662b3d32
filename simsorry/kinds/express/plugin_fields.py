"""What a plug-in or a learning agent sees in Express."""

import numpy as np

from simsorry.core.game_kind import Numbering
from simsorry.core.players import Decisions
from simsorry.core.plugin_fields import Field, clockwise, common_fields, in_a_row, pawns_seen, seen, still_held
from simsorry.kinds.board.settings.cards import DICE_COLOURS, FACES
from simsorry.kinds.express.records import EXPRESS_PAWNS, HOME_COLOUR, POOL, SORRY_FACE, in_home
from simsorry.rules.ruleset import Rules


def _missing(d: Decisions, own: bool, before: bool) -> np.ndarray:
    return EXPRESS_PAWNS - seen(d, in_home(d.rules, pawns_seen(d, before)), own).astype(np.int64)


def _from_the_viewer(rules: Rules, pawns: np.ndarray, viewers: np.ndarray) -> np.ndarray:
    return clockwise(pawns[:, : rules.players], viewers, range(rules.players))


def _holdings(columns: int | slice) -> Field:
    return lambda d: _from_the_viewer(d.rules, d.options["pawns"], d.movers)[:, :, columns].astype(np.int64)


EXPRESS_FIELDS: dict[str, Field] = common_fields(
    _missing,
    bumped=lambda d: (d.options["card"] == SORRY_FACE).astype(np.int64),
    wins=lambda d: d.options["winner"] == d.movers,
    hand=lambda d: still_held(d, d.games["faces"]),
    decisions=lambda d: d.games["draws"],
) | {"held": _holdings(slice(HOME_COLOUR)), "homes": _holdings(HOME_COLOUR)}


def express_numbering(rules: Rules) -> Numbering:
    """By face, then by source, clockwise from the mover with the pool last, and then by colour."""
    sources = [*(f"player {step}" for step in range(rules.players)), "the pool"]
    names = [f"{face}: {source}, {colour}" for face in FACES for source in sources for colour in DICE_COLOURS]

    def numbers(d: Decisions) -> np.ndarray:
        face, source, colour = (d.options[name].astype(np.int64) for name in ("card", "source", "colour"))
        source = np.where(source == POOL, rules.players, (source - d.movers) % rules.players)
        return np.asarray((face * len(sources) + source) * len(DICE_COLOURS) + colour)

    return Numbering(names, numbers)


def express_observed(rules: Rules, games: np.ndarray, viewers: np.ndarray) -> dict[str, np.ndarray]:
    pawns = _from_the_viewer(rules, games["pawns"], viewers)
    homes = pawns[:, :, HOME_COLOUR:] == np.arange(len(DICE_COLOURS))
    return {
        "pawns": in_a_row(pawns[:, :, :HOME_COLOUR]),
        "home": in_a_row(homes),
        "held": games["faces"][:, : len(FACES)],
    }
