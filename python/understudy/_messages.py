"""The library's messages as exceptions and warnings."""

import keyword
import sys
import warnings
from types import FrameType
from typing import Optional, TypeVar

from . import _native

T = TypeVar("T")
NOTE, WARNING, BAD_INPUT, BAD_SETTING = range(4)
# The kind, the file, the line, the cause, the action, setting and value of each cure, and the setting at fault.
Message = tuple[int, str, int, str, list[tuple[str, str, str]], str]
OPERATIONS = ["load", "edit", "retarget", "save", "live"]
# What each setting takes, as in "A:B" or "FILE". It is empty for a switch.
VALUES = {name: values for index in range(len(OPERATIONS)) for name, values, _ in _native.settings(index)}


class Error(Exception):
    """What could not be done. `file` and the keyword `setting` are empty, and `line` is 0, where none is involved."""

    def __init__(self, text: str, file: str = "", line: int = 0, setting: str = "") -> None:
        super().__init__(text)
        self.file = file
        self.line = line
        self.setting = setting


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
    _, file, line, cause, cures, at_fault = message
    place = f"{file}:{line}: " if file and line else f"{file}: " if file else f"line {line}: " if line else ""
    advice = ", or ".join(f"{action} with {_argument(setting, value)}" for action, setting, value in cures)
    return place + (f"{keyword_of(at_fault)}: " if at_fault else "") + cause + (f"; {advice}" if advice else "")


def _argument(setting: str, value: str) -> str:
    """As it is typed in a call."""
    shown = repr(value) if value else "..." if VALUES.get(setting) else "True"
    return f"{keyword_of(setting)}={shown}"


def keyword_of(setting: str) -> str:
    name = setting.replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


def value_of(result: tuple[Optional[T], list[Message]], warn: bool = True) -> T:
    """Issues the warnings, and raises the error."""
    value, messages = result
    for message in messages:
        kind, file, line, _, _, at_fault = message
        if kind == WARNING and warn:
            warnings.warn(text_of(message), MotionWarning, _callers_level())
        elif kind > WARNING:
            error = SettingError if kind == BAD_SETTING else InputError
            raise error(text_of(message), file, line, keyword_of(at_fault))
    assert value is not None
    return value
