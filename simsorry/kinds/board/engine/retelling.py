"""Works one move's effects out again and keeps what each of them did, so that it can be told or drawn."""

from typing import NamedTuple

import numpy as np

from simsorry.core.game_kind import Record
from simsorry.core.records import MAX_SEATS
from simsorry.kinds.board.engine import setup
from simsorry.kinds.board.rules.effects import work_out_effects
from simsorry.kinds.board.rules.records import OWN_SOURCE, STEPS, Move, step_name
from simsorry.kinds.board.rules.tile import Deed, Leg, Tile
from simsorry.kinds.board.settings.effects import MAX_EFFECTS, Effect
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.simd.lanes import WIDTH
from simsorry.simd.layout import Handle, aligned, bind

_MOST_DEEDS = (OWN_SOURCE + 1) * MAX_EFFECTS * MAX_SEATS


class Done(NamedTuple):
    """What one effect did to one player. `pawn`, `lands_on` and `slide` count only if it moves a single pawn."""

    source: int  # This says whether the effect was the first square's, the second square's or the card's own.
    effect: Effect
    seat: int
    pawn: int
    lands_on: int
    slide: int
    before: list[int]  # This and `after` have every pawn's progress, by the pawn's number.
    after: list[int]


def _into_every_lane(rows: object, record: bytes) -> None:
    memory = np.frombuffer(rows, np.uint8)  # type: ignore[call-overload]
    memory[: len(record) * WIDTH] = np.frombuffer(record, np.uint8).repeat(WIDTH)


def deeds_of(rules: BoardRules, game: Record, option: Record) -> list[Done]:
    """Lists in order what the option's effects did. An effect that did nothing is left out."""
    if not (rules.has_effects and option["aftermath"]["acted"].any()):
        return []
    tile, deeds = Tile.create(), aligned(_MOST_DEEDS * Deed.nbytes())
    setup.write_rules(tile, rules)
    bind(tile, "legs", aligned(Leg.nbytes()))
    bind(tile, "deeds", deeds)
    step = STEPS.index(step_name(rules, game))
    tile.seat, tile.card = int(game["seat"]), tile.rules.card_queues + step - 1
    tile.pairs = tile.effects.keeps_deeds = True
    _into_every_lane(tile.move, option.tobytes()[: Move.record().itemsize])
    _into_every_lane(tile.effects.before, option["before_effects"].tobytes())
    work_out_effects(Handle(tile, setup.build_for(tile)))  # type: ignore[arg-type]
    effects = {each.number * MAX_EFFECTS + at: e for each in rules.inventions for at, e in enumerate(each.effects)}
    found, before = [], option["before_effects"]["pawns"].reshape(-1).tolist()
    for deed in (Deed.memory * tile.effects.deed_count).from_buffer(deeds):
        after, landing = [deed.pawns[pawn][0] for pawn in range(len(before))], deed.landing
        journey = landing.pawn[0], landing.first[0], landing.length[0]
        found.append(Done(deed.source, effects[deed.effect], deed.seat, *journey, before, after))
        before = after
    return found
