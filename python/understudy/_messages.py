"""The library's messages as exceptions and warnings."""

import keyword
import sys
import warnings
from types import FrameType
from typing import Optional, TypeVar

T = TypeVar("T")
NOTE, WARNING, BAD_INPUT, BAD_SETTING = range(4)
# The kind, the file, the line, the cause, and the action, setting and value of each cure.
Message = tuple[int, str, int, str, list[tuple[str, str, str]]]


class Error(Exception):
    """What could not be done. `file` is empty and `line` is 0 where none is involved."""

    def __init__(self, text: str, file: str = "", line: int = 0) -> None:
        super().__init__(text)
        self.file = file
        self.line = line


class InputError(Error):
    """A file or an array cannot be read, used or written."""


class SettingError(Error, ValueError):
    """A setting is wrong, whatever the files hold."""


class MotionWarning(UserWarning):
    """Something was repaired or left out, or looks wrong."""


def _callers_level() -> int:
    frame: Optional[FrameType] = sys._getframe(1)
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level


def text_of(message: Message) -> str:
    """The place, the cause, and each cure as a keyword."""
    _, file, line, cause, cures = message
    place = f"{file}:{line}: " if file and line else f"{file}: " if file else f"line {line}: " if line else ""
    advice = ", or ".join(f"{action} with {_keyword(setting)}={value or '...'}" for action, setting, value in cures)
    return place + cause + (f"; {advice}" if advice else "")


def _keyword(setting: str) -> str:
    name = setting.replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


def value_of(result: tuple[Optional[T], list[Message]], warn: bool = True) -> T:
    """Issues the warnings, and raises the error."""
    value, messages = result
    for message in messages:
        kind, file, line, _, _ = message
        if kind == WARNING and warn:
            warnings.warn(text_of(message), MotionWarning, _callers_level())
        elif kind > WARNING:
            raise (SettingError if kind == BAD_SETTING else InputError)(text_of(message), file, line)
    assert value is not None
    return value
