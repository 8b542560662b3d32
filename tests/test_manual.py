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


# Each sample is named by its page and by words that only it has, and then comes the command that printed it.
# The samples with `fitted` in them are left out, since tests make only tiny fits.
SAMPLES = [
    ("docs/tutorial.md", "Read as:", 'ask "do I need an exact count to get home" --games 24'),
    ("docs/questions.md", "was not understood, but", 'ask "can you bump your partner"'),
    ("docs/rules.md", "$ simsorry board", "board"),
    ("docs/commands.md", "$ simsorry advise", 'advise "red:S,S,14,z2 yellow:S,40,41,H" --turn red --card 7'),
    *(
        pytest.param(*each, marks=pytest.mark.slow)
        for each in [
            ("README.md", "$ simsorry ask", 'ask "do I need an exact count to get home"'),
            ("docs/questions.md", "No. In classic", 'ask "can you slide on your own colour"'),
            ("docs/commands.md", "wins  ", "run greedy random --games 1M"),
            ("docs/count.md", "It happens in", "count \"action = 'pass'\" --given \"card = 'sorry'\""),
        ]
    ),
]


@pytest.mark.parametrize(("page", "words", "command"), SAMPLES)
def test_a_sample_of_output_is_what_its_command_prints(page, words, command, cli):
    [sample] = [block for block in re.findall(r"```text\n(.*?)```", (ROOT / page).read_text(), re.S) if words in block]
    printed = " ".join(cli(command).out.split())
    lines = [" ".join(line.split()).removesuffix("...") for line in sample.splitlines() if not line.startswith("$ ")]
    assert [line for line in lines if line.strip() not in printed] == []
