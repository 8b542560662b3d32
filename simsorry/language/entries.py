"""Questions that an entry of the catalogue answers, other than those about a change of rules."""

from simsorry.language.frames import Frame, Misses

_ANYWHERE = "how howmuch says player pergame sorry my and but rule when$ still"
_ADVICE = "should|better|best|good|help|edge|work|worth|win more"
_GAIN = "edge|better|matter|help|best|worst|good|bad|should|effect|win more|win most|more win|often more|most win"
_PLAYING = "always what pawn 1pawns when win more go good should try"
_OF_LENGTH = "take last drag go end what quicker than versus or all each long effect matter when only"

# The first that fits is taken.
FRAMES = (
    Frame("handicap", "handicap", "what which howmuch child should must edge versus between best good can"),
    Frame("token-worth", "ice|fire & worth|better|best", "what which each or than versus more pawn"),
    Frame("neighbour", f"neighbour & {_GAIN}", "seat who go turn or good expert when where win"),
    Frame(
        "first",
        f"go first|first player|start first|first|go last|go second|last player|order|who start|start player"
        f"|start (?:edge|help|matter) & {_GAIN}",
        "go who what which more win than or versus last second turn move when other always start seat often",
    ),
    Frame(
        "seats",
        f"seat|which colour|colour & {_GAIN}",
        "where which who what 1 1seat than other only pick all each place win",
    ),
    Frame("seats", "edge", "all each only"),
    Frame("pawns", "howlong|quicker & 3pawns|less pawn", f"{_OF_LENGTH} 4pawns instead instead_4"),
    Frame("players", "howlong", f"{_OF_LENGTH} sizes more_player less_player howmany_player based take_win"),
    Frame("players", "quicker & sizes|(?:more|less|howmany) player", _OF_LENGTH),
    Frame(
        "leave-start",
        "howlong|wait|howmany draw & leavestart|pawn out|(?:stuck|wait|seat|keep) start|first move",
        "take until first pawn go turn wait can what must start put",
    ),
    Frame(
        "who-is-better", "manygames & better|best|skill|good", "know who which must take until howlong can win should"
    ),
    Frame("luck", "luck & skill", "all only or versus based more than most matter take must win what_often who"),
    Frame("luck", "luck", "all only based most matter win what_often"),
    Frame("luck", "skill", "all only based most matter take must reward help what_often"),
    Frame("luck", "(?:better|best|good) player & win", "often who always"),
    Frame("counting", f"counting & {_ADVICE}|matter|effect", "can win more card discard which what edge when"),
    Frame(
        "card-worth", "card & best|worst|worth|better|good|help most", "which what draw each most deck all win and or"
    ),
    Frame("card-worth", "CARD & best|worst|worth|better|good|bad", "which what draw card deck or than versus"),
    Frame(
        "keep-in-start",
        f"{_ADVICE} & keep|leave|hold & start & a?#sorry|sorry",
        f"{_PLAYING} incase draw card back",
    ),
    Frame(
        "wait-for-four",
        f"{_ADVICE} & wait|keep|seat & a?#4",
        f"{_PLAYING} entry start back draw card incase leave until",
    ),
    Frame(
        "always-start",
        f"{_ADVICE} & leavestart|pawn out|put out (?:new |more )?pawn",
        f"{_PLAYING} asap new put hope take",
    ),
    Frame("hit-leader", f"{_ADVICE} & attack|bump & leader", f"{_PLAYING} asap"),
    Frame("safety-block", "often & block & safety & own|my", "pawn me what other each"),
    Frame("comeback", "comeback", "trailing still can often when who what win hope half_time more make"),
    Frame("comeback", "trailing|last half time|lose half time & win|hope", "still can often when who what half_time"),
    Frame("comeback", "leader|ahead & half time & win", "still often when who what"),
    Frame("assumptions", "assumption & robust|matter|effect|based", "must other worth what"),
)


def entry_meant(text: str, misses: Misses) -> str | None:
    """`seats` and `assumptions` stand for several entries, among which the table decides."""
    return next((frame.meaning for frame in FRAMES if frame.fits(text, _ANYWHERE, misses)), None)
