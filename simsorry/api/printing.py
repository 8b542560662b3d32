"""The public call `kit`, which prints what is needed to play some rules at a real table."""

from pathlib import Path

from simsorry.api.results import Result
from simsorry.api.simulating import Settings
from simsorry.errors import InputError
from simsorry.files import make_folder, user_path
from simsorry.rules.loading import load_rules
from simsorry.rules.public import RulesSource
from simsorry.runs.workspace import write_product


def kit(
    rules: RulesSource = "classic", *, settings: Settings = None, paper: str = "a4", out: str | Path = "kit.pdf"
) -> Result:
    """Writes a PDF with the rules in words, every card to cut out, and the board at a size that real pawns fit.

    It needs the extra `pdf`.

    Arguments:
        rules, settings: The rules to print, as in `simulate`.
        paper: "a4" or "letter".
        out: The .pdf file to write. A different file of that name is kept as a copy.
    """
    from simsorry.render.kit import kit_of
    from simsorry.render.pdf import check_can_write_pdf, read_paper

    if (path := user_path(out)).suffix.lower() != ".pdf" or path.is_dir():
        raise InputError(f"{path} cannot hold a kit; end --out in .pdf")
    loaded, paper = load_rules(rules, **(settings or {})), read_paper(paper)
    check_can_write_pdf()
    made, content = kit_of(loaded, paper, str(path))
    make_folder(path.parent)
    write_product(path, content)
    return Result(made)
