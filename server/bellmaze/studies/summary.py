"""A study's summary table, as text."""

from bellmaze.studies.report import Report


def heading(report: Report) -> str:
    done = min(curve.seeds for curve in report.curves)
    seeds = f"{report.seeds:,}" if report.complete else f"{done:,} of {report.seeds:,}"
    size = (
        f"{seeds} seed{'s' * (report.seeds > 1)}, {report.length:,} {report.unit}{'s' * (report.length > 1)}"
    )
    return f"{report.world}: {size}"


def summary_text(report: Report) -> str:
    rows = [(report.title, "on average", report.final_span)]
    rows += [(curve.label, curve.overall.text, curve.final.text) for curve in report.curves]
    name, overall, final = (max(map(len, column)) for column in zip(*rows, strict=True))
    table = [f"{row[0]:<{name}}   {row[1]:>{overall}}   {row[2]:>{final}}" for row in rows]
    key = ["± is the 95% confidence interval of the mean."] * (report.seeds > 1)
    return "\n".join([heading(report), "", *table, "", *key, *report.notes]).rstrip()
