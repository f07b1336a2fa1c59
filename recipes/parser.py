"""Builds the parser: `python -m recipes.parser --data CORPORA`."""

import logging
import random
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from spacy.language import Language
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import fix_random_seed
from thinc.api import Adam

from moodline.language.parser_network import load_weights, save_weights, untrained_pipeline
from recipes.command import parse_arguments
from recipes.corpora import Corpora
from recipes.parser_clauses import Clauses
from recipes.parser_lemmas import lemma_tables
from recipes.parser_names import labelled_tweets
from recipes.treebank import Sentence, as_posted, example, read_names, read_treebank

EPOCHS, RATE, BATCH_WORDS, DROPOUT = 10, 2e-3, 900, 0.12
_FIRST_EPOCH_WITH_TWEETS, _NAMED_AN_EPOCH, _INVENTED_AN_EPOCH = 3, 2000, 700
_EMBEDDINGS = "sentence-transformers/all-MiniLM-L6-v2"
_MEANING_WIDTH, _GRAMMAR_WIDTH = 56, 24

log = logging.getLogger(__name__)


def word_vectors(treebank: list[Sentence]) -> tuple[list[str], np.ndarray]:
    """MiniLM's whole words: their main directions, and those that foretell a word's tag."""
    pieces = Path(hf_hub_download(_EMBEDDINGS, "vocab.txt")).read_text("utf-8").split("\n")
    table = load_file(hf_hub_download(_EMBEDDINGS, "model.safetensors"))
    rows = [row for row, piece in enumerate(pieces) if piece.isascii() and piece.isalpha()]
    words, vectors = [pieces[row] for row in rows], table["embeddings.word_embeddings.weight"][rows]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(0)
    counts = Counter((word.form.lower(), word.tag) for one in treebank for word in one.words)
    row_of = {word: row for row, word in enumerate(words)}
    tags = sorted({tag for _, tag in counts})
    shares = np.zeros((len(words), len(tags)), np.float32)
    for (word, tag), count in counts.items():
        if word in row_of:
            shares[row_of[word], tags.index(tag)] = count
    seen = shares.any(1)
    shares = np.sqrt(shares[seen] / shares[seen].sum(1, keepdims=True))
    foretold = vectors @ np.linalg.lstsq(vectors[seen], shares - shares.mean(0), rcond=0.02)[0]

    def main_directions(points: np.ndarray, width: int) -> np.ndarray:
        points = points @ np.linalg.eigh(points.T @ points)[1][:, -width:]
        return points / points.std()

    parts = main_directions(vectors, _MEANING_WIDTH), main_directions(foretold, _GRAMMAR_WIDTH)
    return words, (0.1 * np.hstack(parts)).astype(np.float16)


def epoch_examples(
    nlp: Language, treebank: list[Sentence], named: list[Sentence], chance: random.Random
) -> Iterator[Example]:
    """Runs of up to three sentences, so that the parser learns where one ends."""
    start = 0
    while start < len(treebank):
        run = treebank[start : start + chance.choice([1, 1, 2, 3])]
        start += len(run)
        yield example(nlp.vocab, [word for one in run for word in as_posted(one, chance)])
    clauses = Clauses(chance)
    invented = [clauses.sentence() for _ in range(_INVENTED_AN_EPOCH)]
    for sentence in invented + chance.sample(named, min(len(named), _NAMED_AN_EPOCH)):
        yield example(nlp.vocab, as_posted(sentence, chance))


def train(corpora: Corpora, work: Path, seed: int) -> None:
    treebank = read_treebank(corpora.folder / "ud-ewt/train.conllu.gz")
    dev = read_treebank(corpora.folder / "ud-ewt/dev.conllu.gz")[::3]
    named = read_names(corpora.folder / "uner-ewt/dev.iob2.gz")
    model, progress = work / "model", work / "epochs"
    done = int(progress.read_text()) if progress.exists() else 0
    fix_random_seed(seed)
    if not done:
        words, vectors = word_vectors(treebank)
        model.mkdir(parents=True, exist_ok=True)
        (model / "words.txt").write_text("\n".join(words), "utf-8")
        np.save(model / "vectors.npy", vectors)
        (model / "lemmas.json").write_bytes(lemma_tables(treebank))
    nlp = untrained_pipeline(model)
    if done:
        load_weights(nlp, model)
    else:
        nlp.get_pipe("ner").add_label("MISC")
        first = list(epoch_examples(nlp, treebank, named, random.Random(seed)))
        nlp.initialize(lambda: first)
    optimiser = Adam(RATE, L2=0.01, grad_clip=1.0, use_averages=False)
    for epoch in range(done, EPOCHS):
        chance = random.Random(seed + epoch)
        tweets = labelled_tweets(corpora, work) if epoch >= _FIRST_EPOCH_WITH_TWEETS else []
        examples = list(epoch_examples(nlp, treebank, named + tweets, chance))
        chance.shuffle(examples)
        batches = list(minibatch_by_words(examples, BATCH_WORDS))
        for step, batch in enumerate(batches):
            optimiser.learn_rate = RATE * (1 - (epoch + step / len(batches)) / EPOCHS)
            nlp.update(batch, drop=DROPOUT, sgd=optimiser)
        save_weights(nlp, model)
        progress.write_text(str(epoch + 1))
        scores = nlp.evaluate([example(nlp.vocab, sentence.words) for sentence in dev])
        log.info(
            "epoch %d: tags %.3f, attachment %.3f on dev; %.0f s of CPU",
            *(epoch + 1, scores["tag_acc"], scores["dep_las"], time.process_time()),
        )


def main() -> None:
    data, work = parse_arguments("parser")
    train(data.corpora, work, data.seed)


if __name__ == "__main__":
    main()
