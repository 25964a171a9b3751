"""Failures that are the user's to mend, and so are shown without a traceback."""


class XgbetError(Exception):
    """Its text is the whole message."""


class FileError(XgbetError):
    """A file that cannot be read."""

    def __init__(self, file: str, cause: str, line: int | None = None) -> None:
        super().__init__(f"{file}, line {line}: {cause}" if line else f"{file}: {cause}")
