"""What the Identity tab says of a changed clip: only an independent judge's figures."""

from html import escape

from signreenactor.identity.applied import Applied
from signreenactor.identity.verdict import Verdict
from signreenactor.ui import messages

MOST_BARS = 8
STEERED = (
    '"Move like a signer" hides nobody. The body and most of the movement are still the first '
    "signer's."
)
WHAT_STAYS = (
    "This is not a promise that nobody will know who it is. The signs, their timing and some of "
    "the manner stay. People who know the signer may guess better than the computer."
)
NO_VERDICT = (
    "The computer cannot say who is signing here. It can judge only the clips of a corpus that "
    "it has been given, with several signs from each signer."
)


def report(applied: Applied, toward: str | None) -> str:
    """`toward` is None if the clip was anonymised."""
    parts = [messages.caution(STEERED if toward else WHAT_STAYS)]
    if verdict := applied.verdict:
        parts += [_chances(verdict, toward), messages.caption(_over_the_corpus(verdict))]
    else:
        parts.append(messages.hint(NO_VERDICT))
    if applied.dropped:
        names = ", ".join(applied.dropped)
        parts.append(messages.caution(f"Left empty, because they cannot be hidden: {names}."))
    return "".join(parts)


def _over_the_corpus(verdict: Verdict) -> str:
    after = verdict.named_after
    return (
        f"Over all the clips, this judge names the signer in {verdict.named_before:.0%}"
        + ("" if after is None else f" before and {after:.0%} after")
        + f". A guess would be right in {verdict.chance:.0%}."
    )


def _chances(verdict: Verdict, toward: str | None) -> str:
    """A table of bars: the true signer, the chosen one and the likeliest, in the model's order."""
    before, after, first = verdict.before, verdict.after, (verdict.signer, toward)
    ranked = sorted(before, key=lambda name: (name not in first, -max(before[name], after[name])))
    rows = "".join(
        f'<tr><th scope="row">{escape(name)}{" (true)" * (name == verdict.signer)}</th>'
        f"{_bar(before[name])}{_bar(after[name])}</tr>"
        for name in before
        if name in ranked[:MOST_BARS]
    )
    head = '<td></td><th scope="col">Before</th><th scope="col">After</th>'
    caption = "The guess of a second computer judge, which the change was not aimed at"
    return f'<table id="chances"><caption>{caption}</caption><tr>{head}</tr>{rows}</table>'


def _bar(chance: float) -> str:
    return f'<td><div class="bar" style="--share: {chance:.1%}">{chance:.0%}</div></td>'
