"""A quick task for the batch tests, which does whatever its source file says."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.pipeline.result import Result
from signreenactor.review.report import Report, Span


@dataclass
class Obeying:
    """Appends each source that it starts to the file `log`."""

    accepts = frozenset({".mp4", ".mov"})
    suffix = ".mp4"
    mark = ".reenacted"

    log: Path
    setting: str = ""

    def check(self, sources):
        pass

    def prepare(self):
        if self.setting == "bad target":
            raise InputError("no such target")

    def files(self, source, output):
        return [source], [output, output.with_suffix(".txt")]

    def __call__(self, source, output, overwrite, progress):
        with self.log.open("a") as log:
            print(ascii(source.name), os.getppid(), file=log)
        order = source.read_text()
        output.with_suffix(".txt").write_text("beside")
        print("a library's chatter")
        if order == "crash":
            os.abort()
        if order == "refuse":
            raise InputError(f"{source}: no person in frame; film a person")
        if order == "bug":
            raise KeyError(str(source))
        while order == "hang" or (order == "wait" and not self.log.with_suffix(".go").exists()):
            time.sleep(0.02)
        output.write_text(order + self.setting)
        return Result(output, Report(2, (Span(0.5, 1, "face"),) if order == "guess" else ()))
