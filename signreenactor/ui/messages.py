"""The page's messages as HTML. Whatever they are given stays text."""

from html import escape

# The library's names for its stages, in plainer words.
STAGES = {
    "Tracking": "Reading the signs",
    "Drawing": "Drawing the new signer",
    "Cropping": "Cutting out the signer",
    "Fitting": "Copying the face, hair and clothes",
    "Gathering": "Choosing good pictures",
    "Training": "Learning how the signer looks",
}


def hint(text: str) -> str:
    return f'<p class="message hint">{escape(text)}</p>'


def done(text: str) -> str:
    return f'<p class="message done" role="status">{escape(text)}</p>'


def problem(text: str) -> str:
    return f'<p class="message problem" role="alert">{escape(text)}</p>'


def working(stage: str, share: float | None = None) -> str:
    value, percent = ("", "") if share is None else (f' value="{share:.2f}"', f" {share:.0%}")
    words = escape(STAGES.get(stage, stage))
    return f'<label class="message working">{words}…{percent}<progress{value}></progress></label>'


def caution(text: str) -> str:
    return f'<p class="message caution">{escape(text)}</p>'


def listing(text: str) -> str:
    return f'<pre class="listing" tabindex="0">{escape(text)}</pre>'


def step(number: int, title: str) -> str:
    return f'<h2 class="step"><span>{number}</span>{escape(title)}</h2>'
