"""The parser's lemma tables, from WordNet and the treebank."""

from collections import Counter, defaultdict

import msgspec

from moodline.language.parser_lemmas import Lemmas
from recipes.corpora import WORDNET
from recipes.treebank import Sentence


def lemma_tables(treebank: list[Sentence]) -> bytes:
    def rows(name: str) -> list[list[str]]:
        lines = (WORDNET / name).read_text("utf-8").splitlines()
        return [line.split() for line in lines if line.partition(" ")[0].isalpha()]

    kinds = ("noun", "verb", "adj")
    bases = {kind: frozenset(row[0] for row in rows(f"index.{kind}")) for kind in kinds}
    # Any other noun's plural loses its s, known or not.
    bases["noun"] = frozenset(noun for noun in bases["noun"] if noun[-1] in "eshxyzo")
    irregular = {kind: {row[0]: row[1] for row in rows(f"{kind}.exc")} for kind in kinds}
    lemmas = Lemmas(bases, irregular, defaultdict(dict))
    seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word in (word for sentence in treebank for word in sentence.words if word.lemma != "_"):
        form, tag = word.form.lower().replace("’", "'"), word.tag.split()[1]
        seen[form, tag][word.lemma.lower()] += 1
    for (form, tag), counts in seen.items():
        lemma, count = counts.most_common(1)[0]
        # What the treebank has only once is as often a typing error put right.
        if count > 1 and tag != "CD" and lemma != lemmas.of(form, tag):
            lemmas.by_tag[tag][form] = lemma
    return msgspec.json.encode(lemmas, order="sorted")
