"""The reading of a whole question as an entry of the catalogue, a change of rules, a count or a rule to look up.

A question may also have *premises*: phrases such as "with two players" that say in what game it is asked.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.kinds.board import BoardRules, as_board
from simsorry.question_parsing.changes import changes_meant
from simsorry.question_parsing.entries import entry_meant
from simsorry.question_parsing.events import event_meant
from simsorry.question_parsing.facts import Event
from simsorry.question_parsing.frames import cards_in, fits, has, numbers_in, spans
from simsorry.question_parsing.lookups import rule_meant
from simsorry.question_parsing.terms import Terms, terms_of
from simsorry.rules.loading import load_rules

_MOST_PREMISES = 5
_MOST_TERMS_SEARCHED = 20
_NEXT = "(?=$|often|odds|how|howlong|howmany|howmuch|what|whatif|which)"
_A_GAME = "(with|for)? a?"
# These are the frames of premises. `_is_a_premise` rules out such uses as "swap with two players".
_PREMISES = {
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
_WITH_ASSUMED_FACTS = (
    "rivals",
    "modern",
    "fire-and-ice",
    "trouble",
    "express",
    "ludo",
    "ludo-stars",
    "shakin",
    "revenge",
    "sliders",
)


class NotUnderstood(Exception):
    """The error for a question that cannot be read. `words` lists the words that kept it from being understood."""

    def __init__(self, words: list[str]) -> None:
        self.words = words


@dataclass(frozen=True)
class Reading:
    """What a question was understood to ask, and under which edition, settings and strategy.

    A complete reading has one of `entry` (a ready-made question), `changes` (of the rules), `event` (something to
    count) and `rule` (a rule to look up).
    """

    edition: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)  # The question is asked under these settings.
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


def _is_a_premise(key: str, before: str, phrase: str) -> bool:
    # A house rule "for two players" may be meant for just two of them.
    if key == "players" and fits("for only? N player", phrase):
        return not has(before, "whatif")
    if fits("with (only? N player|expert player?)", phrase):
        return not has(before, "(swap|swapped|split) CARD?$")
    if key in ("pawns", "hand") and has(before, "(player|someone|anyone|people|opponent)$"):
        return has(phrase, "each|apiece|everyone|game")
    # Anywhere else, these may be the pawns that move or that are left.
    if key == "pawns" and fits("with N pawn", phrase):
        return not before or has(before, f"{_OF_THE_WHOLE_GAME}$")
    return True


def _premises_in(text: str) -> list[tuple[str, int, int]]:
    found = [
        (key, first, end)
        for key, frame in _PREMISES.items()
        for first, end in spans(frame, text)
        if _is_a_premise(key, text[:first].strip(), text[first:end].strip())
    ]
    return sorted(found, key=lambda phrase: phrase[1])


def _with_phrase(premises: Reading, key: str, phrase: str) -> Reading | None:
    if key == "edition":
        return premises
    if key == "strategy":
        return replace(premises, strategy="expert")
    if key == "sizes":
        return None if premises.sizes else replace(premises, sizes=tuple(sorted(set(numbers_in(phrase)))))
    value = True if key == "teams" else numbers_in(phrase)[0]
    return (
        replace(premises, settings=premises.settings | {key: value})
        if premises.settings.get(key, value) == value
        else None
    )


def _what_may_stay(phrase: str) -> tuple[str | None, ...]:
    """Gives the texts that may be left in a question in place of a premise, a phrase such as "with two players".

    None means that the phrase stays as it is, and "" that it is removed. "A game of Trouble" may be the subject of the
    question as well as a premise, so it may leave "a game" behind.
    """
    if has(phrase, "a TERM* game"):
        return (None, "", "a game ")
    return (None, "", "game ") if has(phrase, "game|EDITION") else (None, "")


def _without_premises(text: str) -> Iterator[tuple[str, Reading]]:
    """Yields each way of removing premises, phrases that say in what game a question is asked, from `text`.

    Each result is the remaining text and a `Reading` of the removed phrases, and those that remove the fewest come
    first. "With two players" is the change in "what if we play with two players", and a premise in most other
    questions. So a phrase is taken for a premise only if the question cannot be read with it left in.
    """
    phrases = _premises_in(text)
    if len(phrases) > _MOST_PREMISES:
        return
    choices = [_what_may_stay(text[first:end].strip()) for _, first, end in phrases]
    for left in sorted(product(*choices), key=lambda left: len(left) - left.count(None)):
        premises: Reading | None = Reading(_edition_in(text))
        pieces, at = list[str](), 0
        for (key, first, end), stays in zip(phrases, left, strict=True):
            if stays is not None:
                premises = _with_phrase(premises, key, text[first:end].strip()) if premises and first >= at else None
                pieces += [text[at:first], stays]
                at = end
        if premises:
            yield "".join([*pieces, text[at:]]).strip(), premises


def _on_a_board(rules: Ruleset) -> BoardRules:
    """Gives the board rules against which a question is read: `rules`, or `classic` if they are not a board game's.

    The patterns that read questions know only the board games. The question is still asked of the game's own rules,
    which refuse a change or a look-up that they lack.
    """
    if isinstance(rules, BoardRules):
        return rules
    return as_board(load_rules("classic", players=min(rules.players, 4), max_turns=rules.max_turns))


def _as_an_entry(text: str, premises: Reading, base: Ruleset) -> Reading | None:
    name, players = entry_meant(text), premises.settings.get("players")
    elsewhere = {key: value for key, value in premises.settings.items() if key != "players"}
    if not name or premises.sizes or premises.strategy:
        return None
    if name == "card-worth" and not set(cards_in(text)) <= set(base.card_names):
        return None
    # That entry measures the wait for a first move, and a pawn that begins on the track moves without leaving Start.
    if name == "leave-start" and _on_a_board(base).start_on_entry:
        return None
    if name == "assumptions":
        has_one = premises.edition in _WITH_ASSUMED_FACTS
        return replace(premises, edition=None, entry=f"{premises.edition}-assumptions") if has_one else None
    if name == "seats" and players == 3:
        return replace(premises, settings=elsewhere, entry="three-seats")
    if name == "players":
        sizes = set(numbers_in(text)) | ({players} if players else set())
        if players and has(text, "N|less|more"):
            return None
        if not sizes <= {2, 3, 4}:
            return replace(premises, settings=elsewhere, entry="six-players") if sizes <= {4, 5, 6} else None
    return replace(premises, entry="first" if name == "seats" else name)


def _as_a_change(text: str, premises: Reading, base: Ruleset) -> Reading | None:
    if premises.sizes or premises.strategy:
        return None
    changes = changes_meant(text, _on_a_board(load_rules(base, **premises.settings)))
    return replace(premises, changes=changes) if changes and not changes.keys() & premises.settings.keys() else None


def _as_a_count(text: str, premises: Reading, base: Ruleset) -> Reading | None:
    if found := spans("^what? often a? expert player?", text):
        who = "a player" if has(text, "often a expert") else "people"
        text = f"often {who} {text[found[0][1] :]}"
        premises = replace(premises, strategy="expert")
    event = event_meant(text, load_rules(base, **premises.settings))
    if not event or (premises.sizes and "players" in premises.settings):
        return None
    lacking = [
        card
        for card in cards_in(" ".join(text[a:b] for a, b in spans("ANY_OF_CARDS", text)))
        if card not in base.card_names
    ]
    if lacking:
        raise NotUnderstood(lacking)
    depends_on_size = "rank" in f"{event}" or "winner =" in event.where or "colour" in f"{event}"
    return None if premises.sizes and depends_on_size else replace(premises, event=event)


def _as_a_rule(text: str, premises: Reading, base: Ruleset) -> Reading | None:
    if premises.sizes or premises.strategy:
        return None
    topic = rule_meant(text, _on_a_board(base))
    return replace(premises, rule=topic) if topic else None


def _reading(text: str, base: Ruleset) -> Reading | None:
    # "Roll a 2" is about one of the dice games, but these rules have cards and the question names no other.
    if base.noun == "card" and has(text, "roll CARD|CARD get? roll|die|face") and isinstance(base, BoardRules):
        return None
    variants = list(_without_premises(text))
    refusals = []
    for as_one in (_as_an_entry, _as_a_change, _as_a_count, _as_a_rule):
        for rest, premises in variants:
            try:
                if reading := as_one(rest, premises, base):
                    return reading
            # These premises make no game, but "can you play with six" is still a question.
            except InputError as refusal:
                refusals.append(refusal)
    if refusals:
        raise refusals[0]
    return None


def _in_the_way(terms: Terms, base: Ruleset) -> list[str]:
    """Finds the words to blame for a question that was not understood, and gives them as the user typed them.

    They are one or two adjacent words whose removal makes the question readable or, failing that, all of its words.
    """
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
    """Reads a question, or raises `NotUnderstood`. `base` is the edition that it names, or else the rules in force."""
    own_cards = (name for name in _on_a_board(base).card_names if not name.isdecimal() and name != "sorry")
    terms = terms_of(question, tuple(own_cards))
    if terms.unknown:
        raise NotUnderstood(list(terms.unknown))
    if reading := _reading(terms.text, base):
        return reading
    raise NotUnderstood(_in_the_way(terms, base))
