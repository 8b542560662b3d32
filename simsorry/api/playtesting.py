"""The public call `playtests`, which compares games that people played with simulated ones."""

from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.api.call import Call
from simsorry.api.results import Result
from simsorry.api.simulating import Count, Settings
from simsorry.rules.loading import load_rules
from simsorry.rules.public import RulesSource
from simsorry.runs.request import read_seed
from simsorry.strategies.specs import Spec
from simsorry.studies.playtest_files import read_playtests
from simsorry.studies.playtests import USUAL_GAMES, compare_with_the_model


def playtests(
    file: str | Path,
    *,
    rules: RulesSource = "classic",
    settings: Settings = None,
    strategy: Spec = "greedy",
    games: Count = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Result:
    """Finds the pace at which people really played, and sets their games beside simulated ones.

    Arguments:
        file: A CSV or xlsx file with a row for each game. It needs the columns `players` and `minutes`, and may have
            `turns`, `winner` and `rules`.
        rules, settings: The rules of the games whose row names none, as in `simulate`.
        strategy: The strategy that stands for the people in the simulated games.
        games: The games to simulate for each set of rules and size of table. The default is 20,000.
        seed, threads, cluster, client, device: As in `simulate`.
    """
    with Call(threads, cluster, client, device) as call:
        count = USUAL_GAMES if games is None else inputs.game_count(games)
        read = read_playtests(Path(file), [load_rules(rules, **(settings or {}))])
        for loaded in {game.rules for game in read.games}:
            call.check_can_play(loaded, [call.load(strategy, loaded)])
        return Result(compare_with_the_model(call.lab(read_seed(seed), count), read, strategy, count), call.device)
