"""The work behind the view Play: beginning a game, making a move in it, and showing it as it stands."""

from collections.abc import Iterator
from dataclasses import replace

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.phrases import capitalised, counted, listed, sentence
from simsorry.errors import InputError, quoted
from simsorry.files import fingerprint
from simsorry.games.positions import beginning_at, describe, text_of
from simsorry.kinds.board import BoardRules, as_board, board_scene, marks_in_words, pawns_scene, trails_of
from simsorry.render.play_pages import who
from simsorry.render.views.replays import ReplayView
from simsorry.rules.loading import load_rules
from simsorry.strategies.catalogue import is_built_in
from simsorry.strategies.specs import Named
from simsorry.tabletop.game_in_progress import GameInProgress
from simsorry.tabletop.line_up import SOMEONE, YOU
from simsorry.tabletop.live_game import Followed, LiveGame, Made
from simsorry.tabletop.saved_game import SavedGame
from simsorry.web import shelf
from simsorry.web.advising import moves_on_offer
from simsorry.web.analysing import MOST_CARDS, assumed_notes, cards_on_offer
from simsorry.web.messages import Asked
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import rules_text

_MOST_SHOWN = 60  # Only so many of the latest moves are played on the board, or listed beside it.


def games(asked: Asked) -> Iterator[Json]:
    def row(name: str, saved: SavedGame) -> Json:
        state = "over" if saved.is_over else "on a real board" if saved.at_a_table else "not finished"
        names = counted(len(saved.names), "players") if set(saved.names) == {SOMEONE} else listed(saved.names)
        return {"game": name, "title": f"{saved.rules.name}: {names}", "state": state}

    yield {"games": [row(folder.name, saved) for folder, saved in shelf.latest_games()]}


def _name_in(seat: Asked, at_a_table: bool) -> str:
    if seat.has("strategy") and not at_a_table:
        return seat.strategy()
    name = str(Named(seat.text("name").strip() or (SOMEONE if at_a_table else YOU), YOU))
    if is_built_in(name):
        raise InputError(f"{quoted(name)} is the name of a strategy; give that person another")
    return name


def new_game(asked: Asked) -> Iterator[Json]:
    at_a_table = asked.has("table") and inputs.flag(asked.body["table"], "table")
    names = [_name_in(seat, at_a_table) for seat in asked.parts("seats", 6)]
    if names.count(YOU) > 1:
        names = [SOMEONE if name == YOU else name for name in names]
    if all(map(is_built_in, names)):
        raise InputError("nobody is a person; give at least one seat to one")
    if asked.has("position"):
        rules = beginning_at(asked.rules(), asked.text("position"), asked.text("turn") or None, None)
    else:
        rules = load_rules(asked.rules(), players=len(names))
    if rules.players != len(names):
        raise InputError(f"the position has {rules.players} colours; name a player for each")
    with asked.machine.call() as call:
        yield {"begun": shelf.begun(call, SavedGame(rules, names, asked.seed(), at_a_table)).name}


def version_of(live: LiveGame) -> str:
    """Names the state of a game, so that an entry that was meant for another state is never made in this one."""
    return fingerprint(live.events)[:16]


def _enter(asked: Asked, game: GameInProgress) -> None:
    entry = inputs.choice(asked.text("entry"), "entry", ("move", "cards", "shuffle", "undo"))
    if asked.text("version") != version_of(game.live):
        notices.warning("This game had moved on somewhere else, so your entry was not made. This is how it stands now.")
    elif entry == "move":
        game.choose(asked.whole("move", 0, 2**31))
    elif entry == "cards":
        game.tell([game.live.rules.card_number(name) for name in asked.texts("cards", MOST_CARDS)])
    elif entry == "shuffle":
        game.shuffle()
    else:
        notices.info(f"Taken back: {game.undo()}.")


def _told(game: GameInProgress, made: Made) -> str:
    return sentence(made.move.told(who(game.live, game.saved.names, made.seat)))


