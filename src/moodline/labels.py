"""The names of what moodline finds, in the order that every array uses."""

NEUTRAL = "neutral"
EMOTIONS = ("happiness", "sadness", "fear", "anger", "surprise", "disgust")
SENTIMENTS = ("negative", NEUTRAL, "positive")
FINE_EMOTIONS = (
    "admiration", "amusement", "anger", "annoyance", "approval", "caring", "confusion",
    "curiosity", "desire", "disappointment", "disapproval", "disgust", "embarrassment",
    "excitement", "fear", "gratitude", "grief", "joy", "love", "nervousness", "optimism",
    "pride", "realization", "relief", "remorse", "sadness", "surprise",
)  # fmt: skip
SPELLINGS = {
    "joy": "happiness", "happy": "happiness", "sad": "sadness", "angry": "anger",
    "afraid": "fear", "scared": "fear", "fearful": "fear", "surprised": "surprise",
    "disgusted": "disgust", "pos": "positive", "neg": "negative", "neu": NEUTRAL,
    "none": NEUTRAL, "no emotion": NEUTRAL, "no-emotion": NEUTRAL, "no_emotion": NEUTRAL,
    "other": NEUTRAL, "others": NEUTRAL,
}  # fmt: skip


def usual_spelling(label: str) -> str:
    return SPELLINGS.get(label.casefold(), label.casefold())
