"""One colour and one icon a label, the same wherever moodline shows it."""

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = {
    "happiness": "#e69f00",
    "sadness": "#0072b2",
    "fear": "#cc79a7",
    "anger": "#d55e00",
    "surprise": "#56b4e9",
    "disgust": "#009e73",
    "neutral": "#8a8a8a",
    "negative": "#d55e00",
    "positive": "#009e73",
}
ICONS = {
    "happiness": "😊",
    "sadness": "😢",
    "fear": "😨",
    "anger": "😠",
    "surprise": "😮",
    "disgust": "🤢",
    "neutral": "😐",
}
