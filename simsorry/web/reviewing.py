"""Hints in a saved game, its review, and the earlier moments at which a mistake can be tried again.

Nothing here changes a game, so each request reads the file for itself and takes no lock.
"""

from collections.abc import Iterator

from simsorry.core.phrases import sentence
from simsorry.errors import InputError
from simsorry.kinds.board import as_board, pawns_scene, trails_of
from simsorry.render.play_pages import who
from simsorry.render.views.replays import ReviewView
from simsorry.rules.options import command_line, options
from simsorry.studies.review import Review
from simsorry.studies.review import review as reviewed
from simsorry.tabletop.game_in_progress import replay_of
from simsorry.tabletop.live_game import LiveGame
from simsorry.tabletop.saved_game import SavedGame
from simsorry.web import shelf
from simsorry.web.advising import as_a_heading, rounds_for, sharpening
from simsorry.web.messages import Asked, shown
from simsorry.web.playing import choice_json, version_of
from simsorry.wording.blocks import Line
from simsorry.wording.json_forms import Json

_FIRST_LOOK, _MOST_GAMES = 100, 20_000  # A review plays so many games from each position at first, and at most.


def _live(asked: Asked, saved: SavedGame) -> LiveGame:
    """Gives the game as it stands, or as it stood before the move that the request names."""
    live = saved.resumed()
    if asked.has("version") and asked.text("version") != version_of(live):
        raise InputError("this game has moved on somewhere else; reload the page to see it")
    if asked.has("move"):
        live = live.before_move(asked.whole("move", 0, len(live.made) - 1))
    if live.is_over:
        raise InputError("the game is over; review it instead")
    return live


def moment(asked: Asked) -> Iterator[Json]:
    """Gives the choice that a player had at one move, without saying what was played or what is best."""
    saved = shelf.saved_in(shelf.folder_asked(asked))
    if not (live := _live(asked, saved)).choice:
        raise InputError("there was nothing to choose then; take another move")
    pawns = pawns_scene(as_board(live.rules), live.kind.position_of(live.game[0]))
    yield {"moment": {"pawns": pawns, "choice": choice_json(live, saved.names, False)}}


def hint(asked: Asked) -> Iterator[Json]:
    saved = shelf.saved_in(shelf.folder_asked(asked))
    live, rules = _live(asked, saved), as_board(saved.rules)
    with asked.machine.call() as call:
        judge = call.judge(asked.judge(), rules)
        games = rounds_for(asked, len(live.choice.options) if live.choice else 1, judge)
        for found in sharpening(call.lab(saved.seed), rules, live.game_to_judge, live.choice, judge, games):
            yield {"advice": found}


def _review_json(found: Review, saved: SavedGame, live: LiveGame) -> Json:
    view, rules, seats = ReviewView(found), as_board(saved.rules), list(enumerate(saved.rules.seats))
    mistakes = [
        {
            "move": each.move,
            "colour": each.colour,
            "title": f"Turn {each.turn}, {who(live, saved.names, saved.rules.seat_of(each.colour))}",
            "cost": f"{shown(each.cost, 'points')['text']} points lost, in {each.games:,} games",
            "played": as_a_heading(each.played.words),
        }
        for each in found.mistakes
    ]
    lines = [
        {
            "colour": colour,
            "name": who(live, saved.names, seat),
            "chances": [shown(chances[seat], "share") for chances in found.chances],
            "verdict": view.verdict(found.accounts[seat]),
        }
        for seat, colour in seats
    ]
    basis = " ".join(line.text for line in view.notes() if isinstance(line, Line))
    moves = [
        {
            "told": sentence(made.move.told(who(live, saved.names, made.seat))),
            "pawns": pawns_scene(rules, live.kind.position_of(made.option[0])),
            "trails": trails_of(rules, made.before[0], made.option[0]),
        }
        for made in live.made
    ]
    return {
        "turns": found.replay.before["turns"].tolist(),
        "moves": moves,
        "lines": lines,
        "mistakes": mistakes,
        "basis": basis,
    }


def review(asked: Asked) -> Iterator[Json]:
    """Yields a rough review within seconds, and then that of `replay --review`."""
    folder = shelf.folder_asked(asked)
    live = (saved := shelf.saved_in(folder)).resumed()
    last = min(asked.games(0), _MOST_GAMES) or None
    with asked.machine.call() as call:
        lab, judge = call.lab(saved.seed), call.judge(asked.judge(), saved.rules)
        for games in [last] if last and last <= _FIRST_LOOK else [_FIRST_LOOK, last]:
            found = _review_json(reviewed(lab, replay_of(saved, live), judge, games), saved, live)
            more = options(games=games, strategy=judge.name != "expert" and judge.name)
            yield {"review": found, "command": command_line(["replay", folder, "--review", *more])}
