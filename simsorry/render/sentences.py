"""Each kind of finding, in a sentence."""

from functools import singledispatch

from simsorry.core.phrases import counted, listed
from simsorry.core.setting_text import settings_text
from simsorry.core.vocabulary import spoken
from simsorry.render.seat_words import fairness_sentences, seats_sentences
from simsorry.stats.figures import Effect
from simsorry.stats.series import MOST_GAMES
from simsorry.studies.findings import (
    Bumps,
    CardWorths,
    Change,
    Comebacks,
    Counted,
    DeadTurns,
    Duel,
    Explained,
    Fairness,
    Finding,
    FirstMove,
    GameLength,
    GameSizes,
    Habit,
    HabitOf,
    Handicap,
    Ladder,
    Lead,
    Lengths,
    Luck,
    Matchup,
    Neighbours,
    Places,
    Robustness,
    SafetyBlocks,
    SeatGaps,
    SeriesLengths,
    TokenWorths,
)
from simsorry.studies.metrics import METRICS
from simsorry.studies.study import Alone, Altered
from simsorry.wording.caveats import CUT_SHORT, TOO_FEW, qualified
from simsorry.wording.count_words import count_sentences
from simsorry.wording.numbers import TOO_CLOSE, shown_as, signed, size_of, told

_AS_GOOD_AS_EVEN = 0.02


@singledispatch
def sentence(finding: Finding) -> str:
    raise NotImplementedError(f"{type(finding).__name__} has no sentence")


def finding_text(finding: Finding, topic: str = "") -> str:
    return qualified(lambda: sentence(finding), finding.bases, topic)


def _relative(effect: Effect, fair_share: float) -> float:
    before = effect.baseline.value if effect.baseline and not METRICS[effect.metric].by_fair_share else 0
    return effect.value / (before or fair_share)


def _moved(effect: Effect, fair_share: float) -> str:
    return f"{effect.label} by {signed(effect)}, which is {size_of(_relative(effect, fair_share))}"


def _worth_telling(change: Change) -> list[Effect]:
    """The clear effects on the chief metrics, of the seats only the widest, and on bumps if that is the greatest.

    If there are none, those on the rest.
    """
    clear = [effect for effect in change.effects if effect.difference.is_shown]
    has_depth = any(effect.metric == "depth" for effect in change.effects)
    chief = ["turns", "depth" if has_depth else "skill", "stuck", "seat_gap", "unfinished"]
    widest = {effect.metric: effect for effect in sorted(clear, key=lambda effect: abs(effect.value))}
    told = [widest[name] for name in chief if name in widest]
    sizes = {name: abs(_relative(effect, change.fair_share)) for name, effect in widest.items()}
    if told and max(sizes, key=sizes.__getitem__) == "bumps":
        told.append(widest["bumps"])
    return told or clear


def _playing_time(change: Change) -> str:
    """Tells of the minutes where the turns alone would mislead, as they do when the change gives extra draws."""
    turns, minutes = (next(each for each in change.effects if each.metric == name) for name in ("turns", "minutes"))
    in_turns, in_minutes = _relative(turns, change.fair_share), _relative(minutes, change.fair_share)
    is_either_clear = turns.difference.is_shown or minutes.difference.is_shown
    if not is_either_clear or abs(in_turns - in_minutes) <= max(abs(in_turns), abs(in_minutes)) / 4:
        return ""
    doubt = "" if minutes.difference.is_shown else f", which is {TOO_CLOSE}"
    return f" Playing time does not follow the turns: at {change.pace} it changes by {signed(minutes)}{doubt}."


def _altered(altered: Altered | None, noun: str) -> str:
    if not altered:
        return ""
    if altered.example:
        return f" It alters the legal moves in {shown_as(altered.share, 'share')} of {counted(altered.games)}."
    return f" For a given {noun} it altered no legal move in {counted(altered.games)}."


@sentence.register
def _change(change: Change) -> str:
    return "These rules have that already, so this goes the other way. " * change.is_reversed + _what_it_does(change)


