"""Where a text names listed people."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, permutations
from typing import NamedTuple

import regex

from signreenactor.pseudonyms import spelling, words
from signreenactor.pseudonyms.people import CODE, Kind, kind_of, names_in
from signreenactor.pseudonyms.spelling import CAMEL_CASE, UNSPACED, WORD, forms, plain

LONGEST_NAME = 16  # characters, of one that is fingerspelled or in an unspaced script
MOST_PARTS = 6  # of a name, that are looked for joined together
WITHIN_A_NAME = regex.compile(r"[-_.,'’+]?\s?")
FINGERSPELLED = regex.compile(r"(?<![\p{L}\p{M}])(?:\p{L}\p{M}*[-.+_ ]){1,}\p{L}\p{M}*(?!\p{L})")
# How glosses mark fingerspelling and name signs, and what comes before a user's name.
MARKED_BEFORE = regex.compile(
    r"(?ir)(?:(?<!\p{L})(?:fs|ns|sn|namesign|\$?name|\$alpha)\d*[-_:.(]+|[#@~])$"
)
MARKED_AFTER = regex.compile(r"(?i)['’]s\b|@|[-_:(](?:fs|ns|sn)\b")
SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?:;\n])\W*$")
WORD_BEFORE, WORD_AFTER = regex.compile(r"(?r)(\p{L}+)\.? $"), regex.compile(r" (\p{L}+)")
# A user name such as "jdoe" could be an ordinary word if it starts as "along" or "tray" do.
PRONOUNCEABLE = regex.compile("[aeiousy]|.[aeiouyhlrw]")
HONORIFICS = ["{}先生", "{}老师", "{}老師", "{}女士", "{}小姐", "小{}", "老{}", "{}さん", "{}씨"]

Bearers = dict[str, Kind]  # the pseudonyms of those who bear a name


class Mention(NamedTuple):
    start: int
    end: int
    bearers: Bearers


class Finder:
    """Takes each listing to its pseudonym."""

    def __init__(self, pseudonyms: Mapping[str, str]) -> None:
        self._spelt: dict[str, list[tuple[str, Kind, str]]] = defaultdict(list)
        self._foreign: dict[str, list[tuple[str, Kind, str]]] = defaultdict(list)
        self._literal: dict[str, str] = {}
        self._seen: dict[tuple[str, bool], Bearers] = {}
        for listing, pseudonym in pseudonyms.items():
            for code in CODE.findall(listing):
                self._literal.setdefault(code.lower(), pseudonym)
            for name in names_in(unicodedata.normalize("NFC", listing)):
                self._learn(name, pseudonym)

    def mentions(self, text: str, label: bool) -> Iterator[tuple[int, int, str]]:
        """In order. A `label` is the name of a tier or of a file."""
        text = spelling.readable(text)
        found = [
            *self._names(text, label),
            *self._fingerspelled(text),
            *self._unspaced(text),
            *self._codes(text, label),
        ]
        reached = 0
        for start, end, bearers in sorted(found, key=lambda m: (m.start, -m.end)):
            if start >= reached:
                reached = end
                yield start, end, max(bearers, key=bearers.__getitem__)

    def _learn(self, name: list[tuple[str, Kind]], pseudonym: str) -> None:
        parts = [word for word, kind in name if kind > Kind.PARTICLE][:MOST_PARTS]
        whole = "".join(word for word, _ in name)
        spellings = [*name, *((a + b, Kind.NAME) for a, b in permutations(parts, 2))]
        spellings += [(a + b, kind) for (a, _), (b, kind) in pairwise(name) if kind == Kind.NAME]
        if len(name) > 1:
            spellings.append((whole, Kind.NAME))
        for word, _ in name:
            if UNSPACED.match(word):
                spellings += self._learn_unspaced(word, pseudonym)
            elif len(pieces := CAMEL_CASE.findall(word)) > 1:
                spellings += [(p, kind_of(p) if len(p) > 2 else Kind.PARTICLE) for p in pieces]
        if UNSPACED.fullmatch(whole):
            self._learn_unspaced(whole, pseudonym)
        elif len(parts) > 1 and len(account := plain(parts[0][0] + parts[-1])) > 3:
            sure = len(account) > 6 or not PRONOUNCEABLE.match(account)
            spellings.append((account, Kind.NAME if sure else Kind.DESCRIPTION))
        for word, kind in spellings:
            bearer = pseudonym, kind, spelling.script(word)
            for form in forms(word):
                self._spelt[form].append(bearer)
            for form in (spelling.sound(word), spelling.consonants(word).upper()):
                self._foreign[form].append(bearer)

    def _learn_unspaced(self, name: str, pseudonym: str) -> list[tuple[str, Kind]]:
        """A family name of one or two characters comes first. Returns the parts to romanise."""
        literals, parts = [name] * (len(name) > 1), []
        if spelling.script(name) in ("CJK", "HANGUL"):
            literals += [form.format(name[:size]) for form in HONORIFICS for size in (1, 2)]
            if len(name) > 2:
                parts = [name[:-2], name[-2:]]
                literals += [part for part in parts if len(part) > 1]
        for literal in literals:
            self._literal.setdefault(literal, pseudonym)
        syllables = [(syllable, Kind.DESCRIPTION) for syllable in name] if parts else []
        return syllables + [(part, kind_of(plain(part))) for part in parts]

    def _bearers(self, word: str, inflected: bool = False) -> Bearers:
        if (word, inflected) not in self._seen:
            found: Bearers = {}
            for pseudonym, kind in self._inflections(word) if inflected else self._matches(word):
                found[pseudonym] = max(kind, found.get(pseudonym, kind))
            self._seen[word, inflected] = found
        return self._seen[word, inflected]

    def _matches(self, word: str) -> Iterator[tuple[str, Kind]]:
        """In another script a likeness is more often chance, so it takes a capital, or length."""
        own, consonants = spelling.script(word), spelling.consonants(word)
        most = kind_of(word) if len(word) > 2 or not word.islower() else Kind.ORDINARY
        for form in forms(word):
            for pseudonym, kind, script in self._spelt.get(form, ()):
                if script == own:
                    yield pseudonym, kind
                elif not word.islower():
                    yield pseudonym, min(kind, most)
        if word.islower() or len(word) < 3:
            return
        for pseudonym, kind, script in self._foreign.get(spelling.sound(word), ()):
            if script != own:
                yield pseudonym, min(kind, most)
        for pseudonym, kind, script in self._foreign.get(consonants.upper(), ()):
            if script != own and {script, own}.intersection(spelling.WITHOUT_VOWELS):
                sure = len(consonants) > 3 - word.istitle()
                yield pseudonym, min(kind, most if sure else Kind.DESCRIPTION)

    def _inflections(self, word: str) -> Iterator[tuple[str, Kind]]:
        """An s is a possessive anywhere. Other endings make many words, so context must tell."""
        latin = spelling.script(word) == "LATIN"
        if kind_of(word) < Kind.NAME:
            return
        if word[0] in spelling.CLITICS and len(word) > 3:
            yield from self._matches(word[1:])
        for stem in spelling.stems(word):
            if plain(word[len(stem) :]) == "s" and (len(stem) > 3 or word.istitle()):
                yield from self._matches(stem)
            for base in (stem + lost for lost in ["", *("a" if latin else "аяйς")]):
                for pseudonym, kind in self._matches(base):
                    if kind == Kind.NAME and len(base) > 3 and not word.islower():
                        yield pseudonym, Kind.ORDINARY if latin else kind

    def _words(self, text: str, label: bool) -> Iterator[Mention]:
        for word in WORD.finditer(text):
            pieces: Iterable[regex.Match[str]] = [word]
            if not (self._bearers(word[0]) or self._bearers(word[0], True)):
                pieces = CAMEL_CASE.finditer(text, *word.span())
            for piece in pieces:
                bearers = self._bearers(piece[0])
                if not bearers and (not label or piece[0].istitle() or piece[0][-1] in "sS"):
                    bearers = self._bearers(piece[0], True)
                if bearers:
                    yield Mention(piece.start(), piece.end(), bearers)
                elif label:
                    yield from self._run_together(text, *piece.span())

    def _run_together(self, text: str, start: int, end: int) -> Iterator[Mention]:
        """As in "janegloss", but not "translation" for someone called Tran."""
        for cut in range(start + 2, min(end - 1, start + 2 * LONGEST_NAME)):
            for name, rest in permutations([(start, cut), (cut, end)]):
                bearers = self._bearers(text[slice(*name)])
                sure = name[1] - name[0] > 6 or plain(text[slice(*rest)]) in words.DESCRIPTIONS
                if sure and name[1] - name[0] > 2 and Kind.NAME in bearers.values():
                    yield Mention(name[0], name[1], bearers)

    def _names(self, text: str, label: bool) -> Iterator[Mention]:
        """Neighbouring parts of one person's name are one mention."""
        runs: list[list[Mention]] = []
        for word in self._words(text, label):
            run = runs[-1] if runs else []
            if (
                run
                and WITHIN_A_NAME.fullmatch(text, run[-1].end, word.start)
                and set(word.bearers).intersection(*(part.bearers for part in run))
                and plain(text[word.start : word.end]) != plain(text[run[-1].start : run[-1].end])
            ):
                run.append(word)
            else:
                runs.append([word])
        for run in runs:
            shared = [p for p in run[0].bearers if all(p in part.bearers for part in run)]
            bearers = {p: max(part.bearers[p] for part in run) for p in shared}
            parts = [part for part in run if max(part.bearers.values()) > Kind.PARTICLE]
            whole = len(parts) > 1 or len(run) > 2
            if whole and not label and text[run[0].start : run[-1].end].islower():  # a brown rose
                plainly = max(bearers.values()) < Kind.NAME
                whole = not (
                    plainly and _word_before(text, run[0].start) in {*words.ARTICLES, "to"}
                )
            if parts and (whole or _is_name(text, parts[0], label)):
                yield Mention(run[0].start, run[-1].end, bearers)

    def _fingerspelled(self, text: str) -> Iterator[Mention]:
        for spelt in FINGERSPELLED.finditer(text):
            letters = list(WORD.finditer(text, *spelt.span()))
            for first, last in _windows(len(letters)):
                word = "".join(letter[0] for letter in letters[first:last]).upper()
                sure = len(word) > 2 or len(letters) == 2 and " " not in spelt[0]
                if sure and max((bearers := self._bearers(word)).values(), default=0) > 1:
                    yield Mention(letters[first].start(), letters[last - 1].end(), bearers)

    def _unspaced(self, text: str) -> Iterator[Mention]:
        """Two characters that only sound like a name are too often another word."""
        for run in UNSPACED.finditer(text):
            for first, last in _windows(len(run[0])):
                piece = unicodedata.normalize("NFC", run[0][first:last])
                bearers = {self._literal[piece]: Kind.NAME} if piece in self._literal else {}
                if not bearers and len(piece) > 2 and len(plain(piece)) > 4:
                    alike = self._spelt.get(plain(piece), ())
                    bearers = {pseudonym: kind for pseudonym, kind, _ in alike if kind == Kind.NAME}
                if bearers:
                    yield Mention(run.start() + first, run.start() + last, bearers)

    def _codes(self, text: str, label: bool) -> Iterator[Mention]:
        """In annotations, one as short as B1 is more likely a handshape."""
        for code in CODE.finditer(text):
            if (label or len(code[0]) > 2) and (pseudonym := self._literal.get(code[0].lower())):
                yield Mention(code.start(), code.end(), {pseudonym: Kind.NAME})


def _windows(length: int) -> Iterator[tuple[int, int]]:
    for first in range(length):
        for last in range(first + 2, min(first + LONGEST_NAME, length) + 1):
            yield first, last


def _word_before(text: str, start: int) -> str:
    before = WORD_BEFORE.match(text, 0, start)
    return plain(before[1]) if before else ""


def _is_name(text: str, mention: Mention, label: bool) -> bool:
    """Whether one word, with no other part of the name beside it, names its bearer."""
    start, end, bearers = mention
    kind = max(bearers.values())
    if kind == Kind.NAME and (end - start > 2 or not text[start:end].islower()):
        return True
    previous, after = _word_before(text, start), WORD_AFTER.match(text, end)
    if MARKED_BEFORE.match(text, 0, start) or previous in words.TITLES:
        return True
    if kind < Kind.ORDINARY or label:
        return kind >= Kind.ORDINARY
    if not text[start:end].istitle():
        sure = MARKED_AFTER.match(text, end) or plain(text[start:end]) in words.MOSTLY_NAMES
        return text[start:end].isupper() and bool(sure)
    if SENTENCE_START.match(text, 0, start):
        return not (after and plain(after[1]) in words.NOT_AFTER_A_NAME)
    return previous not in words.ARTICLES
