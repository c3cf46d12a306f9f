"""The 100 shortest clips of a folder, and five corrupt ones, through a batch that is killed twice.

python -m benchmarks.killed_batch FOOTAGE [--clips N]
"""

import argparse
import csv
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from signreenactor.media.video import VIDEO_SUFFIXES
from signreenactor.media.video.container import survey


def corrupted(mp4: bytes) -> dict[str, bytes]:
    third = len(mp4) // 3
    return {
        "corrupt empty.mp4": b"",
        "corrupt text.mp4": b"<html>404</html>",
        "corrupt head.mp4": bytes(2000) + mp4[2000:],
        "corrupt middle.mp4": mp4[:third] + bytes(third) + mp4[2 * third :],
        "corrupt end.mp4": mp4[: 2 * third],
    }


def finished(output: Path) -> dict[str, tuple[int, int]]:
    """Each result's identity on disk, which changes if it is made again."""
    return {p.name: (p.stat().st_ino, p.stat().st_mtime_ns) for p in output.glob("*.mp4")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("--clips", type=int, default=100)
    args = parser.parse_args()
    videos = sorted(p for p in args.footage.rglob("*") if p.suffix.lower() in VIDEO_SUFFIXES)
    shortest = sorted(videos, key=lambda path: survey(path).frame_count)[: args.clips]
    with tempfile.TemporaryDirectory() as folder:
        sources, output = Path(folder, "in"), Path(folder, "out")
        sources.mkdir()
        good = [Path(shutil.copy(p, sources / f"{i:03}{p.suffix}")) for i, p in enumerate(shortest)]
        bad = corrupted(next(path for path in videos if path.suffix == ".mp4").read_bytes())
        for name, content in bad.items():
            (sources / name).write_bytes(content)
        command = [
            Path(sys.executable).with_name("signreenactor"),
            "reenact",
            sources,
            "-o",
            output,
        ]
        earlier = []
        for share, kill in ((1 / 3, os.killpg), (2 / 3, os.kill)):  # with its workers, then alone
            with subprocess.Popen(command, start_new_session=True) as run:
                while run.poll() is None and len(finished(output)) < share * len(good):
                    time.sleep(0.1)
                kill(run.pid, signal.SIGKILL)
            earlier += finished(output).items()
            print(f"Killed with {len(finished(output))} done", flush=True)
        last = subprocess.run(command, capture_output=True, text=True)
        print(last.stdout, last.stderr, sep="")
        with (output / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
            status = {row["source"]: row["status"] for row in csv.DictReader(file)}
        whole = sum(
            status[path.name] == "done"
            and survey(output / f"{path.stem}.mp4").frame_count == survey(path).frame_count
            for path in good
        )
        named = sum(status[name] == "failed" and name in last.stderr for name in bad)
        print(f"Good clips done, with every frame: {whole} of {len(good)}")
        print(f"Made more than once: {len(set(earlier) - finished(output).items())}")
        print(f"Corrupt clips named: {named} of {len(bad)}")
        print(f"Unfinished files left: {len(list(output.rglob('.partial-*')))}")


if __name__ == "__main__":
    main()
