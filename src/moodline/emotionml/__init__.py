"""W3C EmotionML 1.0: analyses written as it, and other tools' documents read."""
