"""What a condition means: random ones against plain Python, and those that could be misread."""

import json
import math
import operator
import random
import re
import tomllib
from fractions import Fraction
from functools import cache

import pytest
from helpers import ROOT, SHORT

import simsorry
from simsorry import InputError
from simsorry.cli import terminal
from simsorry.core.seats import COLOURS
from simsorry.games.columns import ACTION_NAMES
from simsorry.move_counts import database
from simsorry.move_counts.conditions import read_condition, read_grouping
from simsorry.stats.intervals import Estimate
from simsorry.wording.json_forms import plain

FEW = {"settings": SHORT, "games": 200}
WORDS = {
    "card": ["1", "2", "3", "4", "5", "7", "8", "10", "11", "12", "sorry", ""],
    "action": ACTION_NAMES,
    "colour": COLOURS,
    "strategy": ["greedy"],
}
SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
DIVISIONS = {"/": operator.truediv, "//": operator.floordiv, "%": operator.mod}
ORDERS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, ">=": operator.ge}


@cache
def moves():
    """Some of these games are cut off, so that there are nulls."""
    table = simsorry.simulate(settings={"max_turns": 223}, games=12, save=False).trace(pace=7).read_all()
    assert 0 < table["winner"].null_count < len(table)
    return table.take(list(range(0, len(table), 17)))


def values_of(expression):
    return database.queried(f"SELECT {expression.sql} FROM moves", moves())[0].to_pylist()


def applied(form, function, *parts):
    """A part is its text and a function of a row. As in SQL, a null among the parts makes the result null."""

    def value(row):
        values = [part[1](row) for part in parts]
        return None if None in values else function(*values)

    return form.format(*(part[0] for part in parts)), value


def constant(value):
    return repr(value), lambda row: value


def column(name):
    return name, operator.itemgetter(name)


def choice(test, first, second):
    return f"if({test[0]}, {first[0]}, {second[0]})", lambda row: (first if test[1](row) else second)[1](row)


def joined(word, first, second):
    def value(row):
        values, decisive = {first[1](row), second[1](row)}, word == "or"
        return decisive if decisive in values else None if None in values else not decisive

    return f"({first[0]} {word} {second[0]})", value


def a_number(rng, depth):
    if not depth:
        names, numbers = ["lead", "turn", "minutes", "winner", "bumped"], [0, 2, -3, 7, 50, 2.5, -0.25, 1e3]
        return rng.choice([*map(column, names * 2), *map(constant, numbers)])
    a, b = (a_number(rng, rng.randrange(depth)) for _ in range(2))
    sign, division = rng.choice(list(SIGNS)), rng.choice(list(DIVISIONS))
    name, function = rng.choice([("abs", abs), ("floor", math.floor), ("ceil", math.ceil), ("-", operator.neg)])
    makers = [
        lambda: applied(f"({{}} {sign} {{}})", SIGNS[sign], a, b),
        *[lambda: applied(f"({{}} {division} {{}})", lambda x, y: DIVISIONS[division](x, y) if y else None, a, b)] * 3,
        lambda: applied(f"({name}({{}}))", function, a),
        lambda: applied("({} + {})", operator.add, a_truth(rng, depth - 1), a),
        lambda: choice(a_truth(rng, depth - 1), a, b),
        lambda: (f"coalesce({a[0]}, {b[0]})", lambda row: (b if a[1](row) is None else a)[1](row)),
    ]
    return rng.choice(makers)()


def a_truth_about_text(rng, depth):
    name, word = rng.choice([("action", "Forward"), ("action", "PASS"), ("card", "Sorry"), ("colour", "rEd")])
    text = column(name)
    if depth:
        text, word = choice(a_truth(rng, depth - 1), text, constant("Other")), rng.choice([word, "OTHER"])
    if rng.random() < 0.5:
        return applied(f"({{}} = '{word}')", lambda value: value.lower() == word.lower(), text)
    return applied(f"({{}} not like '_{word[1:3]}%')", lambda value: value[1:3].lower() != word[1:3].lower(), text)


