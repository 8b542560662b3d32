"""`Call` holds what one use of a public function works with: its workers, tuned weights, plug-ins and progress."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import cached_property
from typing import Any, Self

from simsorry.answers.balance import QUICK_GAMES
from simsorry.context import Context, current_context, inside
from simsorry.core.ruleset import Ruleset
from simsorry.core.workers import Workers, threads_for
from simsorry.experiments.lab import Lab
from simsorry.kinds.registry import kind_of
from simsorry.runs.devices import check_gpu_can_play, read_device
from simsorry.runs.workers import workers_for
from simsorry.strategies.base import Strategy
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.fitting import Fitter
from simsorry.strategies.specs import Spec


class Call(Context):
    """The context of one use of a public function, which does its work inside `with Call(...) as call`.

    Its progress and notices are reported to the same listener as those of the code that called the function.
    """

    def __init__(
        self, threads: int | None = None, cluster: str | None = None, client: Any = None, device: object = "cpu"
    ) -> None:
        super().__init__(current_context().watcher)
        self.device = read_device(device, cluster, client)
        self.fitter = Fitter(threads_for(threads, self.device))  # Until there is a lab, fits are made on this machine.
        self._where, self._open = (threads, cluster, client), ExitStack()

    def __enter__(self) -> Self:
        self._open.enter_context(inside(self))
        return self

    def __exit__(self, *error: Any) -> bool | None:
        return self._open.__exit__(*error)

    @cached_property
    def workers(self) -> Workers:
        """Gives the call's workers. A cluster is connected this late so that bad input is refused without a wait."""
        return self._open.enter_context(workers_for(*self._where, self.device))

    def load(self, spec: Spec, rules: Ruleset) -> Strategy:
        return load_strategy(spec, rules, self.fitter)

    def check_can_play(self, rules: Ruleset, strategies: Iterable[Strategy]) -> None:
        check_gpu_can_play(self.device, rules, strategies)

    def judge(self, spec: Spec | None, rules: Ruleset) -> Strategy:
        """Loads the strategy that judges positions by playing games on from them.

        That is `spec`, or for None the default of this kind of game.
        """
        judge = self.load(spec or kind_of(rules).judge, rules)
        self.check_can_play(rules, [judge])
        return judge

    def lab(self, seed: int, games: int | None = None) -> Lab:
        """Gives a `Lab`, which plays the games of measurements, on this call's workers.

        If `games` is at most `QUICK_GAMES`, the lab tunes weights only briefly, or tuning would take most of the time.
        """
        is_quick = games is not None and games <= QUICK_GAMES
        return Lab(self.workers, seed, fitter=Fitter(self.workers, "short" if is_quick else "full"))
