"""Tables of the manual that are made from the code. `RECORD=1` rewrites them."""

import os
import re
from itertools import groupby

import pytest
from helpers import ROOT

from simsorry.core.setting_text import value_text
from simsorry.games.columns import COLUMNS
from simsorry.kinds.board.settings.house_rules import SETTINGS
from simsorry.kinds.board.words.rulings import setting_in_words, values_of


def settings_table():
    rows = ["| setting | value | means |", "|---|---|---|"]
    for name, setting in SETTINGS.items():
        readings = [(f"`{value_text(value)}`", setting_in_words(name, value)) for value in values_of(name)]
        if not readings:
            low, high = setting.metadata["range"]
            readings = [(str(setting.default), setting_in_words(name, setting.default))]
            readings.append((f"N, {low} to {high:,}", setting_in_words(name, "N")))
        rows += [f"| {'' if at else f'`{name}`'} | {value} | {words} |" for at, (value, words) in enumerate(readings)]
    return rows


def columns_table():
    alike = groupby(COLUMNS, lambda name: COLUMNS[name].holds)
    rows = [f"| {', '.join(f'`{name}`' for name in names)} | {holds} |" for holds, names in alike]
    return ["| column | holds |", "|---|---|", *rows]


@pytest.mark.parametrize(("page", "table"), [("rules.md", settings_table), ("count.md", columns_table)])
def test_a_table_is_that_of_the_code(page, table):
    path, rows = ROOT / "docs" / page, table()
    text, found = re.subn(rf"{re.escape(rows[0])}\n(\|.*\n)*", lambda _: "\n".join(rows) + "\n", path.read_text())
    if os.environ.get("RECORD"):
        path.write_text(text)
    assert (found, text) == (1, path.read_text())
