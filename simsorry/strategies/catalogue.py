"""The loading of a strategy from its name, its file or its function, or from what a saved run stored."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.game_kind import Ability
from simsorry.core.ruleset import Ruleset
from simsorry.core.weights import STACK_FEATURES, TOKEN_FEATURES
from simsorry.errors import InputError, quoted, unknown
from simsorry.files import user_path
from simsorry.kinds.board import BoardRules, as_board
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules
from simsorry.strategies import fitting, solver
from simsorry.strategies.base import Strategy
from simsorry.strategies.features import Weights, effect_features, read_weights, unused
from simsorry.strategies.fitting import Fitter
from simsorry.strategies.network import Network, read_network
from simsorry.strategies.own_expert import OwnExpert
from simsorry.strategies.plugin import read_plugin, wrap_function
from simsorry.strategies.search import Forgetful, Lookahead, Rollout
from simsorry.strategies.specs import Named, Spec
from simsorry.strategies.starts import stretched
from simsorry.strategies.weighted import Greedy, Weighted, from_weights, read_slips, read_strategy_file

# In a wheel the shipped files are inside the package; in a checkout they are beside it.
_INSIDE = Path(__file__).parent / "shipped"
SHIPPED = _INSIDE if _INSIDE.is_dir() else Path(__file__).parents[2] / "strategies"
SEARCHES = {search.stored_as: search for search in (Lookahead, Forgetful, Rollout)}
SLOPPY_SLIPS = 0.15
_MOST_PREFIXES = 8
_LONGEST_DICE_SIDE = 12
# No shipped weights know of effects, so a fit begins from these guesses. A card moves a pawn about six steps.
_GUESSES_FOR_EFFECTS = {
    "shield": 0,
    "shield_progress": 0.1,
    "opponent_shield": -3,
    "lost_turn": -6,
    "opponent_lost_turn": 6,
    "extra_go": 6,
}
_ABOUT = {
    "random": "Picks any legal option.",
    "greedy": "Takes the option that gains most on the others right now.",
    "expert": "Weights for every square, tuned for each edition and table size.",
    "fitted": fitting.ABOUT,
    "champion": "Neural networks trained by self-play on classic, points, partnership, fire-and-ice and ludo-stars.",
    "perfect": solver.ABOUT,
}
# A prefix makes a new strategy of another, as in lookahead:expert. `{base}` stands for the name of that other one.
_ABOUT_PREFIXES = {
    "lookahead": "{base}, looking one card ahead and counting the discards.",
    "forgetful": "The same, without counting the discards.",
    "rollout": "{base}, checked by playing each option out.",
    "sloppy": f"{{base}}, with {SLOPPY_SLIPS:.0%} more of its choices made at random.",
}


@cache
def _shipped(file: str, name: str) -> Strategy:
    read = read_network if file.endswith(".npz") else read_strategy_file
    return dataclasses.replace(read(SHIPPED / file, name), is_shipped=True)


@cache
def personalities() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.toml"))


def _without_prefixes() -> dict[str, str]:
    names = list(_ABOUT.items())
    return dict([*names[:2], *((name, _shipped(f"{name}.toml", name).about) for name in personalities()), *names[2:]])


def built_in() -> dict[str, str]:
    """Gives a one-line description of each built-in strategy and each prefix, such as `sloppy:NAME`, by name."""
    prefixed = {f"{prefix}:NAME": about.format(base="NAME") for prefix, about in _ABOUT_PREFIXES.items()}
    return _without_prefixes() | prefixed


def is_built_in(name: str) -> bool:
    """Says whether this is a built-in strategy's name, with any prefixes, so that loading it runs no file of a user."""
    *prefixes, base = name.split(":")
    return base in _without_prefixes() and all(prefix in _ABOUT_PREFIXES for prefix in prefixes)


