from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pympi
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signreenactor.errors import InputError
from signreenactor.media.elan import Annotations, find_annotations

STORY = Path(__file__).parent / "data" / "story.eaf"
VIDEO = Path("story.mp4")


def carried(source, folder, tiers=()):
    annotations = Annotations(source, VIDEO)
    spans = annotations.redact(tiers)
    annotations.scrub()
    annotations.write(folder / "out.eaf", "new.mp4")
    return folder / "out.eaf", spans


def changed(folder, old, new, encoding="utf-8"):
    (folder / "in.eaf").write_text(STORY.read_text("utf-8").replace(old, new), encoding)
    return folder / "in.eaf"


def values(path):
    return [value.text for value in ElementTree.parse(path).iter("ANNOTATION_VALUE")]


def test_it_is_relinked_and_aligned_for_another_reader(tmp_path):
    eaf = pympi.Eaf(str(carried(STORY, tmp_path)[0]))
    (link,) = eaf.media_descriptors
    assert (link["RELATIVE_MEDIA_URL"], link["TIME_ORIGIN"]) == ("./new.mp4", "40")
    assert eaf.get_annotation_data_for_tier("gloss@P1") == [
        (0, 80, "HELLO"),
        (80, 200, "NS:HIDDENTOWN"),
        (200, 360, "SAMPLER & 手話"),
    ]
    assert eaf.get_annotation_data_for_tier("translation")[0] == (0, 80, "Hello, I am P1", "HELLO")


def test_no_name_path_or_date_is_left(tmp_path):
    text = carried(STORY, tmp_path)[0].read_text("utf-8")
    secrets = ["zoë", 'sample"', "quill", "inkwell", "users", "corpus", "2019", "5d1f", "story"]
    assert [secret for secret in secrets if secret in text.lower()] == []
    assert "https://example.org/home/signs.ecv" in text and '"signs.ecv"' in text


@pytest.mark.parametrize("tier", ["private", " Private", "letters"])
def test_redaction_blanks_every_tier_in_the_span_and_nothing_else(tmp_path, tier):
    path, spans = carried(STORY, tmp_path, [tier])
    assert spans == [(0.12, 0.24)]
    assert list(filter(None, values(path))) == ["HELLO", "SAMPLER & 手話", "Hello, I am P1"]
    assert "town" not in path.read_text("utf-8").lower()


def test_a_code_for_a_participant_leaves_glosses_alone(tmp_path):
    path, _ = carried(changed(tmp_path, "Zoë Sample", "I"), tmp_path)
    assert "Hello, I am ZOË" in values(path)


def test_tiers_stay_distinct_when_names_are_replaced(tmp_path):
    path, _ = carried(changed(tmp_path, '"letters"', '"gloss@Sample"'), tmp_path)
    assert len(pympi.Eaf(str(path)).get_tier_names()) == 4


@pytest.mark.parametrize(("declared", "encoding"), [("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16")])
def test_other_encodings_give_the_same_file(tmp_path, declared, encoding):
    plain = carried(STORY, tmp_path)[0].read_bytes()
    assert (
        carried(changed(tmp_path, "UTF-8", declared, encoding), tmp_path)[0].read_bytes() == plain
    )


@given(
    st.text(st.characters(categories=["L", "N", "P", "S", "Zs", "Mn"], exclude_characters="/\\"))
)
def test_any_annotation_text_survives(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("eaf")
    path, _ = carried(changed(folder, ">HELLO<", f">{escape(text)}<"), folder)
    assert (values(path)[0] or "") == text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("</ANNOTATION_DOCUMENT>", ""),
        ("ANNOTATION_DOCUMENT", "html"),
        ('TIME_VALUE="80"', 'TIME_VALUE="soon"'),
        ('ANNOTATION_ID="a8" ANNOTATION_REF="a2"', 'ANNOTATION_ID="a8" ANNOTATION_REF="a8"'),
    ],
)
def test_a_broken_file_is_refused(tmp_path, old, new):
    with pytest.raises(InputError, match="in.eaf: not a readable ELAN file"):
        carried(changed(tmp_path, old, new), tmp_path, ["private"])


def test_an_entity_cannot_pull_in_another_file(tmp_path):
    (tmp_path / "other").write_text("private")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]><!--'
    path = changed(tmp_path, "<!--", entity)
    path.write_text(path.read_text("utf-8").replace("HELLO", "&e;"), "utf-8")
    with pytest.raises(InputError, match="not a readable ELAN file"):
        Annotations(path, VIDEO)


def test_it_is_found_by_name_or_by_its_link(tmp_path):
    (tmp_path / "session.EAF").write_bytes(STORY.read_bytes())
    assert find_annotations(tmp_path / "Session.mov") == tmp_path / "session.EAF"
    assert find_annotations(tmp_path / "side.mp4") == tmp_path / "session.EAF"
    assert find_annotations(tmp_path / "other.mp4") is None
    (tmp_path / "copy.eaf").write_bytes(STORY.read_bytes())
    with pytest.raises(InputError, match="several .eaf files link to it"):
        find_annotations(tmp_path / "side.mp4")
