"""Reading treebanks and named entities, and rewriting their sentences as people post."""

import gzip
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

_KEPT_SUBTYPES = {"nsubj:pass", "aux:pass", "nmod:poss", "compound:prt", "acl:relcl", "obl:agent"}
_FACES = (":)", ":(", ":D", ";)", "<3", ":-(", ":/", "xD", ":'(", "😂", "😭", "❤️", "😡", "🙏🏽")
_HANDLES = ("@user", "@Delta", "@jo_88", "@SamLee", "@united", "@BBCNews", "@k4te", "@TheRealMo")
_TAGS = ("#fail", "#happy", "#MondayMood", "#love", "#tbt", "#NYC", "#sad", "#neveragain")
_LINKS = ("http://t.co/a1B2c3", "https://t.co/Zx9", "www.example.com/news")


@dataclass(eq=False)
class Word:
    """A token with whatever is known of it. A root is its own head."""

    form: str
    lemma: str = ""
    tag: str = ""
    relation: str = ""
    head: "Word | None" = None
    name: str = ""


@dataclass
class Sentence:
    text: str
    words: list[Word]


def _blocks(path: Path) -> Iterator[tuple[str, list[list[str]]]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for block in file.read().split("\n\n"):
            rows = [line.split("\t") for line in block.split("\n") if "\t" in line]
            text = re.search(r"^# text = (.*)", block, re.MULTILINE)
            if rows:
                yield text[1] if text else "", rows


def read_treebank(path: Path) -> list[Sentence]:
    """A CoNLL-U file's sentences."""
    sentences = []
    for text, rows in _blocks(path):
        rows = [row for row in rows if row[0].isdigit()]
        words = [Word(row[1], row[2], f"{row[3]} {row[4]}") for row in rows]
        for word, (*_, head, relation, _, _) in zip(words, rows, strict=True):
            word.head = words[int(head) - 1] if head != "0" else word
            relation = relation if relation in _KEPT_SUBTYPES else relation.partition(":")[0]
            word.relation = "ROOT" if head == "0" else relation
        sentences.append(Sentence(text, words))
    return sentences


def read_names(path: Path, form: int = 1, name: int = 2) -> list[Sentence]:
    """A file of a token a line, whose columns `form` and `name` hold the word and its IOB tag."""
    return [
        Sentence(text, [Word(row[form], name=row[name]) for row in rows])
        for text, rows in _blocks(path)
    ]


def as_posted(sentence: Sentence, chance: random.Random) -> list[Word]:
    """A copy that may have lost its case, marks or subject, and gained handles, faces or tags."""
    copies = {word: replace(word) for word in sentence.words}
    words = list(copies.values())
    for word in words:
        word.head = word.head and copies[word.head]
    heads = {word.head for word in words}
    if chance.random() < 0.2:
        words = [w for w in words if w in heads or any(map(str.isalnum, w.form))] or words
    if words[0].form == "I" and words[0] not in heads and words[1:] and chance.random() < 0.1:
        words = words[1:] if words[1].form.isalpha() else words
    recase = chance.choices([str, str.lower, str.upper, str.capitalize], [72, 22, 3, 3])[0]
    apostrophe = chance.choices(["'", "’", ""], [80, 10, 10])[0]
    for word in words:
        word.form = recase(word.form).replace("'", apostrophe) or word.form
    return _decorated(words, chance) if words[0].head and chance.random() < 0.25 else words


def _decorated(words: list[Word], chance: random.Random) -> list[Word]:
    root = next(word for word in words if word.head is word)
    for word in words:
        if word.tag == "PROPN NNP" and word.relation != "flat" and chance.random() < 0.2:
            word.form = chance.choice([chance.choice(_HANDLES), f"#{word.form}"])
        elif word.tag.startswith(("NOUN", "ADJ")) and chance.random() < 0.04:
            word.form = f"#{word.form}"
    if chance.random() < 0.4:
        for handle in chance.sample(_HANDLES, chance.choice([1, 1, 1, 2])):
            words.insert(0, Word(handle, "", "PROPN NNP", "vocative", root))
    for forms, tag, relation, share in (
        (_FACES, "SYM NFP", "discourse", 0.45),
        (_TAGS, "X ADD", "discourse", 0.25),
        (_LINKS, "X ADD", "list", 0.15),
    ):
        while chance.random() < share:
            words.append(Word(chance.choice(forms), "", tag, relation, root))
    if chance.random() < 0.3:
        at = chance.choice([len(words), chance.randint(1, len(words))])
        blank = "\n" if at == len(words) else chance.choice(" \n")
        words.insert(at, Word(blank, "", "SPACE _SP", "dep", words[at - 1]))
    return words


def example(vocab: Vocab, words: Sequence[Word]) -> Example:
    """What spaCy learns from: the tree, the names or both, as the words have them."""
    forms = [word.form for word in words]
    known: dict[str, list] = {}
    if words[0].head:
        places = {word: place for place, word in enumerate(words)}
        known = {
            "tags": [word.tag for word in words],
            "heads": [places[word.head] for word in words],
            "deps": [word.relation for word in words],
        }
    if any(word.name for word in words):
        known["ents"] = [word.name or "O" for word in words]
    return Example(Doc(vocab, forms), Doc(vocab, forms, **known))