def _expert_file(rules: BoardRules) -> str:
    """Gives the name of the shipped file of expert weights that was tuned for the rules most like these."""
    players = 2 if rules.side_count == 2 else 4
    if rules.tokens:
        return f"fire-and-ice-{players}"
    if rules.stacking and not rules.board.home_row:
        return f"{'parcheesi' if rules.two_dice else 'ludo-stars' if rules.share_safe else 'ludo'}-{players}"
    if rules.board.home_row and rules.board.side_length <= _LONGEST_DICE_SIDE:
        return f"{'maedn' if rules.must_start else 'trouble'}-{players}"
    if rules.hand:
        return "rivals" if rules.start_move == "count" else f"points-{players}"
    if rules.teams:
        return "partnership"
    return f"modern-{players}" if rules.start_move == "count" else f"classic-{min(rules.players, 4)}"


def _champion_file(rules: BoardRules) -> str:
    if rules.players > 4:
        raise InputError("champion was trained for 2 to 4 players; use fitted, or `simsorry train`")
    if rules.two_dice:
        raise InputError("champion was not trained for two dice; use expert or fitted")
    if (rules.tokens or rules.stacking) and rules.players == 3:
        name = "tokens" if rules.tokens else "stacks"
        raise InputError(f"with {name} champion was trained for 2 or 4 players; use fitted, or `simsorry train`")
    if rules.stacking:
        return f"ludo-stars-{rules.players}"
    if rules.teams:
        return "partnership"
    return f"{'fire-and-ice' if rules.tokens else 'points' if rules.hand else 'classic'}-{rules.players}"


def champion_is_made_for(rules: Ruleset) -> bool:
    files = (SHIPPED / "champion").glob("*.npz")
    return any(rules.identity() == _edition_of(file.stem).identity() for file in files)


@cache
def _edition_of(file: str) -> BoardRules:
    return as_board(load_rules(file[:-2], players=file[-1]) if file[-1].isdecimal() else load_rules(file))


@lru_cache(64)
def _expert_is_made_for(rules: BoardRules) -> bool:
    return rules.identity_of_play() == _edition_of(_expert_file(rules)).identity_of_play()


def _weights_in(file: str) -> Weights:
    expert = _shipped(f"expert/{file}.toml", "expert")
    assert isinstance(expert, Weighted)
    return expert.weights


@lru_cache(64)
def _starts(rules: BoardRules) -> list[Weights]:
    """Gives the shipped sets of weights from which tuning for these rules may begin, adapted to this board.

    The weights of `expert` come first. They often play other rules badly, so those of other editions follow.
    """
    own = _expert_file(rules)
    players = 2 if rules.side_count == 2 else 4
    others = [f"classic-{players}", f"modern-{players}", f"points-{players}", f"trouble-{players}", "rivals"]
    effects = {name: _GUESSES_FOR_EFFECTS[name] for name in effect_features(rules)}
    starts = [_weights_in(own) | effects]
    shared = {
        name: weight for name, weight in starts[0].items() if name in (*TOKEN_FEATURES, *STACK_FEATURES)
    } | effects
    for file in (own, *others):
        if (weights := stretched(_weights_in(file), _edition_of(file).board, rules.board) | shared) not in starts:
            starts.append(weights)
    return starts


def _with_plain_riders(rules: BoardRules) -> BoardRules:
    """Resets the setting `slide_riders` (who may ride a slide) to "board" if every slide already has that value.

    Two sets of rules that play alike are then equal, and so share their tuned weights.
    """
    if all(slide.riders == rules.slide_riders for slide in rules.board.slides):
        return dataclasses.replace(rules, slide_riders="board")
    return rules


def _fitted(rules: BoardRules, fitter: Fitter) -> Strategy:
    rules = fitter.rules_to_fit(_with_plain_riders(rules))
    weights = _weights_in(_expert_file(rules)) if _expert_is_made_for(rules) else fitter.fitted(rules, _starts(rules))
    return Weighted("fitted", f"Fitted to {rules.name} with {rules.players} players.", weights, is_shipped=True)


def _require_weights(rules: Ruleset, what: str) -> None:
    kind = kind_of(rules)
    kind.require(Ability.WEIGHTS, what, f"use random, greedy{', expert' if kind.has_own_expert else ''} or a plug-in")


