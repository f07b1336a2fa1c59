"""Views of a collection: for the pages, as one self-contained page, and in notebooks."""

from moodline.extras import needs_extra

with needs_extra("report", "A report"):
    from moodline.report.notebook import Report, document_charts

__all__ = ["Report", "document_charts"]
