"""Retargeting a frame at a time."""

import time
from typing import Any, NamedTuple, Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._messages import value_of
from ._settings import settings_of
from ._take import Floats, Source, Take, load


class Pose(NamedTuple):
    """One frame of a character. Its arrays are named as a take's are, and have a row for each joint."""

    rotations: Floats
    translations: Floats
    world_rotations: Floats
    positions: Floats


class Live:
    """Has a character perform frames as they come, and keeps touches and planted feet from the past alone.

    The performer gives the skeleton of those frames. Any motion that it has helps to guess its skin.
    """

    def __init__(self, performer: Source, character: Source, **settings: Any) -> None:
        self.performer, self.character = (one if isinstance(one, Take) else load(one) for one in (performer, character))
        self._state = value_of(_native.live(self.performer._handle, self.character._handle, settings_of(settings)))

    def step(self, rotations: ArrayLike, translations: ArrayLike, seconds: Optional[float] = None) -> Pose:
        """The character's pose for the performer's local rotations, joints by 4, at that time or else now.

        `translations` are joints by 3, or only the first joint's. After a pause of half a second it starts afresh.
        """
        turns, moves = (np.asarray(one, np.float32).tobytes() for one in (rotations, translations))
        data = value_of(_native.step(self._state, turns, moves, time.monotonic() if seconds is None else seconds))
        local, world = np.frombuffer(data, np.float32).reshape(2, -1, 7)
        return Pose(local[:, :4], local[:, 4:], world[:, :4], world[:, 4:])
