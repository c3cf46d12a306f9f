import re
import shutil
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pympi
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signreenactor.errors import InputError
from signreenactor.media.elan import AnnotationIndex, Annotations
from signreenactor.pseudonyms import Pseudonyms

STORY = Path(__file__).parent / "data" / "story.eaf"
VIDEO = Path("story.mp4")


def carried(source, folder, tiers=(), cut=None):
    annotations = Annotations(source, VIDEO)
    spans = annotations.marked(tiers)
    annotations.redact(spans)
    annotations.scrub(Pseudonyms(AnnotationIndex([], [source]).people))
    if cut:
        annotations.cut(*cut, trimmed=True)
    (folder / "out.eaf").write_bytes(annotations.linked_to("new.mp4"))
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


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("head in profile: looks left/right", None),
        ("open/closed; see file: notes, 1/2 of A/B", None),
        (r"A:/B, ~/ and work/home/school \\o/ two\\lines", None),
        ("see /Users/tq/My corpus/a.mp4 left/right", "see a.mp4 left/right"),
        (r"C:\Users\tq\a.mp4, up/down; \\server\tq\b.wav", "a.mp4, up/down; b.wav"),
        ("kept in /home/tq", "kept in "),
        ("https://tq:x@example.org/~tq/Zo%C3%AB", "https://example.org/P1"),
    ],
)
def test_only_paths_lose_their_folders(tmp_path, text, wanted):
    path, _ = carried(changed(tmp_path, ">HELLO<", f">{text}<"), tmp_path)
    assert values(path)[0] == (wanted or text)


def test_a_name_with_one_annotation_for_each_letter_goes(tmp_path):
    text = STORY.read_text("utf-8")
    for gloss, letter in {"HELLO": "Z", "NS:HIDDENTOWN": "O", "SAMPLER &amp; 手話": "E"}.items():
        text = text.replace(f">{gloss}<", f">{letter}<")
    (tmp_path / "in.eaf").write_text(text, "utf-8")
    assert values(carried(tmp_path / "in.eaf", tmp_path)[0])[:3] == ["P1"] * 3


def test_identifiers_lose_names_and_keep_their_references(tmp_path):
    text = STORY.read_text("utf-8").replace('"e1"', '"Zoe_Sample"').replace('"und"', '"zoe-sign"')
    more = """<LEXICON_REF LEX_REF_ID="lr1" LEXICON_ID="/srv/tq/Zoe.lift"/>
        <REF_LINK_SET LINK_SET_ID="Zoe" LINK_SET_NAME="by Quill" CV_REF="signs">
        <CROSS_REF_LINK REF_LINK_ID="l1" REF1="a1" REF2="a3">Sample</CROSS_REF_LINK>
        <GROUP_REF_LINK REF_LINK_ID="l2" REFS="a1 a2">Hiddentown</GROUP_REF_LINK></REF_LINK_SET>
        <EXTERNAL_REF EXT_REF_ID="er3" TYPE="resource_url" VALUE="https://example.org/hiddentown"/>
        <LICENSE>CC BY Testa Quill</LICENSE></ANNOTATION_DOCUMENT>"""
    text = text.replace("</ANNOTATION_DOCUMENT>", more).replace('F="e2"', 'F="e2" EXT_REF="er3"')
    (tmp_path / "in.eaf").write_text(text, "utf-8")
    text = carried(tmp_path / "in.eaf", tmp_path, ["private"])[0].read_text("utf-8")
    assert not re.search('(?i)zoe|sample[<"]|town|tq|by quill', text)
    assert 'CVE_REF="P1"' in text and 'CVE_ID="P1"' in text and 'LEXICON_ID="P1.lift"' in text
    assert "CC BY Testa Quill" in text and 'REF2="a3"' in text


@pytest.mark.parametrize(
    ("cut", "origin", "wanted"),
    [
        ((0, 0.2), "40", [(0, 80, "HELLO"), (80, 160, "NS:HIDDENTOWN")]),
        ((0.02, 0.1), "20", [(0, 60, "HELLO")]),
        ((0.2, 9), None, [(0, 40, "NS:HIDDENTOWN"), (40, 200, "SAMPLER & 手話")]),
    ],
)
def test_a_cut_keeps_annotations_in_step_and_drops_the_rest(tmp_path, cut, origin, wanted):
    path, _ = carried(STORY, tmp_path, cut=cut)
    eaf = pympi.Eaf(str(path))
    assert eaf.get_annotation_data_for_tier("gloss@P1") == wanted
    assert eaf.media_descriptors[0].get("TIME_ORIGIN") == origin
    assert (b"HIDDENTOWN" in path.read_bytes()) == (len(wanted) == 2)


def test_a_file_name_that_is_not_utf_8_is_well_formed():
    content = Annotations(STORY, VIDEO).linked_to("caf\udce9\x01.mp4")
    assert ElementTree.fromstring(content)[0][0].get("RELATIVE_MEDIA_URL") == "./caf%E9%01.mp4"


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ("Session.mov session.EAF", {"Session.mov": "session.EAF"}),
        ("side.mp4 other.mp4 b.eaf a.eaf", {"side.mp4": "a.eaf b.eaf", "other.mp4": ""}),
        (
            "story.mp4 story.eaf b.mp4 b.eaf a.eaf",
            {"story.mp4": "story.eaf a.eaf", "b.mp4": "b.eaf"},
        ),
        ("v/a.mp4 e/a.eaf e/b.eaf", {"v/a.mp4": "e/a.eaf"}),
        ("1/v/a.mp4 1/e/a.eaf 2/v/a.mp4", {"1/v/a.mp4": "1/e/a.eaf", "2/v/a.mp4": ""}),
        ("1/a.mp4 2/a.mp4 e/a.eaf", {"1/a.mp4": "", "2/a.mp4": ""}),
        ("1/a.mp4 2/a.mp4 2/a.eaf", {"1/a.mp4": "", "2/a.mp4": "2/a.eaf"}),
    ],
)
def test_they_are_found_by_name_or_by_their_links(tmp_path, files, wanted):
    for name in files.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(STORY, tmp_path / name)
    index = AnnotationIndex([tmp_path / v for v in wanted], [tmp_path / n for n in files.split()])
    for video, names in wanted.items():
        assert index.of(tmp_path / video) == tuple(tmp_path / name for name in names.split())


def test_one_video_finds_its_file_in_a_folder_for_annotations(tmp_path):
    for folder in ("ELAN", "elsewhere"):
        (tmp_path / folder).mkdir()
        shutil.copy(STORY, tmp_path / folder)
    video = tmp_path / "VIDEOS/story.mp4"
    assert AnnotationIndex([video]).of(video) == (tmp_path / "ELAN/story.eaf",)
