# These are the only names of this folder that code outside it may use.
from .game import ExpressGame as ExpressGame
from .ruleset import ExpressRules as ExpressRules
