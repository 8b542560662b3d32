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
    """A person in a line-up. They take a seat as a strategy does, but the game waits for each of their choices."""


def _person(name: str) -> Person:
    return Person(str(Named(name, YOU)), "A person.")


def _seated(spec: Spec, on_a_real_board: bool) -> Spec:
    """Gives a `Person` if an entry of the line-up names a person, and otherwise gives the entry, `spec`, unchanged.

    A person is written as `you` or NAME=you, or as a bare name when a game on a real board is followed.
    """
    if isinstance(spec, Named):
        name, word = str(spec), spec.spec
    elif isinstance(spec, str):
        name, _, word = spec.rpartition("=")
    else:
        return spec
    if isinstance(word, str) and word.strip().lower() == YOU:
        return _person(name or YOU)
    return _person(spec) if on_a_real_board and not name else spec


def _is_a_first_name(spec: Spec) -> bool:
    return isinstance(spec, str) and spec.isalpha() and spec.istitle() and spec.lower() not in built_in()


def line_up(
    given: Sequence[Spec] | Spec | None, rules: Ruleset, on_a_real_board: bool, has_position: bool
) -> list[Spec]:
    """Gives the person or strategy for each seat, from those that the user named.

    If no person is named, one takes the first seat. A single opponent fills all the other seats if the rules fix the
    number of players, unless the game begins from a typed position (`has_position`).
    """
    seated = [_seated(spec, on_a_real_board) for spec in specs_in([] if given is None else given)]
    people = [each for each in seated if isinstance(each, Person)]
    if on_a_real_board:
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
