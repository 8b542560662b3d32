"""The public call `play`, by which a person plays a game, or has a game on a real board followed."""

from collections.abc import Sequence
from pathlib import Path

from simsorry.api.call import Call
from simsorry.api.dialogue import Dialogue
from simsorry.api.keyboard import keyboard
from simsorry.api.results import Result
from simsorry.api.simulating import Settings
from simsorry.games.positions import by_landmarks
from simsorry.kinds.registry import with_typed_positions
from simsorry.rules.loading import load_rules
from simsorry.rules.public import RulesSource
from simsorry.runs.request import Request
from simsorry.strategies.specs import Spec
from simsorry.tabletop.game_in_progress import GameInProgress
from simsorry.tabletop.line_up import Person, line_up
from simsorry.tabletop.saved_game import SavedGame, game_folder


def play(
    strategies: Sequence[Spec] | Spec | None = None,
    *,
    table: bool = False,
    rules: RulesSource = "classic",
    settings: Settings = None,
    position: str | None = None,
    turn: str | None = None,
    landmarks: bool = False,
    hints: Spec | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    colour: bool = True,
    threads: int | None = None,
    device: str = "auto",
) -> Result:
    """Lets you play a game against strategies, or follows a game that people play on a real board.

    It talks through standard input and output, or a notebook's input box. The game is saved after every move, and the
    same call goes on with it. The result is the game so far, as `replay` would give it.

    Arguments:
        strategies: Who sits in each seat, with "you" or "NAME=you" for a person. If no person is named, you take the
            first seat. The default opponent is "expert", or in Express "greedy".
        table: Whether to follow a real board, whose cards and moves you type in. `strategies` then names the people.
        rules, settings, position, turn: The rules and the starting position, as in `simulate`.
        landmarks: Whether also to tell each move as in `moves`.
        hints: The strategy that plays games out when you ask for a hint. The default is that of `advise`.
        out: The folder in which the game is saved. By default it is one under runs/.
        colour: Whether the output may be in colour.
        seed, threads, device: As in `simulate`.
    """
    with Call(threads, device=device) as call:
        loaded = load_rules(rules, **(settings or {}))
        if table:
            with_typed_positions(loaded)  # This refuses a kind of game whose cards cannot be typed in.
        landmarks = by_landmarks(loaded, landmarks, position)
        specs = line_up(strategies, loaded, bool(table), position is not None)
        plan = Request(
            "run", specs, rules, settings, seed=seed, fitter=call.fitter, position=position, turn=turn
        ).plan()
        [cell] = plan.cells
        seated = [cell.strategies[at] for at in cell.lineups[0]]
        players = [None if isinstance(each, Person) else each.player(cell.rules) for each in seated]
        judge = call.judge(hints, cell.rules)
        new = SavedGame(cell.rules, [each.name for each in seated], plan.seed, bool(table))
        with game_folder(out, new) as (folder, saved), keyboard(colour) as keys:
            game = GameInProgress(folder, saved, players)
            Dialogue(game, keys, call.lab(saved.seed), judge, landmarks).run()
        return Result(game.replay(), call.device)
