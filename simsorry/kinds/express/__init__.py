"""Express, the Sorry! dice game. It is a small game, so this folder holds only its rules and its words.

Code outside this folder may use only the names that `__init__.pyi` lists. Each is imported when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
