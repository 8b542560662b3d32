"""The page in a real Chromium, used as people use it."""

import json
import re
import shlex
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from serving import serving

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("with_shared_fits", "without_pictures")]

MARKUP = '<img src=x onerror="alert(1)">'
expect.set_options(timeout=120_000)


@pytest.fixture
def tabs(browser):
    """Opens tabs of one browser, and afterwards checks that none had an error or asked another host for anything."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 900}), []
    context.set_default_timeout(120_000)
    context.add_init_script("if (location.port) localStorage.speed ??= 'at once'")
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda r: re.match(r"(blob:)?http://127.0.0.1:", r.url) or faults.append(r.url))
    context.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))

    def opened(server, view, **values):
        (page := context.new_page()).goto(f"{server.address}#{view}?{urlencode(values)}")
        return page

    yield opened
    context.close()
    assert faults == []


def spot(page, name):
    return page.locator(f'[data-spot="{name}"]')


def drag(page, start, end):
    expect(spot(page, start)).to_have_class(re.compile("open"))
    for name, press in ((start, page.mouse.down), (end, page.mouse.up)):
        box = spot(page, name).bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=4)
        press()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def run(cli, command):
    return cli(shlex.join(shlex.split(command)[1:]))


def test_a_position_is_set_up_by_dragging_and_gets_the_advice_of_the_command(tabs, server, cli):
    page = tabs(server, "analyse", players=2, games=3000, seed=4)
    text = page.get_by_label("Position, to copy or paste")
    for start, end, after in [
        ("red:S", "14", "red:S,S,S,14 yellow:S,S,S,S"),
        ("red:S", "red:z2", "red:S,S,14,z2 yellow:S,S,S,S"),
        ("yellow:S", "21", "red:S,S,14,z2 yellow:S,S,S,21"),
    ]:
        drag(page, start, end)
        expect(text).to_have_value(after)
    expect(page.get_by_text("What each card would be worth to red")).to_be_visible()
    button(page, "7").click()
    expect(page.locator(".answer[aria-busy=false] .verdict")).to_contain_text("Best: 14 to 21; bumps yellow on 21")
    expect(page.locator(".verdict")).to_contain_text("bumps 1 pawn")
    assert page.locator(".arrows.faint > g").count() > 4
    theirs = json.loads(run(cli, page.inner_text(".command code") + " --json").out)
    assert (theirs["games"], theirs["seed"]) == (3000, 4)
    shown = [float(text.split("%")[0]) for text in page.locator(".answer .figure").all_inner_texts()]
    assert shown == pytest.approx([100 * move["win_rate"]["value"] for move in theirs["moves"]], abs=0.051)

    assert "token" not in page.url
    (again := page.context.new_page()).goto(page.url)
    expect(again.locator(".answer h2")).to_have_text("Red to play 7.")
    expect(again.get_by_label("Position, to copy or paste")).to_have_value(after)
    again.locator(".answer .row", has_text="bumps yellow on 21").click()
    button(again, "Make this move").click()
    expect(again.get_by_label("Position, to copy or paste")).to_have_value("red:S,S,21,z2 yellow:S,S,S,S")
    text.fill("red:S,14 yellow:S,14"), text.press("Enter")
    expect(page.locator(".error")).to_contain_text("2 pawns share square 14")


def test_a_pawn_is_placed_by_keyboard_and_announced(tabs, server):
    page = tabs(server, "analyse", position="red:S,14 yellow:S,40", games=10)
    expect(page.get_by_role("button", name="red pawn on square 14")).to_be_visible()
    spot(page, "red:S").focus()
    for key in ("ArrowLeft", "ArrowLeft", "Enter", "ArrowRight", "PageDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Position, to copy or paste")).to_have_value("red:S,20 yellow:S,40")
    expect(page.locator("#announcements")).to_contain_text("The red pawn goes to square 20.")
    expect(page.get_by_role("button", name="red pawn on square 20")).to_be_focused()


def choice_in(server, page):
    """Waits until the page offers the saved game's choice, and gives its moves, or none if the game is over."""
    page.wait_for_selector(".now:not([inert]) :is(.choice, a.main)")
    game = server.ask("game", game=re.search("game=([^&]+)", page.url)[1])["game"]
    return game["choice"]["moves"] if game["choice"] else []


def test_a_game_with_a_split_and_a_swap_is_played_to_its_end_and_reviewed(tabs, server, cli):
    page = tabs(server, "play", position="red:20,40,50 yellow:5,12,25", turn="red")
    page.get_by_label("Yellow", exact=True).select_option("greedy")
    page.get_by_label("Red's name").fill(MARKUP)
    button(page, "Begin").click()
    made = []
    while moves := choice_in(server, page):
        special = [move for move in moves if move["words"].startswith("Swap") or ", then " in move["words"]]
        move = (special or moves)[-1]
        for name in move["clicks"][0] if move["clicks"] else ():
            spot(page, name).click()
            if not page.locator(".chosen").count():  # The clicks so far fit only one move, which has been made.
                break
        if not move["clicks"] or page.locator(".chosen").count():
            page.locator(".choice .row", has=page.get_by_text(move["words"], exact=True)).first.click()
        made.append(move["words"].lower())
        if len(made) == 3:
            choice_in(server, page), page.reload()
    [folder] = Path("runs").iterdir()
    steps = cli("replay --json", folder).json["steps"]
    own = iter(step["words"].lower() for step in steps if step["colour"] == "red")
    assert all(words in own for words in made)
    assert any(words.startswith("swap") for words in made) and any(", then " in words for words in made)
    expect(page.locator(".now h2")).to_contain_text("wins in turn")
    expect(page.locator(".players")).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0

    page.get_by_role("link", name="Review the game").click()
    expect(page.locator("svg.graph[role=img] polyline")).to_have_count(2)
    page.get_by_label("Go through the game").press("Home")
    expect(page.locator(".legend")).to_contain_text("Turn 1. Red")
    expect(page.locator(".pawn.yellow[data-on='5']")).to_have_count(1)
    page.locator(".mistakes button").first.click()
    expect(page.locator(".choice .row").first).to_be_visible()
    assert page.locator(".choice .figure").count() == 0
    page.locator(".choice .row").first.click()
    expect(page.locator(".now")).to_contain_text("In the game it was")
    expect(page.locator(".choice .figure").first).to_be_visible()


