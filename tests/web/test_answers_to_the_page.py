"""What the server tells the page, held to the commands that give the same figures and the same games."""

import base64
import json
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from generators import board_rules
from helpers import EFFECTS, EVERY_EFFECT, write
from hypothesis import given, settings
from serving import serving

from simsorry.kinds.board import draft_of, file_of, form_for, form_notes
from simsorry.kinds.board.settings.house_rules import SETTINGS
from simsorry.rules.editions import editions_of
from simsorry.rules.loading import load_rules, rules_from_a_stranger

pytestmark = pytest.mark.usefixtures("with_shared_fits", "without_pictures")

POSITION = "red:S,S,14,z2 yellow:S,40,41,H"
AGAINST_GREEDY = [{}, {"strategy": "greedy"}]


def run(cli, command):
    return cli(shlex.join(shlex.split(command)[1:]), "--json").json


def uploaded(server, content, name="mine.toml"):
    return server.ask("form", name=name, file=base64.b64encode(content).decode())


@pytest.mark.parametrize(
    "asked",
    [
        {"position": POSITION, "held": ["7"], "seed": 5},
        {"position": POSITION, "turn": "yellow", "held": ["10", "11"], "rules": "points", "judge": "greedy"},
        {"position": "red:S,14,20 yellow:S,40i,41", "step": "ice", "rules": "fire-and-ice"},
    ],
)
def test_each_round_of_advice_is_that_of_its_command(asked, server, cli):
    messages = server.messages("analyse", games=2500, **asked)
    [moves] = [each["moves"] for each in messages if "moves" in each]
    rounds = [each for each in messages if "advice" in each]
    assert [each["advice"]["games"] for each in rounds][1:] == [2500]
    for each in rounds:
        ours = [(moves[m["number"]]["words"].lower(), m["chance"]["estimate"]) for m in each["advice"]["moves"]]
        assert ours == [(move["words"].lower(), move["win_rate"]) for move in run(cli, each["command"])["moves"]]


def test_the_reason_rests_on_facts_and_the_risk_is_that_of_the_cards(server):
    """Of the four cards that are left, only the 12 takes yellow from 39 to 51."""
    draft = server.draft(pawns=1)
    for card in draft["cards"]:
        card["copies"] = {"3": 3, "12": 1, "10": 1}.get(card["name"], 0)
    draft |= {"start_move": "count", "overshoot": "home"}
    found = server.ask("analyse", draft=draft, position="red:41 yellow:39", held=["10"], games=4000)
    facts = {found["moves"][each["number"]]["words"]: each["facts"] for each in found["advice"]["moves"]}
    assert [facts["41 to 51"][0], facts["41 back to 40"][0]] == ["gains 10 steps", "loses 1 step"]
    risk = float(facts["41 to 51"][1].split()[1].rstrip("%"))
    assert risk == pytest.approx(25, abs=3)
    bump = server.ask("analyse", position="red:14,40 yellow:S,22", held=["8"], games=4000)["advice"]
    assert bump["verdict"] == "Best: 14 to 22; bumps yellow on 22."
    assert "bumps 1 pawn (the others lose 50 steps)" in bump["reason"]


def test_without_a_card_each_card_has_its_worth(server, cli):
    found = server.ask("analyse", position="red:z3 yellow:z4", games=4000)
    rows = {row["name"]: row for row in found["worths"]["rows"]}
    assert (found["worths"]["rows"][0]["name"], rows["3"]["chance"]["estimate"]["value"]) == ("3", 1)
    copies = {card.name: card.copies for card in load_rules().deck}
    mean = sum(copies[name] * row["chance"]["estimate"]["value"] for name, row in rows.items()) / 45
    red = found["advice"]["seats"][0]["chance"]["estimate"]
    assert red == run(cli, found["command"])["seats"][0]["win_rate"]
    assert mean == pytest.approx(red["value"], abs=0.03)
    assert float(rows["3"]["worth"].split()[0]) == pytest.approx(100 * (1 - mean), abs=0.06)


@pytest.mark.parametrize(
    ("edit", "after"),
    [
        ({"pawn": 0, "spot": "9"}, "red:9,14f,z2 yellow:S,40,H"),
        ({"pawn": 0, "spot": "40"}, "red:14f,40,z2 yellow:S,S,H"),
        ({"pawn": 1, "spot": "red:H"}, "red:S,z2,H yellow:S,40,H"),
        ({"pawn": 3, "spot": "yellow:H"}, "red:S,14f,z2 yellow:40,H,H"),
        ({"pawn": 4, "token": "ice"}, "red:S,14f,z2 yellow:S,40i,H"),
        ({"pawn": 0, "spot": "yellow:z1"}, None),
    ],
)
def test_a_pawn_is_put_on_a_spot(edit, after, server):
    found = server.ask("analyse", rules="fire-and-ice", position="red:S,14f,z2 yellow:S,40,H", games=1, **edit)
    assert found["situation"]["position"] == after if after else "cannot stand there" in found["error"]


