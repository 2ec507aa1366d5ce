"""Lets pip build the Python module: CMake's "python" component is zipped as a wheel. It needs no package itself.

Options for CMake go in CMAKE_ARGS. UNDERSTUDY_BUILD names a build folder to use in place of a new one.
"""

import base64
import email
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from typing import Optional

ROOT = Path(__file__).resolve().parents[1]
TAG = "cp39-abi3-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True)


def preset() -> str:
    """The module takes its libraries from the active conda environment if that has them, and else from the system."""
    packages = Path(os.environ.get("CONDA_PREFIX", os.devnull), "conda-meta")
    has_them = all(any(packages.glob(f"{name}-[0-9]*.json")) for name in ("cxx-compiler", "assimp"))
    return "conda" if has_them else "release"


def record_line(file: Path, stage: Path) -> str:
    data = file.read_bytes()
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{file.relative_to(stage).as_posix()},sha256={digest},{len(data)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: Optional[str] = None) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        build, stage = Path(os.environ.get("UNDERSTUDY_BUILD", Path(scratch, "build"))), Path(scratch, "stage")
        if not (build / "CMakeCache.txt").exists():
            cmake("-S", ROOT, "--preset", preset(), "-B", build, "-DUNDERSTUDY_GUI=OFF", "-DUNDERSTUDY_TESTS=OFF",
                  "-DUNDERSTUDY_WERROR=OFF", f"-DPython3_EXECUTABLE={sys.executable}",
                  *shlex.split(os.environ.get("CMAKE_ARGS", "")))
        cmake("--build", build, "--target", "understudy_python")
        cmake("--install", build, "--component", "python", "--prefix", stage, "--strip")

        metadata = (build / "python/METADATA").read_text()
        name = f"understudy-{email.message_from_string(metadata)['Version']}"
        info = stage / f"{name}.dist-info"
        info.mkdir()
        shutil.copy(ROOT / "LICENSE", info)
        (info / "METADATA").write_text(metadata)
        (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: understudy\nRoot-Is-Purelib: false\nTag: {TAG}\n")
        files = sorted(file for file in stage.rglob("*") if file.is_file())
        record = "".join(record_line(file, stage) for file in files)
        (info / "RECORD").write_text(f"{record}{info.name}/RECORD,,\n")
        with zipfile.ZipFile(Path(wheel_directory, f"{name}-{TAG}.whl"), "w", zipfile.ZIP_DEFLATED) as wheel:
            for file in [*files, info / "RECORD"]:
                wheel.write(file, file.relative_to(stage))
    return f"{name}-{TAG}.whl"
