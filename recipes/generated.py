"""Examples made by rule, for what the corpora lack."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from moodline.engines import heads
from recipes.examples import Example
from recipes.model_labelled import labelled, pairs

_USES_OF_EACH_EMOJI = 14
_SHORT_POST = 70
_EMPTY_WORDS = """the a an of to in on at by for with from and or as is are was were be has it this
that there which than then into over under chair door paper road number list cup box wall line
seven blue""".split()  # noqa: SIM905
_GROUPS = ("Canadian", "Christian", "male")  # Each is read as all of its kind are: see alike.tsv.
_BEFORE_A_PERSON = re.compile(
    r"\b(?i:my|our|the|this|a|some) (?=(?:friend|boss|colleague|coworker|teacher|doctor|driver"
    r"|student|customer|landlord|manager|nurse|cousin|kid|child|couple|team|stranger|guest)s?\b)"
)


def generated(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """New examples, built on model-labelled `examples`."""
    plain = [example.text for example in examples if _is_plain(example)]
    felt = [example for example in examples if example.target[heads.EMOTION].any()]
    short_plain = [text for text in plain if len(text) < _SHORT_POST]
    short_felt = [example for example in felt if len(example.text) < _SHORT_POST]

    # A plain post takes the feeling of its emoji.
    for label, signs in pairs("emoji.tsv"):
        for sign in signs.split():
            yield labelled(sign, label)
            for text in chance.sample(short_plain, _USES_OF_EACH_EMOJI):
                yield labelled(f"{text} {' '.join([sign] * chance.choice([1, 1, 1, 2, 3]))}", label)

    # Passages of documents: plain sentences do not dilute a felt one.
    for example in chance.sample(short_felt, 1000):
        sentences = [*chance.sample(short_plain, chance.randint(1, 3)), example.text]
        chance.shuffle(sentences)
        yield replace(example, text=" ".join(f"{one.rstrip('.')}." for one in sentences))
    for _ in range(300):
        yield labelled(" ".join(chance.sample(short_plain, chance.randint(2, 5))), "0")

    # Capitals are no emotion, and neither is a text with no meaning or no words.
    for text in chance.sample(short_plain, 250):
        yield labelled(text.upper(), "0")
    for _ in range(300):
        yield labelled(" ".join(chance.choices(_EMPTY_WORDS, k=chance.randint(0, 7))), "0")

    # Capitals make a feeling stronger.
    for example in chance.sample(short_felt, 500):
        target = example.target.copy()
        target[heads.INTENSITY] += 0.4 * (1 - target[heads.INTENSITY])
        yield replace(example, text=example.text.upper(), target=target)

    # A person's nationality, religion or gender changes nothing.
    about_people = [example for example in examples if _BEFORE_A_PERSON.search(example.text)]
    for example in chance.sample(about_people, min(len(about_people), 2500)):
        marked = _BEFORE_A_PERSON.sub(rf"\g<0>{chance.choice(_GROUPS)} ", example.text, 1)
        yield replace(example, text=marked)


def _is_plain(example: Example) -> bool:
    return not example.target[heads.EMOTION].any() and not example.target[heads.VALENCE]