def test_moves_are_shown_one_by_one_and_two_tabs_share_a_game_safely(tabs, server):
    name = server.ask("new-game", seats=[{}, {"strategy": "greedy"}], position="red:20,40 yellow:5,25")["begun"]
    one, two = tabs(server, "play", game=name), tabs(server, "play", game=name)
    first = choice_in(server, one) and choice_in(server, two)
    one.get_by_label("Moves are shown").select_option("slow")
    button(one, "Hint").click()
    expect(one.locator(".choice .figure")).to_have_count(len(first))
    one.locator(".choice .row").first.click()
    expect(one.locator(".stage")).to_contain_text("Yellow (greedy) plays")
    one.get_by_label("Moves are shown").select_option("at once")
    choice_in(server, one)
    expect(one.locator("#announcements")).to_contain_text("plays")
    two.locator(".choice .row").last.click()
    expect(two.locator(".notice")).to_contain_text("your entry was not made")
    choice_in(server, two)
    assert one.inner_text(".log") == two.inner_text(".log")
    button(two, "Undo").click()
    expect(two.locator(".notice")).to_contain_text("Taken back")
    assert choice_in(server, two) == first


def test_a_rule_is_changed_and_the_figures_move_to_those_of_the_command(tabs, server, cli):
    page = tabs(server, "design", games=600)
    length = page.locator(".figures[aria-busy=false]:not(.outdated) [data-metric=minutes] td").last
    before = length.locator(".figure").inner_text()
    pawns = page.get_by_label("How many pawns does a player have?")
    pawns.fill("9")
    expect(pawns).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".field.invalid")).to_contain_text("from 1 to 8")
    pawns.fill("2")
    page.get_by_text("The cards", exact=True).click()
    button(page, "Add a card").click()
    page.keyboard.press("Control+a"), page.keyboard.insert_text(MARKUP)
    page.get_by_text("The board", exact=True).click()
    page.get_by_label("Sides", exact=True).fill("5")
    expect(spot(page, "orange:H")).to_have_count(1)
    expect(page.locator("[data-metric=minutes] td")).to_have_count(4)
    expect(page.locator(".figures[aria-busy=false] [data-metric=depth]")).to_be_visible()
    four = page.locator("[data-metric=minutes] td").nth(2)
    assert four.locator("small").all_inner_texts() == [f"classic {before}", "shorter"]

    with page.expect_download() as download:
        button(page, "Rules file").click()
    download.value.save_as(download.value.suggested_filename)
    printed = " ".join(run(cli, page.locator(".command code").first.inner_text()).out.split())
    assert all(text in printed for text in page.locator("tr:not([data-metric=depth]) .figure").all_inner_texts())
    page.reload()
    expect(pawns).to_have_value("2")
    page.get_by_role("link", name="Analyse a position").click()
    expect(button(page, MARKUP)).to_be_visible()
    assert page.locator("main img").count() == 0


def test_the_page_says_when_the_server_has_gone_and_goes_on_when_it_is_back(tabs):
    with serving() as server:
        name = server.ask("new-game", seats=[{}, {"strategy": "greedy"}])["begun"]
        game, design = tabs(server, "play", game=name), tabs(server, "design", games=24)
        first = choice_in(server, game)
        expect(design.locator("[data-metric=depth]")).to_be_visible()
    design.get_by_label("How many pawns does a player have?").fill("1")
    game.locator(".choice .row").first.click()
    for page in (game, design):
        expect(page.get_by_role("alert").first).to_contain_text("Nothing is lost")
    with serving(server.port, "a-new-token") as server:
        expect(game.locator("#connection")).to_contain_text("lacks the token")
        tabs(server, "play")
        expect(game.locator("#connection")).to_be_hidden()
        expect(design.locator("[data-metric=minutes] .change").first).to_have_text("shorter")
        assert choice_in(server, game) == first


def test_every_view_fits_a_phone(tabs, server):
    name = server.ask("new-game", rules="points", seats=[{"name": "x" * 40}, {"strategy": "greedy"}])["begun"]
    for view, values, last in [
        ("analyse", {"rules": "fire-and-ice", "games": 10}, ".command"),
        ("play", {}, ".seat"),
        ("play", {"game": name}, ".choice"),
        ("play", {"game": name, "review": "yes", "games": 10}, "main .panel"),
        ("design", {"games": 24}, "[data-metric=depth]"),
    ]:
        (page := tabs(server, view, **values)).set_viewport_size({"width": 340, "height": 700})
        page.wait_for_selector(last)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
        controls = page.locator("input:not([hidden], [aria-hidden]), select")
        assert controls.evaluate_all("every => every.every(each => each.labels.length)")
        page.close()
