"""A quick task for the batch tests, which does whatever its source file says."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.task import Task
from signreenactor.review.report import Report, Span


@dataclass
class Obeying(Task):
    """Appends each source that it starts to the file `log`."""

    log: Path
    setting: str = ""
    isolated: bool = True
    names: tuple[str, ...] = ()

    def accepts(self, path):
        return path.suffix.lower() in (".mp4", ".mov")

    def suffix(self, source):
        return ".mp4"

    def settings(self, pseudonyms):
        return self.setting

    def people(self, sources):
        return self.names

    def prepare(self):
        if self.setting == "bad target":
            raise InputError("no such target")

    def outputs(self, clip, output):
        return [output, output.with_suffix(".txt")]

    def __call__(self, clip, output, overwrite, progress):
        source = clip.source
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
