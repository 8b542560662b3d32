"""The sentences of findings that are built by hand, so that no game is played."""

from dataclasses import replace

import pytest

from simsorry.answers.balance import TOPICS
from simsorry.answers.panel import Panel
from simsorry.answers.questions import catalogue
from simsorry.core.vocabulary import Vocabulary, vocabulary_for
from simsorry.findings.base import METHODS, finding_text
from simsorry.findings.changes import Change
from simsorry.findings.duels import Duel
from simsorry.findings.habits import Habit, HabitOf
from simsorry.findings.handicaps import Handicap
from simsorry.findings.seats import SeatGaps
from simsorry.findings.waiting import SafetyBlocks
from simsorry.findings.worths import CardWorths, TokenWorths, cards_topic
from simsorry.render.panel_words import panel_sentence
from simsorry.stats.figures import Basis, Difference, Effect, Figure
from simsorry.stats.intervals import UNKNOWN, Estimate
from simsorry.studies.metrics import Cast
from simsorry.studies.seat_causes import SeatCauses

GAMES = 1000
OF_A_DIE = vocabulary_for("roll", "Home row", again_cards=["6"])


def around(value, margin=0.02):
    return Estimate(value, value - margin, value + margin)


def points(label, value, margin=0.02, basis=None):
    return Effect("win_rate", label, Difference(around(value, margin), "points", GAMES), basis)


def share(value, margin=0.02):
    return Figure("wins", "share", around(value, margin), GAMES)


def duel(value, basis=None):
    return Duel(games=GAMES, effects=[points("edge", value, basis=basis)], strategy="expert", against="greedy")


@pytest.mark.parametrize(
    ("edge", "verdict"),
    [
        (0.05, "helps, by 5.0 points (3.0 to 7.0)"),
        (-0.05, "hurts, by 5.0 points (3.0 to 7.0)"),
        (0.01, "is too close to call, at +1.0 points (-1.0 to +3.0)"),
    ],
)
def test_a_duel_is_called_only_if_its_interval_excludes_zero(edge, verdict):
    assert duel(edge).sentence() == f"Playing as expert rather than greedy {verdict}, in 1,000 games."


def test_unfinished_games_qualify_a_sentence_or_replace_it():
    some, every = Basis(around(0.2), finished=800), Basis(Estimate(1, 0.99, 1), finished=0)
    assert finding_text(duel(0.05, some)) == (
        f"{duel(0.05).sentence()} 20.0% (18.0 to 22.0) of the games did not finish; "
        "they are left out, and the rest may not be typical."
    )
    assert finding_text(duel(0.05, every)).startswith("No game finished, so there is no answer")


def change(turns, minutes, margin=2.0):
    effects = [
        Effect("turns", "length", Difference(around(turns, margin), "turns", GAMES), baseline=around(200)),
        Effect("minutes", "playing time", Difference(around(minutes, margin), "minutes", GAMES), baseline=around(40)),
    ]
    return Change(games=GAMES, effects=effects, subject="pawns=3", fair_share=0.25, pace="9 seconds a card")


def test_a_clear_change_is_given_a_size():
    assert change(-50, -10).sentence() == (
        "In 1,000 games, pawns=3 changes length by -50 turns (-52 to -48), which is large."
    )


def test_a_change_that_is_too_close_to_call_is_given_no_size():
    assert change(0.5, 0.1).sentence() == (
        "The effect of pawns=3 is too close to call in 1,000 games: the length changes by +0.5 turns (-1.5 to +2.5)."
    )


def test_a_change_tells_when_it_is_idle_or_reversed_or_the_minutes_differ():
    assert change(0, 0, margin=0).sentence().endswith("so it may do nothing under these rules.")
    assert "No figure moved" not in change(0.5, 0.1).sentence()
    assert replace(change(-50, -10), is_reversed=True).sentence().startswith("These rules have that already, so ")
    assert change(-50, 0.5).sentence().endswith("changes by +0.5 minutes (-1.5 to +2.5), which is too close to call.")


def seats(first):
    gaps = [points("red", first), points("yellow", -first)]
    by_order = [
        replace(gap.as_figure(), label=f"going {at}") for gap, at in zip(gaps, ("first", "second"), strict=True)
    ]
    return SeatGaps(games=GAMES, effects=gaps, fair_share=0.5, causes=SeatCauses(by_order, [], None))


def test_seats_are_fair_or_unfair_by_their_intervals():
    assert seats(0.01).sentence() == (
        "The seats are too close to call in 1,000 games: going first is worth +1.0 points (-1.0 to +3.0)."
    )
    assert seats(0.05).sentence() == (
        "Against a fair share in 1,000 games, going first is worth +5.0 points (+3.0 to +7.0); "
        "yellow -5.0 points (-7.0 to -3.0). The imbalance is noticeable."
    )


def worths(best, worst, noun="card", margin=0.02):
    return CardWorths(games=GAMES, effects=[points("6", best, margin), points("3", worst, margin)], noun=noun)


