"""A question in plain words, as an entry of the catalogue, a change, a count or a rule, with its table."""

from dataclasses import dataclass, field, replace
from typing import Any

from simsorry.language import changes, events
from simsorry.language.entries import entry_meant
from simsorry.language.events import Event
from simsorry.language.frames import Misses, cards_in, has, whole, without
from simsorry.language.lookups import rule_meant
from simsorry.language.terms import Terms, terms_of
from simsorry.rules.ruleset import Rules

_MOODS = "whatif|often|what|how|can|should|when"
_TABLE = {
    "players": r"(?:only )?(\d+)players",
    "pawns": r"(?:only )?(\d+)pawns each",
    "hand": r"(?:each )?(\d+)hand(?: pick)?",
}


class NotUnderstood(Exception):
    def __init__(self, words: list[str]) -> None:
        self.words = words


@dataclass(frozen=True)
class Reading:
    """One of `entry`, `changes`, `event` and `rule` is set."""

    edition: str | None = None
    table: dict[str, Any] = field(default_factory=dict)  # Settings that the question is asked under.
    strategy: str | None = None
    entry: str | None = None
    changes: dict[str, Any] | None = None
    event: Event | None = None
    sizes: tuple[int, ...] = ()  # Of the table, if the event is counted at several.
    rule: str | None = None


@dataclass(frozen=True)
class _Question:
    """With what it says of the table taken out of its text."""

    terms: Terms
    text: str
    setting: Reading
    base: Rules  # Without the table.
    misses: Misses

    @property
    def rules(self) -> Rules:
        return Rules.load(self.base, **self.setting.table)


def _edition_in(text: str) -> str | None:
    if len(named := set(whole(r"@\w+").findall(text))) > 1:
        raise NotUnderstood([name[1:].replace("_", " ") for name in sorted(named)])
    return named.pop()[1:].replace("_", "-") if named else None


def _with_table(terms: Terms, base: Rules) -> _Question:
    text, table = without(terms.text, r"@\w+"), dict[str, Any]()
    sizes = (2, 3, 4) if has(text, "sizes") else tuple(sorted(map(int, set(whole(_TABLE["players"]).findall(text)))))
    if len(sizes) > 1 and not has(text, "instead"):
        text = whole(r"\d+players(?: (?:or |and |versus |than )?\d+players)+").sub("sizes", text)
    text = without(text, r"(?<=s )instead \d+players")
    for key, pattern in _TABLE.items():
        if len(values := set(whole(pattern).findall(text))) == 1:
            text, table[key] = without(text, pattern), int(values.pop())
    strategy = "expert" if has(text, "expert") and has(text, events.MOOD) else None
    setting = Reading(_edition_in(terms.text), table, strategy, sizes=sizes if has(text, "sizes") else ())
    return _Question(terms, without(text, "expert") if strategy else text, setting, base, Misses())


def _value_of(key: str, settings: Any) -> Any:
    for name in key.split("."):
        settings = settings.get(name, {})
    return 0 if settings == {} else settings


def _as_a_change(asked: _Question) -> Reading | None:
    if not has(asked.text, changes.MOOD):
        return None
    if has(asked.text, "happens") and asked.terms.quiet & {"i", "you"} and has(asked.text, "can|must|optional|not"):
        return None  # "What happens if you can't split a 7" may as well be about a position.
    text, table = asked.text, dict(asked.setting.table)
    alone: dict[str, Any] = {key: table.pop(key) for key in ("pawns", "hand") if key in table}
    if bare := whole(r"(?:only )?(\d+)pawns").fullmatch(without(text, f"{changes.MOOD}|what|when|instead.*")):
        text, alone["pawns"] = text.replace(bare[0], ""), int(bare[1])
    if has(text, "team") and not has(text, r"team \d+|not team"):
        text, alone["teams"] = without(text, "team"), True
    found = changes.changes_meant(text, asked.terms.quiet, Rules.load(asked.base, **table), asked.misses)
    if found is None or (not found and not has(without(text, "how|howlong"), changes.MOOD)):
        return None
    if found and not (has(text, "and") or "teams" in alone):  # "no slides, with two pawns each" is about the slides.
        table, alone = table | alone, {}
    if not (found := alone | found):
        found, table = table, {}
    # "instead of 5" must be so today, or the answer would compare with other rules than were asked for.
    today = Rules.load(asked.base, **table).to_dict()
    replaced = {str(_value_of(key, today)) for key in found}
    if stated := set(whole(r"(?:instead|than) (\d+)\w*").findall(asked.terms.text)) - replaced:
        raise NotUnderstood([f"instead of {number}" for number in sorted(stated)])
    return replace(asked.setting, table=table, changes=found) if found else None


