"""A study's results as plain data, for programs, the terminal, plots and the page alike."""

import math
from statistics import median
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, computed_field

from bellmaze.runs.spreadsheet import to_csv
from bellmaze.runs.view.study import Unit
from bellmaze.studies.plan import Plan
from bellmaze.studies.statistics import FINAL, OVERALL, CurveStatistics, final_points
from bellmaze.studies.variants import Variant, symbol_of
from bellmaze.world.model import Floats
from bellmaze.world.tables import plain, plain_number

Figures = list[float | None]


class Estimate(BaseModel):
    mean: float | None
    margin: float | None  # half the width of the 95% confidence interval

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        """With as many decimals as show two digits of the margin."""
        mean = self.mean
        margin = self.margin
        if mean is None:
            return "none"
        if not margin or not 1e-6 < margin < 1e9:
            return f"{mean:z.5g}" + (f" ± {margin:.2g}" if margin else "")
        decimals = max(0, 1 - math.floor(math.log10(margin)))
        return f"{mean:z,.{decimals}f} ± {margin:,.{decimals}f}"


class Line(BaseModel):
    """Means over the seeds and the edges of their 95% confidence band. Null is where there is none."""

    label: str
    mean: Figures
    low: Figures
    high: Figures


class Curve(Line):
    method: str  # the label without the varied parameter
    algorithm: str
    parameters: dict[str, Any]
    varied: dict[str, Any]
    counts: list[int]  # the seeds that each point is the mean of
    overall: Estimate
    final: Estimate
    seeds: int  # finished so far
    diverged: int
    cuts: int
    # The widest 95% margin of the values that were sampled. It is null if all are exact.
    sampling_margin: float | Literal["inf"] | None


class Response(BaseModel):
    """Each method's overall and final figure against the varied parameter."""

    parameter: str
    symbol: str
    values: list[Any]
    numeric: bool  # the values are rising numbers, which can be an axis
    logarithmic: bool
    overall: list[Line]
    final: list[Line]


class Report(BaseModel):
    world: str
    measure: str
    title: str
    unit: Unit
    length: int
    seeds: int  # of each curve
    complete: bool
    x: list[int]
    curves: list[Curve]
    final_span: str  # what `final` is taken over
    response: Response | None
    changes: list[int]  # the steps at which the layout changes, if steps are the unit
    window: tuple[float, float] | None  # what a chart should span where the first episodes dwarf the rest
    notes: list[str]

    def to_csv(self) -> str:
        """A row for each point of each curve."""
        varied = [self.response.parameter] if self.response else []
        sampled = any(curve.sampling_margin is not None for curve in self.curves)
        columns = ["method", *varied, self.unit, self.measure, "low", "high", "seeds"]
        rows: list[list[object]] = [[*columns, *["sampling_margin"] * sampled]]
        for curve in self.curves:
            head = [curve.method, *(curve.varied.get(name) for name in varied)]
            points = zip(self.x, curve.mean, curve.low, curve.high, curve.counts, strict=True)
            rows += [[*head, *point, *[curve.sampling_margin] * sampled] for point in points]
        return to_csv(rows)


def report(plan: Plan, all_statistics: list[CurveStatistics]) -> Report:
    curves = [
        _curve(variant, statistics) for variant, statistics in zip(plan.variants, all_statistics, strict=True)
    ]
    edges = [0, *plan.x.tolist()]
    span = plan.length - edges[-1 - final_points(plan)] if plan.measure.source == "episodes" else 0
    changes = plan.world.change_steps[1:] if plan.unit == "step" else []
    return Report(
        world=plan.world.name,
        measure=plan.measured,
        title=plan.title + " (sampled)" * any(curve.sampling_margin is not None for curve in curves),
        unit=plan.unit,
        length=plan.length,
        seeds=plan.seeds,
        complete=all(curve.seeds == plan.seeds for curve in curves),
        x=edges[1:],
        curves=curves,
        final_span=f"last {span:,} {plan.unit}s" if span > 1 else "at the end",
        response=_response(plan, curves),
        changes=sorted(step for step in changes if step < plan.length),
        window=_y_range(curves) if plan.measured == "return" else None,
        notes=[note for curve in curves for note in _notes(plan, curve)],
    )


