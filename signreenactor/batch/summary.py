"""What was done, what failed and why, what was left out, and what needs review."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from signreenactor.batch.key import announcement
from signreenactor.batch.ledger import Entry
from signreenactor.batch.plan import TABLE, Plan, hide_names
from signreenactor.batch.table import as_text, write_table
from signreenactor.pipeline.result import Result
from signreenactor.review.report import Report

COLUMNS = ["source", "output", "status", "reason", "seconds", "needs_review", "guessed_seconds"]
COLUMNS += ["review", "warnings"]
MOST_NAMED = 10  # files in one line of text
# The table, which is shared, only counts these: a consent form's name is often a person's.
_DOCUMENTS = "csv doc docx heic jpeg jpg json md odt pdf png rtf tsv txt xls xlsx xml zip"
DOCUMENTS = {f".{suffix}" for suffix in _DOCUMENTS.split()}


@dataclass
class Summary:
    """A batch's folder, the report of each result in it, and one line for each failed source.

    skipped   how many were done in an earlier run
    made      the results of this run, by their sources
    left_out  the files in the input folders that went into no result
    removed   stale results
    stranger  one of the folder's files that is no result of these sources, if there is any
    key       the private key, if any name was replaced
    """

    path: Path
    reports: dict[Path, Report] = field(default_factory=dict)
    failures: dict[Path, str] = field(default_factory=dict)
    skipped: int = 0
    made: dict[Path, Result] = field(default_factory=dict)
    left_out: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)
    stranger: Path | None = None
    key: Path | None = None
    table_is_current: bool = True

    @property
    def table(self) -> Path:
        return self.path / TABLE

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        earlier = f" ({self.skipped} in an earlier run)" if self.skipped else ""
        review = sum(report.needs_review for report in self.reports.values())
        counts = (
            f"{len(self.reports)} done{earlier}, {review} to review, {len(self.failures)} failed"
        )
        cautions = dict.fromkeys(r.cautions[0] for r in self.reports.values() if r.cautions)
        return "\n".join([f"{counts}. See {self.table}", *self.remarks(), *cautions])

    def remarks(self) -> Iterator[str]:
        if not self.table_is_current:
            yield "That table could not be updated. Close it, and run again without --overwrite."
        if self.left_out:
            files = sorted(self.left_out, key=lambda path: path.suffix.lower() in DOCUMENTS)
            yield f"Left out: {_some(files)}"
        if self.removed:
            yield f"Removed, as made with other settings or sources: {_some(self.removed)}"
        if self.stranger:
            yield f"The folder also holds files that this run did not make, such as {self.stranger}"
        if self.key:
            yield announcement(self.key)

    def write(self, plan: Plan, entries: dict[str, Entry]) -> None:
        """Lists this batch's jobs, what earlier ones left in the folder, and what was left out."""
        rows = {job.name: {"source": job.label, "status": "waiting"} for job in plan.jobs}
        rows |= {name: _done(entry) for name, entry in entries.items()}
        for job in plan.jobs:
            if job.source in self.failures:
                reason = plan.key.pseudonyms.in_text(_cause(self.failures[job.source], job.source))
                rows[job.name] = {"source": job.label, "status": "failed", "reason": reason}
        listed = [*(rows[name] for name in sorted(rows)), *self._left_out_rows(plan)]
        cells = ([as_text(row.get(column, "")) for column in COLUMNS] for row in listed)
        write_table(self.table, [COLUMNS, *cells])

    def _left_out_rows(self, plan: Plan) -> Iterator[dict[str, str]]:
        labels = Counter(
            plan.key.pseudonyms.in_label(f"*{path.suffix}")
            if plan.neutral or path.suffix.lower() in DOCUMENTS
            else hide_names(plan.others[path], plan.key.pseudonyms)
            for path in self.left_out
        )
        for label, count in labels.items():
            reason = "no result carries it" if label.lower().endswith(".eaf") else "not a clip"
            files = f" ({count} files)" if count > 1 else ""
            yield {"source": label, "status": "left out", "reason": reason + files}


def is_summary(path: Path) -> bool:
    """However a spreadsheet has saved it since."""
    with path.open("rb") as file:
        return re.findall(rb"\w+", file.readline(1000))[:4] == [c.encode() for c in COLUMNS[:4]]


def _some(paths: list[Path]) -> str:
    more = f" and {len(paths) - MOST_NAMED} more" if len(paths) > MOST_NAMED else ""
    return ", ".join(map(str, paths[:MOST_NAMED])) + more


def _done(entry: Entry) -> dict[str, str]:
    report = entry.report
    return {
        "source": entry.label,
        "output": entry.name,
        "status": "done",
        "seconds": f"{report.duration:.2f}",
        "needs_review": "yes" if report.needs_review else "no",
        "guessed_seconds": f"{report.guessed_seconds:.2f}",
        "review": " | ".join([*report.notes, *map(str, report.spans)]),
        "warnings": " ".join(report.cautions),
    }


def _cause(failure: str, source: Path) -> str:
    """The middle of "file: cause; what to do". The table is shared, and both ends may name."""
    file = rf"{re.escape(str(source))}: |.*?(\.(?i:eaf))(?=: )|.*?\.\w+: "
    return re.sub(f"^(?:{file})", r"\1", failure, flags=re.DOTALL).partition("; ")[0]