def _by_name(name: str, rules: Ruleset, fitter: Fitter | None = None) -> Strategy:
    if name in ("random", "greedy"):
        return (Greedy if name == "greedy" else Strategy)(name, _ABOUT[name])
    if name == "expert" and kind_of(rules).has_own_expert:
        return OwnExpert(name, "The game's own sensible player.")
    if name not in (known := _without_prefixes()):
        raise unknown("strategy", name, [*known, *(f"{prefix}:expert" for prefix in _ABOUT_PREFIXES)])
    _require_weights(rules, f"the strategy {name}")
    rules = as_board(rules)
    if name == "perfect":
        return solver.solved(rules)
    if name == "fitted":
        return _fitted(rules, fitter or Fitter())
    if name == "champion":
        return _shipped(f"champion/{_champion_file(rules)}.npz", name)
    return _shipped(f"expert/{_expert_file(rules)}.toml" if name == "expert" else f"{name}.toml", name)


def _searching(prefix: str, base: Strategy, rules: Ruleset) -> Strategy:
    _require_weights(rules, f"the search {prefix}")
    if isinstance(base, tuple(SEARCHES.values())):
        raise InputError(f"a search cannot stand on the search {base.name}; use {prefix}:expert or the like")
    if prefix != "rollout" and as_board(rules).two_dice:
        raise InputError(
            f"{prefix} looks one card ahead, and a roll of two dice is several moves; use rollout:{base.name}"
        )
    if prefix != "rollout" and not base.scores_positions:
        fix = "give it a function evaluate(positions)" if base.runs_user_code else f"use {prefix}:expert"
        raise InputError(f"{prefix} needs a strategy that scores positions, and {base.name} does not; {fix}")
    if prefix != "rollout" and isinstance(base, Network) and base.sight.cards and rules.hand:
        notices.warning(f"With hands, {prefix}: guesses the reply poorly, and plays far worse than {base.name} alone.")
    about = _ABOUT_PREFIXES[prefix].format(base=base.name)
    return SEARCHES[prefix](f"{prefix}:{base.name}", about, base, slips=base.slips, is_shipped=base.is_shipped)


def _sloppy(base: Strategy) -> Strategy:
    """Gives the strategy `sloppy:NAME`: a copy of `base` that makes a further share of its choices at random."""
    slips = 1 - (1 - base.slips) * (1 - SLOPPY_SLIPS)
    about = f"{base.name}, with {slips:.0%} of its choices made at random."
    return dataclasses.replace(base, name=f"sloppy:{base.name}", about=about, slips=round(slips, 6))


def plugin_named(text: str) -> Strategy | None:
    file, _, function = text.rpartition(":")
    if file.lower().endswith(".py"):
        return read_plugin(Path(file), function.strip())
    return read_plugin(Path(text), "score") if text.lower().endswith(".py") else None


def _is_network(path: Path) -> bool:
    return path.suffix.lower() == ".npz"


def _from_file(path: Path) -> Strategy:
    return (read_network if _is_network(path) else read_strategy_file)(path, inputs.line_of_text(path.stem, "the name"))


def _from_text(text: str, rules: Ruleset, fitter: Fitter | None) -> Strategy:
    name, is_named, rest = text.partition("=")
    if is_named and not any(
        os.path.isfile(user_path(whole)) for whole in (text, text.partition(":")[2], text.rpartition(":")[0])
    ):
        return load_strategy(Named(name, rest), rules, fitter)
    typed_prefix, _, base = text.partition(":")
    if (prefix := typed_prefix.strip().lower()) in _ABOUT_PREFIXES:
        if text.count(":") > _MOST_PREFIXES:
            raise InputError(f"{quoted(text)} has over {_MOST_PREFIXES} prefixes; give `slips` in a strategy file")
        inner = load_strategy(base or "expert", rules, fitter)
        return _sloppy(inner) if prefix == "sloppy" else _searching(prefix, inner, rules)
    if plugin := plugin_named(text):
        return plugin
    path = Path(text)
    if not path.suffix and len(path.parts) <= 1:
        return _by_name(text.lower(), rules, fitter)
    strategy = _from_file(path)
    _require_weights(rules, f"the strategy {strategy.name}")
    if isinstance(strategy, Weighted) and (cards := unused(strategy.weights, as_board(rules))):
        notices.warning(f"{path} gives a worth to cards that are not in the deck: {', '.join(cards)}.")
    return strategy


