"""``fcakit info``"""

import json
from pathlib import Path
from typing import Any

import click

from fcakit.cli.command import OUTPUT, command
from fcakit.cli.options import common
from fcakit.cli.options.learning import is_model
from fcakit.cli.options.source import takes_file
from fcakit.core.support.display import visible

_SHOWN = 5


@command("Describe a file, a store or a model.")
@common.as_json
@click.option(
    "--save-scaling",
    type=OUTPUT,
    metavar="FILE",
    help="Save a table's scaling, to apply it to other rows with --scaling.",
)
@common.jobs
@takes_file
def info(
    reading: dict[str, Any], as_json: bool, save_scaling: Path | None, jobs: int | None
) -> None:
    """Describe the context in FILE and how it was read, or a model, or check a store.

    \b
    Examples:
      fcakit info animals.csv
      fcakit info hikes.csv --scale length=ordinal:10,20
    """
    from fcakit.formats.source import STORE_MANIFEST

    path = Path(reading["path"])
    is_store = path.suffix.lower() == ".fca" or (path / STORE_MANIFEST).is_file()
    holds_model = not is_store and is_model(reading["path"])
    if save_scaling and (is_store or holds_model):
        raise click.UsageError("--save-scaling needs a table")
    if is_store:
        from fcakit.store.reading import describe_store

        _show(describe_store(path), as_json)
    elif holds_model:
        from fcakit.learn.model_file import describe_model, load_for_deciding

        facts = {"format": "model", **describe_model(load_for_deciding(path))}
        if not as_json:
            facts["classes"] = [f"{label!r} ({n:,})" for label, n in facts["classes"].items()]
        _show(facts, as_json)
    else:
        _show_context(reading, as_json, save_scaling)


def _show(facts: dict[str, Any], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(facts))
        return
    for name, value in facts.items():
        for item in value if isinstance(value, list) else [value]:
            words = {True: "yes", False: "no", None: "unknown"}
            text = f"{item:,}" if type(item) is int else words.get(item, item)
            click.echo(visible(f"{name.replace('_', ' '):<11} {text}"))


def _show_context(reading: dict[str, Any], as_json: bool, save_scaling: Path | None) -> None:
    from fcakit.core.errors import InputError
    from fcakit.formats.api import describe_file

    context, format, description, notes, scaling = describe_file(**reading)
    if save_scaling:
        if scaling is None:
            raise InputError(f"{visible(reading['path'])}: this is no table, so it has no scaling")
        scaling.save(save_scaling)
    objects, attributes = context.shape
    if as_json:
        sizes = {"objects": objects, "attributes": attributes, "crosses": context.crosses}
        facts = {"format": format, **sizes, "density": context.density, "notes": notes}
        if scaling:
            facts["columns"] = [
                {"name": name, "scale": scale.kind, "attributes": scale.attributes(name)}
                | {"reason": scaling.reasons.get(name)}
                for name, scale in scaling.scales.items()
            ]
        click.echo(json.dumps(facts))
        return
    names = context._object_labels.given
    click.echo(f"format      {description}")
    click.echo(f"objects     {objects:,}{_some(names) if names else ''}")
    click.echo(f"attributes  {attributes:,}{_some(context.attributes)}")
    click.echo(f"crosses     {context.crosses:,} ({100 * context.density:.3g}% of the cells)")
    for note in notes:
        click.echo(f"note        {visible(note)}")
    if scaling and format != "cross":
        click.echo("\n".join(map(visible, f"\n{scaling}".split("\n"))))


def _some(names: tuple[str, ...]) -> str:
    shown = [visible(" ".join(name.split())[:30]) for name in names[:_SHOWN]]
    joint = "; " if any("," in name for name in shown) else ", "
    return f" ({joint.join(shown + ['…'] * (len(names) > _SHOWN))})" if names else ""
