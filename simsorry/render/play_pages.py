"""The pages that the command `play` shows between moves: the board, the choices, the moves made and the help."""

from collections import Counter
from collections.abc import Sequence

from simsorry.core.game_kind import Position
from simsorry.core.phrases import sentence
from simsorry.core.ruleset import Ruleset
from simsorry.games.positions import Described, describe
from simsorry.kinds.board import as_board
from simsorry.kinds.registry import kind_of
from simsorry.tabletop.line_up import SOMEONE
from simsorry.tabletop.live_game import Followed, LiveGame, Made
from simsorry.wording.blocks import Line, Page
from simsorry.wording.cells import assumed_line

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
        rules = live.rules
        dice = 0 if rules.hand or live.kind.most_held == 1 else live.kind.most_held
        asked = "the faces rolled, when asked for them" if dice else f"any {rules.noun}, when asked for one"
        first = [(" ".join(rules.card_names[: dice or 1]), asked), *first]
        if live.counts_discards:
            first.append(("discards", "what has been played since the last shuffle"))
            first.append(("shuffle", "the discards were shuffled early"))
    return [Line("\n".join(f"{word:10} {does}" for word, does in first + _COMMANDS), "verbatim")]


def who(live: LiveGame, names: Sequence[str], seat: int) -> str:
    """Names a seat by its colour, followed by its player's name if that is known."""
    colour = live.rules.seats[seat]
    return colour if names[seat] == SOMEONE else f"{colour} ({names[seat]})"


def landmarks_line(move: Described) -> Page:
    return [Line(f"    {sentence(move.by_landmarks)}")] if move.by_landmarks else []


def moves_made(live: LiveGame, names: Sequence[str], made: Sequence[Made], by_landmarks: bool) -> Page:
    made = [each for each in made if live.kind.worth_telling(each.before, each.option)[0]]
    page: Page = [Line(f"... {len(made) - _MOST_TOLD:,} moves ...", "note")] if len(made) > _MOST_TOLD else []
    for each in made[-_MOST_TOLD:]:
        page.append(Line(each.move.told(who(live, names, each.seat)), "item"))
        page += landmarks_line(describe(live.rules, each.before[0], each.option[0], True)) if by_landmarks else []
    return page


def board_page(rules: Ruleset, position: Position | None, title: str) -> Page:
    return [Line(title, "title"), Line(kind_of(rules).picture(position), "verbatim"), *assumed_line(rules.assumed)]


def board_of(live: LiveGame) -> Page:
    return [Line(f"\n{live.kind.picture_in_play(live.kind.position_of(live.game[0]))}\n", "verbatim")]


def choice_page(live: LiveGame, names: Sequence[str], by_landmarks: bool) -> Page:
    assert live.choice
    game, lines = live.game[0], Page()
    has_different_cards = len(set(live.kind.held_cards(game))) > 1
    for number, option in enumerate(live.choice.options, 1):
        move = describe(live.rules, live.choice.games[0], option, by_landmarks)
        card = f"{move.spelled}: " if move.card and has_different_cards else ""
        lines += [Line(f"{number:2}. {card}{move.words}"), *landmarks_line(move)]
    heading = f"Turn {game['turns']}: {who(live, names, live.seat)} {live.kind.choice_in_words(game)}."
    return [Line(heading, "title"), *lines]


def discards_page(live: Followed) -> Page:
    rules, seen = live.rules, Counter(live.discards)
    cards = enumerate(as_board(rules).deck)
    left = ", ".join(f"{rules.spelled(card.name)} x{card.copies - seen[number]}" for number, card in cards)
    return [Line(f"{len(live.discards)} played since the last shuffle. Not yet seen: {left}.")]
