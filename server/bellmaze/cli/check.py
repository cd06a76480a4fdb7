"""`bellmaze check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bellmaze.cli.options import AsJson, Loader, WorldSource, print_json, reads_world
from bellmaze.errors import InputError

if TYPE_CHECKING:
    from bellmaze.homework.grading import Report
    from bellmaze.homework.tables import Kind
    from bellmaze.world.world import World


@reads_world
def check(
    load: Loader,
    world: WorldSource,
    values: Annotated[Path | None, typer.Option(help="State values, as JSON, CSV or .npy.")] = None,
    q: Annotated[Path | None, typer.Option("--q", help="Action values, likewise.")] = None,
    policy: Annotated[Path | None, typer.Option(help="An action for each state, or their chances.")] = None,
    tolerance: Annotated[float | None, typer.Option(help="How far off a value may be.")] = None,
    gamma: Annotated[float | None, typer.Option(help="The discount, in place of the world's.")] = None,
    actions: Annotated[
        str | None, typer.Option(help="The table's order: left,down,right,up or frozenlake, say.")
    ] = None,
    following: Annotated[str | None, typer.Option(help="random: grade that policy's values.")] = None,
    as_json: AsJson = False,
) -> None:
    """Grade a table against the exact answer. The status is 0 only if it is right."""
    from bellmaze.cli import pictures

    files: dict[Kind, Path | None] = {"values": values, "q": q, "policy": policy}
    given = [(kind, path) for kind, path in files.items() if path]
    if len(given) != 1:
        raise InputError("give one table to check: --values FILE, --q FILE or --policy FILE")
    with pictures.waiting("Checking"):
        options = {"tolerance": tolerance, "gamma": gamma, "actions": actions, "following": following}
        report = _check_file(load(world), *given[0], options)
    if as_json:
        print_json(report.to_dict())
    else:
        pictures.out.print(repr(report), soft_wrap=True)
    raise typer.Exit(0 if report else 1)


def _check_file(world: "World", kind: "Kind", path: Path, options: dict[str, Any]) -> "Report":
    """Grades each table that the file may mean, and returns the best report."""
    from bellmaze.homework import grading
    from bellmaze.homework.files import read_tables

    reports = []
    faults = []
    try:
        tables = list(read_tables(path, kind, world.model))
    except InputError as fault:
        raise InputError(f"{path}: {fault}") from None
    for table in tables:
        arguments: dict[str, Any] = options | {kind: table}
        try:
            reports.append(grading.check(world, **arguments))
        except InputError as fault:
            faults.append(fault)
    if not reports:
        raise faults[0]
    return min(reports, key=lambda report: (not report, len(report.wrong)))
