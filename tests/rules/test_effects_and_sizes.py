"""Reading effects and `for_players`: as people write them, as `--set` reaches into them, and their refusals."""

import dataclasses
import pickle

import pytest
from helpers import EFFECTS, write

import simsorry
from simsorry import InputError, Rules
from simsorry.rules.differences import as_edition_and_changes, edition_of
from simsorry.rules.loading import load_rules

POPPY = 'base = "classic"\n[cards."Tall Poppy"]\ncopies = 3\neffects = [{ who = "leader", back = 10 }]\n'
BY_SIZE = """base = "classic"
pawns = 3
[for_players.2]
pawns = 5
cards.7.split = false
[for_players.3]
opening.red = "4"
board.sides = 3
cards.boost = { copies = 2, effects = [{ forward = 2 }] }
"""


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        str.upper,
        lambda text: text.replace('"leader"', "\u201cLeader\u201d").replace("each_turn", "each-turn"),
        lambda text: text.replace("= true", '= "yes"').replace("= 10", '= "10"').replace(" = ", "\t=\t"),
    ],
)
def test_a_file_with_effects_as_people_save_it(change):
    found, clean = Rules.load(write("effects.toml", change(EFFECTS.read_text()))), Rules.load(EFFECTS)
    assert found == clean
    assert found.to_dict() | {"about": ""} == clean.to_dict() | {"about": ""}


def test_effects_may_be_written_as_sections():
    text = 'base = "classic"\n[cards.tall_poppy]\ncopies = 3\n[[cards.tall_poppy.effects]]\nwho = "leader"\nback = 10\n'
    assert Rules.load(write("a.toml", text)) == Rules.load(write("b.toml", POPPY))


def test_set_reaches_inside_a_list_and_counts_from_one():
    changes = {"cards.poppy.effects.1.back": 4, "cards.poppy.effects.2.again": True, "board.squares.2.at": 12}
    found = Rules.load(EFFECTS, **changes, **{"board.squares.1.effects.1.warp": 15, "each_turn.1.if": "always"})
    data = found.to_dict()
    assert data["cards"]["poppy"]["effects"] == [{"who": "leader", "back": 4}, {"again": True}]
    assert [(each["at"], each["effects"]) for each in data["board"]["squares"]] == [
        (7, [{"warp": 15}]),
        (12, [{"again": True}]),
    ]
    assert data["each_turn"] == [{"start": True}]
    assert Rules.load(found, each_turn="none").each_turn == ()


def test_a_sweep_and_a_design_vary_an_effect(cli):
    vary = "--vary cards.poppy.effects.1.back=4..6 --json --rules"
    cells = cli(f"sweep --games 200 {vary}", EFFECTS).json["cells"]
    assert [cell["set"] for cell in cells] == [{"cards.poppy.effects.1.back": count} for count in (4, 5, 6)]
    assert len({cell["turns"]["value"] for cell in cells}) == 3
    assert (
        cli(f"design --minimise turns --games 96 --generations 1 --no-panel --out best.toml {vary}", EFFECTS).status
        == 0
    )
    assert Rules.load("best.toml").to_dict()["cards"]["poppy"]["effects"][0]["back"] in (4, 5, 6)


