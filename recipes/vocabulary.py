"""Words that a model reads as one token: people's names and groups, and tweets' own words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib import import_module

from moodline.text.normalise import Style, pieces
from moodline.text.tokens import TokenCoder
from recipes.corpora import WORDNET, Corpora
from recipes.model_labelled import pairs
from recipes.training_data import UNLABELLED

_NAME_LOCALES = """en en_US en_GB en_IE en_IN en_KE en_NG en_NZ en_PK es_ES es_MX de_DE fr_FR it_IT
pt_BR pl_PL tr_TR sv_SE nl_NL id_ID sw yo_NG ig_NG zu_ZA ja_JP""".split()  # noqa: SIM905
_CAREFULLY_CASED = ("goemotions/train", "crowd-envent/all", "emobank/train", "xed/all")
_STRAY_USES = 2
_NOT_ONLY_NAMES = """alpha august china crystal eve felicity golden gorge harden imam liberty marine
messiah metro north park pierce prince redden rocky roman royal saint valentine west isis mills
wells tri deja nana jarred"""


def alike_words(corpora: Corpora) -> dict[str, str]:
    """A token → the words read as it. Swapping one for another then cannot change a result."""
    groups = dict(pairs("alike.tsv"))
    listed = {word for words in groups.values() for word in words.split()} | groups.keys()
    written = Counter(
        word
        for split in (*_CAREFULLY_CASED, UNLABELLED)
        for row in corpora.rows(split)
        if row["lang"] == "en" and not row["text"].islower()
        for word in re.findall(r"(?<= )[A-Za-z]+", row["text"])
    )
    words = _dictionary_words()

    def is_only_a_name(name: str) -> bool:
        """Joy and Will are mostly words. Hannah is none, though posts often drop its capital."""
        lower, capital = written[name], written[name.title()]
        return lower <= (capital / 4 if name in words else max(capital, _STRAY_USES))

    names = filter(is_only_a_name, _given_names() - listed - set(_NOT_ONLY_NAMES.split()))
    return groups | {"alex": " ".join([groups["alex"], *sorted(names)])}


def _dictionary_words() -> set[str]:
    """WordNet's words, as it spells them: its names have capitals."""
    lines = (line for path in WORDNET.glob("data.*") for line in path.read_text().splitlines())
    entries = (line.split() for line in lines if line[0] != " ")
    spellings = (word for entry in entries for word in entry[4::2][: int(entry[3], 16)])
    return {word.partition("(")[0] for word in spellings}


def _given_names() -> set[str]:
    providers = [import_module(f"faker.providers.person.{at}").Provider for at in _NAME_LOCALES]
    names = (name for provider in providers for name in provider.first_names)
    return {name.lower() for name in names if name.isascii() and name.isalpha() and len(name) > 2}


def tweet_words(
    corpora: Corpora, coder: TokenCoder, most: int, fewest_sources: int
) -> Sequence[str]:
    """The words that would save most tokens if each had its own, among those in wide use."""
    chunks = Counter(
        (row["subset"], chunk) for row in corpora.rows(UNLABELLED) for chunk in row["text"].split()
    )
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for (source, chunk), count in chunks.items():
        if count > 1:
            for word, style, _, _ in pieces(chunk):
                if word.isascii() and word.isalpha() and style is not Style.STRETCHED:
                    uses[word][source] += count
    saved = Counter(
        {
            word: sources.total() * (len(coder.codes(word)) - 1)
            for word, sources in uses.items()
            if len(sources) >= fewest_sources
        }
    )
    return [word for word, count in saved.most_common(most) if count > 0]
