"""The fields that a plug-in sees in Express."""

import numpy as np

from simsorry.express.records import EXPRESS_PAWNS, HOME_COLOUR, SORRY_FACE, in_home
from simsorry.playing.players import Decisions
from simsorry.playing.view import Field, common_fields, pawns_seen, seats_seen, still_held


def _missing(d: Decisions, own: bool, before: bool) -> np.ndarray:
    return EXPRESS_PAWNS - in_home(d.rules, pawns_seen(d, before))[:, seats_seen(d, own)].astype(np.int64)


def _holdings(columns: int | slice) -> Field:
    return lambda d: d.options["pawns"][:, seats_seen(d, True) + seats_seen(d, False)][:, :, columns].astype(np.int64)


EXPRESS_FIELDS: dict[str, Field] = common_fields(
    _missing,
    bumped=lambda d: (d.options["card"] == SORRY_FACE).astype(np.int64),
    wins=lambda d: d.options["winner"] == d.movers,
    hand=lambda d: still_held(d, d.games["faces"]),
) | {"held": _holdings(slice(HOME_COLOUR)), "homes": _holdings(HOME_COLOUR)}
