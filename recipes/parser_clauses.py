"""Invented sentences about likes and dislikes, with their trees. The treebank has few."""

import random

from recipes.opinion_examples import read_slots
from recipes.treebank import Sentence, Word

_MORE_VERBS = (
    "miss envy crave worship value treasure relish welcome pity mock blame hurt doubt mind"
)


class Clauses:
    """Draws sentences from the words of the opinion tagger's patterns."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._slots = {
            slot: [one for one in choices if one.isalpha()]
            for slot, choices in read_slots().items()
        }
        self._slots["like-"] += _MORE_VERBS.split()
        self._slots["stuff"] = [one for one in self._slots["stuff"] if not one.endswith("ing")]

    def sentence(self) -> Sentence:
        singular = self._chance.random() < 0.65
        root, words = self._clause(singular, has_subject=True)
        root.head, root.relation = root, "ROOT"
        if self._chance.random() < 0.55:
            second, more = self._clause(singular, self._chance.random() < 0.6, like=root)
            second.head, second.relation = root, "conj"
            words += [Word(",", "", "PUNCT ,", "punct", second)] * (self._chance.random() < 0.2)
            words += [self._word("but but and", "CCONJ CC", "cc", second), *more]
        if self._chance.random() < 0.6:
            words.append(self._word(". . !", "PUNCT .", "punct", root))
        words[0].form = words[0].form[0].upper() + words[0].form[1:]
        for word in words:
            word.name = word.name or "O"
        return Sentence("", words)

    def _clause(
        self, singular: bool, has_subject: bool, like: Word | None = None
    ) -> tuple[Word, list[Word]]:
        chance = self._chance
        head = Word("")
        is_adjective = chance.random() < 0.25 if has_subject else like.tag == "ADJ JJ"
        subject = self._thing("nsubj", head) if is_adjective else self._person(singular, head)
        words = subject if has_subject else []
        adverb = [self._word("really just still now absolutely", "ADV RB", "advmod", head)]
        adverb *= chance.random() < 0.15
        denial = self._word("not n't", "PART RB", "advmod", head)
        if is_adjective:
            head.form, head.tag = self._pick("adj+ adj-"), "ADJ JJ"
            words += [self._word("is", "AUX VBZ", "cop", head), denial][
                : has_subject * chance.choice([1, 1, 2])
            ]
            return head, [*words, *adverb, head]
        form = chance.choices(["present", "past", "denied", "used to"], [6, 2, 2, 1])[0]
        verb = "like" if chance.random() < 0.12 else self._pick("like+ like-")
        head.form, head.tag = verb, "VERB VB"
        if form == "present":
            head.form, head.tag = verb, "VERB VBP"
            if singular:
                head.form = verb[:-1] + "ies" if verb[-1] == "y" and verb != "enjoy" else verb
                head.form += "" if head.form != verb else "es" if verb[-1] in "sh" else "s"
                head.tag = "VERB VBZ"
        elif form == "past":
            head.form, head.tag = self._pick("liked+ liked-"), "VERB VBD"
        elif form == "denied":
            do, tag = chance.choice(
                [("does", "VBZ") if singular else ("do", "VBP"), ("did", "VBD")]
            )
            words += [self._word(do, f"AUX {tag}", "aux", head), denial]
        else:
            head.form, head.tag = "used", "VERB VBD"
            inner = self._word(verb, "VERB VB", "xcomp", head)
            to = self._word("to", "PART TO", "mark", inner)
            return head, [*words, head, to, inner, *self._thing("obj", inner)]
        return head, [*words, *adverb, head, *self._thing("obj", head)]

    def _person(self, singular: bool, head: Word) -> list[Word]:
        if not singular:
            return [self._word("I I I we they you", "PRON PRP", "nsubj", head)]
        kind = self._chance.random()
        if kind < 0.6:
            return [Word(self._pick("name"), "", "PROPN NNP", "nsubj", head, "B-PER")]
        if kind < 0.8:
            return [self._word("he she", "PRON PRP", "nsubj", head)]
        noun = Word(self._pick("kin role"), "", "NOUN NN", "nsubj", head)
        return [self._word("my our her his", "PRON PRP$", "nmod:poss", noun), noun]

    def _thing(self, relation: str, head: Word) -> list[Word]:
        kind = self._chance.random()
        if kind < 0.15:
            return [self._word("it", "PRON PRP", relation, head)]
        is_bare = kind < 0.6 and relation == "obj"
        form = self._pick("stuff" if is_bare else "thing part")
        is_plural = form.endswith("s") and not form.endswith(("ss", "is", "us"))
        noun = Word(form, "", "NOUN NNS" if is_plural else "NOUN NN", relation, head)
        return [noun] if is_bare else [self._word("the this", "DET DT", "det", noun), noun]

    def _pick(self, slots: str) -> str:
        return self._chance.choice(self._slots[self._chance.choice(slots.split())])

    def _word(self, forms: str, tag: str, relation: str, head: Word) -> Word:
        return Word(self._chance.choice(forms.split()), "", tag, relation, head)
