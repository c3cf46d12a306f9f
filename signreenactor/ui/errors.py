"""Any error as a message for the page, which names a control where the library names an option."""

import logging
import re
from html import unescape

import gradio as gr

from signreenactor.errors import InputError
from signreenactor.ui import messages
from signreenactor.ui.visits import root

FAILED = "Something went wrong on our side. Please try again."
REPLACE, NEW_VERSION = "Replace the target or the form in this folder", "Add a new version"
ADD_FORM, OUTPUT, TOKEN = "Only add the form", "Save it in this folder", "Hub token"
EDITS = "Trim, hide a name, add subtitles"
SOUND, TRIM, REDACT = "Keep the sound", "Keep only this part", "Hide these parts"
SHAPE, BACKGROUND, TOP = "Shape", "Background", "Colour of the top"
PERSON = "Who is in the new video"
TWO_PEOPLE, ONE_PERSON = "If two people sign", "It is one person"

# Patterns, and what the page says in their place. The first that matches a phrase wins.
WORDING = {
    r"(?<=on the Hub; choose another name, or )add --overwrite": f'tick "{NEW_VERSION}"',
    r"add --overwrite": f'tick "{REPLACE}", under "More choices",',
    r"choose another -o\b": f'write another folder in "{OUTPUT}"',
    r"log in with `hf auth login`": f'put a token that may do this in "{TOKEN}"',
    r"with `signreenactor consent[^`]*`": f'with "{ADD_FORM}"',
    r"leave out --keep-audio": f'untick "{SOUND}"',
    r"leave out --background": f'leave "{BACKGROUND}" as it is, with no picture',
    r"leave out --top": f'leave "{TOP}" as it is',
    r"use --subtitles": f'give the video, or an .srt file, under "{EDITS}"',
    r"use --person one": f'choose "{ONE_PERSON}" under "{TWO_PEOPLE}"',
    r"leave out --person": f'choose "Both" under "{TWO_PEOPLE}"',
    r"--person\b": f'"{PERSON}"',
    r"--size\b": f'"{SHAPE}"',
    r"--background\b": f'"{BACKGROUND}"',
    r"--top\b": f'"{TOP}"',
    r"--trim\b": f'"{TRIM}"',
    r"--redact\b(?!-)": f'"{REDACT}"',
    r"`signreenactor evaluate --save`": "an evaluation",
    r"unset HF_HUB_OFFLINE": "this page was started in offline mode",
    r",? or set SIGNREENACTOR_VGG[^;]*": "",
    r"set SIGNREENACTOR_VGG to": "replace it with",
    r"add another --seed and --overwrite": f'write another folder in "{OUTPUT}"',
}


def explained(error: Exception) -> str:
    if isinstance(error, InputError):
        return messages.problem(for_the_page(str(error)))
    if isinstance(error, OSError) and error.strerror:  # a full disk, or a folder that is not hers
        place = f"{error.filename}: " if error.filename else ""
        return messages.problem(for_the_page(f"{place}{error.strerror}"))
    if isinstance(error, gr.Error):  # ZeroGPU's, in HTML or Markdown
        text = re.sub(r"<[^>]*>|\[([^\]]*)\]\([^)]*\)", r"\1", str(error.message))
        return messages.problem(unescape(text))
    logging.getLogger(__name__).error("a job failed", exc_info=error)
    return messages.problem(FAILED)


def for_the_page(message: str) -> str:
    """In the page's words, and without the folders in which we keep a visitor's files."""
    ours = rf"{re.escape(str(root()))}(?:[/\\][0-9a-f]{{16,}})+[/\\]?"
    message = re.sub(ours, "", message).removeprefix(": ")
    for pattern, words in WORDING.items():
        message = re.sub(pattern, words, message)
    return message.removesuffix(",")
