"""Keyword arguments as the library's settings."""

import os
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from . import _native
from ._messages import SettingError, keyword_of
from ._recipe import anchored

Settings = tuple[tuple[str, tuple[Any, ...]], ...]
_OPERATIONS = ["load", "edit", "retarget", "save", "live"]


def settings(operation: Literal["load", "edit", "retarget", "save", "live"]) -> dict[str, str]:
    """The keywords of that function, each with its values and what it does."""
    return {keyword_of(name): f"{values}: {text}" if values else text
            for name, values, text in _native.settings(_OPERATIONS.index(operation))}


# Their text is never a file's name, even where a file has that name.
_NAMING = {name for operation in range(len(_OPERATIONS)) for name, values, _ in _native.settings(operation)
           if values == "NAME"}


def _spelled(keyword: str, value: Any) -> Any:
    """Text, but for a take, which stays."""
    if isinstance(value, (bool, np.bool_)):
        return "yes" if value else "no"
    if isinstance(value, (slice, range)):
        if value.step not in (None, 1):
            raise SettingError(f"{keyword}: {value} has a step; give frames with none, and resample with fps",
                               setting=keyword)
        return ":".join("" if end is None else str(end) for end in (value.start, value.stop))
    if isinstance(value, Mapping):
        return ",".join(f"{key.replace('_', '-')}={_spelled(keyword, one)}" for key, one in value.items())
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if hasattr(value, "_recipe"):
        return value
    return str(value) if keyword.replace("_", "-") in _NAMING else anchored(str(value))


def settings_of(keywords: Mapping[str, Any]) -> Settings:
    """True sets a switch, None and False nothing; a list repeats a setting, and a tuple gives it several values."""
    plain = {name: value.item() if isinstance(value, np.bool_) else value for name, value in keywords.items()}
    return tuple((name.rstrip("_").replace("_", "-"),
                  () if one is True else tuple(_spelled(name, v) for v in (one if type(one) is tuple else [one])))
                 for name, value in plain.items() for one in (value if isinstance(value, list) else [value])
                 if one is not None and one is not False)
