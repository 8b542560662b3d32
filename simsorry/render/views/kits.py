"""The view of the command `kit`, which says what was printed."""

from dataclasses import dataclass

from simsorry.core.phrases import counted, listed
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.render.drawing import Plot
from simsorry.render.view import View
from simsorry.stats.figures import Heading
from simsorry.wording.blocks import Line, Page
from simsorry.wording.json_forms import Json


@dataclass(frozen=True)
class Kit:
    """The result of `kit`."""

    rules: Ruleset
    paper: str
    cards: int
    board_pages: int
    out: str


class KitView(View[Kit]):
    command = "kit"

    @property
    def heading(self) -> Heading:
        return Heading([self.result.rules], ["players"])

    @property
    def out(self) -> str:
        return self.result.out

    def keys(self) -> Json:
        kit = self.result
        return {"paper": kit.paper, "cards": kit.cards, "board_pages": kit.board_pages, "out": kit.out}

    def body(self) -> Page:
        kit, parts = self.result, ["the rule sheet"]
        parts += [counted(kit.cards, "cards")] if kit.cards else []
        parts += [f"the board on {counted(kit.board_pages, 'pages')}"] if kit.board_pages else []
        return [Line(f"The kit has {listed(parts)}. Print it on {kit.paper} paper at 100%.")]

    def notes(self) -> Page:
        return []

    def plots(self) -> dict[str, Plot]:
        raise InputError("a kit has no plot; open its PDF, or draw the board with `simsorry board --plot`")
