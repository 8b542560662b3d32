"""The JSON of the pieces that results share. Users rely on its keys, so they are spelled out and never derived."""

import math
from collections.abc import Mapping
from typing import Any

from simsorry.games.positions import Described
from simsorry.stats.figures import Basis, Difference, Effect, Figure, Heading
from simsorry.stats.intervals import Estimate
from simsorry.wording.numbers import heading_text

Json = dict[str, Any]  # It may hold `Estimate` objects, until `plain` or `flat_rows.flat` takes them apart.


def plain(data: object) -> Any:
    """Converts data to what JSON can hold. An estimate becomes a dict, and NaN and infinity become null."""
    if isinstance(data, Estimate):
        return {key: plain(getattr(data, key)) if data.is_known else None for key in ("value", "low", "high")}
    if isinstance(data, float) and not math.isfinite(data):
        return None
    if isinstance(data, Mapping):
        return {key: plain(value) for key, value in data.items()}
    return [plain(item) for item in data] if isinstance(data, list | tuple) else data


def present(**values: object) -> Json:
    """Gives the arguments that are not None as a dict, for keys that appear only where they apply."""
    return {key: value for key, value in values.items() if value is not None}


def heading_json(heading: Heading) -> Json:
    return {"rules": heading_text(heading), "assumed": heading.assumed}


def _basis_json(basis: Basis | None) -> Json:
    return present(unfinished_share=basis.unfinished_share, finished=basis.finished) if basis else {}


def settling_json(found: Difference) -> Json:
    """Gives how large a difference could be and how many games would settle it, unless it is clear already."""
    if found.is_clear:
        return {}
    if not found.estimate.is_known:
        return {"could_be": None, "games_to_settle": None}
    return {"could_be": found.could_be, "games_to_settle": found.games_to_settle}


def difference_json(found: Difference) -> Json:
    return {"difference": found.estimate, "shown": found.is_clear, "games": found.games}


def effect_json(effect: Effect) -> Json:
    found, ends = effect.difference, present(baseline=effect.baseline, changed=effect.changed)
    names = {"metric": effect.metric, "label": effect.plain_label or effect.label, "unit": found.unit}
    return names | difference_json(found) | ends | _basis_json(effect.basis) | settling_json(found)


def figure_json(figure: Figure) -> Json:
    label = figure.plain_label or figure.label
    data: Json = {"label": label, "unit": figure.unit, "estimate": figure.estimate, "games": figure.games}
    return data | ({"shown": figure.estimate.excludes_zero} if figure.is_difference else {}) | _basis_json(figure.basis)


def move_json(move: Described) -> Json:
    data = {"card": move.card, "text": move.text, "words": move.words, "position": move.position, "step": move.step}
    return data | present(landmarks=move.by_landmarks or None)
