#!/usr/bin/env python3
"""Measures the input lag of plain Vulkan games with no layer, under MangoHud's limiter, and under renderscale."""

import argparse
import json
import os
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

LOOPS = ["single", "render-thread", "present-thread"]
# A limiter helps only below the rate that the GPU reaches. It is told that rate here, as a player would have to be.
LIMITER_SHARE = 0.97


@dataclass(frozen=True)
class Result:
    device: str
    lag_ms: float
    fps: float
    gpu_ms: float


@dataclass(frozen=True)
class Bench:
    build: Path
    cpu_ms: float

    def play(self, flags: list[str], paced: bool = False, variables: dict[str, str] | None = None) -> Result:
        command = [str(self.build / "bin/plain-game"), f"--cpu-ms={self.cpu_ms}", *flags]
        ours = {"VK_LAYER_PATH": str(self.build / "null_display"), "LP_NUM_THREADS": "1"}
        if paced:
            ours |= {"XDG_DATA_DIRS": f"{self.build}/share:/usr/share", "RENDERSCALE": "1", "RENDERSCALE_SCALE": "1"}
        run = subprocess.run(command, env=os.environ | ours | (variables or {}), capture_output=True, text=True,
                             timeout=300, check=False)
        if run.returncode != 0:
            raise RuntimeError(run.stderr.strip())
        figures = json.loads(run.stdout.splitlines()[-1])
        return Result(figures["device"], figures["lag_ms"], figures["fps"], figures["gpu_ms"])

    def calibrate(self, gpu_ms: float) -> int:
        steps = 50
        for _ in range(3):
            taken = Bench(self.build, 0).play([f"--steps={steps}", "--frames=15", "--warm-up=5"]).gpu_ms
            steps = max(1, round(steps * min(gpu_ms / taken, 20)))
        return steps


def median_of(results: list[Result]) -> Result:
    return Result(results[0].device, statistics.median(each.lag_ms for each in results),
                  statistics.median(each.fps for each in results), statistics.median(each.gpu_ms for each in results))


def compare(bench: Bench, flags: list[str], rounds: int) -> None:
    """The contenders take turns, so that a change in the machine's speed meets them all."""
    results: dict[str, list[Result]] = {}
    for _ in range(rounds):
        plain = bench.play(flags)
        limit = {"MANGOHUD": "1", "MANGOHUD_CONFIG": f"no_display,fps_limit={round(LIMITER_SHARE * plain.fps)}"}
        latest = {"no layer": plain, "MangoHud's limiter": bench.play(flags, variables=limit),
                  "renderscale": bench.play(flags, paced=True)}
        for kind in ["amd", "nvidia"]:
            latest[f"renderscale, {kind} markers"] = bench.play([*flags, f"--markers={kind}"], paced=True)
        for name, result in latest.items():
            results.setdefault(name, []).append(result)

    unpaced = median_of(results["no layer"])
    for name, each in results.items():
        result = median_of(each)
        print(f"  {name:28} {result.lag_ms:6.1f} ms, {result.lag_ms / (bench.cpu_ms + result.gpu_ms):4.2f}x its work "
              f"(GPU {result.gpu_ms:4.1f} ms); {result.fps:5.1f} fps, {result.fps / unpaced.fps:4.0%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--cpu-ms", type=float, default=10, help="CPU time of a frame")
    parser.add_argument("--gpu-ms", type=float, default=20, help="GPU time of a frame")
    parser.add_argument("--jitter", type=float, default=0, help="share by which each varies either way")
    parser.add_argument("--frames", type=int, default=150, help="frames measured in each run")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each contender, whose medians are printed")
    parser.add_argument("--loops", nargs="+", choices=LOOPS, default=LOOPS, help="the games")
    arguments = parser.parse_args()

    bench = Bench(arguments.build.resolve(), arguments.cpu_ms)
    brief = ["--frames=10", "--warm-up=2", "--steps=1"]
    limited = bench.play(brief, variables={"MANGOHUD": "1", "MANGOHUD_CONFIG": "no_display,fps_limit=5"})
    if limited.fps > 6:
        raise RuntimeError("MangoHud's limiter has no effect: install mangohud")

    flags = [f"--steps={bench.calibrate(arguments.gpu_ms)}", f"--jitter={arguments.jitter}",
             f"--frames={arguments.frames}"]
    print(f"{limited.device}, load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    for loop in arguments.loops:
        print(loop)
        compare(bench, [*flags, f"--loop={loop}"], arguments.rounds)


if __name__ == "__main__":
    try:
        main()
    except RuntimeError as failure:
        raise SystemExit(f"error: {failure}") from None
