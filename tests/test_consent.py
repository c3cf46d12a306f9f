"""The consent form as people fill it in, the record, and the card that shows it."""

import json
import shutil
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from signreenactor.cli import main
from signreenactor.errors import InputError
from signreenactor.target.card import TEMPLATE, card_text
from signreenactor.target.consent import (
    PersonConsent,
    consent_from,
    read_consent,
    read_form,
    write_consent,
)
from signreenactor.target.form import form_text
from signreenactor.target.store import BUILT_IN, targets

ANSWERS = {
    "name": "Zoë Example",
    "date": "2025-03-25",
    "uses": "Teaching: yes. No adverts #ever",
    "licence": "CC BY-NC 4.0",
    "withdraw": "Write to zoe@example.org",
    "access": "with terms",
    "agree": "yes",
}
CONSENT = PersonConsent(**{key: text for key, text in ANSWERS.items() if key != "agree"})
FORM, DIGEST = form_text(ANSWERS), "ab" * 32


@pytest.fixture
def saved(tmp_path):
    def save(content: str | bytes) -> Path:
        path = tmp_path / "form.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def trained(tmp_path):
    folder = tmp_path / "trained"
    folder.mkdir()
    shutil.copy(BUILT_IN / "navy" / "config.json", folder)
    (folder / "footage.sha256").write_text(DIGEST + "\n")
    return folder


@pytest.mark.parametrize(
    "text",
    [
        FORM,
        "\ufeff" + FORM.replace("\n", "\r\n"),
        FORM.replace("\n", "\r"),
        FORM.replace(": ", "\u00a0:\t").replace("Teaching\u00a0:\t", "Teaching: "),
        FORM.replace("Name: ", "  NAME：").replace("Licence", "license"),
        FORM.replace("Name: ", "Name:\n\n").replace("yes. No", "yes.\n  No"),
        FORM.replace("ë", "e\u0308"),
        FORM.replace("I agree: yes", "I agree: YES.").replace(": with terms", ': "With-Terms"'),
        "Our project's form\n\n" + FORM,
        *(
            FORM.replace("2025-03-25", date)
            for date in ("25 March 2025", "Mar 25th, 2025", "25.3.2025", "3/25/2025", "2025/3/25")
        ),
        json.dumps({"kind": "person"} | vars(CONSENT)),
    ],
    ids=lambda _: "",
)
def test_a_form_reads_the_same_however_it_was_typed(saved, text):
    assert read_form(saved(text)) == CONSENT


def test_an_empty_licence_allows_only_the_stated_uses():
    consent = consent_from(ANSWERS | {"licence": "", "date": "2025-01-02"})
    assert (consent.licence, consent.date) == ("Only the stated uses", "2025-01-02")


@pytest.mark.parametrize("answer", ["", "anyone"])
@pytest.mark.parametrize(
    "line", ["# X {}", "#x{}", "X {}", "# [x] {}", "# ✓ {}", "#   {} <-- this", "-> #   {}"]
)
def test_a_mark_beside_a_choice_is_never_overruled(saved, line, answer):
    choice = "nobody      It does not go online."
    text = form_text(ANSWERS | {"access": answer}).replace(f"#   {choice}", line.format(choice))
    with pytest.raises(InputError, match="a mark beside 'nobody'"):
        read_form(saved(text))
    agreeing = text.replace(f"download: {answer}", "download: Nobody")
    assert read_form(saved(agreeing)) == replace(CONSENT, access="nobody")


