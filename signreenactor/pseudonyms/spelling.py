"""The forms under which two spellings of a word are the same."""

import unicodedata
from functools import lru_cache

import regex
from anyascii import anyascii

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
UNSPACED = regex.compile(f"{_UNSPACED}+")  # scripts in which no space sets a name off
LETTER = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}]"
WORD = regex.compile(f"(?V1){LETTER}+")
CAMEL_CASE = regex.compile(r"(?:\p{Lu}\p{M}*)+(?![\p{Ll}\p{M}])|\p{Lu}?\P{Lu}+")
DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "đ": "dj"})
# Where systems of romanisation differ, in order.
ROMANISATIONS = [
    ("dzh|zh", "j"),
    ("t?s?ch|tsh", "h"),
    ("x", "ks"),
    ("ph", "f"),
    ("(?<=[kt])h|h$", ""),
    ("[cq]", "k"),
    ("w", "v"),
    ("[jy]", "i"),
    ("ou|oo|(?<=[^aeiou])iu", "u"),
    ("^ie", "e"),
    ("(?<=[dt])er$", "r"),
    (r"(.)\1+", r"\1"),
]
WITHOUT_VOWELS = ("ARABIC", "HEBREW")
CLITICS = "ובלמשوبلفك"  # "and", "to" and the like, which those scripts join to the next word
# Possessives and cases in Germanic, Slavic, Finnic and Turkic languages and in Hungarian.
ENDINGS = regex.compile(
    "s|e[ns]|ens|y?[aeiuy]|iej?|[oe][mijy]u?|[iy]m|o[vw][aeiy]|[eo]go|[eo]mu|i?n|ll[ae]|lta|s[st]a"
    "|n[ae]k|v[ae]l|n[iu]n"
)


def readable(text: str) -> str:
    """Takes a file name's bytes that are not UTF-8 for Latin-1. The length stays."""
    return regex.sub("[\udc80-\udcff]", lambda byte: chr(ord(byte[0]) - 0xDC00), text)


@lru_cache(1 << 16)
def plain(word: str) -> str:
    """In lower-case ASCII letters and digits."""
    return regex.sub("[^a-z0-9]", "", anyascii(unicodedata.normalize("NFC", word)).lower())


def forms(word: str) -> set[str]:
    """Müller, MUELLER and Muller have one in common."""
    simple = plain(word)
    spelt_out = plain(unicodedata.normalize("NFC", word).lower().translate(DIGRAPHS))
    contracted = regex.sub("(?<=.[aou])e(?=..)", "", simple)
    return {simple, spelt_out, contracted if len(simple) > 4 else simple}


@lru_cache(1 << 16)
def sound(word: str) -> str:
    """What Yuliya, Julia and Юлия have in common."""
    text = plain(word)
    for pattern, replacement in ROMANISATIONS:
        text = regex.sub(pattern, replacement, text)
    return text


def consonants(word: str) -> str:
    return regex.sub("[aeiouv]", "", sound(word))


def script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]


def stems(word: str) -> set[str]:
    """What the word would be without a possessive or case ending."""
    cuts = (cut for cut in range(3, len(word)) if ENDINGS.fullmatch(plain(word[cut:])))
    return {word[:cut] for cut in cuts}