def test_each_worth_is_called_on_its_own():
    assert worths(0.01, -0.01).sentence().startswith("The cards are too close to call in 1,000 games: 6 leads")
    assert worths(0.05, -0.01, "roll").sentence() == (
        "Against the average roll, roll 6 changes the chance of winning by +5.0 points (+3.0 to +7.0) "
        "and roll 3 by -1.0 points (-3.0 to +1.0), too close to call, in 1,000 games."
    )
    assert TokenWorths(games=GAMES, effects=[points("ice", 0.01), points("fire", 0.01)]).sentence() == (
        "Each time that a player draws its card, the ice changes their chance of winning by +1.0 points "
        "(-1.0 to +3.0), which is too close to call, and the fire changes their chance of winning by +1.0 points "
        "(-1.0 to +3.0), which is too close to call, in 1,000 games."
    )


def test_the_worth_of_a_habit_that_a_player_has_is_what_dropping_it_costs():
    has_it = HabitOf("expert", added=points("more", 0.01), dropped=points("less", -0.05))
    habit = Habit(games=GAMES, effects=[has_it.added, has_it.dropped], players=[has_it])
    assert habit.sentence() == (
        "expert has the habit already: dropping it hurts, by 5.0 points (3.0 to 7.0), and still more of it is "
        "too close to call, at +1.0 points (-1.0 to +3.0). Each figure is of 1,000 games."
    )
    assert habit.leading(habit).estimate.value == 0.05


@pytest.mark.parametrize(
    ("without", "ending"),
    [
        (0.6, "It needs none; name the stronger player first in --skill."),
        (0.49, "That is too close to call as it is."),
        (
            0.2,
            "For an even game, let it begin with 1 pawn Home and a pawn on square 9, 5 steps past its entry "
            "(--set opening.red=home,9): it then wins 51.0% (49.0 to 53.0) of 1,000 games.",
        ),
    ],
)
def test_a_head_start_is_given_only_to_a_player_who_is_clearly_weaker(without, ending):
    start = {"colour": "red", "pawns": "home,9", "at_home": 1, "past_entry": 5}
    found = Handicap(games=GAMES, cast=Cast(), even=share(0.51), without=share(without), fair_share=0.5, **start)
    assert found.sentence().endswith(f"against greedy, going first as red. {ending}")
    assert found.json_keys() == {"opening": {"red": "home,9"}, "win_rate": share(0.51).estimate}


def test_sentences_and_topics_use_the_words_of_the_rules():
    blocks = SafetyBlocks(games=GAMES, figures=[share(0.5), share(0.5)], vocabulary=OF_A_DIE)
    assert blocks.sentence().startswith("An own pawn in the Home row costs someone a roll in ")
    assert cards_topic.worded(OF_A_DIE).title == "What each roll is worth"
    assert cards_topic.worded(OF_A_DIE).note.endswith("when one roll is made to be that roll.")
    assert cards_topic.worded(Vocabulary()).note.endswith("when one draw is made to be that card.")
    assert not [each for each in (topic.worded(OF_A_DIE) for topic in TOPICS) if "card" in each.title + each.note]


def panel_of(**members):
    main = next(iter(members.values()))
    return Panel(main, members, {name: found.leading(main) for name, found in members.items()})


@pytest.mark.parametrize(
    ("values", "margin", "verdict"),
    [
        ((0.05, 0.051), 0.001, "holds for everyone"),
        ((-0.05, 0.05), 0.02, "depends on how people play"),
        ((0.05, 0.15), 0.02, "goes the same way for everyone, but its size depends on how people play"),
        ((0.05, 0.07), 0.02, "goes the same way for everyone, and whether its size differs is too close to call"),
        ((0.01, 0.03), 0.02, "may hold for everyone, but that is too close to call"),
    ],
)
def test_the_panel_gives_its_verdict_on_the_subject_that_the_finding_names(values, margin, verdict):
    casual, greedy = (worths(value, -0.2, "roll", margin) for value in values)
    assert panel_sentence(panel_of(casual=casual, greedy=greedy)).startswith(f"The worth of roll 6 {verdict}: it runs")


def test_the_panel_names_exceptions_and_members_without_a_figure():
    casual, greedy = worths(0.05, -0.05, margin=0.001), worths(0.05, -0.2, margin=0.001)
    unknown = CardWorths(games=GAMES, effects=[Effect("worth", "6", Difference(UNKNOWN, "points", 0))])
    assert panel_sentence(panel_of(casual=casual, greedy=greedy, fitted=unknown)).endswith(
        "in 1,000 games each. The members disagree on card 3. There is no figure for fitted."
    )
    assert panel_sentence(panel_of(casual=casual, fitted=unknown)) == "There is no figure for fitted."
    assert panel_sentence(panel_of(casual=casual)) == ""


def test_every_method_has_a_shipped_question():
    assert set(METHODS) == {question.method for question in catalogue()}
