"""Fixed workloads, each with a digest of how its games end.

No optimisation may change a digest. If a change of rules must, raise ENGINE_VERSION with it.
"""

import hashlib
from pathlib import Path

import numpy as np

from simsorry.core.luck import key_for
from simsorry.games.whole_games import play_games
from simsorry.rules.loading import load_rules
from simsorry.strategies.catalogue import load_strategy

# Each was recorded from that release.
SIGNATURES = {"1.0.0": "f3d02aba8e6cc0f6", "1.1.0": "67bdabc8590e4c30", "1.2.0": "43419ca5c1fc6169"}
STORED = Path(__file__).with_name("stored") / "1.2.0"
WEIGHTS = {"progress": 1, "safe": 9, "risk": -1, "in_start": [0, 5]}
FUSSY = {"jump_own": False, "overshoot": "bounce", "may_pass_turn_off": True, "slide_bumps_own": False, "pawns": 5}


def tables_of_the_first_release():
    editions = ("classic", "retro", "modern", "partnership", "points", "rivals", "express")
    for rules in [*map(load_rules, editions), load_rules("classic", max_turns=400, **FUSSY)]:
        yield rules, ["greedy", "random", "greedy" if rules.kind == "express" else WEIGHTS, "random"]


def tables_of_the_second_release():
    """They have what the first lacked: tokens, the dice games, safe squares, places, six seats and slips."""
    slipping = WEIGHTS | {"slips": 0.2}
    with_tokens = slipping | {"fire": 4, "fire_progress": 0.5, "ice_progress": 1, "ice_leader": 9}
    yield load_rules("fire-and-ice"), [with_tokens, "greedy", "random", WEIGHTS]
    for rules in (
        load_rules("trouble"),
        load_rules("maedn", tries=3, must_bump=True, places=True),
        load_rules("classic", places=True, pawns=2, players=6, **{"board.sides": 6, "board.safe": [4, 7]}),
        load_rules("points", pawns_to_win=2),
    ):
        yield rules, [slipping, "greedy", "random", WEIGHTS, "greedy", slipping]
    yield load_rules("express"), ["sloppy:greedy", "greedy", "random", "sloppy:random"]


def tables_of_the_third_release():
    """They have effects, a clock, stacks, two dice, the three boxes and a user's own game."""
    knowing = WEIGHTS | {"extra_go": 6, "shield": 3, "stack": 4, "blocking": 2, "slips": 0.1}
    for source in (STORED / "invented.toml", "spin", "ludo", "ludo-stars", "parcheesi"):
        yield load_rules(source), [knowing, "greedy", "random", WEIGHTS]
    for source in ("shakin", "revenge", "sliders", STORED / "pig.py"):
        yield load_rules(source, players=3), ["sloppy:expert", "greedy", "random"]


TABLES = {
    "1.0.0": tables_of_the_first_release,
    "1.1.0": tables_of_the_second_release,
    "1.2.0": tables_of_the_third_release,
}


def signature(release):
    digest = hashlib.sha256()
    for rules, specs in TABLES[release]():
        players = [load_strategy(spec, rules).player(rules) for spec in specs[: rules.players]]
        rows = play_games(rules, players, np.arange(500), key_for(1, "play")).columns
        for name in ("winner", "turns", "cards", "distance", "place"):
            if name in rows:
                digest.update(rows[name].astype("<i8").tobytes())
    return digest.hexdigest()[:16]
