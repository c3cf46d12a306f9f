"""The consent form: a text file that an actor reads, fills in and saves."""

import datetime
import re
import textwrap
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from signreenactor.errors import InputError

EXPLANATION = (
    "A computer will learn how you look from your video or photo. This is called a target.",
    "With a target, a person can make new videos that look like you. In them, you sign things "
    "that you never signed. You will not see these videos first.",
    "If the target goes online, everyone can see one picture of you and your answers below. "
    "Your video or photo does not go online, but the target has your face in it.",
    "You can change your mind. Then the target must be taken offline. But copies that people "
    "have already downloaded cannot be taken back.",
    "The computer cannot make people follow your rules. It cannot check who filled in this form.",
    "You can say no. You can ask to have this form explained in your sign language first.",
)
ACCESS = {
    "nobody": "It does not go online.",
    "on request": "Each person must ask, and wait for a yes.",
    "with terms": "Each person must log in and accept your rules.",
    "anyone": "No log-in, and no questions.",
}


class Question(NamedTuple):
    label: str
    help: str
    other_labels: tuple[str, ...] = ()


QUESTIONS = {
    "name": Question("Name", "Your name, as you want it shown.", ("your name", "full name")),
    "date": Question("Date", "Today, as year-month-day. Like this: 2026-03-25"),
    "uses": Question(
        "Uses",
        "What may people use your target for? What must they never do? "
        "Like this: Teaching and research. No adverts.",
        ("use",),
    ),
    "licence": Question(
        "Licence",
        "You can leave this empty. Then only your uses are allowed. "
        "Or name a licence, like CC BY-NC 4.0.",
        ("license",),
    ),
    "withdraw": Question(
        "To withdraw",
        "If you change your mind, who do you tell, and how? Everyone can see this answer.",
        ("withdraw", "how to withdraw"),
    ),
    "access": Question(
        "Who may download",
        "Write one of these after the colon.",
        ("who can download", "access"),
    ),
    "agree": Question(
        "I agree",
        "Write yes if all this is true: I am the person in the video or photo. I am an adult. "
        "I understand this form. I choose this freely.",
        ("agree",),
    ),
}
_KEYS = {
    label: key
    for key, question in QUESTIONS.items()
    for label in (question.label.lower(), *question.other_labels)
}
_COMMENT = re.compile(r"\s*#+(\s|$)")
_LABELLED = re.compile(r"([^:：=]*)[:：=](.*)")


def form_text(answers: Mapping[str, str] | None = None) -> str:
    """The form, blank or with answers keyed as `QUESTIONS` is."""
    blocks = ["# MAY WE USE HOW YOU LOOK?", *map(_comment, EXPLANATION)]
    blocks.append(_comment("Type each answer after its colon (:). Save the file as plain text."))
    for key, question in QUESTIONS.items():
        choices = [f"#   {c:<12}{about}" for c, about in ACCESS.items()] if key == "access" else []
        answer = one_line((answers or {}).get(key) or "")
        blocks.append("\n".join([_comment(question.help), *choices, f"{question.label}: {answer}"]))
    return "\n\n".join(blocks) + "\n"


def parse_answers(text: str) -> dict[str, str]:
    """An answer runs on until the next label.

    Every label must be there, or a mistyped one would pass for part of the answer before it.
    A mark in the list of choices is not an answer, but it must not say otherwise.
    """
    answers: dict[str, str] = {}
    marked: list[str] = []
    key = None
    for number, line in enumerate(text.splitlines(), 1):
        labelled = None if _COMMENT.match(line) else _LABELLED.match(line)
        if labelled and words(labelled[1]) in _KEYS:
            key = _KEYS[words(labelled[1])]
            if key in answers:
                raise InputError(f"line {number} answers {QUESTIONS[key].label!r} again; keep one")
            answers[key] = labelled[2]
        elif choice := _listed_choice(line):
            marked += [choice] * _is_marked(line, choice)
        elif key and not _COMMENT.match(line):
            answers[key] += f" {line}"
    if not answers:
        raise InputError("not a consent form; get one with `signreenactor consent --blank FILE`")
    for key, question in QUESTIONS.items():
        if key not in answers:
            raise InputError(f"no line starts with '{question.label}:'; add it, with its answer")
    if marked and marked != [words(answers["access"])]:
        raise InputError(
            f"there is a mark beside {' and '.join(map(repr, marked))}; take it out, and write "
            f"your choice after '{QUESTIONS['access'].label}:'"
        )
    return {key: one_line(answer) for key, answer in answers.items()}


def _listed_choice(line: str) -> str | None:
    """The choice of access that a line of the form's own list explains."""
    listed = (c for c, about in ACCESS.items() if c in words(line) and words(about) in words(line))
    return next(listed, None)


def _is_marked(line: str, choice: str) -> bool:
    return one_line(line).lstrip("# ") != f"{choice} {ACCESS[choice]}"


def parse_date(text: str) -> datetime.date:
    """Any spelling that can mean only one day."""
    from dateutil.parser import parse

    orders = [False] if re.match(r"\d{4}", text) else [False, True]
    try:  # a missing day or month shows as a difference between the two defaults
        days = {
            parse(text, default=default, dayfirst=first, ignoretz=True).date()
            for first in orders
            for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2000, 3, 3))
        }
    except (ValueError, OverflowError):
        days = set()
    if len(days) != 1 or str(min(days).year) not in text:
        raise InputError(
            f"the date {text!r} is not clear; write year-month-day, like this: 2026-03-25"
        )
    return days.pop()


def one_line(text: str) -> str:
    """Without control characters, or the marks that reorder the text around them."""
    kept = (c for c in text if c.isprintable() or c.isspace() or c in "\u200c\u200d")
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def words(text: str) -> str:
    """Only the words, in lower case: for comparing labels and choices however they were typed."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def _comment(text: str) -> str:
    return textwrap.fill(text, 70, initial_indent="# ", subsequent_indent="# ")
