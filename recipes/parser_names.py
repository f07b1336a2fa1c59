"""Tweets whose names are labelled by a large model, for the parser to learn from."""

import gzip
import random
from pathlib import Path

from spacy.vocab import Vocab

from moodline.language.parser_words import Words
from recipes.corpora import Corpora
from recipes.treebank import Sentence, read_names

_TEACHER = "dslim/bert-base-NER"
_TWEETS, _BATCH, _MOST_WORDS = 6000, 16, 28


def labelled_tweets(corpora: Corpora, work: Path) -> list[Sentence]:
    """Labelled once, and kept in `work`."""
    path = work / "names.iob2.gz"
    if not path.exists():
        split = Words(Vocab())
        rows = corpora.rows("tweets-unlabelled/all")
        texts = [row["text"] for row in rows if "tokenised" not in row["subset"]]
        # The teacher goes by capitals, so it can't label a tweet that has none.
        texts = [text for text in random.Random(0).sample(texts, 3 * _TWEETS) if not text.islower()]
        tweets = [[word.text for word in split(" ".join(text.split()))] for text in texts]
        tweets = sorted([one for one in tweets if 3 < len(one) <= _MOST_WORDS][:_TWEETS], key=len)
        blocks = [
            "\n".join(f"{word}\t{name}" for word, name in zip(tweet, names, strict=True))
            for tweet, names in zip(tweets, _names(tweets), strict=True)
        ]
        path.write_bytes(gzip.compress("\n\n".join(blocks).encode()))
    return read_names(path, form=0, name=1)


def _names(tweets: list[list[str]]) -> list[list[str]]:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(_TEACHER)
    teacher = AutoModelForTokenClassification.from_pretrained(_TEACHER).eval()
    per_channel = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    teacher = torch.ao.quantization.quantize_dynamic(teacher, per_channel)
    labelled = []
    for start in range(0, len(tweets), _BATCH):
        batch = tweets[start : start + _BATCH]
        shown = [[word if _is_prose(word) else "" for word in tweet] for tweet in batch]
        inputs = tokenizer(shown, is_split_into_words=True, padding=True, return_tensors="pt")
        with torch.inference_mode():
            best = teacher(**inputs).logits.argmax(2).tolist()
        for row, tweet in enumerate(batch):
            names = ["O"] * len(tweet)
            for at in range(len(tweet)):
                if pieces := inputs.word_to_tokens(row, at):
                    name = teacher.config.id2label[best[row][pieces.start]]
                    goes_on = at > 0 and names[at - 1][1:] == name[1:]
                    names[at] = name if goes_on else name.replace("I-", "B-")
            labelled.append(names)
    return labelled


def _is_prose(word: str) -> bool:
    return not word.startswith(("@", "#", "http", "&")) and word != "RT"
