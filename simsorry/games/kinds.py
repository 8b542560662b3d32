"""The one place that tells the kinds of game apart."""

from simsorry.games.board_game import BoardGame
from simsorry.games.express_game import ExpressGame
from simsorry.playing.kind import GameKind
from simsorry.rules.ruleset import Rules


def kind_of(rules: Rules) -> GameKind:
    return (ExpressGame if rules.dice else BoardGame)(rules)
