"""What all findings share: their base class, and the two ways to ask for one, by a method or by a topic of a report."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Self, TypeVar

from simsorry.core.game_kind import Ability
from simsorry.core.vocabulary import Vocabulary
from simsorry.errors import InputError, quoted
from simsorry.stats.figures import Basis, Effect, Figure
from simsorry.stats.outcomes import Detail
from simsorry.studies.study import Study
from simsorry.wording.blocks import Page
from simsorry.wording.caveats import qualified
from simsorry.wording.json_forms import Json


@dataclass(frozen=True, kw_only=True)
class Finding(ABC):
    """The figures that answer one question. A subclass must give their `sentence`, and may change the other parts."""

    games: int
    effects: Sequence[Effect] = ()
    figures: Sequence[Figure] = ()
    varied: Sequence[str] = ()  # The finding compares several values of these settings.

    # Each member of the panel takes this part in the cast. It is None if the finding names all of its players itself.
    panel_role: ClassVar[Literal["equal", "strong"] | None] = "equal"
    # If the cast already has a member in that part, the main finding serves for it and is not measured again.
    follows_cast: ClassVar[bool] = True
    has_tables: ClassVar[bool] = True  # `ask` prints the figures and the effects as tables under the sentence.
    has_panel_table: ClassVar[bool] = True  # After those tables comes one with a column for each member of the panel.
    plot_suffix: ClassVar[str] = ""  # This follows the question in the title of a plot.

    @property
    def bases(self) -> list[Basis | None]:
        """Gives, for each effect and each figure, what is known of the unfinished games behind it."""
        return [effect.basis for effect in self.effects] + [figure.basis for figure in self.figures]

    @property
    def tells_of_the_panel(self) -> bool:
        """Says whether the text of an answer goes on to tell if the finding holds for the members of the panel."""
        return True

    def measure_for_a_member(self, measure: "Measure") -> "Measure":
        """Gives the function that measures this for a member of the panel. It is usually `measure`, which found it."""
        return measure

    @abstractmethod
    def sentence(self) -> str:
        """Tells what was found, in one or more sentences. `finding_text` adds the caveat on unfinished games."""

    def paragraphs(self) -> list[str]:
        """Gives the text with which `ask` begins its answer."""
        return [finding_text(self)]

    def example(self) -> Page:
        """Gives the lines with which `ask` shows a case from a real game, after the tables."""
        return []

    def notes(self) -> Page:
        """Gives the footnotes that `ask` prints for this finding, before the usual one on intervals."""
        return []

    def json_keys(self) -> Json:
        """Gives the keys that this finding adds to those that the JSON of every answer has."""
        return {}

    def reference_line(self) -> float | None:
        """Gives the value at which a plot of the figures has a line to compare them with, if it has one."""
        return None

    def leading(self, main: Self) -> Figure:
        """Gives the figure by which the panel's strategies are compared: by default the first effect or figure.

        `main` is the same finding as measured for --strategy, by which a subclass may choose the figure.
        """
        return self.effects[0].as_figure() if self.effects else self.figures[0]

    def panel_subject(self, label: str) -> str:
        """Names the figure by which the panel's strategies are compared, given its label, as the subject of a sentence.

        The sentence goes on in words such as "holds for everyone".
        """
        return f"The figure for {label}"

    def panel_names(self, labels: Sequence[str]) -> dict[str, str]:
        """Picks the figures to mention if the panel disagrees on them, and maps each label to the name to use.

        `labels` are those of all the figures but the leading one. By default each is picked, and is named by its label.
        """
        return {label: label for label in labels}


def finding_text(finding: Finding, topic: str = "") -> str:
    """Gives a finding's sentence with a caveat on unfinished games. If none finished, it says so after `topic`."""
    return qualified(finding.sentence, finding.bases, topic)


class CannotPlay(Exception):
    """A member of the panel cannot take part in the question that is being measured, and is to be left out."""


Method = TypeVar("Method", bound=Callable[..., Finding])
METHODS: dict[str, Callable[..., Finding]] = {}


def method(function: Method) -> Method:
    """Lets an entry of a file of questions name the function as its `method`.

    The function is given a study, and then the entry's own keys as arguments, unchecked, as the user wrote them.
    """
    METHODS[function.__name__] = function
    return function


def section_of(value: object, what: str, example: str = "pawns = 3") -> dict[str, Any]:
    """Gives the value of the key `what` of a question, and refuses it unless it is a TOML section with some keys."""
    if not isinstance(value, dict) or not value:
        raise InputError(f"{what} is {quoted(value)}; give a table such as {{ {example} }}")
    return value


Measure = Callable[[Study], Finding | None]  # It gives None if the rules lack the thing that it measures.


@dataclass(frozen=True)
class Topic:
    """A section of the balance report, with the function that measures it. Its title and its note are templates."""

    title: str
    note: str
    needs: Ability | None  # A kind of game that lacks this ability has no such section.
    measure: Measure

    def worded(self, vocabulary: Vocabulary) -> "Topic":
        """Copies the topic with its title and note filled in with one game's words, such as its word for a card.

        The note may also use {one_draw}, which becomes "one draw", or the like for a game without cards.
        """
        one_draw = "one draw" if vocabulary.card == "card" else f"one {vocabulary.card}"
        return replace(self, title=vocabulary.fill(self.title), note=vocabulary.fill(self.note, one_draw=one_draw))


def topic(title: str, note: str, needs: Ability | None = None) -> Callable[[Measure], Topic]:
    """Makes a `Topic` of the function that it decorates."""
    return lambda measure: Topic(title, note, needs, measure)


def detail_figures(study: Study, **labels: str) -> dict[str, Figure]:
    """Gives some of the means that --detail records, such as bumps, from games with one strategy in every seat.

    Each keyword names a mean, and its value is the label for that figure. A mean that the rules lack is left out.
    """
    run = study.among_equals().outcome
    assert run.detail
    of_winners = Basis(run.unfinished_share, run.games - run.unfinished)
    return {
        key: Figure(
            label,
            Detail.unit_of(key),
            run.detail.means[key],
            study.games,
            of_winners if key in ("winner_deficit", "comebacks") else run.basis,
            axis="steps" if key == "winner_deficit" else "",
        )
        for key, label in labels.items()
        if run.has(key)
    }
