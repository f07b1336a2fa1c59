"""A chart outside the pages: in a notebook, or as an image."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from moodline.charts import ASSETS
from moodline.charts.style import Spec
from moodline.errors import OutputError
from moodline.sinks.files import output_file

_WIDTH = 720
_PIXELS_A_POINT = 2
_LIGHT, _DARK = ("#1d2129", "#ffffff"), ("#e6e8ec", "#181b21")


@dataclass(frozen=True, repr=False)
class Chart:
    """It shows itself in a notebook, and `save` writes it as PNG or SVG. No network is needed."""

    spec: Spec

    def to_dict(self, *, width: int = _WIDTH, dark: bool = False) -> Spec:
        """Vega-Lite that stands alone, with its own size, colours and coastlines."""
        ink, paper = _DARK if dark else _LIGHT
        spec: Spec = _inked(self.spec, ink) | {"width": width, "background": paper, "padding": 12}
        icons, outer_width, *_ = spec["params"]
        icons["value"] = {}  # An image cannot count on an emoji font.
        outer_width["value"] = width
        if "projection" in spec:
            spec["datasets"] = {"land": json.loads((ASSETS / "land.json").read_bytes())}
        return spec

    def save(self, path: str | PathLike[str], *, width: int = _WIDTH, dark: bool = False) -> None:
        """Write a `.png` or `.svg` file."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".png", ".svg"):
            raise OutputError(f"A chart is saved as .png or .svg, not as {Path(path).name}.")
        image = _image(self.to_dict(width=width, dark=dark), suffix)
        with output_file(Path(path)) as file:
            file.write(image)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        spec = self.to_dict()
        return {
            "application/vnd.vegalite.v6+json": spec,
            "image/svg+xml": _image(spec, ".svg").decode(),
        }

    def __repr__(self) -> str:
        return f"<Chart: {self.spec['description']}>"


def _image(spec: Spec, suffix: str) -> bytes:
    import vl_convert

    if suffix == ".svg":
        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
    return vl_convert.vegalite_to_png(spec, scale=_PIXELS_A_POINT, allowed_base_urls=[])


def _inked(part: Any, ink: str) -> Any:
    """A copy in which `ink` stands for the page's text colour."""
    if isinstance(part, dict):
        return {key: _inked(value, ink) for key, value in part.items()}
    if isinstance(part, list):
        return [_inked(value, ink) for value in part]
    return ink if part == "currentColor" else part
