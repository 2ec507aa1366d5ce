"""View, edit and retarget motion capture.

    import understudy as us
    result = us.retarget("take.bvh", "character.glb")
    result.save("out.glb")

Keyword settings are the command line's options, with _ for -; `settings("retarget")` lists them.
"""

# NumPy comes first, so that the process gets its environment's C++ runtime, which may be newer than the system's.
import numpy as _numpy  # noqa: F401

try:
    from . import _native  # noqa: F401
except ImportError as _error:
    raise ImportError(f"understudy cannot load the libraries that it was built with ({_error}). Build it on this "
                      "machine, and in this environment if that is conda's") from _error

from ._live import Live, Pose
from ._messages import Error, InputError, MotionWarning, SettingError
from ._settings import settings
from ._take import Take, load, retarget

__all__ = ["Error", "InputError", "Live", "MotionWarning", "Pose", "SettingError", "Take", "load", "retarget",
           "settings"]