def _what_it_does(change: Change) -> str:
    games, clear = counted(change.games), _worth_telling(change)
    if not clear:
        text = f"The effect of {change.subject} is {TOO_CLOSE} in {games}"
        text += f": the length changes by {signed(change.effects[0])}.{_altered(change.altered, change.noun)}"
        return text + " No figure moved at all, so it may do nothing under these rules." * change.is_idle
    text = f"In {games}, {change.subject} changes {'; '.join(_moved(effect, change.fair_share) for effect in clear)}."
    text += _playing_time(change)
    if any(effect.metric == "depth" and effect.difference.is_open for effect in change.effects):
        text += f" Its effect on depth is {TOO_CLOSE}."
    return text + _altered(change.altered, change.noun)


_PRINTED = {
    "agree": "Printed rules agree on this.",
    "differ": "Printed rules differ.",
    "silent": "Printed rules are silent.",
}


def rule_sentences(found: Explained) -> list[str]:
    """The rule, what is printed, and the other reading."""
    rule = found.ruling
    setting = f" ({settings_text({rule.topic: rule.value})})" * bool(rule.printed)
    parts = [f"In {found.edition}, {rule.in_force}{setting}."]
    parts += [f"{_PRINTED[rule.printed]} {rule.sheets}"] if rule.printed else []
    return parts + ([f"On the other reading, {rule.other}. {sentence(found.change)}"] if found.change else [])


@sentence.register
def _explained(found: Explained) -> str:
    return " ".join(rule_sentences(found))


@sentence.register
def _counted(found: Counted) -> str:
    return count_sentences(found.count)


@sentence.register
def _seats(found: SeatGaps) -> str:
    return seats_sentences(found)


@sentence.register
def _neighbours(found: Neighbours) -> str:
    [gap], cast = found.effects, found.cast
    return (
        f"A {cast.weak} player wins {told(found.figures[0])} when {cast.strong} sits just before it, and "
        f"{told(found.figures[-1])} when {cast.strong} sits just after it, in {counted(gap.difference.games)}: "
        + (f"a gap of {signed(gap)}." if gap.difference.is_shown else f"the difference is {TOO_CLOSE}.")
    )


@sentence.register
def _lengths(found: Lengths) -> str:
    lasts = listed(f"{told(figure)} with {figure.label}" for figure in found.figures)
    left_out = f" These rules cannot be played with {listed(found.unplayable)}." * bool(found.unplayable)
    minutes = f"At {found.pace}, that is {listed(map(told, found.minutes))}."
    return f"A game lasts {lasts}, over {counted(found.games)} each. {minutes}{left_out}"


@sentence.register
def _first_move(found: FirstMove) -> str:
    wait, slow = found.figures
    return (
        f"A player first moves on own turn {told(wait)} on average; in {told(slow)} "
        f"of {counted(slow.games)} someone waits more than 10 turns."
    )


def _share_won(alone: Alone) -> str:
    return f"{shown_as(alone.won, 'share')} of {counted(alone.basis.finished or 0)}"


@sentence.register
def _luck(found: Luck) -> str:
    match, fair = found.matchup, f"where luck alone gives {found.fair_share:.0%}"
    skill = f"{match.strong} wins {_share_won(match.alone)} against {match.weak}"
    upsets = f" The weaker side wins in {shown_as(found.upsets, 'share')}." if found.upsets else ""
    if not (found.depth and found.depth.won.is_known):
        return f"{skill}, {fair}: skill is {shown_as(match.alone.skill, 'number')}, from 0 for pure luck to 1.{upsets}"
    return (
        f"Depth is {shown_as(found.depth.skill, 'number')}, from 0 for pure luck to 1: a player fitted to the rules "
        f"wins {_share_won(found.depth)} against casual play, {fair}. "
        f"Likewise {skill}, a skill of {shown_as(match.alone.skill, 'number')}."
    )


def _why_no_number(match: Matchup, fair_share: float) -> str:
    strong, weak, won = match.strong, match.weak, match.alone.won
    if not won.is_known:
        return f"No game of {strong} against {weak} finished."
    evidence = f"it wins {_share_won(match.alone)}, and {fair_share:.0%} is fair"
    if won.high < fair_share:
        return f"{strong} is worse than {weak}: {evidence}; name the stronger first in --skill."
    if won.low <= fair_share:
        return f"{strong} against {weak} is too close to call: {evidence}."
    return f"{strong} could need over {MOST_GAMES:,} games against {weak}: {evidence}."


