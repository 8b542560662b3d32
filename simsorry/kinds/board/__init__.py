"""The board games: Sorry! in its editions with a track, Trouble, and Mensch ärgere dich nicht.

Code outside this folder may use only the names that `__init__.pyi` lists. Each is imported when it is first used, so
that reading a rules file does not wait for numba or matplotlib.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
