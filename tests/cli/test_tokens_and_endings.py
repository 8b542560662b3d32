"""Tokens, safe squares, openings, positions and places, as the commands show them."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from helpers import SHORT, games_in, write

import simsorry
from simsorry import InputError
from simsorry.games.whole_games import play_games
from simsorry.rules.loading import load_rules
from simsorry.strategies import catalogue
from simsorry.strategies.catalogue import load_strategy

pytestmark = pytest.mark.usefixtures("with_shared_fits")

TOKENS = "--rules fire-and-ice"
POSITION = "red:S,14f,z2 yellow:40i,41,H"
CLEAN = """base = "modern"
tokens = true
pawns_to_win = 2
[opening]
red = "H, blue.entry+3"
yellow = 40
[board]
safe = [11, 4]
fire = [0]
[cards.1]
ice = true
or_forward = 11
[cards.2]
fire = true
start_steps = 2
"""


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.upper().encode("utf-16"),
        CLEAN.replace("_", "-").replace("[11, 4]", '"4, 11"').replace("[0]", "0").encode(),
        CLEAN.replace('"H, blue.entry+3"', '["home", "Blue.Entry + 3"]').replace("true", '"yes"').encode(),
    ],
)
def test_the_new_keys_as_people_save_them(saved):
    clean = load_rules(write("clean.toml", CLEAN))
    assert (clean.opening, clean.board.safe) == ((("red", "H,blue.entry+3"), ("yellow", "40")), (4, 11))
    assert load_rules(write("saved.toml", saved)) == clean == load_rules(write("again.toml", clean.to_toml()))


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (f"run {TOKENS} --set hand=2", "tokens hand"),
        (f"run {TOKENS} --set teams=true", "tokens teams"),
        ("run --rules partnership --set pawns_to_win=2", "pawns_to_win teams"),
        ("run --set pawns_to_win=5", "pawns_to_win pawns"),
        ("run --rules partnership --set places=true", "places teams"),
        ("run --rules points --set places=true", "places scoring"),
        ("run --set places=true --set pawns_to_win=2", "places pawns_to_win"),
        ("run --set places=true --rounds 3", "places --rounds"),
        ("run --set cards.4.or_forward=2", "or_forward forward"),
        ("run --set cards.3.or_forward=3", "or_forward same"),
        ("run --set cards.3.start_steps=2", "start_steps without"),
        ("run --set cards.2.start_steps=16", "start_steps side_length"),
        ("run --set board.safe=15", "board.safe 14"),
        (f"run {TOKENS} --set opening.red=4f", "opening.red tokens"),
        ("run --set opening.red=19 --set start_on_entry=true", "opening share 19"),
        ("run --set opening.red=1,2,3,4,5", "opening.red pawns"),
        ("run --set opening.red=H,H --set pawns_to_win=2", "opening.red won pawns_to_win"),
        ("run --rules partnership --pawns 1 --set opening.red=H --set opening.yellow=H", "opening.red won"),
        ("run --set opening.pink=H", "colour pink"),
        *((f"run --rules express --set {key}", "Express") for key in ("tokens=true", "places=true", "opening.red=H")),
        (f"moves 'red:Sf yellow:4' --card 1 {TOKENS}", "Start fire"),
        (f"moves 'red:S,Hi yellow:4,5' --card 1 {TOKENS}", "Home ice"),
        (f"moves 'red:3i yellow:4i' --card 1 {TOKENS}", "2 ice"),
        ("moves 'red:3f yellow:4' --card 1", "fire tokens"),
        ("moves 'red:3 yellow:4' --step ice", "ice tokens"),
        (f"moves '{POSITION}' --step jump --card 3 {TOKENS}", "jump --card"),
        (f"moves '{POSITION}' --step companion {TOKENS}", "companion still"),
        (f"advise '{POSITION}' --step ice --set cards.3.ice=true {TOKENS}", "2 different --card"),
        ("moves 'red:3,4 yellow:5' --card 1", "unequal --pawns"),
        ("moves 'red:3,4 yellow:5' --card 1 --pawns 1", "pawns = 2"),
        ("moves 'red:green.entry blue:5' --card 1 --rules rivals", "side green"),
        ("run --position 'red:H yellow:5'", "already won"),
        ("advise 'red:H,4 yellow:5,6' --set pawns_to_win=1", "already won"),
        ("run --position 'red:4 yellow:5' --players 3", "players = 2"),
        ("run --position 'red:4 yellow:5' --rounds 3", "--position matches"),
        ("run --turn blue", "--position"),
        (f"solve {TOKENS} --players 2 --pawns 1 --set reshuffle=always", "solving tokens"),
        (f"run champion {TOKENS} --players 3", "champion tokens fitted"),
        ("run champion --set places=true", "champion places"),
        ("count place_0=1", "place_0 places=true"),
        ("ask token-worth --rules classic", "token fire-and-ice"),
        ("ask handicap --rules express", "Express"),
    ],
)
def test_what_cannot_be_played_gets_one_line(command, words, cli):
    status, out, err = cli(command)
    assert (status, out, err.count("\n") - err.count("Compiling"), Path("runs").exists()) == (2, "", 1, False)
    assert [word for word in words.split() if word not in err] == []


def test_what_is_ignored_gets_a_notice(cli):
    ignored, plain = (cli(f"run --players 2 --games 50 --json {more}") for more in ("--set opening.blue=H", ""))
    assert (ignored.err.count("opening.blue is ignored"), ignored.json["out"]) == (1, plain.json["out"])
    assert "no card moves one" in cli("run --set tokens=true --games 9").err
    assert "trained on classic, not with changes to the board" in cli("run champion --set board.safe=4 --games 2").err


def test_cards_and_squares_for_tokens_do_nothing_without_them():
    one, two = (
        simsorry.simulate("casual", rules=rules, games=300, save=False).to_pandas()
        for rules in ("modern", load_rules("fire-and-ice", tokens=False))
    )
    assert one.equals(two)


def test_landmarks_and_pawns_left_out(cli):
    typed = "'Red: blue.entry + 3f, red.turn_off-1 yellow:green.corneri green:' --pawns 3"
    assert cli(f"board {typed} {TOKENS} --json").json["position"] == "red:S,1,22f yellow:S,S,45i green:S,S,S"
    assert simsorry.moves("red:14 yellow:-", card=3, pawns=2).to_dict()["position"] == "red:S,14 yellow:S,S"
    assert simsorry.moves("red:14 yellow:5", card=3, rules="retro").to_dict()["position"] == "red:14 yellow:5"


def test_the_board_shows_tokens_and_special_squares(cli):
    text = cli(f"board '{POSITION}' {TOKENS} --set board.safe=11 --plot board.png").out
    assert all(mark in text for mark in ("[Rf]", "[Yi]", "15*", "11=+", "Safe squares (+): 11, 26, 41, 56."))
    assert cli(f"moves '{POSITION}' {TOKENS} --step fire --plot moves.png").status == 0
    assert cli(f"advise '{POSITION}' {TOKENS} --step jump --games 50 --plot advice.png").status == 0


def test_advice_plays_the_card_after_its_token_and_the_companion_after_the_card():
    def best(position, **more):
        return simsorry.advise(position, rules="fire-and-ice", games=400, **more).to_dict()["moves"][0]

    # The 2 takes z4 Home, and with the fire one more.
    assert best("red:S,z4,H yellow:H,H,z5", step="fire")["win_rate"]["value"] == 1
    assert best("red:S,z3f,H yellow:H,H,z5", card=3)["win_rate"]["value"] == 1
    assert best("red:S,z3,H yellow:H,H,z5", card=3)["win_rate"]["value"] < 0.6


@pytest.mark.slow
def test_casual_ices_the_leader():
    position, hits = "red:S,S,S blue:S,S,10 yellow:40,H,H green:S,20,21", 0
    run = simsorry.simulate("casual", rules="fire-and-ice", settings={"deck": "1=200"}, position=position, games=40)
    for game in range(40):
        hits += simsorry.replay(run, game).to_dict()["steps"][0]["text"] == "ice to yellow 40"
    assert hits > 20


def test_each_step_has_luck_of_its_own():
    """With one number for both choices, the first place for the ice would always go with the first move."""
    rules = load_rules("fire-and-ice", deck="1=200", max_turns=1)
    run = simsorry.simulate("random", rules=rules, position="red:10,20 yellow:40,50", games=60)
    games = [simsorry.replay(run, game).to_dict()["steps"] for game in range(60)]
    assert len({(ice["text"], card["text"]) for ice, card in (g for g in games if g[0]["step"] == "ice")}) == 4


@pytest.mark.slow
def test_a_plug_in_sees_the_tokens_and_no_card_before_the_jump(monkeypatch):
    # Each of the replays would otherwise play trial games again, to find the same hash for the function.
    monkeypatch.setattr(catalogue, "wrap_function", cache(catalogue.wrap_function))
    seen = {}

    def score(options):
        for step in set(options.step):
            rows = options.step == step
            seen.setdefault(step, set()).update(options.action[rows].tolist())
            assert set(options.hand[rows].sum(axis=1)) == {int(step in ("ice", "fire"))}
            assert step == "card" or set(options.card[rows]) == {""}
        assert (options.other_ice[options.action == "ice"].sum(axis=1) == 1).all()
        return (options.own * options.own_fire).sum(axis=1) - (options.others * options.other_ice).sum(axis=1)

    rules = load_rules("fire-and-ice", players=2)
    run = simsorry.simulate(score, rules=rules, position="red:10,20,z1 yellow:35,40,50", games=60, threads=1)
    simsorry.simulate(
        lambda options: -score(options), rules=rules, position="red:10,20,z3f yellow:S,S,S", games=30, threads=1
    )
    assert {step: seen[step] for step in ("jump", "ice", "fire", "companion")} == {
        "jump": {"jump", "stay"},
        "ice": {"ice"},
        "fire": {"fire", "stay"},
        "companion": {"companion"},
    }
    firsts = {simsorry.replay(run, game, plugins=[score]).to_dict()["steps"][0]["text"] for game in range(60)}
    assert {text for text in firsts if " to " in text} == {"fire to 10", "ice to yellow 50"}


@pytest.mark.parametrize("name", ["lookahead:expert", "rollout:greedy"])
@pytest.mark.parametrize("changes", [{"players": 2}, {"players": 3, "pawns": 1, "places": True}])
def test_searches_play_every_step(name, changes):
    rules = load_rules("fire-and-ice", **{"pawns": 2, **changes}, **{"board.side_length": 6, "board.slides": []})
    players = [load_strategy(spec, rules).player(rules) for spec in (name, "greedy", "random")[: rules.players]]
    many, few = (play_games(rules, players, deals, (1, 2)).columns for deals in (np.arange(12), np.array([11, 3])))
    assert (many["winner"] >= 0).all()
    assert all(np.array_equal(many[column][[11, 3]], few[column]) for column in many)


def test_a_run_from_a_position_agrees_with_advise_and_is_kept_whole(cli):
    command = f"run expert --position '{POSITION}' --turn yellow {TOKENS} --out r --json --games"
    run = cli(command, 20_000).json
    advice = cli(f"advise '{POSITION}' --turn yellow {TOKENS} --games 20000 --json").json
    assert run["seats"][0]["win_rate"]["value"] == pytest.approx(advice["seats"][0]["win_rate"]["value"], abs=0.02)
    game = cli("replay r 5 --json").json
    assert (game["start"], game["steps"][0]["colour"], POSITION in game["rules"]) == (POSITION, "yellow", True)
    assert cli("count \"step = 0 and colour = 'yellow' and has_ice\" --run r --games 99 --json").json["matches"] == 99
    assert cli(command, 20_100).json["games"] == 20_100
    assert "differs in rules" in cli(command.replace("--turn yellow", ""), 9).err
    assert cli("replay r 5 --review --games 20").status == 0


def test_express_from_a_position(cli):
    run = cli("run --rules express --position 'red:red,red,red yellow:-' --games 2000 --json").json
    assert run["seats"][0]["win_rate"]["low"] > 0.7


def test_places_are_kept_summed_and_left_open_by_a_limit(cli):
    table = "--players 3 --pawns 1 --set max_turns=70 --rotate --games 3000 --out r --json"
    cell = cli(f"sweep greedy random random --vary places=false,true {table}").json["cells"][1]
    games = games_in("r")
    plain, placed = (games[games["set_places"] == flag].reset_index() for flag in (False, True))
    places = placed[["place_0", "place_1", "place_2"]]
    assert plain["place_0"].isna().all() and plain["winner"].equals(placed["winner"])
    assert ((places == 1).idxmax(axis=1).str[-1].astype(int) == placed["winner"])[placed["winner"].notna()].all()
    assert 0 < cell["unfinished"] < places.isna().any(axis=1).sum() == round(cell["open_places"]["value"] * 3000)
    assert [seat["mean_place"]["value"] for seat in cell["seats"]] == pytest.approx(places.dropna().mean().tolist())
    strong, weak = (each["mean_place"]["value"] for each in cell["strategies"])
    assert strong + 2 * weak == pytest.approx(6)
    assert cli("summary r --json").json["cells"][1]["seats"] == cell["seats"]
    assert all(words in " ".join(cli("summary r").out.split()) for words in ("mean place", "have open places"))


def test_own_turns_and_places_in_the_table_of_moves():
    run = simsorry.simulate(settings={"pawns": 1, "places": True}, games=20)
    rows = run.trace(columns=["game", "seat", "turn", "own_turn", "place_2"]).read_all().to_pandas()
    assert rows["own_turn"].tolist() == rows.groupby(["game", "seat"])["turn"].rank(method="dense").tolist()
    assert rows.groupby("game")["place_2"].first().tolist() == run.to_pandas()["place_2"].tolist()


def test_guarded_pawns_that_block_for_ever_show_as_unfinished(cli):
    write("block.toml", "pawns = 1\nstart_on_entry = true\n[board]\nsafe = [4]\n[cards.1]\ncopies = 9\nforward = 15\n")
    outcome = cli("run --rules block.toml --set overshoot=home --set max_turns=99 --games 50")
    assert "50 games did not finish, 100" in outcome.out


@pytest.mark.slow
@pytest.mark.parametrize("changes", [{"board.safe": [4, 9], "opening.red": "20"}, {"pawns": 2, "pawns_to_win": 1}])
def test_the_solver_knows_safe_squares_openings_and_shorter_finishes(changes, monkeypatch, tmp_path):
    monkeypatch.setattr("simsorry.strategies.solver.cache_folder", lambda: tmp_path)
    small = {"board.side_length": 10, "board.sides": 3 if "opening.red" in changes else 2, "board.slides": []}
    rules = load_rules("classic", reshuffle="always", **SHORT | small | changes)
    played = simsorry.simulate("perfect", rules=rules, games=60_000, save=False).to_dict()["seats"][0]["win_rate"]
    assert simsorry.solve(rules=rules).to_dict()["win_rate"]["value"] == pytest.approx(played["value"], abs=0.008)


def test_the_handicap_makes_an_even_game_on_other_deals(cli):
    answer = cli("ask handicap --pawns 2 --games 40k --json").json
    assert (answer["understood"], answer["panel"]) == ("simsorry ask handicap --pawns 2 --games 40000", {})
    assert f"--set opening.red={answer['opening']['red']})" in answer["answer"]
    run = cli(
        "run sloppy:casual expert --pawns 2 --seed 9 --json --set", f"opening.red={answer['opening']['red']}"
    ).json
    assert run["seats"][0]["win_rate"]["value"] == pytest.approx(0.5, abs=0.02)
    assert "random wins" in cli("ask handicap --pawns 1 --games 500 --skill greedy,random --json").json["answer"]
    backwards = simsorry.ask("handicap", skill=("random", "greedy"), games=2000).to_dict()
    assert (backwards["opening"], "name the stronger" in backwards["answer"]) == ({}, True)


def test_a_token_that_can_do_nothing_is_worth_nothing_and_the_fire_is_worth_more():
    idle = simsorry.ask("token-worth", settings={"pawns": 1, "board.fire": []}, games=3000, panel=False).to_dict()
    assert idle["effects"][1]["shown"] is False
    real = simsorry.ask("token-worth", settings={"players": 2}, strategy="expert", games=30_000, panel=False).to_dict()
    assert [(each["label"], each["difference"]["low"] > 0) for each in real["effects"]][1] == ("fire", True)


@pytest.mark.slow
def test_report_and_design_know_the_new_rules(cli, without_pictures):
    changes = f"{TOKENS} --pawns 2 --set places=true --set board.safe=4 --set opening.red=5 --games 96 --no-panel"
    titles = [section["title"] for section in cli(f"report {changes} --out r.md --json").json["sections"]]
    assert {"What each token is worth", "Places"} < set(titles)
    assert all(
        words in Path("r.md").read_text() for words in ("safe squares are 4, 19", "ice an opponent", "opening.red")
    )
    vary = "--vary pawns_to_win=0..2 --vary board.safe=[],[0,4] --vary opening.red=none,H"
    found = cli(f"design --goal turns<=60 {TOKENS} {vary} --games 960 --generations 1 --no-panel --json").json
    assert load_rules(found["out"]).pawns_to_win == 1


@pytest.mark.parametrize("spelling", ["Fire and Ice", "fire_and_ice"])
def test_the_edition_by_other_spellings(spelling):
    assert load_rules(spelling) == load_rules("fire-and-ice")
    with pytest.raises(InputError, match="did you mean 'fire-and-ice'"):
        load_rules("fireandice")


def test_a_game_with_places_is_won_before_it_ends(cli):
    game, text = (cli(f"replay --deal 1 --players 3 --pawns 1 --set places=true {more}") for more in ("--json", ""))
    won = next(step for step in game.json["steps"] if step["words"].endswith("wins"))
    assert (won["turn"] < game.json["turns"], list(game.json["places"].values())) == (True, [1, 2, 3])
    assert f"{won['colour']} wins in turn {won['turn']}. After turn {game.json['turns']} the order" in text.out


def test_answers_own_up_to_the_rules_that_they_are_asked_on(cli):
    def answer(command):
        return cli(f"ask {command} --games 400 --no-panel --json").json

    assert answer("so-near --set pawns_to_win=2")["games_with"]["low"] > 0.4
    assert answer(f"tokens {TOKENS}")["answer"].startswith("These rules have that already")
    assert "opening of red is worth +" in answer("first --set opening.red=H,H")["answer"]
    assert "may do nothing" in answer("places --players 2")["answer"]
    assert "where 33% is even" in answer("handicap --players 3 --pawns 2")["answer"]


def test_openings_of_several_pawns_can_be_swept(cli):
    cells = cli("""sweep --vary 'opening.red=none,[H,4],"H,H"' --games 9 --json""").json["cells"]
    assert [cell["rules"].partition("opening.red=")[2] for cell in cells] == ["", "H,4", "H,H"]
    assert "[H,4]" in cli("sweep --vary opening.red=H,4 --games 9").err
