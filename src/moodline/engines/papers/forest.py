"""`forest`: a random forest on stems, parts of speech and word polarities."""

from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc

from moodline.analysis import Span
from moodline.engines.engine import Options
from moodline.engines.model_folder import version_of
from moodline.engines.papers.classic import ClassicEngine
from moodline.engines.papers.stems import NEGATED, Terms, stems_of
from moodline.engines.papers.tree import Trees
from moodline.language.lexicon import Lexicon, load_lexicon
from moodline.language.parser import parse, parser_version
from moodline.language.sentences import without_floods

_AT_LEAST = " >= "
_STEPS = (0.5, 1, 1.5, 2, 3, 4, 6)


class ForestEngine(ClassicEngine):
    classifier_type = Trees

    def __init__(self, folder: Path, options: Options) -> None:
        super().__init__(folder, options)
        parts = (self.model, parser_version(), load_lexicon(()).version)
        self.model = version_of(self.name, *map(str.encode, parts))

    @staticmethod
    def terms_of(texts: Sequence[str], with_spans: bool = True) -> list[Terms]:
        """Always with spans, which tell it what is negated."""
        lexicon, texts = load_lexicon(()), list(map(without_floods, texts))
        return [
            _terms(*pair, lexicon) for pair in zip(texts, parse(texts, tags_only=True), strict=True)
        ]


def _terms(text: str, tagged: Doc, lexicon: Lexicon) -> Terms:
    stems = stems_of(text)
    tags = {token.idx: token.pos_ for token in tagged}
    negated = {span[0] for stem, span in stems.items() if span and stem.startswith(NEGATED)}
    polar = [
        (-entry.polarity if start in negated else entry.polarity, (start, end))
        for start, end, senses in lexicon.spans(text)
        if (entry := senses.of(tags.get(start))) and entry.polarity
    ]
    return stems | dict.fromkeys(f"<{token.tag_}>" for token in tagged) | _polarity_terms(polar)


def _polarity_terms(polar: list[tuple[float, Span]]) -> Terms:
    """A term for each step that a sum of polarities reaches, placed at its strongest word."""
    terms: Terms = {}
    net = sum(polarity for polarity, _ in polar)
    for name, sign in (("positive", 1), ("negative", -1)):
        if own := [(sign * polarity, span) for polarity, span in polar if sign * polarity > 0]:
            _, strongest = max(own)
            sums = {name: sum(strength for strength, _ in own), f"net {name}": sign * net}
            for title, total in sums.items():
                terms |= {
                    f"{title}{_AT_LEAST}{step}": strongest for step in _STEPS if total >= step
                }
    return terms


def is_polarity(term: str) -> bool:
    return _AT_LEAST in term
