"""How results look in a notebook."""

from collections.abc import Sequence
from html import escape

from moodline.analysis import Analysis, has_text
from moodline.highlight import excerpt
from moodline.palette import COLOURS, ICONS

_SHOWN_ROWS = 20


def analysis_html(analysis: Analysis) -> str:
    """The text, its verdict, and a bar for each emotion."""
    quote = f'<p dir="auto">{_text(analysis, 2000)}</p>'
    if analysis.scores is None or analysis.intensity is None:
        return f"<div>{quote}<p>{_emotions(analysis)}</p></div>"
    rows = [
        [f"{ICONS[name]} {name}", _bar(score, name), _felt(analysis.intensity[name])]
        for name, score in analysis.scores.items()
    ]
    verdict = f"<b>{_emotions(analysis)}</b> · {_sentiment(analysis)} · surety {_surety(analysis)}"
    table = _table(["emotion", "score", "intensity"], rows)
    return f"<div>{quote}<p>{verdict}</p>{table}</div>"


def analyses_html(analyses: Sequence[Analysis]) -> str:
    """A row for each of the first texts."""
    rows = [
        [_text(one, 200), _emotions(one), _leading_bar(one), _sentiment(one), _surety(one)]
        for one in analyses[:_SHOWN_ROWS]
    ]
    table = _table(["text", "emotions", "score", "sentiment", "surety"], rows)
    return f"<div>{table}<p>{len(rows):,} of {len(analyses):,} texts</p></div>"


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [
        "".join(f'<{tag} style="text-align:left;padding:2px 10px">{cell}</{tag}>' for cell in row)
        for tag, row in [("th", header), *(("td", row) for row in rows)]
    ]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _text(analysis: Analysis, length: int) -> str:
    marked = "".join(
        f'<mark title="{emotion}" style="background:{COLOURS[emotion]}55;color:inherit">'
        f"{escape(part)}</mark>"
        if emotion
        else escape(part)
        for part, emotion in excerpt(analysis, length)
    )
    # Without these classes, a notebook typesets what stands between two dollar signs.
    return f'<span class="tex2jax_ignore mathjax_ignore">{marked}</span>'


def _emotions(analysis: Analysis) -> str:
    if analysis.emotion is None:
        return "<i>not English</i>" if has_text(analysis.text) else "<i>no text</i>"
    names = ", ".join(f"{ICONS[name]} {name}" for name in analysis.emotions or [analysis.emotion])
    return names + (f"; fine: {', '.join(analysis.fine)}" if analysis.fine else "")


def _felt(intensity: float) -> str:
    return f"{intensity:.2f}" if intensity else "–"


def _sentiment(analysis: Analysis) -> str:
    return f"{analysis.sentiment} {analysis.valence:+.2f}" if analysis.sentiment else ""


def _surety(analysis: Analysis) -> str:
    return "" if analysis.surety is None else f"{analysis.surety:.1f} / 6"


def _leading_bar(analysis: Analysis) -> str:
    if not analysis.emotions or not analysis.scores:
        return ""
    return _bar(analysis.scores[analysis.emotions[0]], analysis.emotions[0])


def _bar(score: float, emotion: str) -> str:
    style = (
        f"display:inline-block;height:.7em;width:{score * 8:.2f}em;background:{COLOURS[emotion]}"
    )
    return f'{score:.2f}&nbsp;<span style="{style}"></span>'
