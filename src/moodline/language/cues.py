"""A sentence's felt terms, with the degree words and negations that word order gives them."""

from collections.abc import Callable

from msgspec import Struct

from moodline.language.entries import NEGATION, Entry
from moodline.language.matching import Match, Sentence, Word
from moodline.language.spelling import is_superlative
from moodline.language.words import MARKS


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Negating these negates the clause that they introduce: "I don't think it's good".
NEGATION_CARRIERS = word_set(
    "think thinks thought believe believes say says call find found finds consider mean means "
    "feel feels felt seem seems sure imagine"
)
SUBJECT_PRONOUNS = word_set("i im ive we you u youre he she it its they theyre thats there this")
FORMS_OF_FEELING = word_set(
    "am m im is s are re was were be been being feel feels feeling felt get gets getting got "
    "look looks looked looking seem seems seemed sound sounds sounded"
)
_ARTICLES = word_set("a an the any")
_BETWEEN_NO_AND_WORD = word_set("real big major further other longer reason need cause to be for")
_BETWEEN_NOT_AND_WORD = (
    NEGATION_CARRIERS | SUBJECT_PRONOUNS | FORMS_OF_FEELING | _ARTICLES | _BETWEEN_NO_AND_WORD
) | word_set(
    "at all even ever that as exactly actually always yet have has had having make makes made me "
    "us him her them want wanna going gonna in of taste tastes tasted remotely necessarily seen"
)
_BEFORE_VERB = word_set(
    "i we you u they to will ll d would gonna do don dont doesnt didnt not really still also just "
    "already always never definitely totally he she who"
)
_BEFORE_NOUN = word_set("the my his her your our their of")
_GIVEN_NAMES = word_set(
    "joy hope grace faith bliss merry sunny harmony charity felicity honey rich frank earnest "
    "ernest victor patience destiny serenity melody precious angel star bond swift smart savage"
)
_AFTER_NAME = word_set("and is was has had will can said says s")
_SUPPOSING = word_set("if unless whether")
_TITLES = word_set("mr mrs ms miss dr prof")
_FARTHEST_NEGATION, _LONGEST_CONDITION = 7, 5


class Cue(Struct, gc=False):
    """A term that carries an emotion or a polarity. `negations` are places among the words."""

    sentence: Sentence
    match: Match
    entry: Entry
    negations: list[int]
    degree: str | None = None

    @property
    def word(self) -> Word:
        return self.sentence.words[self.match.first]

    @property
    def span(self) -> tuple[int, int]:
        return self.sentence.span(self.match.first, self.match.last)

    @property
    def is_superlative(self) -> bool:
        before = self.sentence.words[self.match.first - 1].form if self.match.first else ""
        return before == "most" or is_superlative(self.word.form, self.entry.term)

    @property
    def is_in_condition(self) -> bool:
        first = self.match.first
        if _SUPPOSING.isdisjoint(self.sentence.forms):
            return False
        for form in reversed(self.sentence.forms[max(0, first - _LONGEST_CONDITION) : first]):
            if form in _SUPPOSING:
                return True
            if form in MARKS or form in ("then", "but"):
                break
        return False


def guess_part_of_speech(sentence: Sentence, match: Match) -> str | None:
    """From the word before, where there is no parse."""
    before = sentence.words[match.first - 1] if match.first else None
    if before is None or before.form in _BEFORE_VERB:
        return "VERB" if "VERB" in match.senses else "ADJ"
    if before.form in _BEFORE_NOUN or before.form in _ARTICLES:
        return "NOUN" if "NOUN" in match.senses else "ADJ"
    is_degree = before.meaning and before.meaning.senses and before.meaning.senses.degree
    return "ADJ" if is_degree or before.form in FORMS_OF_FEELING else None


def cues_in(
    sentence: Sentence,
    part_of_speech: Callable[[Sentence, Match], str | None] = guess_part_of_speech,
) -> list[Cue]:
    """In the sentence's order. "Damn" is no cue where it is the degree of one: "damn good"."""
    cues: list[Cue] = []
    matches, spent = sentence.matches, set[int]()
    for place in range(len(matches) - 1, -1, -1):
        match = matches[place]
        senses = match.senses
        is_plain = len(senses) == 1 and None in senses
        entry = senses[None] if is_plain else senses.of(part_of_speech(sentence, match))
        if entry and (entry.emotion or entry.polarity) and match.last not in spent:
            cue, word = Cue(sentence, match, entry, []), sentence.words[match.first]
            if word.is_capitalised and _is_name(cue):
                continue
            if place and not word.is_face and senses.degree != NEGATION:
                _look_back(cue, matches[max(0, place - _FARTHEST_NEGATION) : place], spent)
            cues.append(cue)
    return cues[::-1]


def _look_back(cue: Cue, earlier: list[Match], spent: set[int]) -> None:
    ending_at = {match.last: match for match in earlier}
    words, at = cue.sentence.words, cue.match.first - 1
    passed: list[str] = []
    degree_words: list[str] = []
    while at >= max(0, cue.match.first - _FARTHEST_NEGATION):
        form, match = words[at].form, ending_at.get(at)
        if match and match.senses.degree == NEGATION:
            if is_unmatched(form, passed + degree_words):
                spent.add(at)
            elif _reaches(form, passed):
                cue.negations.append(match.first)
                spent.add(at)
            return
        if match and match.senses.degree:
            if _ARTICLES.issuperset(passed):
                cue.degree = cue.degree or match.senses.degree
                spent.add(at)
            degree_words.append(form)
            at = match.first
        elif form == "or" and not passed and at - 1 in ending_at:
            at = ending_at[at - 1].first
        elif form in _BETWEEN_NOT_AND_WORD:
            passed.append(form)
        else:
            return
        at -= 1


def is_unmatched(negation: str, between: list[str]) -> bool:
    """Whoever has "never been so happy" is happy."""
    return negation == "never" and any(word in ("so", "such", "more", "this") for word in between)


def _reaches(negation: str, passed: list[str]) -> bool:
    """Nothing is negated in "no I love it" or "isn't it lovely"."""
    if negation == "no":
        return _BETWEEN_NO_AND_WORD.issuperset(passed)
    if SUBJECT_PRONOUNS.isdisjoint(passed) or passed[-1] in ("make", "made", "have", "had"):
        return True
    return not NEGATION_CARRIERS.isdisjoint(passed[-2:])


def _is_name(cue: Cue) -> bool:
    words, first, last = cue.sentence.words, cue.match.first, cue.match.last
    before = [word for word in words[max(0, first - 2) : first] if word.form != "."]
    if before and before[-1].form in _TITLES and before[-1].is_capitalised:
        return True
    if first != last or cue.word.form not in _GIVEN_NAMES:
        return False
    after = words[last + 1].form if last + 1 < len(words) else ""
    is_verb = after in _AFTER_NAME or (after.endswith(("es", "ed", "ks", "ts")) and len(after) > 4)
    return is_verb or (first > 0 and not is_title(cue.sentence))


def is_title(sentence: Sentence) -> bool:
    """Whether all longer words have capitals, which then mark no name."""
    lettered = [word for word in sentence.words if word.form.isalpha() and len(word.form) > 3]
    return len(lettered) > 2 and all(word.is_capitalised for word in lettered)
