"""The delay and the memory of `live` while it sends on and records: bench_live.py CLI CHARACTER SECONDS

The touch clip goes in at 60 frames a second, and each frame is timed until its result is back, so the figure includes
both ways through the system. Each is also sent to a process that only echoes it, which shows what those cost.
"""

import multiprocessing
import re
import socket
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RATE = 60
LOOPBACK = "127.0.0.1"
MOST_MILLISECONDS = 2
MOST_GROWTH_MEGABYTES = 1


def bound_socket() -> socket.socket:
    one = socket.socket(type=socket.SOCK_DGRAM)
    one.bind((LOOPBACK, 0))
    return one


def echo(own: socket.socket) -> None:
    while True:
        own.sendto(*own.recvfrom(65536))


def played_frames(cli: str, own: socket.socket) -> list[bytes]:
    """Each without its last four bytes, which are its time."""
    frames = []
    port = str(own.getsockname()[1])
    with subprocess.Popen([cli, "play", "touches", "--fps", str(RATE), "-q", "--send", port]) as play:
        own.settimeout(1)
        while True:
            try:
                frames.append(own.recv(65536)[:-4])
            except TimeoutError:
                if play.poll() is not None:
                    return frames


def round_trip(own: socket.socket, datagram: bytes, port: int) -> float:
    start = time.perf_counter()
    own.sendto(datagram, (LOOPBACK, port))
    own.recv(65536)
    return 1000 * (time.perf_counter() - start)


def megabytes_of(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024 / 1e6


def port_of(live: "subprocess.Popen[str]") -> int:
    for line in live.stderr or []:
        if found := re.search(r"listening on .*:(\d+)", line):
            return int(found[1])
    sys.exit("live did not start")


def print_delays(name: str, delays: list[float]) -> float:
    p99 = statistics.quantiles(delays, n=100)[98]
    print(f"{name}: median {statistics.median(delays):.2f} ms, 99th percentile {p99:.2f} ms, first {delays[0]:.1f} ms")
    return p99


def main(cli: str, character: str, seconds: str) -> int:
    own, other = bound_socket(), bound_socket()
    frames = played_frames(cli, own)
    own.settimeout(60)
    multiprocessing.Process(target=echo, args=(other,), daemon=True).start()
    count = round(float(seconds) * RATE)
    solved: list[float] = []
    echoed: list[float] = []
    memory = []
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
            [cli, "live", character, "--listen", "0", "--send", str(own.getsockname()[1]),
             "--save-take", Path(folder) / "take.bvh"], stderr=subprocess.PIPE, text=True) as live:
        try:
            port, start = port_of(live), time.perf_counter()
            for frame in range(count):
                datagram = frames[frame % len(frames)] + struct.pack(">f", frame / RATE)
                for half, delays, to in ((0, solved, port), (0.5, echoed, other.getsockname()[1])):
                    time.sleep(max(0, start + (frame + half) / RATE - time.perf_counter()))
                    delays.append(round_trip(own, datagram, to))
                if frame in (count // 10, count - 1):
                    memory.append(megabytes_of(live.pid))
        finally:
            live.terminate()
    p99 = print_delays("live", solved)
    print_delays("an echo", echoed)
    print(f"memory after {count // 10:,} frames {memory[0]:.1f} MB, and after {count:,} frames {memory[1]:.1f} MB; the "
          f"bars are {MOST_MILLISECONDS} ms at the 99th percentile, and {MOST_GROWTH_MEGABYTES} MB of growth")
    return 0 if p99 <= MOST_MILLISECONDS and memory[1] - memory[0] <= MOST_GROWTH_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
