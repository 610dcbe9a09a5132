#!/usr/bin/env python3
"""Draws the chart in docs/performance.md from the JSON lines of the plain and prepared suites.

    bench/chart.py < results.json > docs/images/speed.svg
"""

import json
import sys
from html import escape

COLOURS = {"plain": "#7fb2e5", "prepared": "#ffc94a"}
LEFT, ROW, WIDTH, TOP = 230, 30, 520, 60

ratios = {}
for row in map(json.loads, sys.stdin):
    is_copy = row["workload"].startswith(("cut corners/", "Square4/"))
    if row["suite"] in COLOURS and row["rival"] and row["peer_us"] and not is_copy:
        best = ratios.setdefault(row["workload"], {})
        best[row["suite"]] = min(best.get(row["suite"], float("inf")), row["peer_us"] / row["ours_us"])

most = int(max(ratio for best in ratios.values() for ratio in best.values())) + 1
unit, bottom = WIDTH / most, TOP + ROW * len(ratios)


def text(x, y, words, anchor="start", fill="#e8e6e1"):
    print(f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}" fill="{fill}">{escape(words)}</text>')


size = f"{LEFT + WIDTH + 50} {bottom + 34}"
print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" font-family="sans-serif" font-size="12">')
print('<rect width="100%" height="100%" rx="8" fill="#1b1f2e"/>')
text(16, 24, "Whole routes: how many times as fast as the fastest exact peer")
for at, (suite, colour) in enumerate(COLOURS.items()):
    text(LEFT + 200 * at, 46, f"{suite}, against {suite} peers", fill=colour)
for tick in range(1, most + 1):
    x = LEFT + tick * unit
    print(f'<path d="M{x:.0f} {TOP}V{bottom}" stroke="{"#e8e6e1" if tick == 1 else "#333a52"}"/>')
    text(x, bottom + 18, f"{tick}×", "middle")
for at, (name, best) in enumerate(ratios.items()):
    y = TOP + at * ROW
    text(LEFT - 8, y + 18, name.split("/")[-1], "end")
    for below, (suite, ratio) in enumerate(best.items()):
        top = y + 3 + 12 * below + 6 * (2 - len(best))
        print(f'<rect x="{LEFT}" y="{top}" width="{ratio * unit:.0f}" height="11" fill="{COLOURS[suite]}"/>')
        text(LEFT + ratio * unit + 5, top + 10, f"{ratio:.1f}")
print("</svg>")
