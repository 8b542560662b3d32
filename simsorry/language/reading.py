"""A question in plain words, as an entry of the catalogue, a change, a count or a rule, with its table."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.kinds.board import BoardRules, as_board
from simsorry.language.changes import changes_meant
from simsorry.language.entries import entry_meant
from simsorry.language.events import event_meant
from simsorry.language.facts import Event
from simsorry.language.frames import cards_in, fits, has, numbers_in, spans
from simsorry.language.lookups import rule_meant
from simsorry.language.terms import Terms, terms_of
from simsorry.rules.loading import load_rules

_MOST_TABLE_PHRASES = 5
_MOST_TERMS_SEARCHED = 20
_NEXT = "(?=$|often|odds|how|howlong|howmany|howmuch|what|whatif|which)"
_A_GAME = "(with|for)? a?"
# These phrases say at what table a question is asked. "Swap with two players" and the like say something else.
_TABLE = {
    "edition": "(with|for|(when YOU)? play)? (a game)? sorry? EDITION sorry? (edition|rule|game)*",
    "players": f"(with|for) only? N player|{_A_GAME} N player game|when (we have)? only? N player play? {_NEXT}",
    "pawns": f"(with|when (we|everyone) have) only? N pawn (each|apiece)|{_A_GAME} N pawn game"
    "|(with|when everyone have) N pawn",
    "hand": "(with|when everyone have) (a? hand N card?|N card hand)|when everyone hold N card",
    "teams": "(when (we|you) play)? in_teams|a? team game",
    "sizes": "with N* N (or|and) N player",
    "strategy": "with expert player?",
}
_OF_THE_WHOLE_GAME = "(game|take|last|edge|luck|skill|fair|N (minute|turn|player))"
_WITH_ASSUMED_FACTS = ("rivals", "modern", "fire-and-ice", "trouble", "express")


class NotUnderstood(Exception):
    def __init__(self, words: list[str]) -> None:
        self.words = words


@dataclass(frozen=True)
class Reading:
    """One of `entry`, `changes`, `event` and `rule` is set."""

    edition: str | None = None
    table: dict[str, Any] = field(default_factory=dict)  # The question is asked under these settings.
    strategy: str | None = None
    entry: str | None = None
    changes: dict[str, Any] | None = None
    event: Event | None = None
    sizes: tuple[int, ...] = ()  # These are the numbers of players, if the event is counted at several.
    rule: str | None = None


def _edition_in(text: str) -> str | None:
    named = sorted({term[1:].replace("_", "-") for term in text.split() if term.startswith("@")})
    if len(named) > 1:
        raise NotUnderstood(named)
    return named[0] if named else None


def _is_about_the_table(key: str, before: str, phrase: str) -> bool:
    if key == "players" and fits("for only? N player", phrase):  # A house rule "for two players" may be for some.
        return not has(before, "whatif")
    if fits("with (only? N player|expert player?)", phrase):
        return not has(before, "(swap|swapped|split) CARD?$")
    if key in ("pawns", "hand") and has(before, "(player|someone|anyone|people|opponent)$"):
        return has(phrase, "each|apiece|everyone|game")
    if key == "pawns" and fits("with N pawn", phrase):  # Elsewhere they may be the pawns that move, or that are left.
        return not before or has(before, f"{_OF_THE_WHOLE_GAME}$")
    return True


def _table_phrases(text: str) -> list[tuple[str, int, int]]:
    found = [
        (key, first, end)
        for key, frame in _TABLE.items()
        for first, end in spans(frame, text)
        if _is_about_the_table(key, text[:first].strip(), text[first:end].strip())
    ]
    return sorted(found, key=lambda phrase: phrase[1])


def _with_phrase(setting: Reading, key: str, phrase: str) -> Reading | None:
    if key == "edition":
        return setting
    if key == "strategy":
        return replace(setting, strategy="expert")
    if key == "sizes":
        return None if setting.sizes else replace(setting, sizes=tuple(sorted(set(numbers_in(phrase)))))
    value = True if key == "teams" else numbers_in(phrase)[0]
    return replace(setting, table=setting.table | {key: value}) if setting.table.get(key, value) == value else None


def _what_may_stay(phrase: str) -> tuple[str | None, ...]:
    """None stands for the phrase as it is. "A game of Trouble" may also be the subject, and so leave "a game"."""
    if has(phrase, "a TERM* game"):
        return (None, "", "a game ")
    return (None, "", "game ") if has(phrase, "game|EDITION") else (None, "")


def _at_each_table(text: str) -> Iterator[tuple[str, Reading]]:
    """Gives the text with some phrases about the table taken out, the fewest first.

    "With two players" is the change in "what if we play with two players", and the table in most other questions. So
    a phrase is taken for the table only if the question cannot be read with it.
    """
    phrases = _table_phrases(text)
    if len(phrases) > _MOST_TABLE_PHRASES:
        return
    choices = [_what_may_stay(text[first:end].strip()) for _, first, end in phrases]
    for left in sorted(product(*choices), key=lambda left: len(left) - left.count(None)):
        setting: Reading | None = Reading(_edition_in(text))
        pieces, at = list[str](), 0
        for (key, first, end), stays in zip(phrases, left, strict=True):
            if stays is not None:
                setting = _with_phrase(setting, key, text[first:end].strip()) if setting and first >= at else None
                pieces, at = [*pieces, text[at:first], stays], end
        if setting:
            yield "".join([*pieces, text[at:]]).strip(), setting


def _on_a_board(rules: Ruleset) -> BoardRules:
    """The words for rules are those of the board games, so for another kind of game they are read as if for classic.

    The question is still asked of the game's own rules, which then refuse a change or a look-up that they lack.
    """
    if isinstance(rules, BoardRules):
        return rules
    return as_board(load_rules("classic", players=min(rules.players, 4), max_turns=rules.max_turns))


def _as_an_entry(text: str, setting: Reading, base: Ruleset) -> Reading | None:
    name, players = entry_meant(text), setting.table.get("players")
    elsewhere = {key: value for key, value in setting.table.items() if key != "players"}
    if not name or setting.sizes or setting.strategy:
        return None
    if name == "card-worth" and not set(cards_in(text)) <= set(base.card_names):
        return None
    if (
        name == "leave-start" and _on_a_board(base).start_on_entry
    ):  # The entry waits for a first move, which there needs no start.
        return None
    if name == "assumptions":
        has_one = setting.edition in _WITH_ASSUMED_FACTS
        return replace(setting, edition=None, entry=f"{setting.edition}-assumptions") if has_one else None
    if name == "seats" and players == 3:
        return replace(setting, table=elsewhere, entry="three-seats")
    if name == "players":
        sizes = set(numbers_in(text)) | ({players} if players else set())
        if players and has(text, "N|less|more"):
            return None
        if not sizes <= {2, 3, 4}:
            return replace(setting, table=elsewhere, entry="six-players") if sizes <= {4, 5, 6} else None
    return replace(setting, entry="first" if name == "seats" else name)


def _as_a_change(text: str, setting: Reading, base: Ruleset) -> Reading | None:
    if setting.sizes or setting.strategy:
        return None
    changes = changes_meant(text, _on_a_board(load_rules(base, **setting.table)))
    return replace(setting, changes=changes) if changes and not changes.keys() & setting.table.keys() else None


def _as_a_count(text: str, setting: Reading, base: Ruleset) -> Reading | None:
    if found := spans("^what? often a? expert player?", text):
        who = "a player" if has(text, "often a expert") else "people"
        text, setting = f"often {who} {text[found[0][1] :]}", replace(setting, strategy="expert")
    event = event_meant(text, load_rules(base, **setting.table))
    if not event or (setting.sizes and "players" in setting.table):
        return None
    lacking = [
        card
        for card in cards_in(" ".join(text[a:b] for a, b in spans("ANY_OF_CARDS", text)))
        if card not in base.card_names
    ]
    if lacking:
        raise NotUnderstood(lacking)
    depends_on_size = "rank" in f"{event}" or "winner =" in event.where or "colour" in f"{event}"
    return None if setting.sizes and depends_on_size else replace(setting, event=event)


def _as_a_rule(text: str, setting: Reading, base: Ruleset) -> Reading | None:
    if setting.sizes or setting.strategy:
        return None
    topic = rule_meant(text, _on_a_board(base))
    return replace(setting, rule=topic) if topic else None


def _reading(text: str, base: Ruleset) -> Reading | None:
    # "Roll a 2" is about one of the dice games, and the question does not say which.
    if base.noun == "card" and has(text, "roll CARD|CARD get? roll|die|face") and isinstance(base, BoardRules):
        return None
    tables, refusals = list(_at_each_table(text)), []
    for as_one in (_as_an_entry, _as_a_change, _as_a_count, _as_a_rule):
        for rest, setting in tables:
            try:
                if reading := as_one(rest, setting, base):
                    return reading
            except InputError as refusal:  # This table makes no game, but "can you play with six" is still a question.
                refusals.append(refusal)
    if refusals:
        raise refusals[0]
    return None


def _in_the_way(terms: Terms, base: Ruleset) -> list[str]:
    """Finds one or two terms, after the first, without which the rest would be read. Otherwise it gives them all."""
    every = terms.text.split()
    if len(every) <= _MOST_TERMS_SEARCHED:
        for length in (1, 2):
            for at in reversed(range(1, len(every) - length + 1)):
                with suppress(InputError, NotUnderstood):
                    if _reading(" ".join(every[:at] + every[at + length :]), base):
                        return [" ".join(map(terms.as_typed, every[at : at + length]))]
    return [" ".join(map(terms.as_typed, every))] if every else []


def edition_named(question: str) -> str | None:
    return _edition_in(terms_of(question).text)


def names_a_token(question: str) -> bool:
    return has(terms_of(question).text, "ice|iced|fire|companion")


def read(question: str, base: Ruleset) -> Reading:
    """`base` is the edition that it names, or else the rules that it is asked under."""
    terms = terms_of(question)
    if terms.unknown:
        raise NotUnderstood(list(terms.unknown))
    if reading := _reading(terms.text, base):
        return reading
    raise NotUnderstood(_in_the_way(terms, base))
