"""Parts that need more than the base install say how to get it."""

from collections.abc import Iterator
from contextlib import contextmanager

from moodline.errors import MissingExtraError


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the imports of an optional part: `with needs_extra("web", "moodline serve"):`."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] == "moodline":
            raise
        raise MissingExtraError(
            f"{purpose} needs {error.name}. Install it: pip install 'moodline[{extra}]'"
        ) from error
