"""How a take was made, which is what another process needs to have it too."""

import functools
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Optional

from . import _native
from ._messages import InputError, value_of

if TYPE_CHECKING:
    from ._native import Handle

Progress = Optional[Callable[[float], object]]
Stamps = tuple[tuple[str, Optional[tuple[int, int]]], ...]


class Recipe(NamedTuple):
    """A function of the library and its arguments, in which a recipe stands for each take."""

    function: str
    arguments: tuple[Any, ...]
    stamps: Stamps = ()
    """The size and time of each file that the arguments name."""


def _file_in(text: str) -> Optional[str]:
    """The existing file that text such as "a.bvh", "a.bvh#2" or "a.bvh,frames=0:9" names."""
    candidates = text, text.rpartition("#")[0], text.partition(",")[0]
    return next((name for name in candidates if "." in os.path.basename(name) and os.path.isfile(name)), None)


def anchored(text: str) -> str:
    """With a file's whole path, so that it means the same after a change of folder and in another process."""
    return os.path.join(os.getcwd(), text) if not os.path.isabs(text) and _file_in(text) else text


def _stamp(file: str) -> Optional[tuple[int, int]]:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _stamps(value: Any) -> Stamps:
    if type(value) is tuple:
        return tuple(stamp for one in value for stamp in _stamps(one))
    file = _file_in(value) if isinstance(value, str) and os.path.isabs(value) else None
    return ((file, _stamp(file)),) if file else ()


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    return tuple(_mapped(one, change) for one in value) if type(value) is tuple else change(value)


def call(function: str, arguments: tuple[Any, ...], progress: Progress = None) -> Any:
    """Calls the library, with a handle for each take."""
    handles = _mapped(arguments, lambda one: one._handle if hasattr(one, "_recipe") else one)
    return getattr(_native, function)(*handles, progress)


def recipe_of(function: str, arguments: tuple[Any, ...]) -> Recipe:
    return Recipe(function, _mapped(arguments, lambda one: getattr(one, "_recipe", one)), _stamps(arguments))


@functools.lru_cache(maxsize=4)
def remade(recipe: Recipe) -> "Handle":
    """The last few are kept, so that a worker which is sent one character with each take loads it once."""
    for file, stamp in recipe.stamps:
        if _stamp(file) != stamp:
            raise InputError(f"{file}: it is gone or has changed since this take was pickled; load it again", file)
    arguments = _mapped(recipe.arguments, lambda one: remade(one) if isinstance(one, Recipe) else one)
    if recipe.function == "company":
        return _native.company(arguments[0])[int(arguments[1])]
    handle: "Handle" = value_of(call(recipe.function, arguments), warn=False)
    return handle
