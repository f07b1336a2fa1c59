"""The errors that moodline raises on purpose."""


class MoodlineError(Exception):
    """Something that the user can mend. The message names the cause."""


class InputError(MoodlineError, ValueError):
    """A text or file that cannot be read, or is past a limit."""


class OutputError(MoodlineError):
    """Results that cannot be written where, or how, they were asked for."""


class EngineError(MoodlineError, ValueError):
    """An engine that is unknown or cannot be loaded."""