@sentence.register
def _series(found: SeriesLengths) -> str:
    both = zip(found.matchups, found.figures, strict=True)
    parts = [_why_no_number(match, found.fair_share) for match, figure in both if not figure.estimate.is_known]
    if takes := listed(f"{told(each)} games for {each.label}" for each in found.figures if each.estimate.is_known):
        parts.append(f"To be ahead of its fair share 19 times in 20, the better player needs {takes}.")
    return " ".join(parts)


@sentence.register
def _card_worths(found: CardWorths) -> str:
    best, worst, games = found.effects[0], found.effects[-1], counted(found.games)
    if not (best.difference.is_shown or worst.difference.is_shown):
        return f"The {found.noun}s are {TOO_CLOSE} in {games}: {best.label} leads with {signed(best)}."
    return (
        f"Against the {spoken('deck', found.noun)}'s average, "
        f"{found.noun} {best.label} changes the chance of winning "
        f"by {signed(best)}{f', {TOO_CLOSE},' * (not best.difference.is_shown)} "
        f"and {found.noun} {worst.label} by {signed(worst)}{f', {TOO_CLOSE}' * (not worst.difference.is_shown)}, "
        f"in {games}."
    )


@sentence.register
def _token_worths(found: TokenWorths) -> str:
    worths = listed(
        f"the {each.label} changes their chance of winning by {signed(each)}"
        + f", which is {TOO_CLOSE}," * each.difference.is_open
        for each in found.effects
    )
    return f"Each time that a player draws its card, {worths.rstrip(',')}, in {counted(found.games)}."


def _head_start(found: Handicap) -> str:
    last, parts = found.pawns.split(",")[-1], [f"{counted(found.at_home, 'pawns')} Home"] * bool(found.at_home)
    if found.steps_ahead is not None:
        where = f"{counted(found.steps_ahead, 'steps')} past its entry" if found.steps_ahead else "its entry"
        parts.append(f"a pawn on {'square ' * last.isdecimal()}{last}, {where}")
    return f"{listed(parts)} (--set opening.{found.colour}={found.pawns})"


@sentence.register
def _handicap(found: Handicap) -> str:
    strong, weak, fair, plain, even = found.cast.strong, found.cast.weak, found.fair_share, found.without, found.even
    text = f"With no head start, {weak} wins {told(plain)} of {counted(plain.games)} against {strong}"
    text += f", going first as {found.colour}" + f", where {fair:.0%} is even" * (fair != 0.5) + "."
    if plain.estimate.low > fair:
        return f"{text} It needs none; name the stronger player first in --skill."
    if plain.estimate.high >= fair:
        return f"{text} That is {TOO_CLOSE} as it is."
    if not found.pawns:
        return f"{text} No opening that was tried comes nearer to even."
    if abs(even.estimate.value - fair) <= _AS_GOOD_AS_EVEN:
        aim = "For an even game"
    elif even.estimate.half_width > _AS_GOOD_AS_EVEN / 4:
        aim = "It takes more --games to find an even game. For the nearest so far"
    else:
        aim = "No opening that was tried makes it even. For the nearest"
    return f"{text} {aim}, let it begin with {_head_start(found)}: it then wins {told(even)} of {counted(even.games)}."


@sentence.register
def _places(found: Places) -> str:
    best, worst = (pick(found.figures, key=lambda place: place.estimate.value) for pick in (min, max))
    if best.estimate.high >= worst.estimate.low:
        return f"The seats' mean places are {TOO_CLOSE}; {found.fair_place:g} is fair."
    return (
        f"The mean place runs from {told(best)} for {best.label} to {told(worst)} for {worst.label}; "
        f"{found.fair_place:g} is fair."
    )


def _helps(effect: Effect) -> str:
    if not effect.difference.estimate.is_known:
        return "cannot be judged, since no game finished"
    if not effect.difference.is_shown:
        return f"is {TOO_CLOSE}, at {signed(effect)}"
    size = shown_as(effect.difference.estimate.scaled(1 if effect.value > 0 else -1), effect.difference.unit)
    return f"{'helps' if effect.value > 0 else 'hurts'}, by {size}"


def _for_player(habit: HabitOf) -> str:
    if not habit.dropped:
        return f"For {habit.player}, taking up the habit {_helps(habit.added)}."
    return (
        f"{habit.player} has the habit already: dropping it {_helps(habit.dropped)}, "
        f"and still more of it {_helps(habit.added)}."
    )


@sentence.register
def _habit(found: Habit) -> str:
    return (
        f"{' '.join(map(_for_player, found.players))} Each figure is of {counted(found.effects[0].difference.games)}."
    )


