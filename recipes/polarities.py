"""Fit the polarity of every term in the lexicons, starting from its model-labelled value."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

import moodline
from moodline.engines import heads
from moodline.engines.papers.valence_shifters import shift
from moodline.engines.scoring import Numbers, sigmoid
from moodline.language.cues import cues_in
from moodline.language.entries import TOP_POLARITY, Entry
from moodline.language.lexicon import FOLDER, SHIPPED, Lexicon
from moodline.language.lexicon_files import as_table, read_rows
from recipes.model_labelled import DATA, invented, relabelled
from recipes.rule_engines import training_data_from_arguments
from recipes.training_data import UNLABELLED, TrainingData

OUTPUT = FOLDER / "polarities.tsv"
_SETS = ("tweeteval-sentiment/train", "sst5/train", "vader-tweets/all", "vader-amazon/all")
_EVERY_NTH_UNLABELLED, _READING_WEIGHT = 5, 0.4
_CUT = 1.1
_PULL_TO_START = 3.0
# Data may weaken a term to a share of its starting value, but never turn it round.
_LEAST_SHARE_OF_MILD, _LEAST_SHARE = 0.2, 0.7
_NOTE = b"# From -3 to 3: model-labelled values, then fitted on posts and reviews.\n"


def _examples(data: TrainingData) -> Iterator[tuple[str, Numbers]]:
    """Texts, each with the weight that its labels give to each sentiment."""
    labelled = [example for split in _SETS for example in data.public(split)]
    labelled += [example for _, example in relabelled(data.corpora)] + invented("")
    for one in labelled:
        if data.allows(one.text) and one.weight[heads.SENTIMENT].any():
            yield one.text, one.target[heads.SENTIMENT]
    rows = data.corpora.english(UNLABELLED)[::_EVERY_NTH_UNLABELLED]
    texts = [row["text"] for row in rows if data.allows(row["text"])]
    readings = moodline.analyze(texts, engine="fast").columns["sentiment_scores"].values
    yield from zip(texts, np.nan_to_num(readings) * _READING_WEIGHT, strict=True)


def _factors(lexicon: Lexicon, entries: list[Entry], texts: list[str]) -> sparse.csr_array:
    """Texts × entries: what the rules that need no parse multiply each polarity by."""
    columns = {entry: column for column, entry in enumerate(entries)}
    cells = {
        (row, columns[cue.entry]): shift(cue, None)[0] / cue.entry.polarity
        for row, text in enumerate(texts)
        for sentence in lexicon.sentences(text)
        for cue in cues_in(sentence)
        if cue.entry.polarity
    }
    places = np.array(list(cells)).T
    return sparse.csr_array((list(cells.values()), tuple(places)), (len(texts), len(entries)))


def fit(factors: sparse.csr_array, labels: Numbers, start: Numbers) -> Numbers:
    """The engine's ordered logit, with a pull towards the starting values."""
    negative, neutral, positive = labels.T

    def loss(polarities: Numbers) -> tuple[float, Numbers]:
        totals = factors @ polarities
        low, high = sigmoid(-totals - _CUT), sigmoid(totals - _CUT)
        # But for a constant, the chance of neutral is (1 - low) * (1 - high).
        misfit = negative @ np.logaddexp(0, totals + _CUT) + positive @ np.logaddexp(
            0, _CUT - totals
        )
        misfit += neutral @ (np.logaddexp(0, -totals - _CUT) + np.logaddexp(0, totals - _CUT))
        slopes = negative * (1 - low) - positive * (1 - high) + neutral * (high - low)
        moved = polarities - start
        gradient = factors.T @ slopes + 2 * _PULL_TO_START * moved
        return misfit + _PULL_TO_START * moved @ moved, gradient

    weakest = start * np.where(abs(start) > 1, _LEAST_SHARE, _LEAST_SHARE_OF_MILD)
    bounds = np.sort([weakest, np.sign(start) * TOP_POLARITY], axis=0)
    return optimize.minimize(loss, start, jac=True, bounds=optimize.Bounds(*bounds)).x


def starting_lexicon() -> Lexicon:
    files: list[Path] = [DATA / "lexicon-polarities.tsv" if f == OUTPUT else f for f in SHIPPED]
    return Lexicon(row for file in files for row in read_rows(file))


def write(entries: list[Entry], polarities: Numbers) -> None:
    pairs = zip(entries, polarities, strict=True)
    rows = sorted((entry.term, entry.pos or "", f"{value:.1f}") for entry, value in pairs)
    OUTPUT.write_bytes(_NOTE + as_table(("term", "pos", "polarity"), rows))


def main() -> None:
    texts, labels = zip(*_examples(training_data_from_arguments(__doc__)), strict=True)
    lexicon = starting_lexicon()
    entries = [one for senses in lexicon.terms.values() for one in senses.values() if one.polarity]
    start = np.array([entry.polarity for entry in entries], float)
    write(entries, fit(_factors(lexicon, entries, list(texts)), np.array(labels, float), start))


if __name__ == "__main__":
    main()