def effect(**keys):
    return {"cards.3.effects": [keys]}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"cards.bubble.shield": True}, "key 'shield', which belongs inside an effect.*copies, forward.*effects$"),
        ({"cards.bubble.froward": 3}, "key 'froward'; did you mean 'forward'\\? Choose from copies, forward, back"),
        (effect(sheild=True), "cards.3.effects.1: unknown effect key 'sheild'.*if, who, pawn, forward"),
        ({"board.squares": [{"on": 3}]}, "board.squares.1: unknown square key 'on'; choose from at, riders, effects"),
        (effect(who="next"), "does nothing; give it one of forward"),
        (effect(back=2, skip=True), "has back and skip, and can have only one"),
        (effect(back=31), "back is 31; give a whole number from 0 to 30"),
        (effect(warp=60), "warp is 60, and the track has 60 squares"),
        (effect(who="all", back=2), "unknown value of who 'all'; choose from me, next"),
        *(
            (effect(pawn="rear", **{deed: True}), f"{deed} cannot be combined with pawn")
            for deed in ("start", "shield", "skip", "again", "spin")
        ),
        *((effect(who="next", **{deed: True}), f"{deed} cannot be combined with who") for deed in ("again", "spin")),
        (effect(pawn="moved", back=2), "only for a square's effect"),
        ({"board.squares": [{"at": 3, "effects": [{"who": "next", "pawn": "moved", "back": 1}]}]}, "only for a square"),
        ({"each_turn": [{"again": True}]}, "again cannot be combined with each_turn"),
        ({"each_turn": [{"spin": True}] * 5}, "5 effects, over the limit of 4"),
        ({"board.squares": [{"at": 3, "effects": []}] * 2}, "two squares at 3"),
        ({"board.squares": [{"at": 22, "effects": []}]}, "from each side's corner, is 22; give .* 0 to 14"),
        ({"board.squares": [{"at": 3}]}, "board.squares.1 has no effects"),
        ({"cards.3.effects.back": 4}, "number its items from 1, as in cards.3.effects.1.back"),
        ({"cards.3.effects.0.back": 4}, "the place in the list cards.3.effects is '0'; give a whole number from 1"),
        ({"cards.3.effects": "shield"}, "give a list such as"),
        *(
            (effect(back=1) | {key: True}, f"cards.3.effects cannot be played with {key}")
            for key in ("teams", "tokens", "places")
        ),
        *(({"time_limit": 9, key: True}, f"time_limit cannot be played with {key}") for key in ("places", "scoring")),
        ({"for_players.7.pawns": 2}, "the size in for_players is '7'"),
        *(
            ({f"for_players.3.{key}": 2}, f"for_players.3 cannot hold {key}")
            for key in ("players", "base", "for_players")
        ),
        ({"for_players.3.pawnz": 2}, "for_players.3: unknown setting 'pawnz'"),
        ({"for_players.3.board.sidez": 2}, "for_players.3: unknown board key 'sidez'"),
        ({"for_players.3.cards.7.effects": [{"bak": 1}]}, "for_players.3: cards.7.effects.1: unknown effect key"),
        ({"for_players.4.seats": "red,blue"}, "with 4 players, seats lists 2 colours; list 4"),
        ({"for_players": 3}, "name a size and a key"),
    ],
)
def test_each_refusal_is_one_line_that_names_the_cause(changes, words):
    with pytest.raises(InputError, match=words) as refusal:
        Rules.load(**changes)
    assert "\n" not in str(refusal.value)


def test_effects_count_in_the_checks_that_a_game_can_be_played():
    cards = {"a": {"copies": 2, "effects": [{"start": True}]}, "b": {"copies": 2, "effects": [{"forward": 1}]}}
    write("bare.toml", "[cards.idle]\ncopies = 0\nforward = 0\n")
    assert simsorry.simulate(rules=Rules.load("bare.toml", cards=cards, pawns=1), games=9).to_dict()["unfinished"] == 0
    for name, words in (("a", "no pawn can reach Home"), ("b", "no card takes a pawn out of Start")):
        with pytest.raises(InputError, match=words):
            Rules.load("bare.toml", cards={name: cards[name]})
    with pytest.raises(InputError, match="0 cards that end a turn"):
        Rules.load("bare.toml", cards={"a": {"copies": 1, "start": True, "forward": 1, "effects": [{"again": True}]}})


