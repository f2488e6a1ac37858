"""A run as one HTML page that needs no other file."""
from collections import Counter
from html import escape

from . import plots
from .parts import all_parts
from .results import PartResult, Run, Sample, Spread, number, ratios, spreads

STYLE = """
body { font: 15px/1.4 sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em; color: #222 }
table { border-collapse: collapse; margin: 1em 0; display: block; overflow-x: auto }
th, td { padding: .25em .8em; border-bottom: 1px solid #ddd; text-align: left; white-space: nowrap }
small { color: #666 } svg { display: block; max-width: 100%; margin: 1em 0 }
pre { background: #f5f5f5; padding: .7em; overflow-x: auto }
.warning { color: #8a5300 } .error { color: #b00020; white-space: pre-wrap }
"""


def cpu_plot(run: Run) -> str:
    """Empty unless the part `relay` has run."""
    samples = run.parts.get("relay", PartResult()).samples
    title = "Server CPU for each delivery, µs (relay, 50 ms tick; median and range; less is better)"
    return plots.bars(title, samples, "cpu_us") if samples else ""


def plots_of(run: Run, name: str) -> list[str]:
    samples = run.parts[name].samples
    if not samples:
        return []
    if name == "relay":
        return [cpu_plot(run)]
    if name == "relay-at-once":
        return [plots.bars("Median latency, ms", samples, "p50_ms")]
    if name.startswith("capacity"):
        return [plots.bars("Clients a core with p99 under 100 ms and nothing lost", samples, "capacity")]
    if name == "sweep":
        return [plots.curves("Latency against load: p99, ms", samples, "p99_ms", logarithmic=True),
                plots.curves("Server CPU for each delivery, µs", samples, "cpu_us"),
                plots.curves("Memory against players, MiB", samples, "memory_mib")]
    return []


def cell(spread: Spread | None) -> str:
    if spread is None:
        return "<td></td>"
    extent = f"<br><small>{number(spread.low)} to {number(spread.high)}</small>" if spread.count > 1 else ""
    return f"<td>{number(spread.median)}{extent}</td>"


def table(samples: list[Sample]) -> str:
    cases = spreads(samples)
    if not cases:
        return ""
    figures = sorted({figure for some in cases.values() for figure in some})
    rounds = Counter(sample.case for sample in samples)
    rows = ["<th></th><th>rounds</th>" + "".join(f"<th>{escape(figure)}</th>" for figure in figures)]
    for case, some in cases.items():
        cells = "".join(cell(some.get(figure)) for figure in figures)
        rows.append(f"<th>{escape(case)}</th><td>{rounds[case]}</td>{cells}")
    return "<table>" + "\n".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def warnings_of(result: PartResult) -> list[str]:
    rounds = Counter(sample.case for sample in result.samples)
    counts = Counter((sample.case, warning) for sample in result.samples for warning in sample.warnings)
    return [f"{case}: in {count} of {rounds[case]} rounds, {warning}"
            for (case, warning), count in counts.items()]


def section(run: Run, name: str) -> list[str]:
    result = run.parts[name]
    commands = "\n".join(result.commands)
    return [
        f'<h2 id="{name}">{escape(all_parts(run.quick, False)[name].title)}</h2>',
        f"<pre>{escape(commands)}</pre>",
        *(f'<p class="error">{escape(error)}</p>' for error in result.errors),
        *plots_of(run, name),
        *(f'<div class="warning">{escape(warning)}</div>' for warning in warnings_of(result)),
        table(ratios(result.samples)),
        table(result.samples),
        f"<pre>{escape(result.text)}</pre>" if result.text else "",
    ]


def page(run: Run) -> str:
    setting = (f"<tr><th>{escape(name)}</th><td>{escape(value)}</td></tr>"
               for name, value in run.setting.items())
    return "\n".join([
        '<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Ringside benchmarks</title>',
        f"<style>{STYLE}</style><h1>Ringside benchmarks</h1>",
        '<p class="warning">This is a quick run: too short to quote.</p>' if run.quick else "",
        "<p>Figures are medians, above their ranges. A ratio is taken within each round.</p>",
        "<p>" + " · ".join(f'<a href="#{name}">{name}</a>' for name in run.parts) + "</p>",
        "<table>", *setting, "</table>",
        *(piece for name in run.parts for piece in section(run, name)),
        "</html>\n"])