def played_on(server, name, game, choices, **more):
    """Takes the last move each time, and checks that what the page is told fits the board that it has."""
    spots = {spot["id"] for spot in game["board"]["spots"]}
    for _ in range(choices):
        if game["ending"]:
            break
        moves = game["choice"]["moves"]
        assert {spot for move in moves for series in move["clicks"] for spot in series} <= spots
        seen = {"version": game["version"], "moves_seen": game["moves_made"]}
        game = server.ask("game", game=name, entry="move", move=len(moves) - 1, **seen, **more)["game"]
        for each in game["played"]:
            pairs = zip(each["before"], each["after"], strict=True)
            moved = {(pawn["colour"], pawn["spot"]) for pawn, after in pairs if pawn["spot"] != after["spot"]}
            assert moved <= {(trail["colour"], trail["start"]) for trail in each["trails"]}
    return game


@pytest.mark.parametrize("rules", [*editions_of("board"), "effects"])
def test_every_board_edition_is_analysed_played_and_designed(rules, server):
    if rules == "effects":
        form = uploaded(server, load_rules(EFFECTS, **EVERY_EFFECT).to_toml().encode())["form"]
    else:
        form = server.ask("form", rules=rules)["form"]
    own = {"rules": form["rules"], "draft": form["draft"]}
    size = server.ask("offer", **own)["tables"]["usual"]
    assert len(server.ask("analyse", games=10, **own)["advice"]["seats"]) == size
    name = server.ask("new-game", seats=[{}] + [{"strategy": "greedy"}] * (size - 1), **own)["begun"]
    game = played_on(server, name, server.ask("game", game=name)["game"], 6)
    assert game["ending"] or server.ask("hint", game=name, games=10)["advice"]["moves"]
    with server.stream("POST", "/api/design", json=own | {"games": 24}) as answer:
        first = next(line for line in answer.iter_lines() if line.startswith(('{"figures', '{"error')))
    assert all(cell["draft"] for row in json.loads(first)["figures"]["rows"][:1] for cell in row["cells"])


def test_a_game_is_the_terminals_and_outlives_the_server(cli):
    with serving() as server:
        name = server.ask("new-game", seats=AGAINST_GREEDY)["begun"]
        first = played_on(server, name, server.ask("game", game=name)["game"], 2)
    assert "Going on with" in cli("play greedy", typed="1\n").out
    steps = cli("replay --json", f"runs/{name}").json["steps"]
    with serving() as server:
        assert [each["game"] for each in server.ask("games")["games"]] == [name]
        game = server.ask("game", game=name)["game"]
        assert (game["position"], game["moves_made"]) == (steps[-1]["position"], len(steps))
        back = server.ask("game", game=name, version=game["version"], entry="undo")
    assert (back["game"]["version"], back["notice"].startswith("Taken back")) == (first["version"], True)


def test_two_tabs_do_not_spoil_each_others_games(server, cli):
    with ThreadPoolExecutor(4) as tabs:
        names = list(tabs.map(lambda _: server.ask("new-game", seats=AGAINST_GREEDY)["begun"], range(4)))
        ends = list(tabs.map(lambda name: played_on(server, name, server.ask("game", game=name)["game"], 5), names))
        assert len(set(names)) == len({game["version"] for game in ends}) == 4
        assert [cli("replay --json", f"runs/{name}").json["steps"][-1]["position"] for name in names] == [
            game["position"] for game in ends
        ]
        entry = {"game": names[0], "version": ends[0]["version"], "entry": "move"}
        both = list(tabs.map(lambda move: server.ask("game", move=move, **entry), (0, 1)))
    assert sorted("moved on" in each.get("notice", "") for each in both) == [False, True]
    assert both[0]["game"]["version"] == both[1]["game"]["version"] != ends[0]["version"]


def test_a_real_table_is_followed(server):
    name = server.ask("new-game", seats=[{"name": "Ann"}, {}], table=True)["begun"]
    game = server.ask("game", game=name)["game"]
    assert game["wanted"]["heading"] == "What did red (Ann) draw?"
    game = server.ask("game", game=name, version=game["version"], moves_seen=0, entry="cards", cards=["1"])["game"]
    assert (game["wanted"]["colour"], game["wanted"]["cards"][0]["left"]) == ("yellow", 4)
    assert game["played"][0]["landmarks"] == "A red pawn in Start goes to red's entry"
    assert len(server.ask("hint", game=name, games=10)["advice"]["seats"]) == 2


