"""Builds the opinion tagger: `python -m recipes.opinions --data CORPORA`."""

import logging
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from moodline.analysis import Span
from moodline.engines.model_folder import NETWORK_FILE, VOCABULARY_FILE
from moodline.labels import SENTIMENTS
from moodline.language.cues import word_set
from moodline.language.parser_network import blank_pipeline
from moodline.opinions import tagger
from moodline.text.tokens import STYLES, Codes, TokenCoder
from moodline.tuning.encoder import WIDTH, Encoder
from moodline.tuning.encoder_graph import encoder_graph
from moodline.tuning.steps import optimisers_for, step_at_rate
from recipes.command import parse_arguments
from recipes.encoder import BASE_MODEL, base_vocabulary, build_vocabulary, encoder_from
from recipes.opinion_examples import WHOLLY_MARKED, Example, Examples

LAYERS, EPOCHS, RATE, BATCH = 4, 8, 2.5e-4, 24
_UNKNOWN = -100
# Reviews are annotated for aspects alone, so that these are targets unmarked.
_WHOLE_THINGS = word_set(
    "it this that they them he she laptop computer machine notebook netbook mac macbook pro pc "
    "product apple toshiba dell hp place restaurant spot hotel"
)

log = logging.getLogger(__name__)
_tokenise = blank_pipeline(frozenset()).tokenizer


class Labelled(NamedTuple):
    """One passage. `tags` is words × (target, expression, sentiment, loser)."""

    codes: Codes
    first_codes: list[int]
    tags: Tensor
    links: Tensor
    link_weights: Tensor


def labelled(example: Example, coder: TokenCoder, opinion_words: set[str]) -> Iterator[Labelled]:
    for passage in tagger.passages(_tokenise(example.text), coder):
        words, source = passage.words, example.source

        def covered(span: Span | None, words: Sequence = words) -> list[int]:
            return [at for at, word in enumerate(words) if span and span[0] <= word.idx < span[1]]

        tags = [[0, 0, _UNKNOWN, _UNKNOWN] for _ in words]
        for row, word in zip(tags, words, strict=True):
            if source == "twitter-targets" or (
                source != WHOLLY_MARKED and word.norm_ in _WHOLE_THINGS
            ):
                row[0] = _UNKNOWN
            if source in ("mams", "twitter-targets") or (
                source != WHOLLY_MARKED and word.norm_ in opinion_words
            ):
                row[1] = _UNKNOWN
        links, weights = torch.zeros(2, len(words), len(words))
        for pair in example.pairs:
            target, expression = covered(pair.target), covered(pair.expression)
            sentiment = SENTIMENTS.index(pair.sentiment)
            for at in target:
                # Where no expression is marked, a neutral target is one that is only mentioned.
                is_target = bool(pair.expression) or pair.sentiment != "neutral"
                tags[at][0] = 1 + (at != target[0]) if is_target else _UNKNOWN
                tags[at][2:] = 2 - sentiment if pair.loser else sentiment, pair.loser
            for at in expression:
                tags[at][1:3] = 1 + (at != expression[0]), sentiment
                links[at, target], weights[at] = 1, 1 / len(expression)
        table = torch.tensor(tags, dtype=torch.long)
        weights *= torch.tensor([0.1, 1, 1, 0])[table[:, 0].where(table[:, 0] >= 0, 3)]
        yield Labelled("".join(passage.codes), passage.first_codes(), table, links, weights)


def loss(encoder: Encoder, batch: Sequence[Labelled]) -> Tensor:
    every = encoder([one.codes for one in batch]).split([len(one.codes) + 2 for one in batch])
    outputs = [rows[one.first_codes] for rows, one in zip(every, batch, strict=True)]
    words, tags = torch.cat(outputs), torch.cat([one.tags for one in batch])
    binary = functional.binary_cross_entropy_with_logits
    total = sum(
        functional.cross_entropy(words[:, head], tags[:, column], reduction="sum")
        for column, head in enumerate((tagger.TARGET, tagger.EXPRESSION, tagger.SENTIMENT))
    )
    known = tags[:, 3] >= 0
    total += binary(words[known, tagger.LOSER], tags[known, 3].float(), reduction="sum")
    for rows, one in zip(outputs, batch, strict=True):
        scores = rows[:, tagger.ASKS] @ rows[:, tagger.ANSWERS].T
        scores = scores - torch.from_numpy(tagger.distance_costs(len(rows)))
        total += binary(scores, one.links, one.link_weights, reduction="sum")
    return total / len(batch)


def new_encoder() -> Encoder:
    coder = TokenCoder([*build_vocabulary(), tagger.HANDLE_WORD])
    encoder = encoder_from(BASE_MODEL, coder, TokenCoder(base_vocabulary()), LAYERS)
    encoder.pools = False
    encoder.head = nn.Linear(WIDTH, tagger.WIDTH)
    with torch.no_grad():
        encoder.head.weight.normal_(std=0.02)
        names = [ord(code) // STYLES for code in coder.codes("alex delta google sarah verizon")]
        encoder.words.weight[-1] = encoder.words.weight[names].mean(0)
    return encoder


def train(examples: Examples, work: Path, seed: int) -> Encoder:
    torch.manual_seed(seed)
    encoder = new_encoder()
    optimisers = optimisers_for(encoder, RATE)
    checkpoint, done = work / "checkpoint.pt", 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip((encoder, *optimisers), states, strict=True):
            part.load_state_dict(state)
    for epoch in range(done, EPOCHS):
        chance = random.Random(seed + epoch)
        drawn = [
            one
            for example in examples.epoch(chance)
            for one in labelled(example, encoder.coder, examples.opinion_words)
        ]
        drawn.sort(key=lambda one: len(one.codes) * chance.uniform(0.5, 1.5))
        batches = [drawn[start : start + BATCH] for start in range(0, len(drawn), BATCH)]
        chance.shuffle(batches)
        total = 0.0
        for step, batch in enumerate(batches):
            value = loss(encoder, batch)
            value.backward()
            total += value.item()
            progress = (epoch + step / len(batches)) / EPOCHS
            step_at_rate(optimisers, min(progress / 0.04, 1 - progress))
        torch.save([epoch + 1, *(part.state_dict() for part in (encoder, *optimisers))], checkpoint)
        log.info(
            "epoch %d: loss %.2f; %.0f s of CPU",
            epoch + 1,
            total / len(batches),
            time.process_time(),
        )
    return encoder.eval()


def export(encoder: Encoder, examples: Examples, folder: Path) -> None:
    chance = random.Random(0)
    sample = [
        "".join(passage.codes)
        for example in chance.sample(examples.epoch(chance), 400)
        for passage in tagger.passages(_tokenise(example.text), encoder.coder)
    ]
    folder.mkdir(exist_ok=True)
    encoder_graph(encoder, sample, word_bits=4).save(folder / NETWORK_FILE)
    (folder / VOCABULARY_FILE).write_text("\n".join(encoder.coder.vocabulary), "utf-8")


def main() -> None:
    data, work = parse_arguments("opinions")
    examples = Examples(data.corpora)
    export(train(examples, work, data.seed), examples, work / "model")


if __name__ == "__main__":
    main()
