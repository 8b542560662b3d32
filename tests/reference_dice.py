"""The plain reference for a roll of two dice. It builds on reference.py, and shares nothing with the engine."""

from dataclasses import dataclass, replace

import reference


@dataclass(frozen=True)
class Roll:
    dice: tuple
    is_double: bool
    has_four: bool
    is_unused: bool = True
    bonuses: tuple = ()
    due: int = 0  # This bonus is played before anything else.
    barred: tuple = ()

    @property
    def is_over(self):
        return not (self.dice or self.bonuses or self.due)


def rolled(rules, position, colour, one, two):
    has_four = rules.undersides and one == two and "S" not in position[colour]
    return Roll((one, two, 7 - one, 7 - two) if has_four else (one, two), one == two, has_four)


def without(counts, count):
    return counts[: counts.index(count)] + counts[counts.index(count) + 1 :]


def forwards(rules, position, colour, count, roll):
    """Each way to move a pawn by the count, as (position after it, the squares that it goes from and to)."""
    for at, pawn in {at: pawn for pawn, at in enumerate(position[colour]) if at not in ("S", "H")}.items():
        for path in reference.forward_paths(rules, colour, at, count):
            if (at, path[-1]) != roll.barred and (after := reference.travel(rules, position, colour, pawn, path)):
                yield after, (at, path[-1])


def starts(rules, position, colour, roll):
    """Each way to start a pawn, as (count, position after it, the dice that are left)."""
    uses = {count: without(roll.dice, count) for count in roll.dice}
    if roll.is_unused and not roll.has_four:
        uses[sum(roll.dice)] = ()
    if "S" in position[colour]:
        entry = reference.own_square(rules, colour, rules.board.entry)
        after = reference.travel(rules, position, colour, position[colour].index("S"), [entry])
        starting = [card.forward for card in rules.deck if card.start]
        yield from ((count, after, left) for count, left in uses.items() if after and count in starting)


def rewarded(rules, position, colour, after, roll, is_by_a_die, journey=()):
    """The roll with the bonuses that this move earns, and with its memory of a blockade."""
    if after.bumps > position.bumps and rules.bump_bonus:
        is_due = is_by_a_die and roll.has_four
        roll = (
            replace(roll, due=rules.bump_bonus) if is_due else replace(roll, bonuses=(*roll.bonuses, rules.bump_bonus))
        )
    if reference.at_home(rules, after, colour) > reference.at_home(rules, position, colour) and rules.home_bonus:
        roll = replace(roll, bonuses=(*roll.bonuses, rules.home_bonus))
    if (
        journey
        and reference.is_a_blockade(rules, position, colour, journey[0])
        and not reference.is_home(rules, journey[1])
    ):
        roll = replace(roll, barred=journey)
    return replace(roll, is_unused=False)


def outcomes(rules, position, colour, roll):
    """Each option of the roll's next step as (count, position after it, roll after it). The count of a pass is None."""
    if roll.due:
        uses, passed = {roll.due: replace(roll, due=0)}, replace(roll, due=0)
    elif roll.dice:
        uses, passed = {n: replace(roll, dice=without(roll.dice, n)) for n in roll.dice}, replace(roll, dice=())
    else:
        uses, passed = (
            {n: replace(roll, bonuses=without(roll.bonuses, n)) for n in roll.bonuses},
            replace(roll, bonuses=()),
        )
    is_by_a_die = bool(roll.dice and not roll.due)
    moves = [
        (count, after, rewarded(rules, position, colour, after, left, is_by_a_die, journey))
        for count, left in uses.items()
        for after, journey in forwards(rules, position, colour, count, roll)
    ]
    started = [
        (count, after, rewarded(rules, position, colour, after, replace(roll, dice=left), True))
        for count, after, left in (starts(rules, position, colour, roll) if is_by_a_die else ())
    ]
    return (started if started and rules.must_start else moves + started) or [(None, position, passed)]


def first_options(rules, position, colour, names):
    """The options of a fresh roll, as `reference.options` gives those of a card."""
    counts = {card.name: card.forward for card in rules.deck}
    name_of = {count: name for name, count in counts.items()}
    roll = rolled(rules, position, colour, *(counts[name] for name in names))
    found = outcomes(rules, position, colour, roll)
    return [(name_of.get(count), count is not None, reference.show(after)) for count, after, _ in found]
