"""Emoji and emoticons: how they are found, and the one spelling that stands for each."""

import re

_PICTURE = "[\u203c\u2049\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
_MODIFIERS = "[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
_FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
EMOJI = f"{_FLAG}|{_PICTURE}{_MODIFIERS}*(?:\u200d{_PICTURE}{_MODIFIERS}*){{0,3}}"

_IS_FLAG = re.compile(_FLAG).fullmatch
_TONE_OR_GENDER = re.compile(f"{_MODIFIERS}|\u200d[\u2640\u2642]")
_EYES = r"(?<![\d:=])[:=]-?"
_FACES = {
    "😠": rf">{_EYES}[(\[]+|{_EYES}@(?!\w)",
    "😂": rf"{_EYES}['’][)D]+(?!\w)",
    "😢": rf"{_EYES}['’]-?\(+|;-?\(+(?!\w)",
    "🙂": rf"{_EYES}[)\]]+|^\(+-?:$|^:3$",
    "🙁": rf"{_EYES}[(\[]+(?!\w)|^\)+-?:$|^:c$",
    "😃": rf"{_EYES}D+(?!\w)",
    "😆": r"\b[xX]D+\b",
    "😉": r";-?[)D]+(?!\w)",
    "😛": rf"(?:{_EYES}|;-?)[pP]+(?!\w)",
    "😕": rf"(?<!\b[A-Z]){_EYES}[/\\sS](?![\w/\\])",
    "😮": rf"{_EYES}[oO]+(?!\w)|\b[oO]_[oO]\b",
    "😐": rf"{_EYES}\|(?!\w)",
    "😘": rf"{_EYES}\*(?![\w*])",
    "😑": r"-_{1,9}-|^-\.-$",
    "😣": r">[_.]<",
    "😊": r"\^[_.-]{0,9}\^",
    "😭": r"\bT[_.]T\b|;_;",
    "💔": r"</3+",
    "❤": r"(?<!\d)<3+(?![\w%]|[.,]\d)",
}
# A glance at the first character spares most text every one of the patterns.
EMOTICON = rf"(?=[-:=;()<>^xXoOT])(?:{'|'.join(_FACES.values())})"
_FACE_FINDER = re.compile("|".join(f"({pattern})" for pattern in _FACES.values()))
_FACE_EMOJI = tuple(_FACES)


def plain_emoji(sequence: str) -> str:
    """The emoji without skin tone or gender, and one flag for all: none of them is a feeling."""
    return "🏳" if _IS_FLAG(sequence) else _TONE_OR_GENDER.sub("", sequence)


def emoticon_as_emoji(emoticon: str) -> str:
    """The emoji that means what a match of `EMOTICON` does."""
    face = _FACE_FINDER.match(emoticon)
    assert face is not None and face.lastindex is not None
    return _FACE_EMOJI[face.lastindex - 1]
