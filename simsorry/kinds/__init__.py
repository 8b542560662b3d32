"""Each kind of game has a folder here. Code outside a folder imports only what that folder's `__init__.py` offers."""
