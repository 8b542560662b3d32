"""The `serve` command, which puts the board in the browser."""

from typing import Annotated

from simsorry.cli import terminal
from simsorry.cli.options import Device, flag, option

EXAMPLE = "simsorry serve"


def serve(
    *,
    port: Annotated[
        int | None,
        option("N", "The port to listen on. 0 takes a free one. The default is 7679, or a free one if that is taken."),
    ] = None,
    no_browser: Annotated[bool, flag("--no-browser", "Only print the address, and do not open it.")] = False,
    threads: Annotated[int | None, option("N", "How many threads to use. The default is one for each core.")] = None,
    device: Device = "auto",
) -> None:
    """Analyse, play and design on a board in the browser.

    The page can be opened only on this machine, at the address that is printed. Its games are saved under runs/, as
    those of `play` are. Ctrl-C stops it.
    """
    from simsorry.web.server import serve_page

    serve_page(port, not no_browser, threads, device, terminal.stdout())
