"""Translating on this machine, with the `apertium` command."""

import re
import subprocess

from moodline.errors import EngineError, ServiceError
from moodline.text.emoji import EMOTICON

_INSTALL = "On Debian or Ubuntu: apt install apertium apertium-eng-spa"
_INTO_ENGLISH = re.compile(r"^\s*(([a-z]{2,3})-eng?)$", re.MULTILINE)
# Newer pairs are named in ISO 639-3.
_LANGUAGES = {
    "spa": "es", "cat": "ca", "glg": "gl", "eus": "eu", "epo": "eo", "cym": "cy", "isl": "is",
    "mkd": "mk", "hbs": "hr sr bs", "ita": "it", "deu": "de", "fra": "fr", "por": "pt",
}  # fmt: skip
_RESERVED = re.compile(r"[\\\[\]{}^$/@<>]")
_ESCAPE_OR_BRACKET = re.compile(r"\\(.)|[\[\]]")
# Translated, ":O" would become ":Or".
_KEPT = re.compile(rf"(https?://\S+|@\w+|\S{{60,}}|{EMOTICON})")


class Apertium:
    name = "apertium"

    def __init__(self) -> None:
        self._pairs = {
            language: pair
            for pair, code in _INTO_ENGLISH.findall(_apertium("-l"))
            for language in _LANGUAGES.get(code, code).split()
        }
        self.languages = frozenset(self._pairs)
        if not self.languages:
            raise EngineError(f"Apertium has no language pair into English. {_INSTALL}")

    def translate(self, sentences: list[str], language: str) -> list[str]:
        """One run for all. A null resets every stage, and a number proves whose answer it is."""
        ends = [f".[{number}]" for number in range(len(sentences))]
        stream = "".join(
            f"{_escaped(one)} {end}\0" for one, end in zip(sentences, ends, strict=True)
        )
        output = _apertium("-z", "-u", "-f", "none", self._pairs[language], stream=stream)
        answers = output.rstrip("\0").split("\0")
        if len(answers) != len(ends) or not all(map(str.endswith, answers, ends)):
            raise ServiceError("Apertium did not give one translation for each sentence.")
        return [
            _ESCAPE_OR_BRACKET.sub(r"\1", answer.removesuffix(end))
            for answer, end in zip(answers, ends, strict=True)
        ]


def _escaped(sentence: str) -> str:
    """In Apertium's stream format, where square brackets hold what is not to be translated."""
    parts = [_RESERVED.sub(r"\\\g<0>", part) for part in _KEPT.split(sentence)]
    return "".join(f"[{part}]" if at % 2 else part for at, part in enumerate(parts))


def _apertium(*arguments: str, stream: str = "") -> str:
    try:
        done = subprocess.run(
            ["apertium", *arguments], input=stream.encode(), capture_output=True, check=True
        )
    except FileNotFoundError:
        raise EngineError(f"Apertium is not installed. {_INSTALL}") from None
    except subprocess.CalledProcessError as error:
        said = (error.stderr or error.stdout).decode(errors="replace").strip()
        raise ServiceError(f"Apertium failed: {said[-300:]}") from None
    return done.stdout.decode(errors="replace")
