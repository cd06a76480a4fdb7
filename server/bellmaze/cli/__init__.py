"""The command line. Each command imports the engine itself, so that `--help` is quick."""

import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from bellmaze.cli.check import check
from bellmaze.cli.compare import compare
from bellmaze.cli.lessons import lessons
from bellmaze.cli.options import AsJson, Loader, Settings, WorldSource, print_json, read_settings, reads_world
from bellmaze.errors import InputError

app = typer.Typer(
    help="See reinforcement learning work. With no command, serves the playground.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Serve the playground."""
    from bellmaze.cli.serving import serve_playground

    serve_playground(host, port, browser)


@app.command()
@reads_world
def solve(load: Loader, world: WorldSource, as_json: AsJson = False) -> None:
    """Find the exact optimal values and actions."""
    from bellmaze.cli import pictures

    with pictures.waiting("Solving"):
        import bellmaze

        loaded = load(world)
        result = bellmaze.solve(loaded).to_dict()
    if as_json:
        print_json(result)
    else:
        pictures.show_solution(loaded, result)


@app.command()
@reads_world
def train(
    load: Loader,
    world: WorldSource,
    algorithm: Annotated[str, typer.Option(help="See `bellmaze algorithms`.")] = "q-learning",
    seed: int = 0,
    steps: Annotated[int | None, typer.Option(help="Stop after this many steps.")] = None,
    episodes: Annotated[int | None, typer.Option(help="For a learner; 500 if no count is given.")] = None,
    sweeps: Annotated[
        int | None, typer.Option(help="For a planner; up to 10,000 if no count is given.")
    ] = None,
    settings: Settings = None,
    as_json: AsJson = False,
    save: Annotated[Path | None, typer.Option(help="Write an experiment file that the page opens.")] = None,
) -> None:
    """Run one algorithm."""
    from bellmaze.cli import pictures

    with pictures.waiting("Preparing"):
        from bellmaze.runs.run import Run
        from bellmaze.runs.stages import read_parameters

        parameters = read_parameters(algorithm, read_settings(settings))
        run = Run(load(world), algorithm, seed, **dict(parameters))
    board = run.timeline.boards[0]
    if steps is None and episodes is None and sweeps is None:
        episodes, sweeps = (500, None) if board.unit == "episode" else (None, 10_000)
    work = run.advancing(steps, episodes=episodes, sweeps=sweeps)
    rounds = episodes or sweeps
    pictures.with_progress(
        board.title, (board.rounds / rounds if rounds else run.steps / (steps or 1) for _ in work)
    )
    if save:
        run.save(save)
    if as_json:
        print_json(run.to_dict())
    else:
        pictures.show_run(run)


@app.command()
@reads_world
def convert(load: Loader, file: WorldSource) -> None:
    """Print any supported maze file as a world document."""
    from bellmaze.cli import pictures

    with pictures.waiting("Reading"):
        world = load(file)
    print_json(world.to_dict(), indent=2)


@app.command()
def algorithms(as_json: AsJson = False) -> None:
    """List the algorithms and their parameters."""
    from bellmaze.algorithms.descriptions import descriptions
    from bellmaze.cli import pictures

    if as_json:
        return print_json([description.model_dump() for description in descriptions()])
    rows = [
        (d.name, f"{d.summary}\n" + " ".join(f"{c.name}={c.default}" for c in d.parameters))
        for d in descriptions()
    ]
    return pictures.show_list(rows)


@app.command()
def presets(as_json: AsJson = False) -> None:
    """List the worlds that come with bellmaze."""
    from bellmaze.cli import pictures
    from bellmaze.world.presets import presets

    if as_json:
        return print_json([preset._asdict() for preset in presets().values()])
    return pictures.show_list(
        [(preset.name, f"{preset.about}\n{preset.source}") for preset in presets().values()]
    )


@app.command("compile")
def compile_ahead() -> None:
    """Compile every algorithm now, so that nobody waits for one in a lecture."""
    from bellmaze.cli.compiling import compile_everything

    compile_everything()
    print("Every algorithm is compiled.")


app.command()(compare)
app.command()(check)
app.command()(lessons)


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # on Windows, a pipe's own encoding has no γ and no arrows
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    try:
        app(words, prog_name="bellmaze")
    except (InputError, OSError) as error:
        sys.exit(f"bellmaze: {error}")
