"""Random names for results, and the key that links them to their sources."""

import csv
import re
import secrets
from dataclasses import replace
from pathlib import Path

from signreenactor.batch.plan import Job
from signreenactor.batch.table import as_text, write_table
from signreenactor.errors import InputError

HEADER = ["neutral_name", "source", "usual_name"]
NEUTRAL_NAME = re.compile(r"clip-[0-9a-f]{10}")


def with_neutral_names(jobs: list[Job], key: Path, output: Path) -> list[Job]:
    """Reuses the key's names and adds to it. The order, too, no longer follows the sources'."""
    if key.resolve().is_relative_to(output.resolve()):
        raise InputError(
            f"{key}: the key would be shared with the results; put it outside {output}"
        )
    names = _read(key) if key.exists() else {}
    renamed = []
    for job in jobs:
        row = as_text(job.label), as_text(job.name)
        name = names.setdefault(row, f"clip-{secrets.token_hex(5)}")
        renamed.append(replace(job, label=name, name=name + Path(job.name).suffix))
    write_table(key, [HEADER, *([name, *row] for row, name in names.items())], private=True)
    return sorted(renamed, key=lambda job: job.name)


def _read(key: Path) -> dict[tuple[str, str], str]:
    try:
        with key.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = (row for row in csv.reader(file) if any(row))
        if header == HEADER and all(NEUTRAL_NAME.fullmatch(row[0]) for row in rows):
            return {(source, usual): name for name, source, usual in rows}
    except (OSError, ValueError, csv.Error):
        pass
    raise InputError(
        f"{key}: exists, but is not a key with the columns {','.join(HEADER)}; name a new file, "
        "or save the key as comma-separated UTF-8"
    )
