"""What was done, what failed and why, and what needs review."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from signreenactor.batch.ledger import Entry
from signreenactor.batch.plan import Job
from signreenactor.batch.table import as_text, write_table
from signreenactor.review.report import Report

TABLE = "summary.csv"
COLUMNS = ["source", "output", "status", "reason", "seconds", "needs_review", "guessed_seconds"]
COLUMNS += ["review", "warnings"]


@dataclass
class Summary:
    """A batch's folder, the report of each result in it, and one line for each failed source."""

    path: Path
    reports: dict[Path, Report] = field(default_factory=dict)
    failures: dict[Path, str] = field(default_factory=dict)
    skipped: int = 0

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
        return "\n".join([f"{counts}. See {self.table}", *cautions])

    def write(self, jobs: list[Job], entries: dict[str, Entry]) -> None:
        """Lists this batch's jobs, and whatever earlier ones left in the folder."""
        rows = {job.name: {"source": job.label, "status": "waiting"} for job in jobs}
        rows |= {name: _done(entry) for name, entry in entries.items()}
        for job in jobs:
            if job.source in self.failures:
                reason = _cause(self.failures[job.source], job.source)
                rows[job.name] = {"source": job.label, "status": "failed", "reason": reason}
        cells = ([as_text(rows[name].get(c, "")) for c in COLUMNS] for name in sorted(rows))
        write_table(self.table, [COLUMNS, *cells])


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
