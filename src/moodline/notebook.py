"""How results look in a notebook."""

from collections.abc import Sequence
from html import escape

from moodline.analysis import Analysis
from moodline.highlight import excerpt, opinion_lines, score_bars, why_unread
from moodline.palette import colours_of, icon_of

_SHOWN_ROWS = 20


def analysis_html(analysis: Analysis) -> str:
    """The text, its verdict, and a bar for each emotion."""
    quote = f'<p dir="auto">{_text(analysis, 2000)}</p>'
    if analysis.engine is None:
        return f"<div>{quote}<p>{_emotions(analysis)}</p></div>"
    intensity = analysis.intensity or {}
    rows = [
        [_named(name), _bar(analysis, name), _felt(intensity.get(name, 0))]
        for name in analysis.scores or ()
    ]
    surety = _surety(analysis) and f"surety {_surety(analysis)}"
    verdict = " · ".join(filter(None, [_emotions(analysis), _sentiment(analysis), surety]))
    table = _table(["emotion", "score", "intensity"], rows) if rows else ""
    opinions = "".join(f"<p>{escape(line)}</p>" for line in opinion_lines(analysis))
    return f"<div>{quote}<p><b>{verdict}</b></p>{table}{opinions}</div>"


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
    colours = colours_of(analysis.scores or ())
    marked = "".join(
        f'<mark title="{escape(emotion)}" style="background:{colours[emotion]}55;color:inherit">'
        f"{escape(part)}</mark>"
        if emotion
        else escape(part)
        for part, emotion in excerpt(analysis, length)
    )
    # Without these classes, a notebook typesets what stands between two dollar signs.
    return f'<span class="tex2jax_ignore mathjax_ignore">{marked}</span>'


def _named(label: str) -> str:
    return f"{icon_of(label)} {escape(label)}"


def _emotions(analysis: Analysis) -> str:
    if analysis.emotion is None:
        return "" if analysis.engine else f"<i>{why_unread(analysis)}</i>"
    names = ", ".join(map(_named, analysis.emotions or [analysis.emotion]))
    return names + (f"; fine: {', '.join(analysis.fine)}" if analysis.fine else "")


def _felt(intensity: float) -> str:
    return f"{intensity:.2f}" if intensity else "–"


def _sentiment(analysis: Analysis) -> str:
    return f"{analysis.sentiment} {analysis.valence:+.2f}" if analysis.sentiment else ""


def _surety(analysis: Analysis) -> str:
    return "" if analysis.surety is None else f"{analysis.surety:.1f} / 6"


def _leading_bar(analysis: Analysis) -> str:
    return _bar(analysis, analysis.emotions[0]) if analysis.emotions else ""


def _bar(analysis: Analysis, label: str) -> str:
    score, size = score_bars(analysis)[label]
    colour = colours_of(analysis.scores or ())[label]
    style = f"display:inline-block;height:.7em;width:{size * 8:.2f}em;background:{colour}"
    return f'{score}&nbsp;<span style="{style}"></span>'
