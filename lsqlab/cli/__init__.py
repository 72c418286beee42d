"""The ``lsqlab`` command.

Each public module here is one command: it holds a function ``command`` and imports what is
heavy inside it. Exit status: 0 all well, 1 something was found wrong, 2 unusable input.
"""

import sys
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules

import typer

from lsqlab.errors import LsqlabError


def application() -> typer.Typer:
    """The command, with a subcommand for each public module of this package."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Least squares, with nothing taken on trust.")(lambda: None)
    for module in iter_modules(__path__):
        if not module.name.startswith("_"):
            home = import_module(f"{__name__}.{module.name}")
            app.command(module.name, context_settings=getattr(home, "SETTINGS", None))(home.command)
    return app


def require_quoted(context: typer.Context, what: str) -> None:
    """Refuse stray arguments. They cannot be joined up, for the shell has expanded ~ and *."""
    if context.args:
        raise LsqlabError(f'Put {what} in "quotation marks": {context.args[0]} is left over.')


def main() -> None:
    """Run the command, turning a user's mistake into a message and exit status 2."""
    if isinstance(sys.stdout, TextIOWrapper):  # Not every terminal or pipe can carry β.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        application()(prog_name="lsqlab")
    except (LsqlabError, OSError) as error:
        print(f"lsqlab: {error}", file=sys.stderr)
        sys.exit(2)
