"""The report as HTML: a timeline under the video, whose marks play the moments to check."""

from html import escape

from signreenactor.review.report import Report, Span, clock

LEAD_IN = 0.5  # seconds played on either side of a span
TITLE = "<title>Check before you share</title>"

STYLE = """
.review { font: 16px/1.45 system-ui, sans-serif; max-width: 512px }
.review video { width: 100%; aspect-ratio: 1; border-radius: 8px; background: #222 }
.review p { margin: .7em 0 }
.review .row { display: flex; align-items: center; gap: .5em; margin: .3em 0 }
.review .row > span { flex: 0 0 5.5em }
.review .line { flex: 1; position: relative; height: 1.5em; border-radius: 4px; background: #8883 }
.review button { cursor: pointer; font: inherit; color: inherit }
.review .line button { position: absolute; top: 0; height: 100%; min-width: 6px; padding: 0;
  margin-left: -3px; border: 0; border-radius: 3px; background: #d55e00 }
.review .moments { display: grid; gap: .3em; margin: .7em 0; max-height: 16em; overflow: auto }
.review .moments button { padding: .55em .8em; border: 1px solid #888; border-radius: 6px;
  background: none; text-align: left }
"""
# Finds the player nearest to the button, and plays one span at half speed.
PLAY = (
    "let around = this; while (!around.querySelector('video')) around = around.parentNode;"
    "const video = around.querySelector('video'), span = this.dataset;"
    "video.currentTime = span.start; video.playbackRate = 0.5; video.play();"
    "video.onpause = video.onended = () => { video.ontimeupdate = null; video.playbackRate = 1 };"
    "video.ontimeupdate = () => { if (video.currentTime >= span.end) video.pause() }"
)


def fragment(report: Report, video_url: str | None = None) -> str:
    """With a player if there is a URL; otherwise the marks play the nearest video on the page."""
    parts = [f'<video src="{escape(video_url)}" controls playsinline></video>'] if video_url else []
    parts.append(f"<p><strong>{escape(report.headline)}</strong></p>")
    if report.spans:
        names = sorted({span.subject for span in report.spans})
        parts += [_timeline(report, name) for name in names]
        moments = "".join(_button(span, f"&#9654;&#xFE0E; {span}") for span in report.spans)
        parts.append(f'<div class="moments">{moments}</div>')
        parts.append("<p>Press a moment to see it slowly. Is the sign still right?</p>")
    parts += [f"<p>{escape(line)}</p>" for line in (*report.notes, *report.cautions)]
    parts.append("<p>People who know a signer well may still recognise how they sign.</p>")
    return f'<style>{STYLE}</style><div class="review">{"".join(parts)}</div>'


def document(report: Report, video_url: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta name="color-scheme" content="light dark">{TITLE}'
        '<body style="max-width: 512px; margin: 1em auto; padding: 0 1em">'
        f"{fragment(report, video_url)}</body></html>\n"
    )


def is_document(head: bytes) -> bool:
    return TITLE.encode() in head


def _timeline(report: Report, subject: str) -> str:
    marks = [
        _button(
            span,
            "",
            f"left: {span.start / report.duration:.2%}; "
            f"width: {(span.end - span.start) / report.duration:.2%}",
        )
        for span in report.spans
        if span.subject == subject
    ]
    line = f'<div class="line" title="0:00 to {clock(report.duration)}">{"".join(marks)}</div>'
    return f'<div class="row"><span>{escape(subject.capitalize())}</span>{line}</div>'


def _button(span: Span, content: str, style: str = "") -> str:
    return (
        f'<button type="button" aria-label="Play {span}" style="{style}" onclick="{escape(PLAY)}" '
        f'data-start="{max(span.start - LEAD_IN, 0):.2f}" data-end="{span.end + LEAD_IN:.2f}">'
        f"{content}</button>"
    )
