"""EmotionML's names, and the items of the W3C's standard vocabularies."""

NAMESPACE = "http://www.w3.org/2009/10/emotionml"
MEDIA_TYPE = "application/emotionml+xml"
STANDARD = "http://www.w3.org/TR/emotion-voc/xml#"
OUR_NAMESPACE = "urn:x-moodline:analysis"
AUTHOR_URI, POST_URI = "urn:x-moodline:author:", "urn:x-moodline:post:"
KINDS = ("category", "dimension", "appraisal", "action-tendency")

_ITEMS = {
    ("big6", "category"): "anger disgust fear happiness sadness surprise",
    ("everyday-categories", "category"): """affectionate afraid amused angry bored confident
        content disappointed excited happy interested loving pleased relaxed sad satisfied
        worried""",
    ("occ-categories", "category"): """admiration anger disappointment distress fear
        fears-confirmed gloating gratification gratitude happy-for hate hope joy love pity pride
        relief remorse reproach resentment satisfaction shame""",
    ("fsre-categories", "category"): """anger anxiety being-hurt compassion contempt contentment
        despair disappointment disgust fear guilt happiness hate interest irritation jealousy joy
        love pleasure pride sadness shame stress surprise""",
    ("frijda-categories", "category"): """anger arrogance desire disgust enjoyment fear humility
        indifference interest resignation shock surprise""",
    ("pad-dimensions", "dimension"): "pleasure arousal dominance",
    ("fsre-dimensions", "dimension"): "valence potency arousal unpredictability",
    ("intensity-dimension", "dimension"): "intensity",
    ("occ-appraisals", "appraisal"): """desirability praiseworthiness appealingness
        desirability-for-other deservingness liking likelihood effort strength-of-identification
        expectation-of-deviation familiarity""",
    ("scherer-appraisals", "appraisal"): """suddenness familiarity predictability
        intrinsic-pleasantness relevance-person relevance-relationship relevance-social-order
        outcome-probability consonant-with-expectation goal-conduciveness urgency agent-self
        agent-other agent-nature cause-intentional control power adjustment-possible
        norm-compatibility self-compatibility""",
    ("ema-appraisals", "appraisal"): """relevance desirability agency blame likelihood
        unexpectedness urgency ego-involvement controllability changeability power adaptability""",
    ("frijda-action-tendencies", "action-tendency"): """approach avoidance being-with attending
        rejecting nonattending agonistic interrupting dominating submitting""",
}
Vocabulary = tuple[str, frozenset[str]]
"""The kind of descriptor that it serves, and its items."""
VOCABULARIES: dict[str, Vocabulary] = {
    STANDARD + name: (kind, frozenset(items.split())) for (name, kind), items in _ITEMS.items()
}

VALENCE_NAMES = ("valence", "pleasure")
_CLOSE_TO = {
    "happiness": """happy joy amused content contentment enjoyment excited pleased pleasure
        satisfied satisfaction gratification happy-for love loving affectionate""",
    "sadness": "sad despair disappointed disappointment distress being-hurt",
    "fear": "afraid fearful anxiety worried fears-confirmed",
    "anger": "angry hate irritation resentment reproach",
    "surprise": "surprised shock",
    "disgust": "disgusted contempt",
}
OUR_EMOTION = {name: ours for ours, names in _CLOSE_TO.items() for name in (ours, *names.split())}
"""The one of our six that another vocabulary's category counts as."""