@sentence.register
def _duel(found: Duel) -> str:
    return (
        f"Playing as {found.strategy} rather than {found.against} "
        f"{_helps(found.effects[0])}, in {counted(found.games)}."
    )


@sentence.register
def _safety_blocks(found: SafetyBlocks) -> str:
    share, lost = found.figures
    return (
        f"An own pawn in the {'Home row' if found.is_a_row else 'Safety Zone'} costs someone a {found.noun} "
        f"in {told(share)} of {counted(share.games)}, {told(lost)} times a game."
    )


@sentence.register
def _comebacks(found: Comebacks) -> str:
    last, first = found.figures
    if not (last.games and first.games):
        return TOO_FEW
    return (
        f"Whoever is last at half time goes on to win {told(last)} of "
        f"{counted(last.games)}, and the leader {told(first)}."
    )


@sentence.register
def _robustness(found: Robustness) -> str:
    if not found.conclusions:
        return "As assumed, too few games finish to conclude anything."
    skill = "counts" if found.conclusions.skill_shows else f"is {TOO_CLOSE}"
    first = {1: "helps", -1: "hurts", 0: f"is worth under a point, or is {TOO_CLOSE}"}[found.conclusions.going_first]
    holds = (
        f"does not survive {listed(found.breaks)}"
        if found.breaks
        else f"survives all {found.alternatives} alternatives"
    )
    ranges = listed(
        f"{METRICS[name].label} runs from {shown_as(low, METRICS[name].unit)} to {shown_as(high, METRICS[name].unit)}"
        for name, (low, high) in found.ranges.items()
    )
    text = (
        f"As assumed, skill {skill} and going first {first}; that {holds}. Over {counted(found.games)} each, {ranges}."
    )
    text += f" With {listed(found.unjudged)}, too few games finish to tell." * bool(found.unjudged)
    return text + f" No setting varies {found.untested}, so that is untested." * bool(found.untested)


@sentence.register
def _game_length(found: GameLength) -> str:
    run = found.outcome
    text = f"A game lasts {shown_as(run.turns, 'turns')}, or {told(found.minutes)} at {found.pace}"
    text += (
        "." if run.unfinished_share.value >= 0.05 else f"; one in twenty runs past {shown_as(run.turns_p95, 'turns')}."
    )
    return text + f" {shown_as(run.unfinished_share, 'share')} of the games did not finish; {CUT_SHORT}." * bool(
        run.unfinished
    )


@sentence.register
def _ladder(found: Ladder) -> str:
    known = [figure for figure in found.figures if figure.estimate.is_known]
    ends = listed(f"{figure.label} wins {told(figure)}" for figure in (known[:1] + known[1:][-1:]))
    return f"Among greedy players {ends}; a fair share is {found.fair_share:.0%}."


@sentence.register
def _dead_turns(found: DeadTurns) -> str:
    return (
        f"No pawn moves in {told(found.stuck)} of turns; a game has {shown_as(found.choices, 'number')} real choices."
    )


@sentence.register
def _bumps(found: Bumps) -> str:
    by_sorry = f", {shown_as(found.by_sorry, 'number')} of them by Sorry! cards" if found.by_sorry else ""
    return f"A game has {shown_as(found.total, 'number')} bumps{by_sorry}."


@sentence.register
def _lead(found: Lead) -> str:
    text = f"The lead changes {shown_as(found.changes, 'number')} times a game."
    return f"{text} {sentence(found.comebacks)}" if all(figure.games for figure in found.comebacks.figures) else text


@sentence.register
def _game_sizes(found: GameSizes) -> str:
    fewest, most = min(found.variants), max(found.variants)
    measure = "depth" if "depth" in found.variants[most].values else "skill"
    (short, weak), (long, strong) = (
        [found.variants[count].values[name] for name in ("turns", measure)] for count in (fewest, most)
    )
    text = (
        f"From {fewest} to {most} {found.key}, the length goes from "
        f"{shown_as(short, 'turns')} to {shown_as(long, 'turns')}"
    )
    if not (weak.is_known and strong.is_known):
        return f"{text}."
    return f"{text}, and {measure} from {shown_as(weak, 'number')} to {shown_as(strong, 'number')}."


@sentence.register
def _fairness(found: Fairness) -> str:
    return fairness_sentences(found)
