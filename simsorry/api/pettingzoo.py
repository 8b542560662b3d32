"""The public call `pettingzoo_env`, which imports PettingZoo only when it is used."""

from collections.abc import Mapping
from typing import Any

from simsorry.api.env import Env
from simsorry.errors import InputError
from simsorry.rules.public import RulesSource
from simsorry.strategies.specs import Spec


def pettingzoo_env(
    rules: RulesSource = "classic",
    *,
    opponents: Mapping[int | str, Spec] | None = None,
    position: str | None = None,
    turn: str | None = None,
    render_mode: str | None = None,
    seed: int | None = None,
    reward: str = "win",
    **settings: Any,
) -> Any:
    """Gives one game as a PettingZoo `AECEnv` with action masks, whose agents are `player_0` and so on.

    Arguments:
        rules, opponents, position, turn: As in `Env`. Every seat without an opponent has an agent.
        render_mode: "ansi" makes `render` give the game as text, and "human" prints it after every step.
        seed: Decides the deals, which follow one another. Until a seed is given, here or in `reset`, every game is
            dealt from a fresh one.
        reward: "win" pays 1 for a win and -1 for a loss. "place" pays from 1 for first place down to -1 for last, and
            needs the setting `places=True`.
        settings: Any other keyword changes a setting of the rules, such as `players=2`.
    """
    try:
        from simsorry.api.pettingzoo_adapter import SorryEnv
    except ImportError:
        raise InputError('PettingZoo is not installed; install it with: pip install "pettingzoo>=1.25"') from None
    env = Env(rules, 1, 0, opponents, settings=settings, position=position, turn=turn)
    return SorryEnv(env, render_mode, seed, reward)
