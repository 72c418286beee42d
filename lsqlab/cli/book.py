"""``lsqlab book``: build the book, and serve or print it."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer


def command(
    serve: Annotated[
        bool, typer.Option("--serve", help="Serve the site on this computer.")
    ] = False,
    pdf: Annotated[bool, typer.Option("--pdf", help="Make _build/lsqlab.pdf (needs TeX).")] = False,
    withhold: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHICH",
            help="Leave out the solutions of these: exercise ids, chapter numbers or 'all', "
            "separated by commas.",
        ),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to serve on.")] = 8000,
) -> None:
    """Build the book in _build/html, under the current folder."""
    from lsqlab.site.build import BuildError, build_html, build_pdf
    from lsqlab.site.edition import chosen
    from lsqlab.site.serve import server

    out, withheld = Path("_build"), chosen(withhold or [])
    print("Building the book and checking its formulas...", flush=True)
    try:
        if pdf:
            print(f"The PDF is {build_pdf(out, withheld=withheld)}")
        if serve or not pdf:
            print(f"The site is in {build_html(out, withheld=withheld)}")
    except BuildError as error:
        print(f"lsqlab: {error}", file=sys.stderr)
        raise typer.Exit(1) from None
    if serve:
        with server(out / "html", port) as running, suppress(KeyboardInterrupt):
            print(f"Open http://127.0.0.1:{running.server_port}/ (Ctrl+C stops)", flush=True)
            running.serve_forever()