def test_a_review_is_the_commands_and_a_mistake_opens_without_its_answer(server, cli):
    position = {"position": "red:40,50 yellow:S,45", "turn": "red"}
    name = server.ask("new-game", seats=AGAINST_GREEDY, **position)["begun"]
    assert played_on(server, name, server.ask("game", game=name)["game"], 200)["ending"]
    found = server.ask("review", game=name, games=100)
    review, theirs = found["review"], run(cli, found["command"])["review"]
    assert [each["estimate"] for each in review["lines"][1]["chances"]] == [
        c["win_rates"][1] for c in theirs["chances"]
    ]
    assert len(review["mistakes"]) == len(theirs["mistakes"]) > 0
    worst = review["mistakes"][0]
    moment = server.ask("moment", game=name, move=worst["move"])["moment"]
    words = [move["words"] for move in moment["choice"]["moves"]]
    assert ("chance" in json.dumps(moment), moment["choice"]["colour"]) == (False, worst["colour"])
    best = server.ask("hint", game=name, move=worst["move"], games=4000)["advice"]["moves"][0]
    assert words.index(worst["played"]) != best["number"]


def test_the_figures_of_a_design_are_those_of_its_commands(server, cli):
    draft = server.draft(pawns="2", for_players=[{"players": 3, "key": "board.safety", "value": "1"}])
    found = server.ask("design", draft=draft, games=240, seed=3)
    file = server.ask("download", draft=draft, what="rules")["download"]
    write(file["name"], base64.b64decode(file["content"]))
    for figures in (found["figures"], found["depth"]):
        theirs = {
            (metric, row["set"]["players"], "edition" if row["rules"] == "classic" else "draft"): value
            for row in run(cli, figures["command"])["goal_table"]
            for metric, value in row["metrics"].items()
        }
        ours = {
            (row["metric"], cell["size"], whose): cell[whose]["estimate"]
            for row in figures["rows"]
            for cell in row["cells"]
            for whose in ("edition", "draft")
        }
        assert ours == theirs
    length, fairness = (row["cells"] for row in found["figures"]["rows"][:2])
    assert ([cell["change"] for cell in length], fairness[0]["change"]) == (["shorter"] * 3, "too close to call")


def test_a_brief_and_a_kit_are_downloaded_and_leave_nothing_behind(server):
    for what in ("brief", "kit"):
        file = server.ask("download", rules="trouble", draft=server.draft("trouble"), what=what, games=24)["download"]
        assert (file["name"], base64.b64decode(file["content"])[:5]) == (f"my-trouble-{what}.pdf", b"%PDF-")
    assert not list(Path().iterdir())


@settings(max_examples=60)
@given(board_rules(with_effects=True))
def test_any_rules_come_back_from_their_draft(rules):
    draft = json.loads(json.dumps(draft_of(rules)))
    assert rules_from_a_stranger(file_of(draft)) == rules
    assert form_notes(rules, draft).keys() >= {f"cards.{at}" for at in range(len(rules.cards))}


def test_the_form_has_a_field_for_every_key():
    def keys(fields):
        return {field["key"] for field in fields}

    rules = load_rules(EFFECTS)
    draft, fields = draft_of(rules), [field for part in form_for(rules) for field in part["fields"]]
    assert keys(fields) == {*draft, *(f"board.{key}" for key in draft["board"])} - {"board", "assumed"} >= {*SETTINGS}
    for field in (field for field in fields if field["type"] == "list"):
        assert keys(field["fields"]) == field["new"].keys()
    [swap] = [field["choices"] for field in fields if field["key"] == "swap_optional"]
    assert {each["label"]: each["value"] for each in swap} == {"no": True, "yes": False}


def test_an_uploaded_file_reads_as_on_the_command_line(server):
    lines = ['Base = "Modern"', 'deck = "6=4"', '[cards."Tall Poppy"]', "copies = 2", "push = 3", "[for_players.2]"]
    text = "\r\n".join([*lines, "pawns = 5"])
    form = uploaded(server, text.encode("utf-16"), "Spring.TOML")["form"]
    ours, theirs = rules_from_a_stranger(file_of(form["draft"])), load_rules(write("Spring.toml", text))
    assert (form["rules"], ours.name, ours.to_toml()) == ("modern", "Spring", theirs.to_toml())
    assert "has none" in uploaded(server, b'base = "express"')["error"]
    assert "empty" in uploaded(server, b"")["error"]
