"""What `play` shows between two moves."""

from collections import Counter
from collections.abc import Sequence

from simsorry.core.game_kind import Ability, Position
from simsorry.core.records import NO_CARD
from simsorry.core.vocabulary import spoken
from simsorry.games.positions import held_cards
from simsorry.kinds.board.pictures.in_text import board_in_play
from simsorry.render.blocks import Line, Page
from simsorry.render.numbers import listed
from simsorry.tabletop.live_game import Followed, LiveGame, Made

YOU, SOMEONE = "you", "player"
_MOST_TOLD = 60

_COMMANDS = [
    ("hint", "each move's chance of winning, or each player's"),
    ("undo", "take back your last entry"),
    ("board", "show the board again"),
    ("quit", "stop for now; the same command goes on with this game"),
]


def help_page(live: LiveGame) -> Page:
    first = [("1, 2, ...", "play the move of that number")]
    if isinstance(live, Followed):
        rules, dice = live.rules, 0 if live.kind.has(Ability.BOARD) else live.kind.most_held
        asked = "the faces rolled, when asked for them" if dice else spoken("any card, when asked for one", rules.noun)
        first = [(" ".join(rules._kinds[: dice or 1]), asked), *first]
        first += [("discards", "what has been played since the last shuffle")] * live.counts_discards
        first += [("shuffle", "the discards were shuffled early")] * live.counts_discards
    return [Line("\n".join(f"{word:10} {does}" for word, does in first + _COMMANDS), "verbatim")]


def who(live: LiveGame, names: Sequence[str], seat: int) -> str:
    colour = live.rules.seats[seat]
    return colour if names[seat] == SOMEONE else f"{colour} ({names[seat]})"


def moves_made(live: LiveGame, names: Sequence[str], made: Sequence[Made]) -> Page:
    skipped = [Line(f"... {len(made) - _MOST_TOLD:,} moves ...", "note")] * (len(made) > _MOST_TOLD)
    return [*skipped, *(Line(each.move.told(who(live, names, each.seat)), "item") for each in made[-_MOST_TOLD:])]


def board_of(live: LiveGame) -> Page:
    return [Line(f"\n{board_in_play(live.rules, Position.of(live.game[0]))}\n", "verbatim")]


def choice_page(live: LiveGame, names: Sequence[str]) -> Page:
    rules, game, options = live.rules, live.game[0], live.options
    held, step = held_cards(rules, game), options[0].step
    if held:
        has = f"{'holds' if rules.hand else 'has the dice'} {listed(held)}"
    elif game["card"] == NO_CARD or step == "companion":
        has = "may jump with the fire" if step == "jump" else "takes a companion Home"
    else:
        has = f"{'rolled' if rules.noun == 'roll' else 'drew'} {rules._kinds[game['card']]}"
        has += f", and first moves the {step}" * (step != "card")
    lines = [
        Line(f"{number:2}. " + f"{move.card}: " * (bool(move.card) and len(set(held)) > 1) + move.words)
        for number, move in enumerate(options, 1)
    ]
    return [Line(f"Turn {game['turns']}: {who(live, names, live.seat)} {has}.", "title"), *lines]


def discards_page(live: Followed) -> Page:
    rules, seen = live.rules, Counter(live.discards)
    left = ", ".join(f"{card.name} x{card.copies - seen[kind]}" for kind, card in enumerate(rules._deck))
    return [Line(f"{len(live.discards)} played since the last shuffle. Not yet seen: {left}.")]
