#!/usr/bin/env python3
"""Times whole runs of understudy-cli beside Assimp's importer, and holds them to their bars. Exits 1 past a bar."""

import argparse
import itertools
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench_positions import repeat_positions

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
TAKE = Path("/usr/share/assimp/models/BVH/01_01.bvh")
FRAMES = 100_000
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def repeat_take(frames: int, file: Path, take: Path = TAKE) -> Path:
    """The take's rows, over and over, byte for byte."""
    lines = take.read_bytes().splitlines(keepends=True)
    count_line = next(i for i, line in enumerate(lines) if line.startswith(b"Frames:"))
    lines[count_line] = b"Frames: %d\n" % frames
    rows = [line for line in lines[count_line + 2:] if line.strip()]
    with file.open("wb") as out:
        out.writelines(lines[:count_line + 2])
        out.writelines(itertools.islice(itertools.cycle(rows), frames))
        out.flush()
        os.fsync(out.fileno())
    return file


def run_once(command: Command) -> Cost:
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            messages.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{messages.read().decode(errors='replace')}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def measure(commands: Mapping[str, Command], rounds: int, output: Path) -> dict[str, Cost]:
    """Median times and peak memory. The commands take turns, so that a busy spell slows them all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            costs[name].append(run_once(command))
            if output.is_dir():
                shutil.rmtree(output)
            for file in output.parent.glob(f"{output.stem}*{output.suffix}"):  # With those of any partners.
                file.unlink()
    return {name: Cost(statistics.median(run.seconds for run in runs),
                       statistics.median(run.cpu_seconds for run in runs),
                       max(run.megabytes for run in runs)) for name, runs in costs.items()}


def row(name: str, cost: Cost, ratio: str = "", bar: str = "", holds: bool = True) -> bool:
    print(f"{name:<30}{cost.seconds:8.3f}{cost.cpu_seconds:8.3f}{cost.megabytes:9.0f}  {ratio:<32}{bar}"
          f"{'' if holds else '  MISSED'}", flush=True)
    return holds


def long_take_rows(build: Path, target: str, rounds: int, million: bool, scratch: Path) -> list[bool]:
    cli, output = build / "bin/understudy-cli", scratch / "out.bvh"
    take = repeat_take(FRAMES, scratch / "long.bvh")
    commands: dict[str, Command] = {
        "assimp": [build / "tests/bin/bench_assimp_read", take],
        "info": [cli, "info", take],
        "rotations": [cli, "retarget", take, target, "-o", output, "--method", "rotations"],
        "contacts": [cli, "retarget", take, target, "-o", output, "--method", "contacts"]}
    if million:
        commands["million"] = [cli, "retarget", repeat_take(10 * FRAMES, scratch / "longer.bvh"),
                               *commands["contacts"][3:]]
    cost = measure(commands, rounds, output)
    share = {name: cost[name].seconds / cost["assimp"].seconds for name in cost}
    results = [
        row("Assimp's read", cost["assimp"]),
        row("info", cost["info"], f"{1 / share['info']:.1f} times as fast", "10 times", share["info"] <= 0.1),
        row("retarget by rotations", cost["rotations"], f"{share['rotations']:.2f} of Assimp's time", "0.3",
            share["rotations"] <= 0.3),
        row("retarget with contacts", cost["contacts"], f"{share['contacts']:.2f} of Assimp's time", "0.75, in 400 MB",
            share["contacts"] <= 0.75 and cost["contacts"].megabytes <= 400)]
    if million:
        longer = share["million"] / share["contacts"]
        larger = cost["million"].megabytes / cost["contacts"].megabytes
        results.append(row("  at 1,000,000 frames", cost["million"], f"{longer:.1f} x time, {larger:.1f} x memory",
                           "11 times each", max(longer, larger) <= 11))
    return results


def python_rows(build: Path, target: str, rounds: int, scratch: Path) -> list[bool]:
    """Each side times its own calls, so that neither is charged for starting up."""
    def seconds(*command: str | Path) -> list[float]:
        printed = subprocess.check_output(command, env={**os.environ, "PYTHONPATH": str(build / "python")})
        return [float(word) for word in printed.split()]

    results = []
    for frames in (300, 20_000):
        job = (repeat_take(frames, scratch / "take.bvh"), target, scratch / "out.glb")
        runs = [seconds(build / "tests/bin/bench_library", *job)
                + seconds("/usr/bin/python3", "-B", "-Wignore", ROOT / "scripts/lib/bench_python.py", *job)
                for _ in range(3 * rounds)]
        native, _, first, second = (statistics.median(column) for column in zip(*runs))
        results.append(row(f"from Python, {frames:,} frames", Cost(first, 0, 0),
                           f"{first / native:.2f} of C++; again {second:.3f} s", "1.05", first <= 1.05 * native))
    return results


def report_rows(build: Path, target: str, rounds: int, scratch: Path) -> list[bool]:
    cli, output, takes = build / "bin/understudy-cli", scratch / "out.bvh", scratch / "takes"
    results = []
    for name, take, runs in (("its 2,752 frames", TAKE, 3 * rounds), (f"{FRAMES:,}", scratch / "long.bvh", rounds)):
        plain: Command = [cli, "retarget", take, target, "-o", output]
        cost = measure({"plain": plain, "report": [*plain, "--report", scratch / "report.json"]}, runs, output)
        ratio = cost["report"].seconds / cost["plain"].seconds
        results.append(row(f"--report on {name}", cost["report"], f"{ratio:.2f} of the time without", "1.4",
                           ratio <= 1.4))
    takes.mkdir()
    for i in range(100):
        run_once([cli, "convert", TAKE, "-o", takes / f"{i}.bvh", "--trim", f"{1 + 25 * i}:{241 + 25 * i}"])
    batch: Command = [cli, "batch", takes, "--target", target, "-o", scratch / "results"]
    cost = measure({"plain": [*batch, "--no-quality"], "measured": batch}, rounds, scratch / "results")
    ratio = cost["measured"].seconds / cost["plain"].seconds
    return [*results, row("a batch of 100 takes of 2 s", cost["plain"]),
            row("  with its quality figures", cost["measured"], f"{ratio:.2f} times as long", "2", ratio <= 2)]


def fbx_rows(build: Path, rounds: int, scratch: Path) -> list[bool]:
    cli, take, output = build / "bin/understudy-cli", scratch / "long.fbx", scratch / "out.fbx"
    convert: Command = [cli, "convert", repeat_take(FRAMES, scratch / "long.bvh"), "-o"]
    run_once([*convert, take])
    run_once([*convert, scratch / "long.glb"])
    cost = measure({"assimp": [build / "tests/bin/bench_assimp_read", take], "info": [cli, "info", take],
                    "write": [*convert, output], "glb": [cli, "convert", scratch / "long.glb", "-o", output]},
                   rounds, output)
    speed = cost["assimp"].seconds / cost["info"].seconds
    return [row("Assimp's read of it as FBX", cost["assimp"]),
            row("info of it as FBX", cost["info"], f"{speed:.1f} times as fast", "2 times", speed >= 2),
            row("convert to FBX", cost["write"]),
            row("  from a glb", cost["glb"], f"{cost['glb'].seconds / cost['write'].seconds:.2f} times as long")]


def position_rows(build: Path, target: str, rounds: int, scratch: Path) -> list[bool]:
    cli, output, arrays = build / "bin/understudy-cli", scratch / "out.bvh", scratch / "take.npz"
    run_once([cli, "convert", TAKE, "-o", arrays, "--units", "m"])
    commands: dict[str, Command] = {"contacts": [cli, "retarget", scratch / "long.bvh", target, "-o", output]}
    for name, noise in (("fit positions", 0.0), ("  with 1 cm of noise", 0.01)):
        positions = repeat_positions(arrays, FRAMES, noise, scratch / f"positions{len(commands)}.npz")
        commands[name] = [cli, "convert", positions, "-o", output]
    cost = measure(commands, rounds, output)
    contacts = cost.pop("contacts").seconds
    return [row(name, fit, f"{fit.seconds / contacts:.2f} of the time with contacts", "1", fit.seconds <= contacts)
            for name, fit in cost.items()]


def pair_rows(build: Path, target: str, rounds: int, scratch: Path) -> list[bool]:
    cli, output = build / "bin/understudy-cli", scratch / "out.bvh"
    takes = [scratch / f"person{person}.bvh" for person in (1, 2)]
    for person, take in enumerate(takes, 1):
        run_once([cli, "convert", f"handshake#{person}", "-o", take])
        repeat_take(FRAMES // 10, take, take)
    alone: Command = [cli, "retarget", takes[0], target, "-o", output]
    cost = measure({"one": alone, "two": [*alone, "--with", takes[1], target, scratch / "out2.bvh"]}, rounds, output)
    ratio = cost["two"].seconds / cost["one"].seconds
    return [row("one performer", cost["one"], f"{FRAMES // 10:,} frames of handshakes"),
            row("two together", cost["two"], f"{ratio:.2f} times as long", "2.4", ratio <= 2.4)]


def cast_rows(build: Path, target: str, rounds: int, scratch: Path) -> list[bool]:
    """All perform the same take, in rows of eight that are 2 m apart."""
    output = scratch / "out.bvh"
    take = repeat_take(1200, scratch / "take.bvh")

    def cast(count: int) -> Command:
        command: list[str | Path] = [build / "bin/understudy-cli", "retarget", take, target, "-o", output]
        for i in range(1, count):
            command += ["--with", take, target, scratch / f"out{i}.bvh",
                        "--place-offset", f"{2 * (i % 8)},0,{2 * (i // 8)}"]
        return command

    cost = measure({"four": cast(4), "forty": cast(40)}, rounds, output)
    ratio = cost["forty"].cpu_seconds / cost["four"].cpu_seconds
    return [row("four performers, 2 m apart", cost["four"], "1,200 frames"),
            row("  forty", cost["forty"], f"{ratio:.1f} times the processor time", "11", ratio <= 11)]


def write_rough_ground(file: Path) -> Path:
    """20,000 triangles over 20 m by 20, with bumps up to 2 cm high, in centimetres."""
    side = 101
    places = [(20 * (i % side) - 1000, 20 * (i // side) - 1000) for i in range(side * side)]
    corners = [i + 1 for i in range(side * (side - 1)) if i % side < side - 1]
    with file.open("w") as out:
        out.writelines(f"v {x} {1 + math.sin(x / 31) * math.sin(z / 43):.3f} {z}\n" for x, z in places)
        out.writelines(f"f {i} {i + side} {i + 1}\nf {i + 1} {i + side} {i + side + 1}\n" for i in corners)
    return file


def scene_rows(build: Path, target: str, rounds: int, scratch: Path) -> list[bool]:
    """Each take has 10,000 frames at 30 a second, so that as many frames are solved."""
    cli, output = build / "bin/understudy-cli", scratch / "out.bvh"

    def retarget(take: str | Path, character: str | Path = target) -> Command:
        file = scratch / f"{Path(take).stem}.bvh"
        run_once([cli, "convert", take, "-o", file, "--fps", "30", "--units", "cm"])
        return [cli, "retarget", repeat_take(FRAMES // 10, file, file), character, "-o", output]

    commands = {"a person on the floor": retarget(TAKE)}
    commands["  on rough ground"] = [*retarget(TAKE), "--scene", write_rough_ground(scratch / "ground.obj")]
    commands["  on the staircase"] = [*retarget("stairs"), "--scene", "staircase"]
    if (animals := DATA / "animals").is_dir():
        commands["  a dog"] = retarget(animals / "dog_run.bvh", animals / "Husky.glb")
    else:
        print(f"a dog: skipped, as {animals} is absent")
    cost = measure(commands, rounds, output)
    floor = cost.pop("a person on the floor")
    return [row("a person on the floor", floor, f"{FRAMES // 10:,} frames"),
            *(row(name, own, f"{own.seconds / floor.seconds:.2f} times as long", "2", own.seconds <= 2 * floor.seconds)
              for name, own in cost.items())]


def signing_row(build: Path, rounds: int, scratch: Path) -> bool:
    folder, output = DATA / "signing", scratch / "out.bvh"
    if not folder.is_dir():
        print(f"a sign, with surfaces: skipped, as {folder} is absent")
        return True
    command: Command = [
        build / "bin/understudy-cli", "retarget", folder / "mouth.bvh", folder / "talita.bvh", "-o", output,
        "--source-surface", folder / "performer.surface.txt", "--target-surface", folder / "talita.surface.csv",
        "--target-map", folder / "talita.map.csv"]
    cost = measure({"sign": command}, 3 * rounds, output)["sign"]
    return row("a sign, with surfaces", cost, "948 frames", "0.1 s", cost.seconds <= 0.1)


def set_rows(build: Path, target: str, rounds: int, scratch: Path) -> list[bool]:
    library, output = DATA / "rigs/kaykit-knight/Knight.glb", scratch / "out.glb"
    if not library.is_file():
        print(f"a library of clips: skipped, as {library} is absent")
        return []
    one: Command = [build / "bin/understudy-cli", "retarget", library, target, "-o", output]
    cost = measure({"one": one, "all": [*one, "--all-clips"]}, 3 * rounds, output)
    ratio = cost["all"].seconds / cost["one"].seconds
    return [row("one clip of a library", cost["one"]),
            row("  all of its 76 clips", cost["all"], f"{ratio:.1f} times as long", "5 times", ratio <= 5)]


def crowd_rows(build: Path, rounds: int, scratch: Path) -> list[bool]:
    output, counts = scratch / "out.glb", (250, 500, 1000, 2000)
    crowd: Command = [build / "bin/understudy-cli", "crowd", "average", "--seconds", "4", "-o", output, "--count"]
    cost = measure({str(count): [*crowd, str(count)] for count in counts}, rounds, output)
    each = {count: cost[str(count)].cpu_seconds / count for count in counts}
    return [row(f"a crowd of {count:,}", cost[str(count)], f"{1000 * each[count]:.2f} ms for each",
                "1.25 times the first", each[count] <= 1.25 * each[counts[0]]) for count in counts]


def fbx_crowd_row(build: Path, scratch: Path) -> bool:
    output = scratch / "crowd.fbx"
    cost = run_once([build / "bin/understudy-cli", "crowd", "average", "--seconds", "4", "--count", "300",
                     "-o", output])
    size = output.stat().st_size / 1e6
    output.unlink()
    return row("a crowd of 300 as FBX", cost, f"{cost.megabytes / size:.2f} of the file's {size:.0f} MB", "1",
               cost.megabytes < size)


def library_row(display: Command, build: Path, released: Path | None) -> bool:
    """Until the window has measured 100 clips. The released benchmark has no option for that part alone."""
    def seconds(folder: Path, *options: str) -> float:
        printed = subprocess.check_output([*display, folder / "tests/bin/bench_preview", *options], text=True)
        print(printed if options else "", end="", flush=True)
        return float(re.findall(r"all are measured after ([0-9.]+) s", printed)[0])

    print()
    now = Cost(seconds(build, "--library"), 0, 0)
    if released is None:
        return row("measuring a library", now, "--released gives the ratio", "2.15 s", now.seconds <= 2.15)
    ratio = now.seconds / seconds(released)
    return row("measuring a library", now, f"{ratio:.2f} of the released program", "0.25", ratio <= 0.25)


def run_program(title: str, command: Command) -> bool:
    """For a benchmark that prints its own figures."""
    print(f"\n{title}", flush=True)
    return subprocess.run(command, check=False).returncode == 0


def main() -> int:
    skinned = DATA / "bodies/dwarf.glb"
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--million", action="store_true", help="also 1,000,000 frames: about 5 GB of memory, 3 of disk")
    parser.add_argument("--no-window", action="store_true", help="skip the window's benchmarks")
    parser.add_argument("--released", type=Path, metavar="BUILD",
                        help="the build folder of the previous release, with its bench_preview, to compare with")
    parser.add_argument("--live-seconds", default="600", help="how long motion is streamed (default: 600)")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each job (default: 3)")
    parser.add_argument("--target", default=str(skinned) if skinned.is_file() else "builtin:average",
                        help="the skinned character (default: %(default)s)")
    options = parser.parse_args()
    programs = options.build / "tests/bin"

    print(f"{TAKE.name} repeated to {FRAMES:,} frames, onto {Path(options.target).name}; {os.cpu_count()} cores, "
          f"load {os.getloadavg()[0]:.1f}; medians of {options.rounds} runs")
    print(f"{'job':<30}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}  {'':<32}bar", flush=True)
    with tempfile.TemporaryDirectory(dir=options.build) as folder:
        scratch = Path(folder)
        results = long_take_rows(options.build, options.target, options.rounds, options.million, scratch)
        results += report_rows(options.build, options.target, options.rounds, scratch)
        results += python_rows(options.build, options.target, options.rounds, scratch)
        results += fbx_rows(options.build, options.rounds, scratch)
        results += position_rows(options.build, options.target, options.rounds, scratch)
        results += pair_rows(options.build, options.target, options.rounds, scratch)
        results += cast_rows(options.build, options.target, options.rounds, scratch)
        results += scene_rows(options.build, options.target, options.rounds, scratch)
        results.append(signing_row(options.build, options.rounds, scratch))
        results += set_rows(options.build, options.target, options.rounds, scratch)
        results += crowd_rows(options.build, options.rounds, scratch)
        results.append(fbx_crowd_row(options.build, scratch))
        results.append(run_program("Reading and writing alone", [programs / "bench_formats", scratch / "long.bvh"]))
    on_g1 = [DATA / "clips/lafan1/fall_getup.bvh", DATA / "robots/g1/g1.xml"]
    on_robot = on_g1 if on_g1[1].exists() else [Path("touches"), ROOT / "tests/fixtures/robots/tin.urdf"]
    results.append(run_program("Processor time on a robot; the bar is 0.5 ms a frame",
                               [programs / "bench_robot", *on_robot]))
    results.append(run_program("Live, over the loopback address",
                               [sys.executable, ROOT / "scripts/lib/bench_live.py",
                                options.build / "bin/understudy-cli", options.target, options.live_seconds]))
    results.append(run_program("Tracing rendered videos",
                               ["/usr/bin/python3", "-B", ROOT / "scripts/lib/bench_trace.py",
                                options.build / "bin/understudy-cli"]))
    if not options.no_window:
        display = [] if os.environ.get("DISPLAY") else ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24"]
        results.append(run_program("From an edit or a drag to the new preview", [*display, programs / "bench_preview"]))
        results.append(library_row(display, options.build, options.released))
        results.append(run_program("The viewport", [*display, programs / "bench_viewport"]))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
