"""Each chart once, as a Vega-Lite spec, for the pages, the report, notebooks and images.

A mark's datum has a `title` and a `detail`. One that stands for posts also has `posts`, their
number, and `filter`, which selects them. `assets/chart.js` draws a spec in a browser.
"""

from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