def a_truth(rng, depth):
    if not depth:
        return rng.choice([column("slid"), column("mover_wins"), a_truth_about_text(rng, 0)])
    a, b = (a_number(rng, rng.randrange(depth + 1) // 2 + (depth > 2)) for _ in range(2))
    order, first = rng.choice(list(ORDERS)), a_truth(rng, depth - 1)
    makers = [
        *[lambda: applied(f"({{}} {order} {{}})", ORDERS[order], a, b)] * 2,
        lambda: applied("({} between -2 and 30.5)", lambda x: -2 <= x <= 30.5, a),
        lambda: applied("({} not in (0, 2, 2.5))", lambda x: x not in (0, 2, 2.5), a),
        lambda: applied("(not {})", operator.not_, first),
        lambda: (f"({first[0]} is not true)", lambda row: first[1](row) is not True),
        lambda: (f"({a[0]} is null)", lambda row: a[1](row) is None),
        lambda: joined(rng.choice(["and", "or"]), first, a_truth(rng, depth - 1)),
        lambda: a_truth_about_text(rng, depth),
    ]
    return rng.choice(makers)()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_random_conditions_and_groups_mean_what_they_do_in_python(seed):
    rng, rows = random.Random(seed), moves().to_pylist()
    for _ in range(60):
        text, value = a_truth(rng, 3)
        assert values_of(read_condition(text, "it", WORDS)) == list(map(value, rows)), text
        text, value = a_number(rng, 3)
        expected = [None if each is None else pytest.approx(each, rel=1e-12, abs=1e-9) for each in map(value, rows)]
        assert values_of(read_grouping(text, WORDS)) == expected, text


@pytest.mark.parametrize("divisor", ["0.1", "-0.3", "0.05"])
def test_a_typed_decimal_divides_as_it_does_on_paper(divisor):
    pairs = [divmod(Fraction(lead, 10), Fraction(divisor)) for lead in moves()["lead"].to_pylist()]
    assert values_of(read_grouping(f"lead / 10 // {divisor}", WORDS)) == [whole for whole, _ in pairs]
    assert values_of(read_grouping(f"lead / 10 % {divisor}", WORDS)) == [float(rest) for _, rest in pairs]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("minutes // 10 = 1", "minutes >= 10 and minutes < 20"),
        ("lead // 50 = -1", "lead between -50 and -1"),
        ("lead % 2 = 1", "abs(lead) % 2 = 1"),
        ("action like 'FOR%'", "action = 'forward'"),
        ("action not ilike 'For%'", "action <> 'forward'"),
        ("if(bumped > 0, action, 'other') = 'Other'", "bumped = 0"),
        ("coalesce(card, 'none') = 'Sorry!'", "card = 'sorry'"),
        ("if(slid, card, 'none') = 7", "slid and card = 7"),
        ("turn * 1e6 * 1e6 > 3e13", "turn > 30"),
        ("turn * 1000000 * 1000000 > 30000000000000", "turn > 30"),
        ("bumped", "bumped > 0"),
        ("slid = 1", "slid"),
        ("turn::bool and slid is true", "slid"),
        ("round(minutes, seat) > 9", "if(seat = 0, round(minutes), round(minutes, 1)) > 9"),
        ("pawns[floor(seat / 2) + 1] < 9", "pawns[1] < 9"),
    ],
)
def test_two_wordings_count_alike(typed, meant):
    found, expected = (simsorry.count(where, **FEW).to_dict() for where in (typed, meant))
    assert 0 < found["matches"] == expected["matches"] < found["moves"]


def groups_by(by, **more):
    return [group["value"] for group in simsorry.count("true", by=by, **FEW, **more).to_dict()["groups"]]


def test_groups_are_those_that_were_asked_for():
    assert json.dumps(groups_by("lead // 50 * 50")) == "[-100, -50, 0, 50]"
    assert groups_by("minutes % 1", pace=10) == pytest.approx([sixths / 6 for sixths in range(6)])
    assert groups_by("if(action = 'back', action, 'Other')") == ["back", "Other"]
    assert json.dumps(groups_by("lead * 0.0")) == "[0.0]"


@pytest.mark.parametrize(
    ("where", "says"),
    [
        ("card = 7 or 11", r"11 is neither true nor false; .* card in \(7, 11\)"),
        ("card = 'sorry' or '7'", "neither true nor false"),
        ("card in (7 or 11)", "neither true nor false"),
        ("winner", "winner is neither true nor false"),
        ("not seat", "seat is neither"),
        ("winner is true", "winner is neither"),
        ("if(rank, slid, started)", "rank is neither"),
        ("slid and turn - 5", "a number is neither"),
        ("bumped = true", "bumped cannot be compared with true"),
        ("winner = mover_wins", "cannot be compared"),
        ("card = true", "cannot be compared"),
        ("slid > 2", "cannot be compared"),
        ("slid in pawns", "cannot be compared"),
        ("winner not in (0, null)", "IS NULL"),
        ("winner > null", "IS NULL"),
        ("lead between -10 and -50", "between -50 and -10"),
        ("pawns[1.5] = 0", "whole number"),
        ("round(minutes, 0.5) = 0", "whole number"),
        ("if(slid, action, turn) = 1", "results of one kind"),
        ("if(slid, action, 'other') = 'forwrd'", "did you mean 'forward'"),
        ("turn * 1e308 * 10 - turn * 1e308 * 10 > 0", "too large"),
    ],
)
def test_what_could_mean_another_condition_is_refused(where, says):
    with pytest.raises(InputError, match=says):
        simsorry.count(where, games=2)


@pytest.mark.parametrize(("where", "says"), [("bumped", "taken as bumped > 0"), ("action like 'for*'", "Nothing here")])
def test_a_doubtful_reading_is_told(cli, where, says):
    assert says in cli("count --games 2", where).err


def test_json_never_holds_nan_or_infinity(cli, capsys):
    status, out, err = cli("count true --games 2 --json --by 'turn * 1e308 * 10'")
    assert (status, out, "too large" in err) == (2, "", True)
    assert plain(Estimate(1.0, 0.0, math.inf)) == {"value": 1, "low": 0, "high": None}
    with terminal.stdout_kept_clean():
        terminal.show_json({"weights": [math.nan, -math.inf, 1.5]})
    assert json.loads(capsys.readouterr().out) == {"weights": [None, None, 1.5]}


@pytest.mark.parametrize(("old", "new"), [('"literal"', '"value"'), ('"COLUMN_REF"', '"COLUMN"'), ('"node"', '"root"')])
def test_a_tree_that_cannot_be_read_is_not_blamed_on_the_user(cli, monkeypatch, old, new):
    class Renaming:
        loads = staticmethod(lambda text: json.loads(text.replace(old, new)))

    monkeypatch.setattr(database, "json", Renaming)
    status, _, err = cli("count 'bumped > 0' --games 2")
    assert (status, err.count("\n")) == (1, 1)
    assert re.search(r"cannot read the parse tree of DuckDB \d.*pip install", err)


def test_duckdb_is_bounded_to_the_versions_whose_trees_are_known():
    assert database.KNOWN_VERSIONS in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