def test_a_card_is_called_as_it_was_typed_except_in_json_columns_and_identity(cli):
    write("typed.toml", POPPY), write("plain.toml", POPPY.replace('"Tall Poppy"', "tall_poppy"))
    assert load_rules("typed.toml").identity() == load_rules("plain.toml").identity()
    moves = 'moves "red:S yellow:40" --card "tall poppy" --rules typed.toml'
    assert "red to play Tall Poppy" in cli(moves).out
    assert cli(moves, "--json").json["moves"][0]["card"] == "tall_poppy"
    assert "3 of card Tall Poppy" in " ".join(cli('ask "what does a Tall Poppy do" --rules typed.toml').out.split())
    worth = "ask card-worth --games 48 --no-panel --rules typed.toml"
    assert "Tall Poppy" in cli(worth).out and "tall_poppy" not in cli(worth).out
    assert "tall_poppy" in [each["label"] for each in cli(worth, "--json").json["effects"]]
    cli("run --games 5 --rules typed.toml --out run")
    assert "Tall Poppy" in cli("replay run 0").out
    assert cli("run --games 9 --rules plain.toml --out run").status == 0
    assert '[cards."Tall Poppy"]' in cli("rules typed.toml --pawns 2").out
    assert '[cards."Big Jump"]' in cli("rules --set", "cards.Big Jump.copies=1", "--set", "cards.Big Jump.back=2").out


def summary(rules):
    split = rules.to_dict()["cards"]["7"].get("split", False)
    return rules.pawns, rules.board.sides, dict(rules.opening), split, sum(card.copies > 0 for card in rules.cards)


@pytest.mark.parametrize("first", [None, 2, 3, 4])
def test_each_size_has_its_own_rules_whichever_was_loaded_first(first):
    loaded = Rules.load(write("sizes.toml", BY_SIZE), **({"players": first} if first else {}))
    edition, changes = as_edition_and_changes(load_rules(loaded))
    printed = Rules.load(write("printed.toml", loaded.to_toml()))
    for rules in (loaded, pickle.loads(pickle.dumps(loaded)), printed, Rules.load(edition, **changes)):
        assert [summary(Rules.load(rules, players=size)) for size in (2, 3, 4)] == [
            (5, 4, {}, False, 11),
            (3, 3, {"red": "4"}, True, 12),
            (3, 4, {}, True, 11),
        ]
    assert printed == loaded != Rules.load(loaded, for_players="none", players=4)
    assert Rules.load(dataclasses.replace(loaded, players=2)).pawns == 5


def test_a_file_overrides_the_sections_of_its_base_and_options_override_all():
    write("sizes.toml", BY_SIZE)
    write("heir.toml", 'base = "sizes.toml"\npawns = 2\n[for_players.3]\nboard.safe = [4]\npawns = 6\n')
    assert [Rules.load("heir.toml", players=size).pawns for size in (2, 3, 4)] == [2, 6, 2]
    assert Rules.load("heir.toml", players=3).board.sides == 3
    with_option = Rules.load("heir.toml", pawns=1, board={"safe": [5]})
    assert [(each.pawns, each.board.safe) for each in (with_option, Rules.load(with_option, players=3))] == [
        (1, (5,))
    ] * 2


def test_a_bad_value_counts_only_at_its_own_size():
    rules = Rules.load(**{"for_players.2.pawns": 99, "for_players.3.seats": "red,blue"})
    for size, words in ((2, "pawns is 99"), (3, "seats lists 2 colours")):
        with pytest.raises(InputError, match=words):
            Rules.load(rules, players=size)
    only_for_three = Rules.load(write("sizes.toml", BY_SIZE), players=3, deck={"boost": 5})
    with pytest.raises(InputError, match="with 2 players, unknown card 'boost'"):
        Rules.load(only_for_three, players=2)


