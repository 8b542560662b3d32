"""Five and six players, and the dice games, as the commands show them."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import games_in, write

import simsorry
from simsorry.kinds.board.pictures import shapes
from simsorry.rules.loading import load_rules

pytestmark = pytest.mark.usefixtures("with_shared_fits")

SIX = "--set board.sides=6"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("run --players 6", "--set board.sides=6"),
        ("run greedy greedy greedy greedy random", "--set board.sides=5"),
        (f"run --players 6 --pawns 6 {SIX}", "32 pawns=5"),
        (f"run --players 7 {SIX}", "2 to 6"),
        (f"run --players 6 --set teams=true {SIX}", "teams four"),
        (f"run champion --players 5 {SIX}", "champion 2 to 4"),
        ("run champion --rules maedn", "champion another board"),
        ("run --rules express --players 5", "Express four"),
        ("run --rules express --set seats=red,purple", "Express four"),
        ("run --rules maedn --pawns 5", "home_row board.safety=5"),
        ("run --rules maedn --set overshoot=bounce", "home_row overshoot"),
        ("run --rules fire-and-ice --set board.home_row=true", "home_row tokens"),
        ("moves red:H,3 --rules maedn --card 1", "colour"),
        ("moves 'red:H,3 blue:4,5' --rules maedn --card 1", "home_row z1"),
        ("run --rules maedn --set opening.red=H", "home_row z1"),
        ("advise 'red:z1,z3 blue:4,5' --rules maedn", "already won"),
        ("moves 'red:2,3 blue:4,5' --rules maedn --roll 7", "unknown roll"),
        *(
            (f"run --rules partnership --set {key}=true", f"{key} teams")
            for key in ("clear_entry", "must_start", "must_bump")
        ),
        ("run --rules partnership --set tries=2", "tries teams"),
        ("run --rules points --set tries=2", "tries hand"),
        ("run --rules maedn --set tries_closed_up=true", "tries_closed_up tries=3"),
        ("run --set tries=3 --set tries_closed_up=true", "tries_closed_up board.home_row=true"),
        ("run --set board.jump_in_row=false", "board.jump_in_row board.home_row=true"),
        ("run --set tries=11", "1 to 10"),
        ("run --set noun=<b>", "noun letters"),
        ("solve --rules maedn --players 2 --pawns 1 --set tries=3", "solving tries"),
    ],
)
def test_what_cannot_be_played_gets_one_line(command, words, cli):
    status, out, err = cli(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert [word for word in words.split() if word not in err] == []


@pytest.mark.parametrize(
    ("players", "seats"), [(2, "seats=red,green"), (3, "seats=red,yellow,orange"), (4, ""), (6, "")]
)
def test_a_notice_names_the_seats_that_are_even(players, seats, cli):
    assert "".join(re.findall(r"seats=\S+", cli(f"board --players {players} {SIX}").err)) == seats
    assert not cli(f"board --set seats=red,blue {SIX}").err


def test_six_players_are_saved_summed_and_drawn(cli):
    run = cli(f"run greedy random random random random kind {SIX} --pawns 2 --detail --games 400 --out r --json").json
    games = games_in("r")
    assert [seat["colour"] for seat in run["seats"][4:]] == ["orange", "purple"]
    assert [seat["wins"] for seat in run["seats"]] == np.bincount(games["winner"], minlength=6).tolist()
    assert (games["home_5"] == 2).tolist() == (games["winner"] == 5).tolist()
    assert games.filter(regex="bumps_given").to_numpy().sum() == games.filter(regex="bumps_taken").to_numpy().sum()
    assert (games["winner_deficit"][games["winner"] > 3] > 0).any()
    rows = simsorry.open_run("r").trace(columns=["seat", "pawns", "pawns_after"]).read_all().to_pandas()
    for seat, colour in ((0, "red"), (4, "orange")):  # The two share their places in the tile.
        own = [
            (set(row.pawns[2 * seat :][:2]), set(row.pawns_after[2 * seat :][:2]))
            for row in rows[rows["seat"] == seat].itertuples()
        ]
        assert sum(1 in after - before for before, after in own) == pytest.approx(
            run["landings"]["safety"][colour][-1], abs=9
        )
    assert cli("summary r --json").json["detail"] == run["detail"]
    assert cli("plot r --out r.png").status == cli("replay r 0 --plot race.png").status == 0


def test_a_comparison_of_six_favours_no_copy():
    settings = {"board.sides": 6, "players": 6, "pawns": 1}
    found = simsorry.compare(["greedy", "greedy", "random"], settings=settings, games=6000, save=False).to_dict()
    assert [each["name"] for each in found["strategies"]][-1] == "random"
    assert {pair["difference"]["value"] for pair in found["pairs"] if "random" not in (pair["a"], pair["b"])} == {0}


@pytest.mark.parametrize("sides", [3, 5, 6, 8])
def test_a_board_is_a_polygon_of_its_sides(sides):
    rules = load_rules("maedn", players=3, **{"board.sides": sides})
    spots = np.array(shapes.ring(rules.board)) @ [1, 1j]
    steps = np.roll(spots, -1) - spots
    assert np.allclose(abs(steps), 1) and len(set(np.round(np.angle(steps) % (2 * np.pi), 4))) == sides
    cells = [(column + at, line) for column, line in shapes.in_characters(rules.board) for at in range(3)]
    assert (len(set(cells)), max(cells)[0] < 80) == (3 * rules.board.track, True)


def test_the_noun_changes_words_and_no_game(cli):
    write("spin.toml", 'base = "trouble"\nnoun = "Spin"')
    one, two = (simsorry.simulate(rules=rules, games=50, save=False).to_pandas() for rules in ("trouble", "spin.toml"))
    assert one.equals(two)
    assert "What is each spin worth?" in cli("ask card-worth --rules spin.toml --games 99 --no-panel").out


@pytest.mark.slow
@pytest.mark.parametrize("edition", ["trouble", "maedn"])
def test_a_dice_game_speaks_of_rolls_and_leaves_out_what_it_lacks(edition, cli, without_pictures):
    few = f"--rules {edition} --players 2 --games 48"
    commands = [
        f"run {few} --detail --out r",
        f"sweep {few} --detail --vary tries=1,3",
        "replay r 0 --review --games 9",
        f"report {few} --no-panel --out r.md",
        f"design {few} --goal turns<=99 --generations 1 --no-panel",
        f"advise 'red:S,1,5 yellow:S,4,z1' --rules {edition} --roll 6 --games 48",
        f"ask --explain cards.6 --rules {edition}",
        *(
            f"ask {name} {few} --panel casual,greedy"
            for name in ("card-worth", "safety-block", "must-bump", "handicap")
        ),
    ]
    outcomes = [cli(command) for command in commands]
    assert {outcome.status for outcome in outcomes} == {0}
    text = re.sub(
        r".*simsorry .*|\(\S+png\)", "", "\n".join([*(each.out for each in outcomes), Path("r.md").read_text()])
    )
    assert re.findall(r"(?i).*\b(?:cards?|deck|slides?|sorry(?!! and)|safety zone)\b.*", text) == []
    assert "What each roll is worth" in text


def test_the_printed_variants_can_be_asked_how_often_the_row_blocks():
    def lost(**settings):
        answer = simsorry.ask("safety-block", rules="maedn", settings=settings, games=200, panel=False)
        return answer.to_dict()["figures"][1]["estimate"]

    assert lost(**{"board.jump_in_row": False, "tries": 3, "tries_closed_up": True})["low"] > lost()["high"]


def test_an_own_pawn_in_the_row_can_cost_a_roll():
    assert (
        simsorry.ask("safety-block", rules="maedn", games=200, panel=False).to_dict()["figures"][0]["estimate"]["low"]
        > 0.5
    )


@pytest.mark.parametrize(("jump_in_row", "moves"), [(True, ["4->8", "7->11", "39->z3"]), (False, ["4->8", "7->11"])])
def test_jump_in_row_stops_passing_in_the_row_and_not_on_the_track(jump_in_row, moves):
    rules = load_rules("maedn", players=2, **{"board.jump_in_row": jump_in_row})
    found = simsorry.moves("red:4,7,39,z1 yellow:S,S,S,8", rules=rules, card=4).to_dict()["moves"]
    assert [move["text"] for move in found] == moves
    assert ("board.jump_in_row=false" in str(simsorry.moves("red:4 yellow:8", rules=rules, card=4))) != jump_in_row


def test_the_solver_knows_the_row_and_the_priorities(monkeypatch, tmp_path):
    monkeypatch.setattr("simsorry.strategies.solver.cache_folder", lambda: tmp_path)
    rules = load_rules("maedn", players=2, pawns=2, **{"board.side_length": 3})
    played = simsorry.simulate("perfect", rules=rules, games=60_000, save=False).to_dict()["seats"][0]["win_rate"]
    assert simsorry.solve(rules=rules).to_dict()["win_rate"]["value"] == pytest.approx(played["value"], abs=0.008)


def test_a_look_up_or_a_question_fits_the_game_that_it_is_asked_of(cli):
    assert "must (must_start)" in cli("ask --explain cards.6 --rules maedn --json").json["ruling"]["words"]
    assert "must_start" not in cli("ask --explain cards.6 --rules trouble --json").json["ruling"]["words"]
    few = "--games 8 --no-panel --players 2 --pawns 1"
    assert "have no Sorry! card" in cli(f"ask keep-in-start --rules maedn {few}").err
    assert "have no" not in cli(f"ask keep-in-start {few}").err
    assert "board.home_row" in cli("run --set home_row=true").err
