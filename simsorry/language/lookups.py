"""Questions about what the rules allow. The answer states the rule, so it does not matter which way round one asks."""

from simsorry.language.frames import Frame, Misses, cards_in, has
from simsorry.language.terms import Terms
from simsorry.rules.ruleset import Rules

_ANYWHERE = (
    "can must not optional when happens what which how my their pawn player says rule still go move draw card "
    "and but or only me take sorry already always work pergame"
)
_NUMBER = r"\d+ \d+squares"
_OWN = "own|my pawn|my other pawn"

# The first that fits is taken. `card` stands for the card that is named, or else the one that has the action.
FRAMES = (
    Frame(
        "ice",
        "ice",
        "other own who bump bumped swap victim land jump pass past slide aslide put safety start home CARD",
    ),
    Frame("fire", "fire|companion", "own who bump bumped jump home safety start reach put CARD"),
    Frame("safe_squares", "safesquare", "other own bump bumped swap land jump pass past slide aslide CARD"),
    Frame("places", "places"),
    Frame("must_bump", "(?:must|optional) bump", "asap other"),
    Frame("tries", "howmany try", "leavestart"),
    Frame("swapped_pawn_slides", "swap|victim & slide|aslide & other|swap pawn|victim|their", "a?#11 land start"),
    Frame("slide_bumps_own", f"slide|aslide & bump|bumped|remove|spare|safe & {_OWN}", "colour all other ride start"),
    Frame(
        "slide_riders",
        "slide|aslide & colour|own|my|which|who|each|all|other|must|how|red|blue|yellow|green",
        "land ride same who each all other start red blue yellow green",
    ),
    Frame("again_when_stuck", "again|more card & a?#2 & stuck|waste|pass|not|still|always", "turn move asap"),
    Frame(
        "swap_optional",
        "swap & must|optional|pass",
        "a?#11 11 stuck forward turn other choice asap instead pick 11squares",
    ),
    Frame("leave_safety", "back|a?#4|a?#10 & safety & out|leave", "CARD 1"),
    Frame("leave_safety", "leave safety"),
    Frame("back_past_entry", "back|a?#4 & past|pass & start|entry|leavestart", "a?#4 a?#10 own straight"),
    Frame("back_past_entry", "back|a?#4 & straight|when|^leavestart & leavestart", "a?#4 a?#10 own straight"),
    Frame("may_pass_turn_off", "past|pass|lap & safety|home", "own more again lap board keep instead reach"),
    Frame("may_pass_turn_off", "lap & more|again", "board"),
    Frame("may_pass_turn_off", "must & reach safety"),
    Frame("overshoot", "exact|overshoot|bounce & home", f"CARD land reach back win more put {_NUMBER}"),
    Frame("overshoot", "exact & win|end", "land reach"),
    Frame("passing", "other (?:pawn |player )?(?:can )?(?:jump|pass)", "CARD"),
    Frame("jump_own", f"jump|pass|past & {_OWN}", "colour safety other CARD"),
    Frame("land_on_own", f"land|bump|stack & {_OWN}", "colour same square other bump CARD safety"),
    Frame("land_on_own", "same square & own|my|2pawns", "2 colour land 2pawns other"),
    Frame("passing", "jump|pass|past & other|pawn", "CARD more_pawn"),
    Frame(
        "must_move", "must move|optional move|move optional|not move", "asap edge bad own bump turn pass pick choice"
    ),
    Frame("must_move", "pass", "turn asap instead pick bad choice"),
    Frame("must_move", "stuck", "turn pass lose"),
    Frame("reshuffle", "shuffle|runout", "deck discard each turn back"),
    Frame(
        "start_on_entry", "begin|start|already & (?:1pawns|pawn) (?:already |begin |start )?(?:out|entry)", "all each"
    ),
    Frame("start_on_entry", "where & begin|start", "all"),
    Frame(
        "start_move",
        "leavestart|pawn out|(?:can|must|card) start|start (?:a?#\\d+|card)",
        f"a?#\\d+ forward put new each all howmany {_NUMBER} square",
    ),
    Frame("pawns", "howmany pawn", "each colour start begin"),
    Frame("players", "howmany player|howmany can|can sizes", "most"),
    Frame("hand", "howmany card hold|howmany card (?:my )?hand|hand|hold card", "each hold howmany start begin"),
    Frame("teams", "team & can|how|rule", ""),
    Frame("bonus_stacks", "bonus & stack|add", "point all each"),
    Frame("scoring", "point|bonus", "win howmany keep"),
    Frame("deck", "howmany card|what card|which card|what deck", "deck all each"),
    Frame("card", "CARD|split|swap", ""),
    Frame("leave_safety", "back & safety", "CARD 1 within"),
    Frame("safety_zone", "safety", "other bump bumped safe reach back land who howmany square howlong within"),
    Frame("safety_zone", "back & home", "reach land CARD"),
    Frame("winning", "win|home", "who all back end out leave first"),
    Frame("bumping", "bump|bumped|land other", "other land back start home CARD where"),
)
_OF_A_CARD = (
    r"split swap back forward start safety home between other own again howmany deck bump nobody out victim all "
    r"\d+ \d+pawns \d+squares each over same leavestart reach square push waste stuck within"
)


def _card_meant(text: str, rules: Rules) -> str | None:
    named = cards_in(text) or [
        card.name for card in rules._deck for action in ("split", "swap") if has(text, action) and getattr(card, action)
    ]
    return f"cards.{named[0]}" if len(named) == 1 else None


def rule_meant(terms: Terms, text: str, rules: Rules, misses: Misses) -> str | None:
    is_about_play = has(text, "howmany (?:card|CARD)") and (has(text, "draw") or bool(terms.quiet & {"get", "play"}))
    is_about_play = is_about_play or has(text, "draw [2-9] CARD")
    for frame in FRAMES:
        if is_about_play and frame.meaning in ("deck", "card"):
            continue
        # Backing in and backing out are different rules.
        wrong_way = frame.needs == ("back & safety" if "into" in terms.quiet else "back & home")
        needs_a_victim = frame.meaning == "land_on_own" and "sorry" in cards_in(text)
        if not (wrong_way or needs_a_victim) and frame.fits(
            text, _ANYWHERE + f" {_OF_A_CARD}" * (frame.meaning == "card"), misses
        ):
            return _card_meant(text, rules) if frame.meaning == "card" else frame.meaning
    return None