def test_a_record_of_an_earlier_release_opens_whole(trained):
    (trained / "consent.json").write_text(
        '{"kind": "person", "name": "Zoë", "date": "2025-03-25", "uses": "Teaching", "licence": '
        '"Only the stated uses", "withdraw": "Ask", "access": "on request", "footage_sha256": '
        f'"{DIGEST}"}}',
        "utf-8",
    )
    assert read_consent(trained) == PersonConsent(
        "Zoë", "2025-03-25", "Teaching", "Only the stated uses", "Ask", "on request", DIGEST
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (form_text(), "'Name' has no answer"),
        (form_text(ANSWERS | {"agree": ""}), "'I agree' has no answer"),
        (form_text(ANSWERS | {"access": ""}), "'Who may download' has no answer"),
        (json.dumps({"kind": "person"} | vars(CONSENT) | {"access": ""}), "has no answer"),
        (form_text(ANSWERS | {"agree": "no"}), "only the actor's yes"),
        (form_text(ANSWERS | {"agree": "yes, but not online"}), "only the actor's yes"),
        (form_text(ANSWERS | {"date": "01/02/2025"}), "'01/02/2025' is not clear"),
        (form_text(ANSWERS | {"date": "March 2025"}), "not clear"),
        (form_text(ANSWERS | {"date": "25-03-24"}), "not clear"),
        (form_text(ANSWERS | {"date": "2999-01-01"}), "in the future"),
        (form_text(ANSWERS | {"access": "anyone I like"}), "write one of: nobody, on request"),
        (form_text(ANSWERS | {"uses": "x" * 3000}), "'Uses' is over 2000"),
        (FORM.replace("Who may download:", "Who may downlod:"), "no line starts with 'Who may"),
        (FORM + "Name: Another\n", "answers 'Name' again"),
        (FORM.encode("cp1252"), "UTF-8"),
        (FORM.encode("utf-16"), "UTF-8"),
        ("{\\rtf1\\ansi " + FORM, "rich text"),
        (FORM * 100, "over 100 kB"),
        ("A shopping list", "not a consent form"),
        ('{"kind": "person", "name": "Z"}', "missing or unknown fields .date, uses"),
        (json.dumps({"kind": "person", "until": "2030"} | vars(CONSENT)), "fields .until"),
        (json.dumps({"kind": "person"} | vars(CONSENT) | {"name": 7}), "'name' is not text"),
        ('{"kind": "synthetic", "statement": "a", "licence": "b", "assets": []}', "incomplete"),
        ('{"kind": ', "not valid JSON"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_doubtful_form_is_refused_with_its_cause(saved, content, message):
    with pytest.raises(InputError, match=f"form.txt: .*{message}"):
        read_form(saved(content))


def test_an_answer_cannot_answer_another_question(saved):
    text = form_text(ANSWERS | {"uses": "Teaching\nWho may download: anyone"})
    assert read_form(saved(text)).access == "with terms"


def test_a_blank_form_is_filled_in_and_added_to_a_trained_folder(trained, tmp_path, capsys):
    form = tmp_path / "blank.txt"
    assert main(["consent", "--blank", str(form)]) == 0
    assert form.read_text("utf-8-sig") == form_text()
    form.write_text(FORM, "utf-8")
    assert main(["consent", "--blank", str(form)]) == 1
    assert "No consent is recorded" in card_text(trained)
    assert main(["consent", str(trained), str(form)]) == 0
    assert vars(read_consent(trained)) == vars(CONSENT) | {"footage_sha256": DIGEST}
    assert "Zoë Example" in (trained / "README.md").read_text("utf-8")

    form.write_text(form_text(ANSWERS | {"access": "nobody"}), "utf-8")
    assert main(["consent", str(trained), str(form)]) == 1
    assert "already has a consent record" in capsys.readouterr().err
    assert main(["consent", str(trained), str(form), "--overwrite"]) == 0
    assert read_consent(trained).access == "nobody"


def test_the_card_has_the_terms_and_the_figures(trained):
    write_consent(trained, CONSENT, DIGEST)
    figures = {"face_psnr": 27.123456, "flicker": None}
    (trained / "evaluation.json").write_text(json.dumps({"frames": 1200, "figures": figures}))
    card = ModelCard(card_text(trained, "zoe/signer"))
    assert (card.data.license, card.data.pipeline_tag) == ("cc-by-nc-4.0", "video-to-video")
    assert CONSENT.uses in card.data.extra_gated_prompt
    assert [(r.metric_type, r.metric_value) for r in card.data.eval_results] == [
        ("face_psnr", 27.1235)
    ]
    for words in ("1,200 frames", "27.12", "attestation", "cannot be recalled", "zoe/signer"):
        assert words in card.text
    (trained / "evaluation.json").write_text('{"frames": 3, "figures": {"psnr": "high"}}')
    with pytest.raises(InputError, match="evaluation.json"):
        card_text(trained)


class Shown(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(MarkdownIt().enable(["table", "strikethrough"]).render(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, text):
        self.texts.append(text.strip())


def test_what_people_type_stays_text_in_the_card(trained):
    write_consent(trained, CONSENT, DIGEST)
    plain = ModelCard(card_text(trained))
    typed = "a | b\n---\ngated: false\n<b>c</b> ![d](e.png) *f* `g` ~~h~~ &amp; $title \\| \\"
    answers = ANSWERS | dict.fromkeys(["name", "uses", "licence", "withdraw"], typed)
    write_consent(trained, consent_from(answers), DIGEST, overwrite=True)
    config = json.loads((trained / "config.json").read_text()) | {"description": typed}
    (trained / "config.json").write_text(json.dumps(config))
    card, flat = ModelCard(card_text(trained)), " ".join(typed.split())
    assert card.data.to_dict().keys() == plain.data.to_dict().keys() | {"license_name"}
    assert (card.data.description, card.data.license) == (flat, "other")
    assert Shown(card.text).tags == Shown(plain.text).tags
    assert Shown(card.text).texts.count(flat) == 5
    assert Shown(card.data.extra_gated_prompt).tags == ["p"]


def test_model_cards_holds_the_template_and_current_cards():
    cards = Path(__file__).parents[1] / "model_cards"
    assert (cards / "template.md").samefile(TEMPLATE)
    for info in targets():
        made = card_text(BUILT_IN / info.name, info.name)
        assert (cards / f"{info.name}.md").read_text("utf-8") == made
