"""A report as a spreadsheet and as one self-contained page."""

import math
import os
from html import escape
from pathlib import Path

from pencilgames.client.arena import standings
from pencilgames.client.arena.match import Match
from pencilgames.client.arena.report import Report
from pencilgames.client.runner.output import printable_lines
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.spreadsheet import for_excel, write_csv

_COLUMNS = "rank name games points wins draws losses forfeits score rating rating_low rating_high"
_COLUMNS += " mean_move_seconds max_move_seconds note"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; --ink: light-dark(#1d5fa8, #7db4f0); --rule: #8884; }
body { font: 15px/1.4 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2em .6em; text-align: right; white-space: pre; }
tr { border-bottom: 1px solid var(--rule); }
tr > :nth-child(2) { text-align: left; }
.cross { font-size: 12px; }
.cross tr > :nth-child(n+3) { min-width: 2em; padding: .3em .1em; text-align: center; }
svg { display: block; overflow: visible; }
svg line { stroke: var(--rule); }
svg .interval { stroke: var(--ink); stroke-width: 2; }
svg circle { fill: var(--ink); }
svg text { fill: currentColor; font-size: 11px; font-weight: normal; text-anchor: middle; }
.plot { padding: 0 1.5em; }
pre { overflow-x: auto; }
"""
#: The size of one row of the plot, in pixels.
_WIDTH, _HEIGHT = 380, 26


def check_target(path: Path, folder: Path | None) -> None:
    """Refuse before a long run what could not be written after it. The run will make `folder`."""
    if path.suffix.lower() == ".py":
        raise Failure(f"{path} looks like a bot. Name a file to write the results to.")
    if folder and not folder.exists() and os.path.abspath(folder) == os.path.abspath(path.parent):
        return
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise Failure(f"Cannot write {path}. Name a file in a folder that you can write to.")


def write_target(path: Path, text: str) -> None:
    try:
        path.write_bytes(text.encode(errors="replace"))
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}. Name another file.") from None


def standings_csv(report: Report) -> str:
    """Best first. A bot that was left out comes last, with its reason and no rank."""
    columns = _COLUMNS.split()
    rows: list[list[object]] = [[*columns]]
    for p in (report.players[bot] for bot in standings.ranked(report)):
        counts = p.wins + p.draws + p.losses, p.points, p.wins, p.draws, p.losses, p.forfeits
        ratings = (round(value, 1) for value in (p.rating, *p.rating_interval))
        times = round(p.mean_move_seconds, 4), round(p.max_move_seconds, 4)
        rows.append([p.rank, p.name, *counts, round(p.score, 4), *ratings, *times, None])
    blank = [None] * (len(columns) - 3)
    rows += [[None, bot.name, *blank, bot.reason] for bot in report.not_loaded]
    return for_excel(write_csv(rows))


def report_html(match: Match, report: Report) -> str:
    title = escape(standings.headline(match, report))
    clock = "CPU time" if match.cpu_time else "time"
    terms = [f"{name}={value}" for name, value in report.options.items()]
    terms += [f"{match.move_time:g} s of {clock} for a move", f"seed {report.seed}"]
    if match.time_bank:
        terms.insert(-1, f"a bank of {match.time_bank:g} s")
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n<h1>{title}</h1>",
        f"<p>{escape(', '.join(terms))}</p>\n<h2>Standings</h2>",
        _table(standings.standings_table(report), _plot(report)),
        *(f"<p>{escape(note)}</p>" for note in standings.ranking_notes(match, report)),
    ]
    if report.format == "swiss":
        parts += ["<h2>Rounds</h2>\n<p>The points, and the opponent's line in this table.</p>"]
        parts += [_table(standings.swiss_table(report))]
    elif report.format == "knockout":
        parts += ["<h2>Rounds</h2>", _table(standings.knockout_table(report))]
    parts += ["<h2>Crosstable</h2>\n<p>Each row's score against each column, in per cent.</p>"]
    parts += [_table(*_crosstable(report), kind="cross")]
    if troubles := standings.list_troubles(report):
        parts.append("<h2>Forfeits and errors</h2>")
    for line, traceback in troubles:
        parts.append(f"<details><summary>{escape(line)}</summary>")
        parts.append(f"<pre>{escape(traceback or 'There is no traceback.')}</pre></details>")
    return printable_lines("\n".join([*parts, "</html>\n"]))


def _table(rows: standings.Table, markup: list[str] | None = None, kind: str = "") -> str:
    """`rows` is text. `markup` holds more cells for each row."""
    lines = []
    for at, row in enumerate(rows):
        tag = "td" if at else "th"
        cells = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        lines.append(f"<tr>{cells}{markup[at] if markup else ''}</tr>")
    return "\n".join([f'<div class="wide"><table class="{kind}">', *lines, "</table></div>"])


def _plot(report: Report) -> list[str]:
    """The axis, and then each bot's rating and interval, as one cell for each row."""
    players = [report.players[bot] for bot in standings.ranked(report)]
    low = min(player.rating_interval[0] for player in players) - 1
    high = max(player.rating_interval[1] for player in players) + 1
    power = 10 ** max(0, math.floor(math.log10((high - low) / 8)))
    step = next(n * power for n in (1, 2, 5, 10) if (high - low) / (n * power) <= 8)
    ticks = range(math.ceil(low / step) * step, math.floor(high) + 1, step)

    def x(rating: float) -> str:
        return f"{(rating - low) / (high - low) * _WIDTH:.1f}"

    svg, y = f'<svg width="{_WIDTH}" height="{_HEIGHT}" role="img">', _HEIGHT / 2
    axis = "".join(f'<text x="{x(tick)}" y="{y + 5}">{tick}</text>' for tick in ticks)
    grid = "".join(f'<line x1="{x(tick)}" x2="{x(tick)}" y2="{_HEIGHT}"/>' for tick in ticks)
    cells = [f'<th class="plot">{svg}<title>Rating</title>{axis}</svg></th>']
    for player in players:
        start, end = player.rating_interval
        cells.append(
            f'<td class="plot">{svg}<title>{start:+.0f} to {end:+.0f}</title>{grid}'
            f'<line class="interval" x1="{x(start)}" x2="{x(end)}" y1="{y}" y2="{y}"/>'
            f'<circle cx="{x(player.rating)}" cy="{y}" r="4"/></svg></td>'
        )
    return cells


def _crosstable(report: Report) -> tuple[standings.Table, list[str]]:
    order, names = standings.ranked(report), standings.short_names(report)
    scores = standings.head_to_head(report)

    def cell(bot: int, other: int) -> str:
        if (score := scores.get((bot, other))) is None:
            return "<td></td>"
        shade = f"rgb({'42 120 214' if score > 0.5 else '230 120 40'} / {abs(score - 0.5):.2f})"
        who = escape(f"{names[bot]} against {names[other]}")
        return f'<td style="background: {shade}" title="{who}">{100 * score:.0f}</td>'

    rows = [["", "name"], *([str(line), names[bot]] for line, bot in enumerate(order, 1))]
    heads = "".join(f"<th>{line}</th>" for line in range(1, len(order) + 1))
    return rows, [heads, *("".join(cell(bot, other) for other in order) for bot in order)]
