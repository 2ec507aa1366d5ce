"""Takes, and the functions that make them."""

import io
import json
import os
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Optional, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _drawing, _native
from ._messages import NOTE, InputError, SettingError, text_of, value_of
from ._recipe import Progress, Recipe, anchored, call, recipe_of, remade
from ._settings import settings_of

if TYPE_CHECKING:
    from ._native import Handle

Floats = NDArray[np.float32]
Source = Union[str, "os.PathLike[str]", "Take"]


class _Borrowed:
    """The library's memory, for NumPy to look at. It keeps the take alive."""

    def __init__(self, owner: "Handle", poses: tuple[int, int, int, int]) -> None:
        self.owner = owner
        self.__array_interface__ = {"version": 3, "typestr": np.dtype(np.float32).str, "data": (poses[0], True),
                                    "shape": poses[1:]}


def _name_of(source: Union[str, "os.PathLike[str]"]) -> str:
    """The system would end a name at a null character, and so mean another file."""
    name = os.fsdecode(source)
    if "\0" in name:
        raise SettingError(f"the name {name!r} has a null character")
    return name


def _floats(name: str, values: ArrayLike, *shape: Union[int, str]) -> bytes:
    """The library sees only how many numbers there are, so their shape is checked here. Text in it is any size."""
    array = np.asarray(values, np.float32)
    if array.ndim != len(shape) or any(size != want for size, want in zip(array.shape, shape) if isinstance(want, int)):
        raise InputError(f"{name} has the shape {array.shape}; expected {' by '.join(map(str, shape))}")
    return array.tobytes()


