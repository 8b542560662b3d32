"""Express in text: its moves and its positions."""

from collections.abc import Mapping, Sequence

from simsorry import inputs
from simsorry.core.game_kind import Position, Record
from simsorry.errors import InputError
from simsorry.kinds.board.settings.cards import DICE_COLOURS, FACES
from simsorry.kinds.board.settings.squares import Typed
from simsorry.kinds.express.records import EXPRESS_PAWNS, HOME_COLOUR, POOL, SLIDE_FACE, SORRY_FACE
from simsorry.rules.ruleset import Rules


def die_in_words(rules: Rules, option: Record) -> tuple[str, str]:
    face, colour = FACES[option["card"]], DICE_COLOURS[option["colour"]]
    source = "the pool" if option["source"] == POOL else rules.seats[option["source"]]
    if option["card"] == SLIDE_FACE:
        return f"slide: {source}->{colour}", f"sets {source}'s Home to {colour}"
    place = f"{source}'s Home" if option["card"] == SORRY_FACE else source
    return f"{face}: {colour} from {source.removeprefix('the ')}", f"takes a {colour} pawn from {place}"


def read_holdings(rules: Rules, groups: Mapping[str, Typed]) -> Position:
    position = []
    for home, pawns in (groups[seat] for seat in rules.seats):
        held = [inputs.choice(word, "pawn colour", DICE_COLOURS) for word in pawns if word != "-"]
        position.append(
            [*map(held.count, DICE_COLOURS), DICE_COLOURS.index(inputs.choice(home, "colour", DICE_COLOURS))]
        )
    for colour, name in enumerate(DICE_COLOURS):
        if sum(seat[colour] for seat in position) > EXPRESS_PAWNS:
            raise InputError(f"the position has more than {EXPRESS_PAWNS} {name} pawns; remove some")
    return Position(position)


def holdings_text(colour: int, held: Sequence[int]) -> str:
    home = "" if held[HOME_COLOUR] == colour else f"/{DICE_COLOURS[held[HOME_COLOUR]]}"
    pawns = ",".join(name for name, count in zip(DICE_COLOURS, held, strict=False) for _ in range(count))
    return f"{DICE_COLOURS[colour]}{home}:{pawns or '-'}"