def _line(means: Floats, margins: Floats) -> dict[str, Figures]:
    return {"mean": plain(means), "low": plain(means - margins), "high": plain(means + margins)}


def _curve(variant: Variant, statistics: CurveStatistics) -> Curve:
    counts, means, margins = statistics.estimates()
    overall, final = (plain(np.array([means[column], margins[column]])) for column in (OVERALL, FINAL))
    return Curve.model_validate(
        variant.entry._asdict()
        | _line(means[:OVERALL], margins[:OVERALL])
        | {
            "parameters": variant.parameters.model_dump(),
            "counts": counts[:OVERALL].astype(int).tolist(),
            "overall": Estimate(mean=overall[0], margin=overall[1]),
            "final": Estimate(mean=final[0], margin=final[1]),
            "seeds": statistics.seeds,
            "diverged": statistics.diverged,
            "cuts": statistics.cuts,
            "sampling_margin": None if statistics.margin is None else plain_number(statistics.margin),
        }
    )


def _response(plan: Plan, curves: list[Curve]) -> Response | None:
    name = plan.design.vary
    values = plan.design.values
    if name is None:
        return None
    numeric = all(type(value) in (int, float) for value in values)
    order = sorted(range(len(values)), key=values.__getitem__) if numeric else list(range(len(values)))
    by_method: dict[str, list[Curve]] = {}
    for curve in curves:
        by_method.setdefault(curve.method, []).append(curve)

    def lines(figure: str) -> list[Line]:
        found = []
        for method, own in by_method.items():
            estimates = [getattr(own[index if own[0].varied else 0], figure) for index in order]
            means, margins = np.array([[each.mean, each.margin] for each in estimates], np.float64).T
            found.append(Line(label=method, **_line(means, margins)))
        return found

    return Response(
        parameter=name,
        symbol=symbol_of(next(curve.algorithm for curve in curves if curve.varied), name),
        values=[values[index] for index in order],
        numeric=numeric,
        logarithmic=numeric and 0 < 10 * min(values) <= max(values) and median(values) < max(values) / 4,
        overall=lines("overall"),
        final=lines("final"),
    )


def _y_range(curves: list[Curve]) -> tuple[float, float] | None:
    means = np.array([curve.mean for curve in curves], np.float64)
    settled = means[:, means.shape[1] // 20 :]
    if np.isnan(settled).all():
        return None
    high = float(np.nanmax(means))
    span = high - float(np.nanmin(settled))
    return (high - 2 * span, high + span / 4) if 0 < 4 * span < high - np.nanmin(means) else None


def _notes(plan: Plan, curve: Curve) -> list[str]:
    notes = []
    counted = curve.seeds - curve.diverged
    if curve.diverged:
        notes.append(f"{curve.diverged:,} of {curve.seeds:,} seeds diverged, and are left out")
    if curve.cuts:
        notes.append(f"{curve.cuts:,} episode{'s were' if curve.cuts > 1 else ' was'} cut at the step limit")
    if curve.sampling_margin == "inf":
        notes.append(
            "values too large to solve were sampled, and count only the start of episodes that went on"
        )
    elif curve.sampling_margin is not None:
        notes.append(
            f"values too large to solve were sampled, each to within ± {curve.sampling_margin:.2g}, "
            "which the band leaves out"
        )
    if min(curve.counts) < counted:
        why = "has finished no episode" if plan.measure.source == "episodes" else "has no finite figure"
        why = "has a policy of unbounded value" if plan.measured == "value" else why
        notes.append(
            f"a seed is left out while it {why}: up to {counted - min(curve.counts):,} of {counted:,}, "
            f"and {counted - curve.counts[-1]:,} at the end"
        )
    return [f"{curve.label}: {note}." for note in notes]