class Take:
    """A skeleton with its motion and mesh, from `load`, `retarget` or a `from_` method. It never changes.

    Its arrays are read-only, in metres with Y up. Quaternions are x, y, z, w, as SciPy has them.
    """

    _recipe: Recipe
    notes: list[str]
    """What was guessed about its files, each of which a setting can overrule."""

    @classmethod
    def _made(cls, function: str, arguments: tuple[Any, ...], progress: Progress = None) -> "Take":
        recipe = recipe_of(function, arguments)
        result = call(function, arguments, progress)
        return cls._of(value_of(result), recipe, [text_of(message) for message in result[1] if message[0] == NOTE])

    @classmethod
    def _of(cls, handle: "Handle", recipe: Recipe, notes: list[str]) -> "Take":
        take = cls()
        vars(take).update(_handle=handle, _recipe=recipe, notes=notes)
        return take

    @classmethod
    def _from_arrays(cls, name: str, arrays: dict[str, Any], settings: dict[str, Any]) -> "Take":
        data = io.BytesIO()
        np.savez(data, **{key: value for key, value in arrays.items() if value is not None})
        return cls._made("load_arrays", (data.getvalue(), name, settings_of(settings)))

    @classmethod
    def from_positions(cls, positions: ArrayLike, layout: Optional[str] = None, fps: Optional[float] = None,
                       names: Optional[Sequence[str]] = None, **settings: Any) -> "Take":
        """Fits a skeleton to joint positions, frames by joints by 3. `layout` or `names` say which joint is which."""
        points = np.asarray(positions, np.float32)
        if names is not None and points.ndim == 3 and len(names) != points.shape[1]:
            raise InputError(f"positions has the shape {points.shape}; expected frames by {len(names)} names by 3")
        return cls._from_arrays("positions", {"positions": points, "names": names},
                                {"layout": layout, "fps": fps, **settings})

    @classmethod
    def from_smpl(cls, poses: ArrayLike, trans: Optional[ArrayLike] = None, fps: Optional[float] = None,
                  **settings: Any) -> "Take":
        """From the pose vectors of SMPL, SMPL+H or SMPL-X, and the root's translation."""
        vectors = np.asarray(poses, float)
        if vectors.ndim == 3 and vectors.shape[2] == 3:  # In a file, this shape alone would be joint positions.
            vectors = vectors.reshape(len(vectors), 3 * vectors.shape[1])
        return cls._from_arrays("SMPL parameters", {"poses": vectors, "trans": trans}, {"fps": fps, **settings})

    @classmethod
    def from_rotations(cls, names: Sequence[str], parents: ArrayLike, offsets: ArrayLike, rotations: ArrayLike,
                       root_positions: ArrayLike = (), fps: float = 30, **settings: Any) -> "Take":
        """From a skeleton as a BVH has it, and local quaternions, frames by joints by 4."""
        if not fps > 0:
            raise SettingError(f"fps: expected a number above 0, not {fps}", setting="fps")
        floats = (_floats("offsets", offsets, len(names), 3), _floats("rotations", rotations, "frames", len(names), 4),
                  _floats("root_positions", root_positions, "frames", 3) if np.size(root_positions) else b"")
        return cls._made("load_rotations", (tuple(map(str, names)), tuple(np.asarray(parents).tolist()), *floats,
                                            1 / fps, settings_of(settings)))

    @cached_property
    def _handle(self) -> "Handle":
        return remade(self._recipe)

    def __getstate__(self) -> dict[str, Any]:
        """With its motion, which is then there at once. To save or retarget it, its files are read again."""
        kept = "_recipe", "notes", "info", "roles", "_local", "_world", "_rest", "_rest_world"
        return {name: getattr(self, name) for name in kept}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for poses in (self._local, self._world, self._rest, self._rest_world):
            poses.flags.writeable = False

    def __copy__(self) -> "Take":
        return self

    def __deepcopy__(self, memo: object) -> "Take":
        return self

    def _poses(self, poses: tuple[int, int, int, int]) -> Floats:
        return np.asarray(_Borrowed(self._handle, poses)) if poses[0] else np.zeros(poses[1:], np.float32)

    @cached_property
    def _local(self) -> Floats:
        return self._poses(_native.local(self._handle))

    @cached_property
    def _world(self) -> Floats:
        return self._poses(_native.world(self._handle))

    @cached_property
    def _rest(self) -> Floats:
        return self._poses(_native.rest(self._handle))

    @cached_property
    def _rest_world(self) -> Floats:
        return self._poses(_native.rest_world(self._handle))

    @cached_property
    def info(self) -> dict[str, Any]:
        """What `understudy-cli info --json` prints: the file's units, up axis, floor, animations and more."""
        return dict(json.loads(_native.info(self._handle)))

    @cached_property
    def roles(self) -> list[str]:
        """For each joint, a role such as "leftUpperArm", or an empty text."""
        return _native.roles(self._handle)

    @property
    def names(self) -> list[str]:
        """The joints in the order of their file, parents first."""
        return list(self.info["joint_names"])

    @property
    def parents(self) -> list[int]:
        """-1 for a root."""
        return list(self.info["parents"])

    @property
    def frame_time(self) -> float:
        """Seconds."""
        return float(self.info["frame_time"])

    @property
    def frame_count(self) -> int:
        """0 for a character with no motion."""
        return int(self.info["frames"])

    @property
    def rotations(self) -> Floats:
        """Frames by joints by 4, each relative to its parent."""
        return self._local[..., :4]

    @property
    def translations(self) -> Floats:
        """Frames by joints by 3, each relative to its parent."""
        return self._local[..., 4:7]

    @property
    def world_rotations(self) -> Floats:
        """Frames by joints by 4."""
        return self._world[..., :4]

    @property
    def positions(self) -> Floats:
        """Frames by joints by 3, in the world."""
        return self._world[..., 4:7]

    @property
    def offsets(self) -> Floats:
        """Joints by 3: each one's place at rest, relative to its parent."""
        return self._rest[0, :, 4:7]

    @property
    def rest_positions(self) -> Floats:
        """Joints by 3: each one's place at rest, in the world."""
        return self._rest_world[0, :, 4:7]

    @property
    def _drawn(self) -> Floats:
        return self.positions if self.frame_count else self.rest_positions[np.newaxis]

    @cached_property
    def contacts(self) -> NDArray[np.bool_]:
        """Frames by 6: left heel, left toe, right heel and right toe planted; left and right hand on the body."""
        return np.frombuffer(value_of(_native.contacts(self._handle)), np.bool_).reshape(-1, 6)

    @property
    def company(self) -> list["Take"]:
        """The partners and then the props that were retargeted with it."""
        return [self._of(handle, Recipe("company", (self._recipe, index)), [])
                for index, handle in enumerate(_native.company(self._handle))]

    def joint(self, name: str) -> int:
        """The index of the joint that has this name, or else this role."""
        for names in (self.names, self.roles):
            if name and name in names:
                return names.index(name)
        raise KeyError(f"{self.info['file']} has no joint and no role called {name!r}")

    def euler(self, order: str = "ZXY") -> Floats:
        """Local rotations as radians, frames by joints by 3, continuous in time. ZXY is (z, x, y), for Rz Rx Ry."""
        angles = np.frombuffer(value_of(_native.euler_angles(self._handle, order)), np.float32)
        return angles.reshape(self.frame_count, len(self.names), 3)

    def edit(self, progress: Progress = None, **edits: Any) -> "Take":
        """A new take with these edits, in the order given, as in `edit(trim=slice(10, 200), smooth=6, fps=30)`."""
        return self._made("edit", (self, settings_of(edits)), progress)

    def save(self, file: Union[str, "os.PathLike[str]"], progress: Progress = None, **settings: Any) -> Path:
        """Writes it, with its company, in the format of the file's ending."""
        return Path(value_of(call("save", (self, _name_of(file), settings_of(settings)), progress)))

    def report(self) -> dict[str, Any]:
        """The quality of a retarget: each measure for copied rotations and for this result."""
        return dict(json.loads(value_of(_native.report(self._handle))))

    def arrays(self, **settings: Any) -> dict[str, NDArray[Any]]:
        """The arrays for learning that an .npz would hold, as in `arrays(rotations="6d", units="m")`.

        Their unit and axes are the file's own, unless `units` and the edit `up` change them.
        """
        with tempfile.TemporaryDirectory() as folder, np.load(self.save(Path(folder, "take.npz"), **settings)) as saved:
            return dict(saved)

    def plot(self, frame: int = 0, axes: Any = None) -> Any:
        """Draws one frame into Matplotlib's 3D axes, new ones by default, and returns them.

        With no frames, it is drawn at rest.
        """
        return _drawing.plot(self._drawn[frame], self.parents, axes)

    def __repr__(self) -> str:
        return (f"<Take {os.path.basename(self.info['file'])}: {len(self.names)} joints, {self.frame_count} frames "
                f"at {1 / self.frame_time:.4g} a second>")

    def _repr_html_(self) -> str:
        return _drawing.animation(self._drawn, self.parents, self.frame_time, repr(self)[1:-1])


def load(source: Union[str, "os.PathLike[str]"], progress: Progress = None, **settings: Any) -> Take:
    """A take or a character from a file of any format that is read, or a built-in such as "walk" or "heavy"."""
    return Take._made("load", (anchored(_name_of(source)), settings_of(settings)), progress)


def retarget(take: Source, character: Source, progress: Progress = None, **settings: Any) -> Take:
    """The character, performing the take. Load a character once to use it for many takes.

    `progress` gets the fraction done; an exception from it, like Ctrl+C, stops the work.
    """
    both = (one if isinstance(one, Take) else anchored(_name_of(one)) for one in (take, character))
    return Take._made("retarget", (*both, settings_of(settings)), progress)
