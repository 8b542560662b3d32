"""The same seed must give the same games in every release: the signatures, and one whole game of each edition."""

import pytest
from helpers import matches_record
from signatures import SIGNATURES, signature

import simsorry
from simsorry.rules.editions import EDITIONS
from simsorry.rules.loading import load_rules


@pytest.mark.parametrize("release", SIGNATURES)
def test_signature(release):
    assert signature(release) == SIGNATURES[release]


@pytest.mark.parametrize("edition", EDITIONS)
def test_playthrough(edition):
    rules = load_rules(edition)
    run = simsorry.simulate((["greedy", "random"] * 2)[: rules.players], rules=rules, games=1, seed=3)
    game = simsorry.replay(run, 0).to_dict()
    steps = [
        f"{s['turn']} {s['colour']} {','.join(s['hand'])} {s['card']}: {s['text']} = {s['position']}"
        for s in game["steps"]
    ]
    matches_record(f"playthroughs/{edition}.txt", "\n".join([game["start"], *steps, f"{game['winner_colour']} wins\n"]))
