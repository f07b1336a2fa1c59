"""An engine for other languages, made of an English one and a translator.

Texts are translated by sentences, so that evidence can point to the one that it came from.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Protocol

from moodline.analyses import Column
from moodline.analysis import Evidence, Span
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.translation.apertium import Apertium
from moodline.engines.translation.server import LibreTranslate
from moodline.language.sentences import sentences
from moodline.text.language import ENGLISH

# Translators take some of these for the end of a text, and others cannot be encoded.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LETTER = re.compile(r"[^\W\d_]")


class Translator(Protocol):
    name: str
    languages: frozenset[str]

    def translate(self, sentences: list[str], language: str) -> list[str]:
        """Each sentence in English."""


class TranslatedEngine(Engine):
    """Only texts that the inner engine cannot read are translated."""

    is_light = False

    def __init__(self, inner: Engine, options: Options) -> None:
        asked = options.translate or ""
        self._translator: Translator = (
            Apertium() if asked.lower() == Apertium.name else LibreTranslate(asked)
        )
        self._inner = inner
        self.name, self.model, self.labels = inner.name, inner.model, inner.labels
        self.reads_lexicons = inner.reads_lexicons
        self.languages = inner.languages | self._translator.languages

    def answer(self, request: Request) -> dict[str, Column]:
        translations = self._translations(request)
        texts, languages = list(request.texts), list(request.languages)
        for row, translation in translations.items():
            texts[row], languages[row] = translation.text, ENGLISH
        columns: Any = self._inner.every_field(request._replace(texts=texts, languages=languages))
        for row, translation in translations.items():
            columns["model"][row] += f"+{self._translator.name}"
            if request.explain and (found := columns["evidence"][row]):
                columns["evidence"][row] = list(map(translation.in_original, found))
        return dict(columns)

    def _translations(self, request: Request) -> dict[int, "Translation"]:
        """Row → translation. A sentence that is repeated is translated once."""
        by_language: dict[str, dict[int, dict[Span, str]]] = defaultdict(dict)
        for row, (text, language) in enumerate(zip(request.texts, request.languages, strict=True)):
            if language not in self._inner.languages:
                by_language[language][row] = _trimmed_sentences(text)
        translations: dict[int, Translation] = {}
        for language, texts in by_language.items():
            distinct = dict.fromkeys(one for own in texts.values() for one in own.values())
            worded = list(filter(_LETTER.search, distinct))
            cleaned = [_NOT_TEXT.sub(" ", sentence).strip() for sentence in worded]
            answers = self._translator.translate(cleaned, language) if worded else []
            english = dict(zip(worded, map(str.strip, answers), strict=True))
            for row, own in texts.items():
                translations[row] = Translation(request.texts[row], own, english)
        return translations


def _trimmed_sentences(text: str) -> dict[Span, str]:
    found = {}
    for start, sentence in sentences(text):
        if trimmed := sentence.strip():
            start += sentence.index(trimmed)
            found[start, start + len(trimmed)] = trimmed
    return found


class Translation:
    """A text in English, which remembers where each of its sentences came from."""

    def __init__(self, original: str, own: Mapping[Span, str], english: Mapping[str, str]) -> None:
        self._original, self._spans, self._starts = original, list(own), [0]
        parts = []
        for (_, end), sentence in own.items():
            ends_line = original.startswith(("\n", "\r"), end)
            parts.append((english.get(sentence) or sentence) + ("\n" if ends_line else " "))
            self._starts.append(self._starts[-1] + len(parts[-1]))
        self.text = "".join(parts)[:-1]

    def in_original(self, evidence: Evidence) -> Evidence:
        """The sentences that it came from; or itself, if it is an emoji that they have once."""
        (start, _), (_, end) = (
            self._spans[bisect_right(self._starts, at) - 1]
            for at in (evidence.start, evidence.end - 1)
        )
        original = self._original[start:end]
        # A word spelled alike in both languages may still be another word's translation.
        if original.count(evidence.text) == 1 and not _LETTER.search(evidence.text):
            start += original.index(evidence.text)
            end = start + len(evidence.text)
        detail = (evidence.detail or {}) | {"translation": evidence.text}
        return replace(
            evidence, text=self._original[start:end], start=start, end=end, detail=detail
        )
