"""The few numbers of `rules`, `keywords` and `valence` that are fitted on dev data."""

import msgspec

from moodline.engines.model_folder import SHIPPED_WEIGHTS

FITTED_FILE = SHIPPED_WEIGHTS / "rule-engines.json"


def fitted(name: str) -> list[float]:
    return msgspec.json.decode(FITTED_FILE.read_bytes(), type=dict[str, list[float]])[name]
