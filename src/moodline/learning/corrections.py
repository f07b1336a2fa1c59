"""People's corrections in a collection, as texts to learn from."""

from moodline.errors import InputError
from moodline.learning.labelled import Labelled
from moodline.store import Filter, Store


def corrected_posts(name: str, db: str | None) -> Labelled:
    """The corrected emotions; or the corrected sentiments, where no emotion was corrected."""
    with Store(db) as store:
        batches = store.collection(name).batches(Filter(corrected=True))
        posts = [(post.text, post.correction) for batch in batches for post in batch]
    pairs = [(text, fixed.emotion) for text, fixed in posts if fixed and fixed.emotion]
    pairs = pairs or [(text, fixed.sentiment) for text, fixed in posts if fixed and fixed.sentiment]
    if not pairs:
        raise InputError(f"Nobody has corrected a post of {name} yet.")
    places = {label: name for _, label in pairs}
    return Labelled([text for text, _ in pairs], [[label] for _, label in pairs], places)
