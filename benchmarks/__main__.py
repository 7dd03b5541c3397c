"""Print the table of the guide's performance page: `python -m benchmarks [PART ...]`."""

import os
from importlib import import_module
from tempfile import TemporaryDirectory

import click

from benchmarks import interfaces
from signalbook import registry

PARTS = {
    **{model: import_module(f"benchmarks.{model}").comparisons for model in registry.MODELS},
    "spine": interfaces.spine,
    "sweeps": interfaces.sweeps,
    "book": interfaces.book,
    "headlines": interfaces.headlines,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    """Time some parts, or all of them. Nothing else should be running."""
    click.echo("| Job | Ours | Beside | Theirs | Ratio | Goal |\n|---|--:|---|--:|--:|--:|")
    for part in parts or PARTS:
        with TemporaryDirectory() as store:
            os.environ["SIGNALBOOK_STORE"] = store
            for comparison in PARTS[part]():
                click.echo(comparison)


main()