def _played_json(game: GameInProgress, made: Made) -> Json:
    rules, kind, before, option = as_board(game.live.rules), game.live.kind, made.before[0], made.option[0]
    return {
        "colour": rules.seats[made.seat],
        "card": capitalised(made.move.spelled),
        "told": _told(game, made),
        "landmarks": capitalised(describe(rules, before, option, game.saved.at_a_table).by_landmarks),
        "before": pawns_scene(rules, kind.position_of(before)),
        "after": pawns_scene(rules, kind.position_of(option)),
        "trails": trails_of(rules, before, option),
    }


def choice_json(live: LiveGame, names: list[str], with_landmarks: bool) -> Json:
    assert live.choice
    rules, game = live.rules, live.game[0]
    drawn = [rules.card_names[game["card"]]] if game["card"] < len(rules.card_names) else []
    held = live.kind.held_cards(game) if rules.hand or as_board(rules).two_dice else drawn
    return {
        "colour": rules.seats[live.seat],
        "heading": sentence(f"{who(live, names, live.seat)} {live.kind.choice_in_words(game)}"),
        "cards": [capitalised(rules.spelled(name)) for name in held],
        "moves": [move | {"card": capitalised(move["card"])} for move in moves_on_offer(live.choice, with_landmarks)],
    }


def _wanted_json(live: Followed, names: list[str], rules: BoardRules) -> Json:
    """Gives what a game on a real board is waiting to be told."""
    cards = cards_on_offer(rules)
    for number, card in enumerate(rules.deck if live.counts_discards else ()):
        cards[number]["left"] = card.copies - live.discards.count(number)
    verb = "play" if rules.hand else live.kind.vocabulary.draw
    more = " For a hint, give the whole hand." if rules.hand else " Choose both dice." if rules.two_dice else ""
    return {
        "colour": rules.seats[live.seat],
        "heading": f"What did {who(live, names, live.seat)} {verb}?{more}",
        "cards": cards,
        "most_held": live.kind.most_held,
        "has_two_dice": rules.two_dice,
        "may_stop": live.may_stop,
        "may_shuffle": live.counts_discards,
    }


def _game_json(game: GameInProgress, moves_seen: int) -> Json:
    live, saved, rules = game.live, game.saved, as_board(game.live.rules)
    position, (homes, steps) = live.kind.position_of(live.game[0]), live.kind.standing(live.game)
    latest = [*enumerate(live.made)][-_MOST_SHOWN:]
    latest = [(at, made) for at, made in latest if live.kind.worth_telling(made.before, made.option)[0]]
    people = [seat for seat in range(rules.players) if shelf.is_a_person(saved, seat)]
    is_waiting = isinstance(live, Followed) and not (live.choice or live.is_over)
    return {
        "title": capitalised(rules_text(replace(rules, position=None))),
        "folder": str(game.folder),
        "version": version_of(live),
        "moves_made": len(live.made),
        "board": board_scene(rules),
        "pawns": pawns_scene(rules, position),
        "position": text_of(rules, live.game[0]),
        "seats": [
            {"colour": colour, "name": name, "standing": f"{home} Home, {counted(int(left), 'steps')} to go"}
            for colour, name, home, left in zip(rules.seats, saved.names, homes[0], steps[0], strict=True)
        ],
        "played": [_played_json(game, made) for at, made in latest if at >= moves_seen],
        "log": [{"colour": rules.seats[made.seat], "told": _told(game, made)} for _, made in latest],
        "choice": choice_json(live, saved.names, saved.at_a_table) if live.choice else None,
        "wanted": _wanted_json(live, saved.names, rules) if is_waiting and isinstance(live, Followed) else None,
        "hides_hands": bool(rules.hand) and len(people) > 1 and not saved.at_a_table,
        "ending": capitalised(ReplayView(game.replay()).ending().text) if live.is_over else None,
        "can_undo": game.can_undo,
        "notes": marks_in_words(rules, position) + assumed_notes(rules),
    }


def game(asked: Asked) -> Iterator[Json]:
    """Makes the request's entry, if it has one, and gives the game with the moves that the page has not yet shown."""
    with asked.machine.call() as call, shelf.opened(call, shelf.folder_asked(asked)) as found:
        if asked.has("entry"):
            _enter(asked, found)
        message = {"game": _game_json(found, asked.whole("moves_seen", 0, 2**31, len(found.live.made)))}
    yield message
