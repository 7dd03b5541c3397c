"""Print the tables of the guide's performance page: `python -m benchmarks [PART ...]`."""

import os
from importlib import import_module
from tempfile import TemporaryDirectory

import click

from benchmarks import interfaces
from signalbook import registry

PARTS = {
    **{model: import_module(f"benchmarks.{model}").comparisons for model in registry.MODELS},
    "headlines": interfaces.headlines,
    "interfaces": interfaces.waits,
    "sweeps": interfaces.sweeps,
    "book": interfaces.book,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    """Time some parts, or all of them. Nothing else should be running."""
    for part in parts or PARTS:
        with TemporaryDirectory() as store:
            os.environ["SIGNALBOOK_STORE"] = store
            for place, timing in enumerate(PARTS[part]()):
                cells = timing.cells()
                if not place:
                    click.echo(f"\n### {part.capitalize()}\n\n| {' | '.join(cells)} |")
                    click.echo("|---" * len(cells) + "|")
                click.echo(f"| {' | '.join(cells.values())} |")


main()