def _as_an_entry(asked: _Question) -> Reading | None:
    text, setting = asked.text, asked.setting
    if has(text, "team") and not has(text, "quicker|more|edge team|better team|luck|should"):
        text, setting = without(text, "team"), replace(setting, table=setting.table | {"teams": True})
    if setting.table.get("pawns") == 3 and entry_meant(f"{text} 3pawns", Misses()) == "pawns":
        return replace(setting, table={key: n for key, n in setting.table.items() if key != "pawns"}, entry="pawns")
    if has(text, "quicker (?:less|more)$") and "we" in asked.terms.quiet:  # "with fewer people"
        text += " player"
    if has(text, "quicker") and "players" in setting.table and not has(text, r"\d*pawns?"):
        text += " sizes"
    if setting.edition == "fire-and-ice" and not has(text, "card|CARD") and has(text, "worth"):
        text += " fire"  # The name of the edition is also that of its two tokens.
    name = entry_meant(text, asked.misses)
    if name == "players" and has(text, "quicker") and not has(text, "sizes|player"):
        return None
    if name == "leave-start" and "everyone" in asked.terms.quiet:
        return None
    if name in ("first", "seats") and has(text, "(?:good|bad|better|best) player"):
        return None
    if name == "card-worth" and (lacking := [card for card in cards_in(text) if card not in asked.base._kinds]):
        raise NotUnderstood(lacking)
    if name == "seats" and setting.table.get("players") == 3:
        return replace(
            setting, table={key: n for key, n in setting.table.items() if key != "players"}, entry="three-seats"
        )
    if name == "assumptions":
        has_one = setting.edition in ("rivals", "modern", "fire-and-ice", "trouble", "express")
        return replace(setting, edition=None, entry=f"{setting.edition}-assumptions") if has_one else None
    return replace(setting, entry="first" if name == "seats" else name) if name else None


def _as_a_count(asked: _Question) -> Reading | None:
    if not has(asked.text, events.MOOD):
        return None
    event = events.event_meant(asked.terms, without(asked.text, "sizes"), asked.rules, asked.misses)
    depends_on_size = event and asked.setting.sizes and ("rank" in f"{event}" or "winner =" in event.where)
    return replace(asked.setting, event=event) if event and not depends_on_size else None


def _as_a_rule(asked: _Question) -> Reading | None:
    text, setting = asked.text, asked.setting
    if has(text, "whatif") and not has(text, "can|must|not|optional|only") and has(text, "land|runout|stuck|overshoot"):
        text = without(text, "whatif")  # It asks about a situation, not about a change.
    elif has(text, "happens") and has(text, "can|must|optional|not"):
        return None
    if text == "can" and len(setting.table) == 1:  # "can 5 people play?"
        return replace(setting, table={}, rule=next(iter(setting.table)))
    topic = rule_meant(asked.terms, text, asked.rules, asked.misses)
    return replace(setting, rule=topic) if topic and is_a_question(asked.terms) else None


def is_a_question(terms: Terms) -> bool:
    """Rather than a few words of one."""
    return "asks" in terms.quiet or has(
        terms.text, "can|must|optional|happens|what|which|how|howmany|when|where|who|rule|says|whatif"
    )


def edition_named(question: str) -> str | None:
    return _edition_in(terms_of(question).text)


def names_a_token(question: str) -> bool:
    return has(terms_of(question).text, "ice|fire|companion")


def read(question: str, base: Rules) -> Reading:
    """`base` is the edition that it names, or else the rules that it is asked under."""
    terms = terms_of(question)
    if terms.unknown:
        raise NotUnderstood(list(terms.unknown))
    asked = _with_table(terms, base)
    prefers_an_entry = not has(asked.text, "whatif|happens|effect" + "|reward" * ("hand" in asked.setting.table))
    for as_one in (*(_as_an_entry, _as_a_change)[:: 1 if prefers_an_entry else -1], _as_a_count, _as_a_rule):
        if reading := as_one(asked):
            return reading
    left = without(" ".join(asked.misses.fewest), _MOODS) or without(asked.text, f"{_MOODS}|pergame")
    raise NotUnderstood(list(dict.fromkeys(map(terms.as_typed, left.split()))))
