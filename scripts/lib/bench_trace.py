"""Times trace on rendered videos, beside FFmpeg's decoding of them: bench_trace.py CLI. Exits 1 past a bar."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from bench import ROOT, measure, row

sys.path.append(str(ROOT / "tests/cli"))
from filming import Shot, film, path_error, read_polyline  # type: ignore  # noqa: E402


def trace_rows(cli: str, name: str, shot: Shot, scratch: Path) -> bool:
    video, output = film(shot, scratch / "video.mp4"), scratch / "path.obj"
    size = shot.square if shot.board else max(shot.card)
    cost = measure({"decode": ["ffmpeg", "-i", video, "-pix_fmt", "bgr24", "-f", "null", "-"],
                    "trace": [cli, "trace", video, "-o", output, "--marker-size", str(size)]}, 3, scratch / "none")
    speed, error = shot.frames / shot.fps / cost["trace"].seconds, path_error(read_polyline(output), shot.path())
    row(f"FFmpeg's decoding, {shot.height}p", cost["decode"])
    return row(f"  trace of a {name}", cost["trace"], f"{speed:.1f} x as it plays; {error:.2%} off", "1, within 2%",
               speed >= 1 and error <= 0.02)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        results = [trace_rows(sys.argv[1], name, replace(shot, width=height * 16 // 9, height=height, frames=180),
                              Path(folder))
                   for height in (720, 1080) for name, shot in (("card", Shot()), ("chessboard", Shot(board=(9, 6))))]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
