"""The words that the thesaurus walk starts from, and that pick posts for a training set."""

SEED_WORDS = {
    "happiness": (
        "happiness", "happy", "joy", "delighted", "glad", "excited", "cheerful", "pleased",
        "thrilled", "love", "enjoy", "grateful", "wonderful", "elated",
    ),
    "sadness": (
        "sadness", "sad", "unhappy", "depressed", "miserable", "heartbroken", "lonely", "grief",
        "disappointed", "cry",
    ),
    "fear": (
        "fear", "afraid", "scared", "scary", "terrified", "frightened", "nervous", "worried",
        "anxious", "panic",
    ),
    "anger": (
        "anger", "angry", "furious", "annoyed", "irritated", "outraged", "hate", "rage", "mad",
        "frustrated",
    ),
    "surprise": (
        "surprise", "surprised", "astonished", "amazed", "shocked", "stunned", "unexpected",
        "unbelievable", "wow", "startled",
    ),
    "disgust": (
        "disgust", "disgusted", "disgusting", "revolting", "gross", "nasty", "sickening", "vile",
        "repulsive", "filthy",
    ),
}  # fmt: skip
