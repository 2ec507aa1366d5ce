"""Long takes of joint positions alone, for the benchmark. They are made without NumPy, which it does not need."""

import array
import itertools
import random
import struct
import zipfile
from pathlib import Path


def npy_payload(member: bytes) -> bytes:
    (header_bytes,) = struct.unpack_from("<H", member, 8)
    return member[10 + header_bytes:]


def npy_header(shape: tuple[int, ...]) -> bytes:
    text = repr({"descr": "<f4", "fortran_order": False, "shape": shape}).encode() + b"\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text


def repeat_positions(arrays: Path, frames: int, noise: float, file: Path) -> Path:
    """The names and positions of our own .npz, over and over, with normal noise of that deviation."""
    with zipfile.ZipFile(arrays) as source, zipfile.ZipFile(file, "w") as out:
        joints = len(array.array("i", npy_payload(source.read("parents.npy"))))
        generator = random.Random(1)
        values = array.array("f", (generator.gauss(value, noise)
                                   for value in array.array("f", npy_payload(source.read("positions.npy")))))
        rows = [values[start:start + 3 * joints].tobytes() for start in range(0, len(values), 3 * joints)]
        for name in ("names.npy", "frame_time.npy"):
            out.writestr(name, source.read(name))
        with out.open("positions.npy", "w") as member:
            member.write(npy_header((frames, joints, 3)))
            member.writelines(itertools.islice(itertools.cycle(rows), frames))
    return file
