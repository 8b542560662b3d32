"""The one place that tells the kinds of game apart."""

from simsorry.core.game_kind import GameKind
from simsorry.kinds.board.game import BoardGame
from simsorry.kinds.express.game import ExpressGame
from simsorry.rules.ruleset import Rules


def kind_of(rules: Rules) -> GameKind:
    return (ExpressGame if rules.dice else BoardGame)(rules)
