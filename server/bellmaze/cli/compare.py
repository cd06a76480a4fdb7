"""`bellmaze compare`."""

import re
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bellmaze.cli.options import AsJson, Loader, Settings, print_json, read_settings, read_value, reads_world
from bellmaze.errors import InputError

if TYPE_CHECKING:
    from bellmaze.studies import Study

_COMMA = re.compile(r",(?![^\[{]*[\]}])")  # a comma that is not within brackets
INTERRUPTED = 130


@reads_world
def compare(
    load: Loader,
    world: Annotated[str | None, typer.Argument(help="A maze file, a world document or a preset.")] = None,
    methods: Annotated[
        list[str] | None, typer.Argument(help="Algorithms, such as sarsa or q-learning:alpha=0.5,lam=0.9.")
    ] = None,
    algorithm: Annotated[list[str] | None, typer.Option(help="One more method. May be repeated.")] = None,
    figure: Annotated[
        str | None, typer.Option(metavar="NAME", help="A figure of Sutton and Barto, such as cliff.")
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(help="The number of seeds: 50 for learners, 1 for planners.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The first seed.")] = None,
    episodes: Annotated[int | None, typer.Option(help="The length of a run; 500 for learners.")] = None,
    steps: Annotated[int | None, typer.Option(help="The length of a run, for any method.")] = None,
    sweeps: Annotated[int | None, typer.Option(help="The length of a run; 50 for planners.")] = None,
    measure: Annotated[
        str | None,
        typer.Option(help="return, length, first-action, reward, episodes, error, value or optimal."),
    ] = None,
    action: Annotated[str | None, typer.Option(help="The action that first-action counts.")] = None,
    vary: Annotated[
        str | None, typer.Option(metavar="KEY=A,B,...", help="Run each method at each of these values.")
    ] = None,
    settings: Settings = None,
    points: Annotated[int | None, typer.Option(help="The most points on a curve.")] = None,
    smooth: Annotated[int | None, typer.Option(help="Make each point the mean of this many points.")] = None,
    cores: Annotated[int | None, typer.Option(help="How many cores to use; all by default.")] = None,
    as_json: AsJson = False,
    csv: Annotated[Path | None, typer.Option(dir_okay=False, help="Write the curves here.")] = None,
    plot: Annotated[Path | None, typer.Option(dir_okay=False, help="Save a PNG, SVG or PDF here.")] = None,
) -> None:
    """Study methods over many seeds."""
    from bellmaze.cli import pictures

    named = [_read_method(text) for text in [*(methods or []), *(algorithm or [])]]
    given = {"seeds": seeds, "seed": seed, "episodes": episodes, "steps": steps, "sweeps": sweeps}
    others = {"measure": measure, "action": action, "points": points, "smooth": smooth, "vary": _varied(vary)}
    options = read_settings(settings) | {k: v for k, v in (given | others).items() if v is not None}
    for path in csv, plot:
        if path and not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")

    with pictures.waiting("Preparing"):
        from bellmaze.studies import Study
        from bellmaze.studies.calls import read_design
        from bellmaze.studies.figures import FIGURES, find_figure
        from bellmaze.studies.plotting import blank_figure

        if figure is not None and world is None and not named:
            design = find_figure(figure).design(**options)
            study = Study(load(figure), design)
        elif figure is None and world is not None and named:
            study = Study(load(world), read_design(named, options))
        else:
            raise InputError(
                "give either a world and its methods, as in `bellmaze compare cliff sarsa q-learning`, "
                f"or --figure with one of: {', '.join(FIGURES)}"
            )
        if plot:
            blank_figure(plot)

    # After Ctrl+C, the seeds that are finished are still worth having.
    with suppress(KeyboardInterrupt), closing(study.running(cores)) as shares:
        pictures.with_progress(f"{study.plan.runs:,} runs", shares)
    try:
        if csv:
            study.to_csv(csv)
        if plot:
            study.plot(plot)
    finally:  # files are written first, in case the pipe is closed; the table is printed even if they fail
        _show(study, as_json, None if options else figure)
    if not study.report().complete:
        raise typer.Exit(INTERRUPTED)


def _show(study: "Study", as_json: bool, figure: str | None) -> None:
    from bellmaze.cli.pictures import out
    from bellmaze.studies.figures import FIGURES

    if as_json:
        return print_json(study.to_dict())
    title, _, table = study.summary().partition("\n")
    out.print(title, style="bold")
    out.print(table, soft_wrap=True)
    if figure:
        out.print(f"\nSutton and Barto, {FIGURES[figure].source}. {FIGURES[figure].lesson}")
    return None


def _read_method(text: str) -> tuple[str, dict[str, Any]]:
    name, _, settings = text.partition(":")
    return name, read_settings(_COMMA.split(settings) if settings else [])


def _varied(text: str | None) -> dict[str, list[Any]] | None:
    if text is None:
        return None
    name, _, values = text.partition("=")
    if not values:
        raise InputError(f"--vary {text}: write it as KEY=A,B,..., such as alpha=0.1,0.5")
    return {name.strip().replace("-", "_"): [read_value(value) for value in _COMMA.split(values)]}
