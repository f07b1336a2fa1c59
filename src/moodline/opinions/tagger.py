"""A small transformer that marks opinion words and their targets, and pairs them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span, Token

from moodline.engines.model_folder import NETWORK_FILE, VOCABULARY_FILE
from moodline.engines.network import Network
from moodline.labels import SENTIMENTS
from moodline.language.parser_words import FACE, HANDLE, LINK
from moodline.text.tokens import Codes, TokenCoder

WEIGHTS = Path(__file__).with_name("weights")

# A word's outputs. A target's tags and an expression's are outside, beginning and inside.
TARGET, EXPRESSION, SENTIMENT = slice(0, 3), slice(3, 6), slice(6, 9)
LOSER, ASKS, ANSWERS, WIDTH = 9, slice(10, 42), slice(42, 74), 74
HANDLE_WORD = "userhandle"

_SPELLED_OUT = {"n't": "not", "nt": "not", "ca": "can", "wo": "will", HANDLE: HANDLE_WORD, LINK: ""}
_MOST_WORD_CODES, _MOST_CODES, _BATCH_TOKENS = 6, 100, 256
_FUNCTION_WORDS = ("AUX", "PART", "PUNCT", "CCONJ", "ADP")
_LEAST_CHANCE, _WEAKEST_LINK = 0.5, -1.0

Numbers = NDArray[np.float32]


class Passage(NamedTuple):
    """The words of one sentence that the tagger can read, and the codes of each."""

    words: list[Token]
    codes: list[Codes]

    def first_codes(self) -> list[int]:
        """Where each word starts in the network's input, which opens with a mark."""
        return list(accumulate(map(len, self.codes[:-1]), initial=1))


class Finding(NamedTuple):
    """Words that give an opinion, and the words that it is about, if any."""

    expression: Span
    target: Span | None
    sentiment: str


def passages(doc: Doc, coder: TokenCoder) -> Iterator[Passage]:
    """Cut at full stops and line ends, since the parser also cuts where a writer did not."""
    passage, length, ended = Passage([], []), 0, False
    for token in doc:
        norm = token.norm_
        codes = coder.codes(_SPELLED_OUT.get(norm, token.text))[:_MOST_WORD_CODES]
        if codes:
            if passage.words and ((ended and norm != FACE) or length > _MOST_CODES):
                yield passage
                passage, length, ended = Passage([], []), 0, False
            passage.words.append(token)
            passage.codes.append(codes)
            length += len(codes)
        ended = ended or norm == "\n" or norm == "." or not norm.strip("!?")
        ended = ended and bool(passage.words)
    if passage.words:
        yield passage


def distance_costs(length: int) -> Numbers:
    """What is taken off the score of a link between each two words."""
    places = np.arange(length, dtype=np.float32)
    costs: Numbers = np.log1p(np.abs(places - places[:, None]))
    return costs


class Tagger:
    def __init__(self, folder: Path = WEIGHTS, threads: int | None = None) -> None:
        self._coder = TokenCoder((folder / VOCABULARY_FILE).read_text("utf-8").split())
        self._network = Network(folder / NETWORK_FILE, self._coder, _BATCH_TOKENS, threads)

    def findings(self, docs: Sequence[Doc]) -> Iterator[list[Finding]]:
        """Each text's findings, in the order of their expressions."""
        cut = [list(passages(doc, self._coder)) for doc in docs]
        codes = ["".join(passage.codes) for parts in cut for passage in parts]
        outputs = iter(self._network.each(codes, ["outputs"], lambda batch: batch))
        for parts in cut:
            yield [
                finding
                for passage in parts
                for finding in decode(passage.words, next(outputs)[passage.first_codes()])
            ]


def decode(words: list[Token], outputs: Numbers) -> Iterator[Finding]:
    """Pair each expression with the targets that answer it, or else with the likeliest one."""
    expressions = _joined(_runs(outputs[:, EXPRESSION]), words)
    if not expressions:
        return
    targets = _judged(_runs(outputs[:, TARGET]), words)
    scores = outputs[:, ASKS] @ outputs[:, ANSWERS].T - distance_costs(len(words))
    links = np.array([[scores[one, other].mean() for other in targets] for one in expressions])
    linked = links > 0
    if targets:
        best = (links == links.max(0)) | (links == links.max(1, keepdims=True))
        linked |= best & (links > _WEAKEST_LINK)

    def span(run: slice) -> Span:
        return words[0].doc[words[run.start].i : words[run.stop - 1].i + 1]

    for row, expression in enumerate(expressions):
        said = outputs[expression, SENTIMENT].mean(0)
        if not linked[row].any():
            yield Finding(span(expression), None, SENTIMENTS[said.argmax()])
        for column in np.flatnonzero(linked[row]):
            target = targets[column]
            if outputs[target, LOSER].mean() > 0 and linked[row].sum() > 1:
                sentiment = said[::-1]
            else:
                alone = linked[:, column].sum() == 1
                sentiment = said + alone * 0.5 * outputs[target, SENTIMENT].mean(0)
            yield Finding(span(expression), span(target), SENTIMENTS[sentiment.argmax()])


def _joined(expressions: list[slice], words: list[Token]) -> list[slice]:
    """Makes one expression of "too" and "expensive", and drops a stray "does"."""
    joined: list[slice] = []
    for run in expressions:
        leads_in = joined and joined[-1].stop == run.start and words[run.start - 1].pos_ != "ADJ"
        joined.append(slice(joined.pop().start, run.stop) if leads_in else run)
    return [run for run in joined if _has_content(words[run], "PRON")]


def _judged(targets: list[slice], words: list[Token]) -> list[slice]:
    """Only the pool is judged in "the hotel's pool" and in "it is a good pool"."""
    passed_over = {run.start - 1 for run in targets if words[run.start - 1].tag_ == "POS"}
    nouns = {words[run.stop - 1].i for run in targets}
    passed_over |= {
        run.stop
        for run in targets
        if words[run.start].norm_ in ("it", "this", "that")
        and words[run.start].dep_ == "nsubj"
        and words[run.start].head.i in nouns
    }
    return [run for run in targets if run.stop not in passed_over and _has_content(words[run])]


def _has_content(words: list[Token], *also_empty: str) -> bool:
    # The parser can take the verb "like" for a preposition.
    return any(w.pos_ not in _FUNCTION_WORDS + also_empty or w.norm_ == "like" for w in words)


def _runs(tags: Numbers) -> list[slice]:
    chances = np.exp(tags - tags.max(1, keepdims=True))
    inside = chances[:, 0] < (1 - _LEAST_CHANCE) * chances.sum(1)
    runs: list[slice] = []
    for at in np.flatnonzero(inside).tolist():
        if runs and runs[-1].stop == at and tags[at, 2] > tags[at, 1]:
            runs[-1] = slice(runs[-1].start, at + 1)
        else:
            runs.append(slice(at, at + 1))
    return runs
