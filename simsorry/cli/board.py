from typing import Annotated

from simsorry.cli import terminal
from simsorry.cli.options import Game, Output, argument, save_picture

EXAMPLE = "simsorry board --rules rivals --plot rivals.png"


def board(
    *,
    position: Annotated[str | None, argument("[POSITION]", "Pawns to put on it.")] = None,
    game: Game,
    output: Output,
) -> None:
    """Draw the board with its square numbers."""
    from simsorry.games.positions import position_text, read_position
    from simsorry.kinds.board.pictures.in_text import board_page
    from simsorry.render.json_forms import heading_json
    from simsorry.render.numbers import rules_text
    from simsorry.stats.figures import Heading

    rules, pawns = read_position(position, **game.for_position(position)) if position else (game.loaded(), None)
    data = heading_json(Heading([rules])) | {
        "board": rules.to_dict().get("board"),
        "position": pawns and position_text(rules, pawns),
    }
    if output.plot:
        from simsorry.kinds.board.pictures.drawn import board_figure

        save_picture(board_figure(rules, pawns, rules_text(rules)), output.plot)
    terminal.show(board_page(rules, pawns, rules_text(rules)), data, output.json)
