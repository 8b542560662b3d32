"""How well the strategies play, with seats rotated, on a seed that no tuning or training has used."""

import math
from collections.abc import Iterator
from typing import Any

import simsorry
from benchmarks.tools import Row, at_most, new_folder, rate, timed, within
from simsorry.core.setting_text import settings_text
from simsorry.rules.editions import editions_of
from simsorry.rules.loading import load_rules
from simsorry.stats.intervals import Estimate
from simsorry.strategies.catalogue import personalities
from simsorry.wording.numbers import shown_as

SEED = 20_000


def alone(name: str, others: str, games: int, **rules: Any) -> tuple[dict[str, float], str]:
    result = simsorry.compare([name], against=others, games=games, seed=SEED, save=False, **rules).to_dict()
    found = result["strategies"][0]["win_rate"]
    return found, f"{shown_as(Estimate(**found), 'share')} of {result['games']:,}"


def targets() -> Iterator[Row]:
    for name, games, wanted in (("expert", 1_000_000, {2: 0.66, 4: 0.42}), ("champion", 200_000, {2: 0.69, 4: 0.47})):
        for players, target in wanted.items():
            found, text = alone(name, "greedy", games, settings={"players": players})
            yield Row(
                f"`{name}` among `greedy`, {players} players", text, f"at least {target:.0%}", found["low"] >= target
            )
    for edition in editions_of("board")[1:]:
        (found, text), fair = (
            alone("expert", "greedy", 100_000, rules=edition),
            1 / load_rules(edition).side_count,
        )
        yield Row(f"`expert` among `greedy` in {edition}", text, f"above {fair:.0%}", found["low"] > fair)
    for edition in ("ludo", "ludo-stars", "parcheesi"):
        found, text = alone("expert", "greedy", 100_000, rules=edition, settings={"players": 2})
        yield Row(f"`expert` against `greedy` in {edition}, 2 players", text, "above 50%", found["low"] > 0.5)
    found, text = alone("expert", "greedy", 400_000, rules="fire-and-ice", settings={"players": 2})
    yield Row("`expert` against `greedy` in fire-and-ice, 2 players", text, "at least 65%", found["low"] >= 0.65)


def _among_experts(edition: str, games: int, **settings: Any) -> tuple[str, dict[str, float], str, float]:
    found, text = alone("champion", "expert", games, rules=edition, settings=settings)
    return (
        f"{edition}, `{settings_text(settings)}`",
        found,
        text,
        1 / load_rules(edition, **settings).side_count,
    )


def champion() -> Iterator[Row]:
    """One `champion` among `expert`: on the rules of each network, and then where it warns that it is no better."""
    tables = {"classic": (2, 3, 4), "points": (2, 3, 4), "partnership": (4,), "fire-and-ice": (2, 4)}
    for edition, sizes in (tables | {"ludo-stars": (2, 4)}).items():
        for players in sizes:
            label, found, text, fair = _among_experts(edition, 120_000, players=players)
            yield Row(label, text, f"above {fair:.1%}", found["low"] > fair)
    weak: list[tuple[str, dict[str, Any]]] = [
        *((edition, {"pawns": load_rules(edition).pawns + 1}) for edition in tables),
        ("classic", {"pawns": 8}),
        ("points", {"teams": True}),
    ]
    for edition, settings in weak:
        label, found, text, fair = _among_experts(edition, 12_000, **settings)
        yield Row(label, text, f"not clearly above {fair:.1%}", found["low"] <= fair)


def fitted() -> Iterator[Row]:
    """Each row: `expert` and `fitted`, among three `greedy`."""
    changes: list[dict[str, Any]] = [{"hand": 3}, {"board.side_length": 9, "board.slides": []}, {"overshoot": "bounce"}]
    for settings in changes:
        (old, before), (new, after) = (
            alone(name, "greedy", 400_000, settings=settings) for name in ("expert", "fitted")
        )
        yield Row(f"`{settings_text(settings)}`", before, after, new["high"] >= old["low"])


def ladder() -> Iterator[Row]:
    """Each row: wins against one `greedy`, wins among three, and two-player games a second on one thread."""
    games = dict.fromkeys(["random", "greedy", *personalities(), "expert"], 400_000)
    games |= {"lookahead:greedy": 40_000, "lookahead:expert": 40_000, "rollout:expert": 400, "champion": 100_000}
    for name, count in (games | {"lookahead:champion": 10_000}).items():
        wins = [alone(name, "greedy", count, settings={"players": players})[1] for players in (2, 4)]
        yield Row(f"`{name}`", " | ".join(wins), f"{rate([name] * 2, count // 6):,.0f}")


def exact() -> Iterator[Row]:
    for pawns in (1, 2):
        rules = load_rules("classic", players=2, pawns=pawns, reshuffle="always")
        solved, games = simsorry.solve(rules=rules).to_dict()["win_rate"], 10_000_000
        played = simsorry.simulate("perfect", rules=rules, games=games, seed=SEED, save=False).to_dict()["seats"][0][
            "win_rate"
        ]
        errors = abs(played["value"] - solved["value"]) / math.sqrt(0.25 / games)
        both = f" standard errors ({played['value']:.3%} of 10M; solved {solved['low']:.3%} to {solved['high']:.3%})"
        yield at_most(f"`perfect` against itself, {pawns}-pawn game", errors, 4, "{:.1f}", both)
        for name in ("greedy", "expert", "lookahead:expert"):
            found, text = alone(name, "perfect", 40_000 if ":" in name else 400_000, rules=rules)
            yield Row(
                f"`{name}` against `perfect`, {pawns}-pawn game", text, "not clearly above 50%", found["low"] <= 0.5
            )
    network = simsorry.train(rules=rules, games=300_000, out=new_folder()).to_dict()["out"]
    found, text = alone(network, "perfect", 400_000, rules=rules)
    yield Row(
        "a network trained on 300,000 games against `perfect`, 2-pawn game",
        text,
        "49% to 50%",
        0.49 <= found["low"] <= 0.5,
    )
    seconds, peak = timed("solve", "--players", 2, "--pawns", 2, "--set", "reshuffle=always", cache_in=new_folder())
    yield within("solving the 2-pawn game", seconds, 600)
    yield at_most("its peak memory", peak, 1000, "{:.0f} MB")
