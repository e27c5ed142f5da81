"""The exceptions and the warning that callers may catch."""


class ZarError(Exception):
    """A problem that the user can mend. Its message is one line."""


class InputError(ZarError, ValueError):
    """A text, record, file or option that cannot be used."""


class ModelError(ZarError, OSError):
    """A model or encoder that cannot be loaded."""


class LanguageWarning(UserWarning):
    """A text is in none of the model's languages, so nothing was resolved."""


def first_line(error: BaseException) -> str:
    """Shorten another library's exception so that it fits in one of our messages."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
