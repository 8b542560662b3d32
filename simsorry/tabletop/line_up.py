"""Decides who sits where in a game that a person plays, from the names and strategies that were given."""

from collections.abc import Sequence

from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError, quoted
from simsorry.kinds.registry import kind_of
from simsorry.strategies.base import Strategy
from simsorry.strategies.catalogue import built_in
from simsorry.strategies.specs import Named, Spec, specs_in

YOU = "you"
SOMEONE = "player"  # This is the name of every seat at a real board where nobody was named.


class Person(Strategy):
    """A person takes a seat as a strategy does, but the game waits for each of their choices."""


def _person(name: str) -> Person:
    return Person(str(Named(name, YOU)), "A person.")


def _seated(spec: Spec, at_a_table: bool) -> Spec:
    """A person is given as `you` or as NAME=you. At a real board, any name is a person."""
    if isinstance(spec, Named):
        name, word = str(spec), spec.spec
    elif isinstance(spec, str):
        name, _, word = spec.rpartition("=")
    else:
        return spec
    if isinstance(word, str) and word.strip().lower() == YOU:
        return _person(name or YOU)
    return _person(spec) if at_a_table and not name else spec


def _is_a_first_name(spec: Spec) -> bool:
    return isinstance(spec, str) and spec.isalpha() and spec.istitle() and spec.lower() not in built_in()


def line_up(given: Sequence[Spec] | Spec | None, rules: Ruleset, at_a_table: bool, has_position: bool) -> list[Spec]:
    """If no person is named, one takes the first seat. A single opponent fills every seat that the rules insist on."""
    seated = [_seated(spec, at_a_table) for spec in specs_in([] if given is None else given)]
    people = [each for each in seated if isinstance(each, Person)]
    if at_a_table:
        if len(people) < len(seated) or len(people) == 1:
            raise InputError("at a --table every seat is a person's; give a name for each seat, or none")
        return seated or [_person(SOMEONE)]
    if len(seated) > 1 and all(map(_is_a_first_name, seated)):
        raise InputError(f"{quoted(seated[0])} is no strategy; seat people as NAME=you, or follow a board with --table")
    if not people:
        seated = [_person(YOU), *(seated or [kind_of(rules).judge])]
    has_one_opponent = [isinstance(each, Person) for each in seated] == [True, False]
    if has_one_opponent and not has_position and (rules.players_chosen or rules.teams):
        seated += [seated[1]] * (rules.players - 2)
    return seated