def test_every_command_that_seats_another_number_uses_its_rules(cli):
    write("sizes.toml", BY_SIZE)
    cells = cli("sweep --rules sizes.toml --vary players=2..3 --games 100 --json").json["cells"]
    assert (
        cells[0]["turns"] == cli("run --games 100 --json --players 2 --pawns 5 --set cards.7.split=false").json["turns"]
    )
    assert cells[0]["turns"] == cli("run greedy greedy --games 100 --json --rules sizes.toml").json["turns"]
    assert cells[1]["turns"] == cli("run --games 100 --json --rules sizes.toml --players 3").json["turns"]
    assert len(cli('moves "red:S,S,9 yellow:S,S,S" --card 7 --rules sizes.toml --json').json["moves"]) == 1
    assert cli('board "red:S blue:S yellow:S" --rules sizes.toml --json').json["board"]["sides"] == 3


def test_a_design_keeps_the_deck_of_each_size(cli):
    write("sizes.toml", 'base = "classic"\npawns = 1\n[for_players.2]\ncards.sorry.copies = 9\nboard.safety = 2\n')
    fixed = [f"--vary=cards.{card.name}.copies={card.copies}" for card in Rules.load().cards]
    search = "design --rules sizes.toml --minimise turns --vary overshoot=blocked,home --at players=2..3 --no-panel"
    assert cli(f"{search} --games 200 --generations 1 --out best.toml --json", *fixed).status == 0
    best = Rules.load("best.toml", players=2)
    assert (best.overshoot, best.board.safety, best.to_dict()["cards"]["sorry"]["copies"]) == ("home", 2, 9)


def test_express_has_rules_by_size_too():
    rules = Rules.load("express", **{"for_players.2.max_turns": 50})
    assert [Rules.load(rules, players=size).max_turns for size in (2, 3)] == [50, 10_000]


def test_a_file_that_is_named_like_a_new_edition_wins_and_old_files_keep_their_base(cli):
    own_deck = Rules.load("spin", board={"squares": []}, deck={"spin": 0}).to_toml()
    assert edition_of(load_rules(write("mine.toml", own_deck))).name == "modern"
    write("spin", 'base = "spin"\npawns = 2\n')
    outcome = cli("rules spin --json")
    assert (outcome.json["pawns"], "spin" in outcome.json["cards"], "read as your file" in outcome.err) == (
        2,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('base = "classic"\n[cards.sory]\nforward = 4', "did you mean 'sorry'"),
        ('base = "classic"\n[cards.7]\npawns = 3', "above the first heading"),
        ('base = "classic"\n[cards.7]\neffects = [{ forward = -3 }]', "use back"),
        ('base = "classic"\n[cards.7]\neffects = [{ swap = true }]', "a card's own key"),
        ("[board]\nsquares = [{ at = 7, warp = 3 }]", "belongs inside an effect"),
        ("[cards.poppy]\ncopies = 3\neffects = [{ back = 3 }]", 'add base = "classic"'),
        ("[cards.3]\neffects = [{ back = 3 }]\nforward = 3", 'add base = "classic"'),
    ],
)
def test_a_usual_slip_in_a_file_gets_its_own_advice(text, advice, cli):
    outcome = cli("rules", write("mine.toml", text))
    assert (outcome.status, outcome.err.count("\n"), advice in outcome.err) == (2, 1, True)


def test_a_square_on_which_no_pawn_can_rest_is_told_of_and_a_square_is_looked_up(cli):
    on_a_slide = "--set slide_riders=all --set 'board.squares=[{at=9,effects=[{warp=3}]}]'"
    assert "slide" in cli(f"rules {on_a_slide}").err
    outcome = cli("ask --games 24 --no-panel --rules", EFFECTS, "what does square 7 do")
    assert "warps 30 squares" in " ".join(outcome.out.split())


def test_the_title_of_a_sweep_over_sizes_leaves_out_what_differs_by_size(cli):
    title = cli("sweep --vary players=2..4 --games 12 --rules", write("sizes.toml", BY_SIZE)).out.splitlines()[0]
    assert ("sizes" in title, "pawns" in title, "opening" in title) == (True, False, False)
