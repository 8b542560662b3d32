"""The `board` command, which draws the board."""

from typing import Annotated

from simsorry.cli import terminal
from simsorry.cli.options import Game, Output, argument, save_picture

EXAMPLE = "simsorry board --rules rivals --plot rivals.png"


def board(
    *,
    position: Annotated[
        str | None,
        argument(
            "[POSITION]",
            'Pawns to put on the board, such as "red:S,S,14,z2 yellow:S,40,41,H". `simsorry moves --help` '
            "explains the notation.",
        ),
    ] = None,
    game: Game,
    output: Output,
) -> None:
    """Draw the board with the numbers of its squares.

    Positions and moves name squares by these numbers.
    """
    from simsorry.games.positions import read_position
    from simsorry.kinds.registry import kind_of
    from simsorry.render.play_pages import board_page
    from simsorry.stats.figures import Heading
    from simsorry.wording.json_forms import heading_json
    from simsorry.wording.numbers import rules_text

    if position:
        rules, pawns = read_position(position, **game.for_position(position))
    else:
        rules, pawns = game.loaded(), None
    data = heading_json(Heading([rules])) | {
        "board": rules.to_dict().get("board"),
        "position": None if pawns is None else kind_of(rules).position_text(pawns),
    }
    if output.plot:
        from simsorry.render.board_figures import board_figure

        save_picture(board_figure(rules, pawns, rules_text(rules)), output.plot)
    terminal.show(board_page(rules, pawns, rules_text(rules)), data, output.json)
