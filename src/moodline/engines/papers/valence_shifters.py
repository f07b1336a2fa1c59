"""The rules that shift or invert a word's polarity, and what they look at around the word."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Token

from moodline.language.cues import Cue, word_set
from moodline.language.parsed_cues import is_presupposed, path_up

ANY, GOOD, BAD = 0, 1, -1
_LOSING = "miss lack lose waste ruin spoil fail deny destroy kill"
_ENDING = "prevent avoid cure reduce ease relieve overcome survive"


class Shifter(NamedTuple):
    """Where one of `words` stands in `place`, a polarity of this `sign` is multiplied."""

    name: str
    place: str
    words: str
    sign: int
    factor: float


# In the order that they apply. The first to take a word in a place spends it.
SHIFTERS = (
    Shifter("intensifier", "degree", "high", ANY, 1.3),
    Shifter("downtoner", "degree", "low", ANY, 0.7),
    Shifter("loss of a good", "governor", _LOSING, GOOD, -1.4),
    Shifter("end of an ill", "governor", _ENDING, BAD, -0.5),
    Shifter("negated superlative", "negation", "superlative", BAD, -0.1),
    Shifter("negation", "negation", "plain superlative", GOOD, -0.9),
    Shifter("negation", "negation", "plain", BAD, -0.7),
    Shifter("irrealis", "mood", "if condition", ANY, 0.1),
    Shifter("irrealis", "mood", "would should could", GOOD, 0.2),
    Shifter("question", "mood", "question", GOOD, 0.1),
    Shifter("concession", "mood", "although though despite while", ANY, 0.5),
    Shifter("before but", "later", "but however", ANY, 0.4),
    Shifter("after but", "earlier", "but however", ANY, 1.2),
    Shifter("sarcasm", "opening", "oh gee", GOOD, -0.5),
    Shifter("exclamation", "later", "!", ANY, 1.3),
)  # fmt: skip
_TRIGGERS = [(shifter, word_set(shifter.words)) for shifter in SHIFTERS]
_NEIGHBOURS = word_set(" ".join(s.words for s in SHIFTERS if s.place in ("earlier", "later")))
_ASKING = word_set("is are was were do does did can could will would should has have any anyone")
_MOCKED = word_set("great lovely wonderful perfect brilliant fantastic joy goody thanks marvellous")


class Fact(NamedTuple):
    """Something that stands around a cue. `token` is set where it is a word of its own."""

    place: str
    word: str
    token: Token | None = None


def shift(cue: Cue, token: Token | None) -> tuple[float, list[str], list[Token]]:
    """A cue's polarity in its sentence, the rules that fired, and the words that they spent."""
    polarity, fired, spent = cue.entry.polarity, [], []
    facts = [] if cue.word.is_face else list(_facts(cue, token))
    for shifter, words in _TRIGGERS if facts else ():
        for fact in facts:
            if fact.place == shifter.place and fact.word in words and shifter.sign * polarity >= 0:
                polarity *= shifter.factor
                fired.append(shifter.name)
                spent += [fact.token] if fact.token is not None else []
                facts.remove(fact)
                break
    return polarity, fired, spent


def _facts(cue: Cue, token: Token | None) -> Iterator[Fact]:
    forms, first, last = cue.sentence.forms, cue.match.first, cue.match.last
    if len(cue.negations) % 2:
        yield Fact("negation", "superlative" if cue.is_superlative else "plain")
    elif cue.degree:
        yield Fact("degree", cue.degree)
    for place, words in (("earlier", forms[:first]), ("later", forms[last + 1 :])):
        yield from (Fact(place, word) for word in _NEIGHBOURS.intersection(words))
    if first == 1 and forms[1] in _MOCKED and forms[2:3] == [","]:
        yield Fact("opening", forms[0])
    if token is not None:
        yield from _governors(token)
        if is_presupposed(token):
            return
        yield from _moods(token)
    if cue.is_in_condition:
        yield Fact("mood", "condition")
    if forms[-1] == "?" and forms[0] in _ASKING:
        yield Fact("mood", "question")


def _governors(token: Token) -> Iterator[Fact]:
    """Verbs and nouns that act on the word: "lacks charm", "lack of charm", "a lost chance"."""
    above = [token.head] if token.dep_ in ("obj", "nmod", "xcomp", "nsubj:pass") else []
    participles = [left for left in token.lefts if left.lower_.endswith(("ed", "lost"))]
    yield from (Fact("governor", one.lemma_, one) for one in above + participles)


def _moods(token: Token) -> Iterator[Fact]:
    for above in path_up(token):
        for child in above.lefts:
            if child.dep_ in ("aux", "mark", "case"):
                yield Fact("mood", "would" if child.lower_ in ("'d", "’d") else child.lower_)
