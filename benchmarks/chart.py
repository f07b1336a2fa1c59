"""The chart of accuracy against throughput. Accuracy comes from the page's own table."""

import re

import vl_convert

from benchmarks.page import PAGE
from moodline.palette import COLOURS

ROBERTA = "RoBERTa-base (published score)"
_ROBERTA_RECALL = 0.713


def _accuracies() -> dict[str, float]:
    table = PAGE.read_text("utf-8").partition("<!-- accuracy -->\n")[2].splitlines()
    row = next(line for line in table if line.startswith("| TweetEval"))
    cells = zip(table[0].split("|")[2:-1], row.split("|")[2:-1], strict=True)
    return {name.strip(" `"): float(re.findall(r"[\d.]+", cell)[0]) for name, cell in cells}


def draw(rates: dict[str, float]) -> None:
    """`rates` are tweets a second a core."""
    recalls = _accuracies() | {ROBERTA: _ROBERTA_RECALL}
    points = [
        {"tool": tool, "rate": rate, "recall": recalls[tool], "ours": tool in ("neural", "fast")}
        for tool, rate in rates.items()
    ]
    scale = {"domain": [True, False], "range": [COLOURS["sadness"], "#555555"]}
    x = {"field": "rate", "type": "quantitative", "title": "tweets a second, for each core"}
    y = {"field": "recall", "type": "quantitative", "title": "macro recall on TweetEval sentiment"}
    labels = {"type": "text", "align": "left", "dx": 9, "fontSize": 12}
    chart = {
        "width": 600,
        "height": 320,
        "data": {"values": points},
        "encoding": {
            "x": x | {"scale": {"type": "log", "domain": [5, 200_000]}, "axis": {"tickCount": 5}},
            "y": y | {"scale": {"domain": [0.45, 0.75]}},
            "color": {"field": "ours", "scale": scale, "legend": None},
        },
        "layer": [
            {"mark": {"type": "circle", "size": 110, "opacity": 1}},
            {"mark": labels, "encoding": {"text": {"field": "tool"}}},
        ],
    }
    PAGE.with_name("accuracy-and-speed.svg").write_text(vl_convert.vegalite_to_svg(chart), "utf-8")
