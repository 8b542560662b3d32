"""The records of Express. A seat's `pawns` are how many it holds of each colour, and then the colour of its Home."""

import numpy as np

from simsorry.core.records import NOBODY, WON, taken
from simsorry.kinds.board.settings.cards import DICE_COLOURS, FACES, MAX_DICE, MAX_FACES
from simsorry.rules.ruleset import Rules

EXPRESS_PAWNS = 4
EXPRESS_SEATS = len(DICE_COLOURS)
HOME_COLOUR = len(DICE_COLOURS)
POOL = 255
MOST_OPTIONS = 64
WILD_FACE, SORRY_FACE, SLIDE_FACE = (FACES.index(face) for face in ("wild", "sorry", "slide"))
AT_RANDOM, GREEDILY, ASKING = range(3)
TO_PLAY, TO_LOG, TO_LIST = range(3)

_POSITION = ("pawns", "u1", (EXPRESS_SEATS, HOME_COLOUR + 1))
GAME = np.dtype(
    [
        *((name, "<u4") for name in ("deal", "draws", "turns")),  # `draws` counts the dice played
        *((name, "u1") for name in ("seat", "status", "rolled", "played")),  # `played` in this turn
        ("faces", "u1", (len(FACES) + 1,)),  # the unused dice, counted by face
        _POSITION,
        ("answer", "<i4"),  # the first row of the options that Python was shown, or -1
    ]
)
# `source` is a seat or POOL; after a slide, it is the seat whose Home now has `colour`.
OPTION = np.dtype([*((name, "u1") for name in ("card", "source", "colour", "winner")), _POSITION])
# Of a logged move, beside its game and its option. `could` has a bit for each face that could be played.
NOTE = np.dtype([("game", "<u4"), ("options", "<u2"), ("could", "<u2")])
ROW = np.dtype(
    [("turn", "<u4"), *NOTE.descr[1:], ("seat", "u1"), ("card", "u1"), _POSITION, ("pawns_after", *_POSITION[1:])]
)
SETUP = np.dtype(
    [
        *((name, "<i8") for name in ("players", "max_turns", "dice", "mode", "next_game", "rows", "asked", "logged")),
        ("key", "<i8", (2,)),
        ("chooser", "<i8", (EXPRESS_SEATS,)),
        ("stream", "<i8", (EXPRESS_SEATS,)),
        ("slips", "<i8", (EXPRESS_SEATS,)),
        ("moves", "<i8", (MOST_OPTIONS,)),  # The legal ones,
        ("ties", "<i8", (MOST_OPTIONS,)),  # and the places of those that score highest.
        ("sides", "<i8", (MAX_DICE,)),
        ("faces", "u1", (MAX_DICE, MAX_FACES)),
    ]
)


def new_games(rules: Rules, deals: np.ndarray, first_seat: int | np.ndarray = 0) -> np.ndarray:
    games = np.zeros(len(deals), GAME)
    games["deal"], games["turns"], games["seat"], games["answer"] = deals, 1, first_seat, -1
    games["pawns"][:, : rules.players, HOME_COLOUR] = rules._colours
    return games


def games_after(games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
    after, won = taken(games, owners), options["winner"] != NOBODY
    after["faces"][np.arange(len(after)), options["card"]] -= 1
    after["pawns"], after["played"], after["turns"], after["answer"] = options["pawns"], after["played"] + 1, 1, -1
    after["seat"], after["status"] = np.where(won, options["winner"], after["seat"]), won * WON
    return after


def in_home(rules: Rules, pawns: np.ndarray) -> np.ndarray:
    seated = pawns[:, : rules.players]
    return np.take_along_axis(seated, seated[..., HOME_COLOUR:].astype(np.intp), axis=2)[..., 0]
