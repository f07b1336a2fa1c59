"""The errors that moodline raises on purpose."""


class MoodlineError(Exception):
    """Something that the user can mend. The message names the cause."""


class InputError(MoodlineError, ValueError):
    """A text or file that cannot be read, or is past a limit."""


class OutputError(MoodlineError):
    """Results that cannot be written where, or how, they were asked for."""


class EngineError(MoodlineError, ValueError):
    """An engine that is unknown or cannot be loaded."""


class StoreError(MoodlineError):
    """A database that cannot be opened, read or written."""


class NotFoundError(StoreError, LookupError):
    """A collection or post that the database does not hold."""


class ServiceError(MoodlineError):
    """An outside service that refused a request or could not be reached."""


class MissingExtraError(MoodlineError, ImportError):
    """An optional part that is not installed. The message gives the command that installs it."""
