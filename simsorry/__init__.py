"""Monte Carlo simulation and strategy analytics for the board game Sorry!.

The names in `__all__`, which `__init__.pyi` lists, are the public interface and are kept from release to release. Every
module under this one is private. Each name is imported when it is first used, so that `--help` does not wait for numba.
"""

from lazy_loader import attach_stub as _attach_stub

__version__ = "1.2.0"

__getattr__, _, __all__ = _attach_stub(__name__, __file__)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
