"""Finding emotion words by a walk of WordNet, two levels down from the seed words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, cast

import numpy as np

from moodline.analyses import Grid
from moodline.api import analyze
from moodline.engines.engine import Engine
from moodline.engines.scoring import Numbers
from moodline.labels import EMOTIONS
from moodline.language.lexicon import FOLDER
from moodline.language.lexicon_files import read_rows
from moodline.language.wordnet import SynsetId, WordNet

LEVELS = 2
# Similar to, see also, narrower, derived from, attribute of, verb group and cause.
_RELATED = frozenset(("&", "^", "~", "+", "=", "$", ">"))
_LEAST_SHARE_OF_USES = 0.3
_LEAST_SCORE, _CLEAR_SCORE = 0.25, 0.6
_INTENSITY_BY_QUARTER = ("light", "medium", "medium", "strong")
_FRAMES = {
    "a": ("I feel {}.", "That was {}."),
    "n": ("I feel such {}.", "So much {} today."),
    "v": ("It makes me {}.", "They {} me."),
    "r": ("I said it {}.", "It ended {}."),
}
_KNOWN = {
    "repugnance": ("disgust", "strong"),
    "delighted": ("happiness", "medium"),
    "afraid": ("fear", "strong"),
    "irritated": ("anger", "strong"),
    "lucky": ("happiness", "light"),
}


class EmotionWord(NamedTuple):
    """`level` counts the steps from a seed word, and `via` is the word one step back."""

    term: str
    emotion: str
    intensity: str
    level: int
    via: str


class _Step(NamedTuple):
    word: str
    sense: SynsetId
    level: int
    via: str

    @property
    def key(self) -> tuple[str, str]:
        return self.word, self.sense[0]


class _Judged(NamedTuple):
    score: float
    strength: float
    emotion: str
    step: _Step


# A word and its part of speech → a row of the engine's scores, and one of its intensities.
_Readings = dict[tuple[str, str], Numbers]


def build_emotion_words(
    wordnet: WordNet, engine: Engine, seeds: Mapping[str, Sequence[str]]
) -> list[EmotionWord]:
    """`engine` reads each word in short sentences, to catch drift and to estimate intensity."""
    drift = {row.term for row in read_rows(FOLDER / "drift" / "neutral.txt")}
    walked = {emotion: _walk(wordnet, words, drift) for emotion, words in seeds.items()}
    readings = _read(engine, {step.key for steps in walked.values() for step in steps})
    best: dict[str, _Judged] = {}
    for emotion, steps in walked.items():
        for step in steps:
            judged = _judge(step, emotion, wordnet, readings)
            if judged.score >= _LEAST_SCORE:
                best[step.word] = max(judged, best.get(step.word, judged))
    return [word for emotion in seeds for word in sorted(_graded(emotion, best.values()))]


def _judge(step: _Step, emotion: str, wordnet: WordNet, readings: _Readings) -> _Judged:
    """A rare word means little to the engine, so its clearest synonym speaks for it too."""
    column = EMOTIONS.index(emotion)
    keys = [step.key, *((word, step.sense[0]) for word in wordnet.synset(step.sense).words)]
    own, *others = (readings[key][:, column].tolist() for key in keys if key in readings)
    clearest = max([own, *others])
    strength = own[1] if own[0] > _CLEAR_SCORE else clearest[1]
    return _Judged((own[0] + clearest[0]) / 2 + (step.level == 0), strength, emotion, step)


def _graded(emotion: str, judged: Iterable[_Judged]) -> Iterator[EmotionWord]:
    """An emotion's strongest quarter of words is strong, and its weakest quarter light."""
    ranked = sorted((one.strength, one.step) for one in judged if one.emotion == emotion)
    for rank, (_, step) in enumerate(ranked):
        intensity = _INTENSITY_BY_QUARTER[4 * rank // len(ranked)]
        known = _KNOWN.get(step.word, (emotion, intensity))
        yield EmotionWord(step.word, *known, step.level, step.via)


def _walk(wordnet: WordNet, seeds: Sequence[str], drift: set[str]) -> list[_Step]:
    steps = [_Step(seed, sense, 0, "") for seed in seeds for sense in _main_senses(wordnet, seed)]
    seen = set(seeds) | drift
    for level in range(1, LEVELS + 1):
        for step in [step for step in steps if step.level == level - 1]:
            for word, sense in _neighbours(wordnet, step.sense):
                if word not in seen and sense in _main_senses(wordnet, word):
                    seen.add(word)
                    steps.append(_Step(word, sense, level, step.word))
    return steps


def _main_senses(wordnet: WordNet, word: str) -> list[SynsetId]:
    """Following a rare sense is how a walk drifts, from "blue" to "navy"."""
    shares = {sense: wordnet.share_of_uses(word, sense) for sense in wordnet.senses.get(word, [])}
    least = min(_LEAST_SHARE_OF_USES, max(shares.values(), default=0))
    return [sense for sense, share in shares.items() if share >= least]


def _neighbours(wordnet: WordNet, sense: SynsetId) -> Iterator[tuple[str, SynsetId]]:
    """A word's entry in the thesaurus: its synonyms, and the words of related senses."""
    pointers = wordnet.synset(sense).pointers
    for related in [sense, *(target for symbol, target in pointers if symbol in _RELATED)]:
        yield from ((word, related) for word in wordnet.synset(related).words if word.islower())


def _read(engine: Engine, words: set[tuple[str, str]]) -> _Readings:
    keys = sorted(words)
    texts = [frame.format(word) for word, pos in keys for frame in _FRAMES[pos]]
    columns = analyze(texts, engine=engine).columns
    grids = [cast(Grid, columns[field]).values for field in ("scores", "intensity")]
    by_frame = np.nan_to_num(np.stack(grids, axis=1)).reshape(len(keys), -1, 2, len(EMOTIONS))
    return dict(zip(keys, by_frame.mean(axis=1), strict=True))
