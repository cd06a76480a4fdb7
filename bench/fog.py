"""`point-based` on its defaults, from nothing to convergence."""

from collections.abc import Iterator

import bellmaze
from bench.common import Row, best_times, random_maze


def converge(title: str, source: object, repeats: int) -> Row:
    world = bellmaze.load(source)

    def plan() -> None:
        assert bellmaze.Run(world, "point-based").advance(sweeps=10_000).timeline.finished

    return Row(f"point-based, {title}", best_times(plan, repeats=repeats)[0] * 1e3)


def measure() -> Iterator[Row]:
    yield converge("Tiger", "tiger", 5)
    yield converge("foggy lecture maze", "foggy-lecture-maze", 3)
    yield converge("10×10, walls misread", random_maze(10, sight="walls", sensor_noise=0.1, gamma=0.95), 1)
    yield converge("20×20, walls", random_maze(20, sight="walls", gamma=0.95), 1)


if __name__ == "__main__":
    for result in measure():
        print(result)
