"""The call that gives a PettingZoo environment."""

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
    """One game as a PettingZoo `AECEnv`, with action masks. Any other keyword is a setting, such as `players=2`.

    Until it is given a `seed`, here or in `reset`, every game is dealt from a fresh one. `reward` is "win" or "place".
    """
    try:
        from simsorry.api.pettingzoo_adapter import SorryEnv
    except ImportError:
        raise InputError('PettingZoo is not installed; install it with: pip install "pettingzoo>=1.25"') from None
    env = Env(rules, 1, 0, opponents, settings=settings, position=position, turn=turn)
    return SorryEnv(env, render_mode, seed, reward)
