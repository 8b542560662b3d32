"""The pictures of the board: one board by itself, or one board for each legal move."""

from simsorry.core.game_kind import Ability, Position, Record
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.board import as_board, draw_board, draw_move
from simsorry.kinds.registry import kind_of
from simsorry.render.canvas import canvas, plain_text
from simsorry.render.drawing import Axes, Drawing, literal
from simsorry.studies.advice import LegalMoves, Situation

_MOST_MOVES_DRAWN = 12


@plain_text()
def board_figure(rules: Ruleset, position: Position | None, title: str) -> Drawing:
    kind_of(rules).require(Ability.BOARD, "a picture of the board")
    figure = canvas(7, 7.4, title, rules.assumed)
    draw_board(figure.subplots(), as_board(rules), position)
    return figure


def draw_titled_move(ax: Axes, now: Situation, option: Record | None, title: str, inches: float) -> None:
    draw_move(ax, as_board(now.rules), now.game[0], option, inches)
    ax.set_title(literal(title, 52), fontsize=9)


@plain_text()
def moves_figure(found: LegalMoves, title: str) -> Drawing:
    """Draws each of the first twelve legal moves on a board of its own."""
    now, moves = found.situation, found.moves[:_MOST_MOVES_DRAWN]
    kind_of(now.rules).require(Ability.BOARD, "a picture of the moves")
    columns = min(len(moves), 3)
    rows = -(-len(moves) // columns)
    title += f": {now.in_words}"
    if len(moves) < len(found.moves):
        title += f" (the first {len(moves)} of {len(found.moves)} moves)"
    figure = canvas(max(4.5 * columns, 6), 4.8 * rows + 0.5, title, now.rules.assumed)
    for at, ax in enumerate(figure.subplots(rows, columns, squeeze=False).flat):
        ax.axis("off")
        if at < len(moves):
            draw_titled_move(ax, now, found.options[at], moves[at].words, inches=4.3)
    return figure
