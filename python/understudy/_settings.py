"""Keyword arguments as the library's settings."""

import os
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from . import _native
from ._messages import OPERATIONS, VALUES, SettingError, keyword_of
from ._recipe import anchored

Settings = tuple[tuple[str, tuple[Any, ...]], ...]


def settings(operation: Literal["load", "edit", "retarget", "save", "live"]) -> dict[str, str]:
    """The keywords of that function, each with its values and what it does."""
    return {keyword_of(name): f"{values}: {text}" if values else text
            for name, values, text in _native.settings(OPERATIONS.index(operation))}


def _name(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")


def _wanted(keyword: str) -> str:
    return VALUES.get(_name(keyword), VALUES.get("source-" + _name(keyword), ""))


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
    return str(value) if _wanted(keyword) == "NAME" else anchored(str(value))


def _values(keyword: str, value: Any) -> tuple[Any, ...]:
    """The items of a tuple are the setting's several values, or else the parts of its one, as in "A:B"."""
    if value is True:
        return ()
    parts = tuple(_spelled(keyword, one) for one in (value if isinstance(value, (tuple, np.ndarray)) else [value]))
    wanted = _wanted(keyword)
    if " " in wanted or not all(isinstance(part, str) for part in parts):
        return parts
    return (next((mark for mark in ",:+" if mark in wanted), ",").join(parts),)


def settings_of(keywords: Mapping[str, Any]) -> Settings:
    """True sets a switch, None and False nothing, and a list repeats a setting."""
    plain = {key: value.tolist() if isinstance(value, (np.bool_, np.ndarray)) and value.ndim == 0 else value
             for key, value in keywords.items()}
    return tuple((_name(key), _values(key, one))
                 for key, value in plain.items() for one in (value if isinstance(value, list) else [value])
                 if one is not None and one is not False)
