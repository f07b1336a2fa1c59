"""Our lexicons as one, with the user's laid over them."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from moodline.language.entries import Entry, Row, Senses
from moodline.language.lexicon_files import files_of, read_rows
from moodline.language.matching import Matcher
from moodline.language.sieve import Sieve
from moodline.language.spelling import inflections
from moodline.language.words import key_of

FOLDER = Path(__file__).with_name("lexicons")
# Each is laid over those before it.
SHIPPED = tuple(
    FOLDER / f"{name}.tsv"
    for name in ("emotions", "everyday", "emoticons", "polarities", "degrees")
)


class Lexicon:
    def __init__(self, ours: Iterable[Row], *own_layers: Sequence[Row]) -> None:
        self.terms: dict[str, Senses] = {}
        for row in ours:
            self._lay(key_of(row.term), row)
        for rows in own_layers:
            for key, row in self._with_inflections(rows):
                self._lay(key, row).own = True
        matcher = Matcher(self.terms)
        self.sentences, self.words_of_chunk = matcher.sentences, matcher.words_of_chunk
        self.emotion_sieve = Sieve(key for key, own in self.terms.items() if own.has_emotion)
        self.version = hashlib.sha256(repr(self.terms).encode()).hexdigest()[:8]

    def spans(self, text: str) -> list[tuple[int, int, Senses]]:
        """Every term in a text, after its start and end."""
        return [
            (*sentence.span(match.first, match.last), match.senses)
            for sentence in self.sentences(text)
            for match in sentence.matches
        ]

    def entry(self, written: str, pos: str | None = None) -> Entry | None:
        """The entry for a word or phrase in any of its forms."""
        for sentence in self.sentences(written):
            match = sentence.matches[0]
            if match.last - match.first + 1 == len(sentence.words):
                return match.senses.of(pos)
        return None

    def polarity(self, written: str, pos: str | None = None) -> float:
        entry = self.entry(written, pos)
        return entry.polarity if entry else 0.0

    def _lay(self, key: str, row: Row) -> Senses:
        senses = self.terms.setdefault(key, Senses())
        for pos in [row.pos] if row.pos else dict.fromkeys([*senses, None]):
            senses.put(row.over(senses.of(pos))._replace(pos=pos))
        return senses

    def _with_inflections(self, rows: Sequence[Row]) -> list[tuple[str, Row]]:
        """A user's "suck" also overrules our "sucks". What two rows disagree on is left alone."""
        keyed = [(key_of(row.term), row) for row in rows]
        signs = {(key, row.sign) for key, row in keyed if row.sign}
        keyed = [(key, row) for key, row in keyed if (key, -(row.sign or 0)) not in signs]
        general = {key: row for key, row in keyed if not row.pos}
        inflected = [
            (form, row)
            for key, row in general.items()
            for form in inflections(key)
            if form not in general
            and any(one.polarity for one in self.terms.get(form, {}).values())
        ]
        return inflected + keyed


def load_lexicon(own: Sequence[Path] = ()) -> Lexicon:
    """Ours, with these files or folders laid over it in order. It is read once for each change."""
    files = [file for path in own for file in files_of(path) if file.exists()]
    return _load(tuple(own), tuple(file.stat().st_mtime_ns for file in files))


@lru_cache(maxsize=8)
def _load(own: tuple[Path, ...], _last_changed: tuple[int, ...]) -> Lexicon:
    return Lexicon((row for path in SHIPPED for row in read_rows(path)), *map(read_rows, own))
