"""Tables, plots, CSV and reports, with awkward names and in a real browser."""

import csv
import io
import os
import re
from pathlib import Path

import pytest
from helpers import write
from matplotlib.figure import Figure

import simsorry
from simsorry.rules.editions import EDITIONS
from simsorry.rules.loading import load_rules

pytestmark = pytest.mark.usefixtures("with_shared_fits")

AWKWARD = ["<b>x<b>", "=1+1", "a|b", "$x^$", "[red]_y"]


@pytest.fixture
def awkward_run():
    files = [write(f"{name}.toml", f"[weights]\nbumps = {at}") for at, name in enumerate(AWKWARD)]
    rules = write("r.toml", 'name = "<b>x</b>"\npawns = 1\nassumed = ["$x^$ <i>"]')
    return simsorry.compare(files, rules=rules, games=200, out="run")


def opened(browser, path, width):
    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path(path).absolute().as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [Path(path).absolute().as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("document.images.length && [...document.images].every(image => image.naturalWidth > 0)")
    return page


@pytest.mark.slow
@pytest.mark.parametrize("edition", EDITIONS)
def test_the_report_in_a_browser(edition, browser):
    result = simsorry.report(rules=edition, settings={"max_turns": 400}, games=240, out="report.html").to_dict()
    for width in (360, 1280):
        page = opened(browser, "report.html", width)
        text = page.inner_text("body")
        assert all(finding in text for section in result["sections"] for finding in section["findings"])
        assert all(fact in text for fact in load_rules(edition).assumed)
        assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")


@pytest.mark.slow
def test_one_number_is_the_same_everywhere_and_the_command_makes_it_again(cli):
    result = cli("report --rules classic --rules retro --players 2 --games 480 --out report.md --json").json
    lengths = [
        found["estimate"]
        for section in result["sections"]
        for found in section["figures"].get("classic", ())
        if (section["title"], found["label"])
        in {("Length", "mean"), ("The number of pawns", "length with 4"), ("The number of players", "length with 2")}
    ]
    assert (
        lengths
        == [pytest.approx(simsorry.simulate(settings={"players": 2}, games=480, save=False).to_dict()["turns"])] * 3
    )
    text = Path("report.md").read_text()
    assert all(Path(picture).is_file() for picture in re.findall(r"!\[.*\]\((.*)\)", text))
    os.remove("report.md")
    assert cli(result["repeat"].removeprefix("simsorry ")).status == 0
    assert Path("report.md").read_text() == text


def test_names_stay_text_in_html(awkward_run, browser):
    simsorry.report(awkward_run, out="report.html")
    page = opened(browser, "report.html", 360)
    assert all(name in page.inner_text("body") for name in [*AWKWARD, "<b>x</b>"])
    assert page.locator("b, i").count() == 0
    assert "<b>" not in awkward_run._repr_html_()


def test_names_stay_text_in_markdown_csv_plots_and_the_terminal(awkward_run, cli):
    simsorry.report("run", out="report.md")
    text = Path("report.md").read_text()
    assert all(f"| {name} |" in text for name in ("&lt;b&gt;x&lt;b&gt;", r"a\|b", r"\$x^\$", r"\[red\]\_y"))
    safe = {name.replace("=1", "'=1") for name in AWKWARD}
    assert {row["name"] for row in csv.DictReader(io.StringIO(cli("export run").out))} == safe
    assert {row["strategy_0"] for row in csv.DictReader(io.StringIO(cli("export run --per-game").out))} == safe
    assert all(name in cli("summary run").out for name in [*AWKWARD, "<b>x</b>"])
    figure = awkward_run.plot()
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert {label.get_text().replace("\\$", "$") for label in figure.axes[0].get_yticklabels()} == set(AWKWARD)
    assert "Assumed" in figure.get_supxlabel()


def test_a_plot_draws_the_numbers_on_the_axes_given():
    run, ax = simsorry.simulate(["greedy", "random"], games=500, save=False), Figure().subplots()
    assert run.plot("win-rates", ax) is ax.figure
    table = run.summary()
    dots, _, (bars,) = ax.containers[0]
    assert list(dots.get_xdata()) == pytest.approx(list(table["win_rate"] * 100))
    assert [bar[0][0] for bar in bars.get_segments()] == pytest.approx(list(table["win_rate_low"] * 100))
    assert run.plot().get_suptitle() == "classic, 2 players, 4 pawns: 500 games, seed 0"


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "run greedy random --rules points --detail --rounds 2 --games 50",
        "run greedy random random --rotate --set max_turns=5 --games 1",
        "compare random greedy runner aggressive cautious --games 500",
        "compare expert greedy --vary deck=a.csv,b.csv --vary pawns=2,3 --games 200",
        "compare expert --against greedy --games 200",
        "sweep greedy random --vary pawns=1..6 --games 200",
        "sweep --vary cards.sorry.copies=0..8 --vary players=2..4 --games 100",
        "sweep --vary rules=classic,rivals,express --games 100",
        "ask --change jump_own=false --games 200",
        "moves 'red:S,14,z2 yellow:40,41,H' --card 11",
        "advise 'red:S,14,z2 yellow:40,41,H' --games 100",
        "board --set board.sides=2 --set board.side_length=60 --players 2 --set board.safety=30",
    ],
)
def test_results_fit_80_columns_and_can_be_drawn(command, cli, request):
    write("a.csv", "sorry,0"), write("b.csv", "sorry,8")
    suffix, start = [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")][len(command) % 3]
    outcome = cli(command, "--plot", f"plot.{suffix}")
    assert outcome.status == 0, outcome.err
    assert max(len(line) for line in outcome.out.splitlines() if not line.startswith("Saved")) <= 80
    assert Path(f"plot.{suffix}").read_bytes().startswith(start)


def test_unfinished_games_and_assumptions_are_in_sight(cli):
    command = "run --rules modern --set max_turns=200 --games 500 --no-save"
    text = cli(command).out
    assert "did not finish" in text.splitlines()[1]
    assert "Assumed" in text
    assert "four of each card" in cli(command, "--json").json["assumed"]
    assert "Assumed" not in cli("run --games 5 --no-save").out
