"""The table of moves, against replays, the plain reference and the counters of --detail."""

import json
from collections import Counter
from pathlib import Path

import duckdb
import pandas
import pyarrow
import pytest
import reference
from helpers import EXAMPLE, SHORT, parts_in, write

import simsorry
from simsorry import InputError
from simsorry.games.columns import COLUMNS
from simsorry.games.positions import read_position, text_of
from simsorry.kinds.board.rules.actions import NAMES, action_name
from simsorry.kinds.registry import kind_of
from simsorry.rules.editions import EDITIONS, editions_of
from simsorry.rules.loading import load_rules

BOARDS = [
    *(load_rules(name, max_turns=300) for name in editions_of("board")),
    load_rules("modern", pawns=5, land_on_own="bump", may_pass_turn_off=True, must_move=False, max_turns=150),
    load_rules("classic", players=6, must_bump=True, tries=3, max_turns=300, **{"board.sides": 6}),
]


def table(run, **more):
    return run.trace(**more).read_all().to_pandas()


def pawns_of(text, rules):
    """Each seat's steps to Home, nearest first."""
    return [sorted(rules.board.distances()[pawn] for pawn in seat) for seat in read_position(text, rules)[1].pawns]


@pytest.mark.parametrize("rules", BOARDS, ids=lambda rules: rules.name)
def test_every_column_agrees_with_the_replay_and_the_reference(rules):
    run = simsorry.simulate(["random", "expert"] * (rules.players // 2), rules=rules, games=3)
    sides, far = 2 if rules.teams else rules.players, rules.board.distances()[0]
    homes = "zH" if rules.board.home_row else "H"
    for number, rows in table(run).groupby("game"):
        replayed = simsorry.replay(run, number)
        game, records = replayed.to_dict(), replayed._view.game.before
        assert rows["step"].tolist() == list(range(len(rows)))
        played, position, made = rows[rows["action"] != "stop"].to_dict("records"), game["start"], Counter()
        for row, step in zip(played, game["steps"], strict=True):
            seat, words = rules.seats.index(step["colour"]), step["words"]
            before, after = pawns_of(position, rules), pawns_of(step["position"], rules)
            left = [sum(map(sum, before[side::sides])) for side in range(sides)]
            mine, team = left.pop(seat % sides), rules.seats[seat % sides :: sides]
            own = dict(group.split(":") for group in position.split())[step["colour"]].split(",")
            tokens, own = "".join(own), [pawn.rstrip("fi") for pawn in own]
            home = sum(place[0] in homes for place in own)
            bumps = {colour: words.count(f"{colour} on ") for colour in rules.seats}
            expected = {
                **{key: step[key] or "" for key in ("turn", "colour", "card")},
                "has_ice": "i" in tokens,
                "has_fire": "f" in tokens,
                "own_turn": (step["turn"] - 1) // rules.players + 1,
                "moves_made": made[seat],
                "seat": seat,
                "strategy": game["seats"][seat]["strategy"],
                "started": "Start to" in words and not words.startswith(("Sorry!", "the fire's")),
                "bumped": sum(count for colour, count in bumps.items() if colour not in team),
                "bumped_own": sum(bumps[colour] for colour in team)
                + ("goes back to Start" in words and rules.streak_penalty),
                "slid": "sliding" in words,
                "reached_home": sum(step["position"].count(mark) - position.count(mark) for mark in homes),
                "in_start": own.count("S"),
                "on_track": sum(map(str.isdecimal, own)),
                "in_safety": sum(place[0] in "zH" for place in own) - home,
                "at_home": home,
                "to_go": rules.pawns - home,
                "distance": mine,
                "lead": min(left) - mine,
                "rank": 1 + sum(other < mine for other in left),
                "game_turns": game["turns"],
            }
            assert {key: row[key] for key in expected} == expected
            assert (list(row["pawns"]), list(row["pawns_after"])) == tuple(
                [steps for each in pawns for steps in each] for pawns in (before, after)
            )
            assert (row["action"] == "pass") == (step["text"] == "pass")
            if row["action"] == "forfeit":
                assert (step["text"], row["options"], row["could_forward"]) == ("forfeit", 1, False)
                position = step["position"]
                continue
            assert row["could_forward" if "bonus" in row["action"] else f"could_{row['action']}"]
            if game["winner"] is None:
                assert pandas.isna(row["winner"]) and pandas.isna(row["mover_wins"])
            else:
                assert (row["winner"], row["mover_wins"]) == (game["winner"], (game["winner"] - seat) % sides == 0)
            offered = kind_of(rules).options(records[row["step"] : row["step"] + 1]).options
            if rules.two_dice:  # Whole games hold these options to the reference.
                options = [(None, None, text_of(rules, option)) for option in offered]
            else:
                plain = reference.options if step["card"] else reference.step_options
                asked = step["hand"] or [step["card"]] if step["card"] else step["step"]
                options = plain(rules, reference.parse(position), step["colour"], asked)
                assert step["card"] or row["action"] == ("stay" if step["text"] == "stay" else step["step"])
            assert row["options"] == len(options) + row["could_stop"]
            offered = ["forward" if "bonus" in name else name for name in map(action_name, offered["action"])]
            kinds = {name for name in NAMES if row.get(f"could_{name}")}
            assert kinds - {"start"} == set(offered) - {"start"}
            assert row["could_start"] or "start" not in offered
            starts = [
                [sum(seat.count(far) for seat in part) for part in (each[seat % sides :: sides], each)]
                for each in (before, *(pawns_of(text, rules) for _, _, text in options))
            ]
            opposing = [everyone - own_side for own_side, everyone in starts]
            assert row["could_bump"] == (max(opposing[1:]) > opposing[0])
            assert row["could_start"] >= row["started"] and row["could_slide"] >= row["slid"]
            position, made[seat] = step["position"], made[seat] + ("->" in step["text"] or "clockwise" in words)
        assert rows["go"].tolist() == rows.groupby("turn").cumcount().tolist()
        assert [rows[f"home_{seat}"].iloc[0] for seat in range(rules.players)] == [
            sum(steps <= rules.board.home - rules.board.goal for steps in seat) for seat in after
        ]


def test_express_agrees_with_its_replay_and_lacks_the_board():
    run = simsorry.simulate(["random", "greedy", "random"], rules="express", games=20)
    rows, rules = table(run), load_rules("express", players=3)
    for number, own in rows.groupby("game"):
        game = simsorry.replay(run, number).to_dict()
        position = game["start"]
        for row, step in zip(own.to_dict("records"), game["steps"], strict=True):
            homes = [
                [seat[seat[-1]] for seat in read_position(text, rules)[1]] for text in (position, step["position"])
            ]
            moves = simsorry.moves(position, step["colour"], hand=step["hand"], rules=rules).to_dict()["moves"]
            mine, others = homes[0][row["seat"]], homes[0][: row["seat"]] + homes[0][row["seat"] + 1 :]
            assert [row[key] for key in ("turn", "colour", "card", "action")] == [
                step[key] for key in ("turn", "colour", "card", "card")
            ]
            assert (row["options"], row["could_wild"]) == (len(moves), "wild" in [move["card"] for move in moves])
            assert (row["at_home"], row["distance"], row["lead"]) == (mine, 4 - mine, mine - max(others))
            assert (row["rank"], row["reached_home"]) == (
                1 + sum(n > mine for n in others),
                max(homes[1][row["seat"]] - mine, 0),
            )
            position = step["position"]
    empty = set(rows.columns[rows.isna().all()])
    assert empty >= {"started", "slid", "bumped", "in_start", "could_split", "pawns", "home_3"}
    assert not rows[list(set(COLUMNS) - empty)].isna().any(axis=None)


@pytest.mark.parametrize("rules", BOARDS, ids=lambda rules: rules.name)
def test_the_sums_are_those_of_detail(rules):
    run = simsorry.simulate(rules=rules, games=300, detail=True, save=False)
    rows, games = (
        table(run, columns=["game", "turn", "seat", "card", "action", "options", "bumped", "bumped_own", "moved"]),
        run.to_pandas(),
    )
    by_action, by_game = ~rows["action"].isin(["pass", "stop", "ice", "fire", "stay", "forfeit"]), rows["game"]
    assert rows["moved"].equals(by_action) or (rules.has_effects and (rows["moved"] <= by_action).all())
    assert rules.two_dice or (rows["card"] != "").groupby(by_game).sum().tolist() == games["cards"].tolist()
    assert (rows["options"] > 1).groupby(by_game).sum().tolist() == games["choices"].tolist()
    assert (~rows.groupby(["game", "turn"])["moved"].any()).groupby("game").sum().tolist() == games[
        "stuck_turns"
    ].tolist()
    for seat in range(rules.players):
        given = (
            ((rows["bumped"] + rows["bumped_own"]) * (rows["seat"] == seat) * (rows["action"] != "forfeit"))
            .groupby(by_game)
            .sum()
        )
        assert given.tolist() == games.filter(regex=f"bumps_given_.*_{seat}").sum(axis=1).tolist()


def test_slides_are_those_of_detail_where_one_pawn_moves_at_a_time():
    run = simsorry.simulate(settings={"deck": "7=0,11=0"}, games=300, detail=True, save=False)
    assert (
        table(run, columns=["game", "slid"]).groupby("game")["slid"].sum().tolist()
        == run.to_pandas()["slides"].tolist()
    )


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_kinds_fill_only_columns_that_are_listed(edition):
    assert set(kind_of(load_rules(edition)).move_columns) <= set(COLUMNS)


def test_a_grid_of_matches_has_every_round_with_its_rows_together():
    run = simsorry.compare(["random", "greedy", "kind"], vary="pawns=1,2", rounds=3, games=60)
    rows, games = (
        table(run, columns=["game", "step", "seat", "strategy", "game_turns"]),
        run.to_pandas().set_index("game"),
    )
    assert (rows["game"] != rows["game"].shift()).sum() == len(games)
    firsts = rows[rows["step"] == 0].set_index("game").loc[games.index]
    assert firsts["game_turns"].tolist() == games["turns"].tolist()
    assert firsts["seat"].tolist() == games["first"].tolist()
    assert firsts["strategy"].tolist() == games["strategy_0"].where(games["first"] == 0, games["strategy_1"]).tolist()


def test_rows_do_not_depend_on_how_many_are_held(monkeypatch):
    run = simsorry.simulate(games=40)
    whole = table(run)
    monkeypatch.setattr("simsorry.runs.move_table.MOST_ROWS_HELD", 250)
    monkeypatch.setattr("simsorry.runs.move_table._STRETCH_ROWS", 100)
    assert table(run).drop(columns=["pawns", "pawns_after"]).equals(whole.drop(columns=["pawns", "pawns_after"]))
    assert table(run, games=7, columns=["LEAD", "game"]).equals(whole[whole["game"] < 7][["lead", "game"]])
    monkeypatch.setattr("simsorry.runs.move_table.MOST_ROWS_OF_A_GAME", 260)
    with pytest.raises(InputError, match="lower max_turns"):
        table(run)


@pytest.mark.parametrize("strategy", ["champion", "lookahead:greedy", EXAMPLE])
def test_strategies_that_choose_in_python_have_a_table(strategy):
    run = simsorry.simulate([strategy, "random"], games=4)
    rows = table(run, columns=["game", "turn"], plugins=[EXAMPLE])
    assert rows.groupby("game")["turn"].max().tolist() == run.to_pandas()["turns"].tolist()


def test_a_plug_in_is_needed_and_must_play_as_it_did(cli):
    write("w.txt", "1")
    write("agent.py", "def score(options):\n    return int(open('w.txt').read()) * options.own.sum(axis=1)\n")
    cli("run agent.py greedy --games 30 --out r")
    assert cli("export r --per-move --out m.csv")[::2] == (
        2,
        "simsorry: this game was played by the plug-in agent.py:score; name its file with --plugin\n",
    )
    write("w.txt", "-1")
    for command in ("export r --per-move --out m.csv", "count slid --run r"):
        status, _, err = cli(command, "--plugin", "agent.py")
        assert (status, "ended otherwise" in err) == (1, True)
    assert not Path("m.csv").exists()


def test_export_writes_what_trace_gives(cli):
    run = simsorry.simulate(["greedy", write("=x.toml", "[weights]\nprogress = 1")], settings=SHORT, games=30, out="r")
    assert isinstance(run.trace(), pyarrow.RecordBatchReader)
    rows = table(run, games=20, pace=6)
    for name in ("m.parquet", "m.csv"):
        assert cli("export r --per-move --games 20 --pace 6 --out", name).status == 0
        assert duckdb.sql(f"SELECT count(*), sum(lead), max(minutes) FROM '{name}'").fetchall() == [
            (len(rows), rows["lead"].sum(), rows["game_turns"].max() / 10)
        ]
    text = pandas.read_csv("m.csv")
    assert set(text["strategy"]) == {"greedy", "'=x"}
    assert json.loads(text["pawns_after"].iloc[-1]) == list(rows["pawns_after"].iloc[-1])
    assert cli("export r --per-move --columns turn,card").out.startswith('"turn","card"\n1,')
    for bad, fix in [
        ("--columns trun", "did you mean 'turn'"),
        ("--out m.xlsx", ".parquet"),
        ("--per-game", "keep one"),
    ]:
        status, _, err = cli(f"export r --per-move {bad}")
        assert (status, fix in err) == (2, True)


def test_a_damaged_part_is_left_out_with_a_word(cli, monkeypatch):
    monkeypatch.setattr("simsorry.runs.plan.PART_GAMES", 16)
    monkeypatch.setattr("simsorry.runs.plan.LEAST_BATCH", 16)
    simsorry.simulate(settings=SHORT, games=48, out="r")
    parts_in("r")[1].write_bytes(b"damaged")
    outcome = cli("count true --run r --json")
    assert (outcome.json["games"], "left out" in outcome.err) == (32, True)