def load_strategy(spec: Spec, rules: Ruleset, fitter: Fitter | None = None) -> Strategy:
    if isinstance(spec, Weighted):
        _require_weights(rules, f"the strategy {spec.name}")
    if isinstance(spec, Strategy):
        return spec
    if isinstance(spec, Named):
        strategy = spec.loaded.get(rules) or dataclasses.replace(
            load_strategy(spec.spec, rules, fitter), name=str(spec)
        )
        return spec.loaded.setdefault(rules, strategy) if callable(spec.spec) else strategy
    if callable(spec):
        return wrap_function(spec, rules)
    if isinstance(spec, Mapping):
        return load_strategy(from_weights(spec), rules)
    if not isinstance(spec, str | Path):
        raise InputError(f"{quoted(spec)} is not a strategy; give a name, a file, weights or a function")
    strategy = _from_text(str(spec).strip(), rules, fitter)
    if isinstance(strategy, Network):
        strategy.check_fits(as_board(rules))
    return strategy


def load_to_show(text: str, rules: Ruleset) -> Strategy:
    """Loads the strategy whose name or path is `text`, in order to describe it and not to play it.

    A network's file names its own rules, so it is not checked against `rules`.
    """
    path = Path(text)
    return _from_file(path) if _is_network(path) and path.is_file() else load_strategy(text, rules)


def _matching_plugin(stored: dict[str, Any], plugins: Sequence[Spec], rules: Ruleset) -> Strategy:
    """Finds, among the plug-ins that the user gave, the one whose hash a saved run stored.

    The file that the run names is never opened, because a saved run must not choose what code is run.
    """
    for spec in plugins:
        plugin = wrap_function(spec, rules) if callable(spec) else plugin_named(str(spec))
        if plugin and plugin.data()["sha256"] == stored["sha256"]:
            named = callable(spec) or plugin.data()["function"] == stored["function"]
            if named or str(spec).lower().endswith(".py"):
                return plugin if named else plugin_named(f"{spec}:{stored['function']}") or plugin
    needed = f"{stored['file']}:{stored['function']}"
    if plugins:
        raise InputError(f"no plug-in given has the hash of the one that played ({needed}); give the original file")
    raise InputError(f"this game was played by the plug-in {needed}; name its file with --plugin")


def restore(stored: dict[str, Any], rules: Ruleset, folder: Path, plugins: Sequence[Spec]) -> Strategy:
    """Loads a strategy of a saved run again, from the dict that `Strategy.stored` gave.

    `folder` holds the files that were saved with it, such as a network. If the strategy was a plug-in, the user must
    have given it again in `plugins`.
    """
    stored_as, name = stored["kind"], stored["name"]
    if stored_as in SEARCHES:
        strategy = _searching(stored_as, restore(stored["base"], rules, folder, plugins), rules)
    elif stored_as == "weights":
        strategy = Weighted(name, "", read_weights(stored["weights"]))
    elif stored_as == "network":
        network = read_network(folder / Path(f"{stored['sha256'][:16]}.npz").name, name)
        network.check_fits(as_board(rules))
        if network.digest != stored["sha256"]:
            raise InputError(f"{folder} has another network than the one that played; restore it, or play a new run")
        strategy = network
    elif stored_as == "plug-in":
        strategy = _matching_plugin(stored, plugins, rules)
    else:
        strategy = _by_name(stored_as, rules)
    return dataclasses.replace(strategy, name=name, stream=stored["stream"], slips=read_slips(stored.get("slips", 0)))
