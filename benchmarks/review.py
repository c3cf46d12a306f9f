"""How many wrong holds the review report covers, and how much of the time it lists.

    python -m benchmarks.review DATA

review_holds.csv names a frame in each of 100 holds. They are model-labelled, from the source beside
`navy`, and must be labelled again when the hands change. The `tune` half set the threshold.
"""

import argparse
import csv
from pathlib import Path

from signreenactor.media.video import VideoReader
from signreenactor.repair import repair
from signreenactor.review.report import Report, guessed_spans
from signreenactor.tracking.tracker import track_frames

LABELS = Path(__file__).with_name("review_holds.csv")


def score(data: Path, holds: list[dict[str, str]]) -> str:
    listed, seconds, covered = 0.0, 0.0, []
    for name in sorted({hold["video"] for hold in holds}):
        with VideoReader(data / name) as video:
            motion = repair(track_frames(video))
        report = Report(video.end, guessed_spans(motion, video.end))
        listed, seconds = listed + report.guessed_seconds, seconds + report.duration
        for hold in holds:
            if hold["video"] == name and int(hold["wrong"]):
                time = motion.times[int(hold["frame"])]
                covered.append(any(span.start <= time <= span.end for span in report.spans))
    return f"{sum(covered)} of {len(covered)} wrong holds, in {listed / seconds:.0%} of the time"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    holds = list(csv.DictReader(LABELS.read_text().splitlines()))
    for half in ("tune", "report"):
        print(f"{half}: {score(data, [hold for hold in holds if hold['half'] == half])}")


if __name__ == "__main__":
    main()
