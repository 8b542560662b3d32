"""The reading of a question about a change of rules. Every clause must be read whole, as exactly one change."""

from collections.abc import Iterator
from functools import cache

from simsorry.kinds.board import BoardRules
from simsorry.question_parsing.abilities import ability_meant
from simsorry.question_parsing.amounts import Changes, amount_meant, deck_meant
from simsorry.question_parsing.frames import fits, has, the_only
from simsorry.question_parsing.house_rules import house_rule_meant

_CLAUSES = "clauses=(TERM+)"
_THEN = "(what_then|happens|what effect|effect game)"
_IF = "(when|with)"
_UNDER = f"({_IF} {_CLAUSES}|lacking=(without TERM+))"
# These frames ask for the effect of some clauses. The answer to any change covers all that they ask about.
_QUESTIONS = (
    f"(whatif|{_THEN} {_IF}) {_CLAUSES}",
    f"(whatif|relative play|at relative) {_CLAUSES} {_THEN}",
    f"(when)? {_CLAUSES} {_THEN}",
    f"what? effect {_CLAUSES}",
    f"(how GAME (effect|play)|howlong GAME (take|last)?|matter) {_UNDER}",
    f"what difference make when {_CLAUSES}",
    f"((GAME? much?|howmuch) (faster|shorter|longer) GAME?|more (luck|skill)) {_UNDER}",
    f"(how|what) {_CLAUSES} effect (things|GAME)?",
    f"a? {_CLAUSES} (reward skill|make GAME (more skill|faster|shorter|longer))",
)


def _clause_meant(clause: str, rules: BoardRules) -> Changes | None:
    return the_only(meant(clause, rules) for meant in (amount_meant, deck_meant, ability_meant, house_rule_meant))


def _borrows_the_verb(first: str, rest: str) -> bool:
    """Says whether `rest`, the text after the clause `first`, relies on that clause's verb and cannot be read alone.

    In "add two 7s and three 8s", the second clause on its own would leave the deck with three 8s.
    """
    if has(first, "add|remove|take|lost|increase|decrease|double|halve|twice_as_many|half_as_many"):
        return has(rest, "^only? (N|a|CARD|teams)") and not has(rest, "^N (more|less)")
    return has(first, "(not|without) TERM* (CARD|slide)$") and has(rest, "^(CARD|teams)")


def _are_at_odds(changes: Changes) -> bool:
    """Says whether one change removes a card that another alters, in which case the question has been misread."""
    gone = [key.removesuffix("copies") for key, value in changes.items() if key.endswith(".copies") and not value]
    return any(key.startswith(card) and not key.endswith(".copies") for card in gone for key in changes)


def _readings(text: str, rules: BoardRules) -> list[Changes]:
    """Gives the changes that the text asks for, once for each way in which it can be cut into whole clauses."""

    @cache
    def from_term(first: int) -> list[Changes]:
        found = [meant] if (meant := _clause_meant(" ".join(terms[first:]), rules)) else []
        for at in range(first + 1, len(terms) - 1):
            if terms[at] in ("and", "but") or (
                terms[at] == "with" and terms[at - 1] in ("teams", "in_teams", "player")
            ):
                clause, rest = " ".join(terms[first:at]), " ".join(terms[at + 1 :])
                if not _borrows_the_verb(clause, rest) and (meant := _clause_meant(clause, rules)):
                    found += [meant | more for more in from_term(at + 1) if not meant.keys() & more.keys()]
        return found

    terms = text.split()
    return from_term(0)


def _clauses_asked_about(text: str) -> Iterator[str]:
    for frame in _QUESTIONS:
        # "What happens if you have to bump" may be about a position under the rules as they are.
        if (found := fits(frame, text)) and not has(text, "^happens (when TERM* (you|can|must)|with CARD)"):
            yield found["clauses"] or found["lacking"]
    if fits("what difference (more|fifth) #1 make", text):
        yield "not fifth #1"


def changes_meant(text: str, rules: BoardRules) -> Changes | None:
    # Such a rule would treat the players differently, which no setting can do.
    if has(text, "my") or (has(text, "you") and has(text, "their")):
        return None
    changes = the_only(each for clauses in _clauses_asked_about(text) for each in _readings(clauses, rules))
    if not changes or _are_at_odds(changes):
        return None
    return dict(sorted(changes.items(), key=lambda change: change[0] not in ("players", "pawns", "hand")))
