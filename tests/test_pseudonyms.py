import pickle
import unicodedata

import pytest

from signreenactor.pseudonyms import Person, Pseudonyms, Role


def listed(*listings):
    return Pseudonyms(map(Person, listings))


@pytest.mark.parametrize(
    ("listing", "text", "wanted"),
    [
        ("José Müller", "fs-JOSE MUELLER; Muller; Мюллер", "fs-P1; P1; P1"),
        ("José Müller", "Josés Bruder, Müllers Haus, JOSÉ'S", "P1 Bruder, P1 Haus, P1'S"),
        ("José Müller", "J-O-S-É and j.o.s.e", "P1 and P1"),
        ("José Müller", unicodedata.normalize("NFD", "café José"), "cafe\u0301 P1"),
        ("Jose Mueller", "Müller, ＪＯＳＥ", "P1"),
        ("Li Wu", "Wu says hello to Li", "P1 says hello to P1"),
        ("İpek Işık", "IŞIK / ipek / İpek'in", "P1 / P1 / P1'in"),
        ("Anna Groß", "NS-GROSS AnnaGroß", "NS-P1"),
        ("王小明", "小明去学校，王老师也去", "P1去学校，P1也去"),
        ("王小明", "Wang Xiaoming; Xiao Ming", "P1; P1"),
        ("Wang Xiaoming", "我是王小明", "我是P1"),
        ("山田 太郎", "山田太郎と山田", "P1とP1"),
        ("Yuki Tanaka", "タナカです", "P1です"),
        ("김민수", "민수는", "P1는"),
        ("Юлия Петрова", "Julia видела Петрову и Юлию", "P1 видела P1 и P1"),
        ("Sergei Ivanov", "с Сергеем, у Иванова", "с P1, у P1"),
        ("Γιώργος Νικολάου", "ΓΙΩΡΓΟΣ, ο Giorgos", "P1, ο P1"),
        ("محمد", "Mohammed; محمد", "P1; P1"),
        ("प्रिया शर्मा", "यह प्रिया है", "यह P1 है"),
        ("Jane Doe", "jane.doe@example.org, jdoe; janedoe", "P1@example.org, P1; P1"),
        ("Doe, Jane", "I saw jane", "I saw P1"),
        ("Mother (Jane)", "MOTHER JANE", "MOTHER P1"),
        ("Jane Doe, 34, Berlin", "JANE BERLIN", "P1 BERLIN"),
        ("Jan van der Berg", "der Hund von van der Berg", "der Hund von P1"),
        ("Seán O'Brien", "OBRIEN; O'Brien", "P1; P1"),
        ("Will Long", "Will said that I met Long", "P1 said that I met P1"),
        ("Will Long", "fs-WILL WILL GO; will long", "fs-P1 WILL GO; P1"),
        ("Mark Hand", "Mr Hand and Mark's hand", "Mr P1 and P1's hand"),
        ("Matti Virtanen", "Annoin sen Mattille", "Annoin sen P1"),
        ("Ben Visser", "BEN; ik ben er", "P1; ik ben er"),
        ("Anna Kowalska", "dom Anny i pani Kowalskiej", "dom P1 i pani P1"),
        ("שרה כהן", "ושרה; Sarah Cohen", "P1; P1"),
        ("Al Du", "Al met Du", "P1 met P1"),
        ("S001", "S001 and S0012", "P1 and S0012"),
    ],
)
def test_a_name_goes_in_any_spelling(listing, text, wanted):
    assert listed(listing).in_text(text) == wanted


@pytest.mark.parametrize(
    ("listing", "text"),
    [
        ("Deaf woman, 34, Berlin", "WOMAN BERLIN 34 A deaf woman from Berlin"),
        ("Deaf woman Jane, left-handed, oral", "a Deaf woman, left-handed and oral"),
        ("Signer from Hamburg", "SIGNER FROM HAMBURG"),
        ("ASL Signbank team", "ASL TEAM Signbank"),
        ("Max Planck Institute", "MAX INSTITUTE"),
        ("Anna Long", "It took a long time. Long ago, along the annals. LONG"),
        ("Mark Hand", "to mark the hand; HAND; Discourse markers; Market"),
        ("Will Young", "Will you come? I will. WILL GO YOUNG"),
        ("Peter Koch", "Der Koch kocht. KOCH"),
        ("Jane Doe", "She does. Does he? DOES Janet do"),
        ("Li Wu", "礼物 list, lit, li"),
        ("Tom Vera", "в том доме. Very tomato"),
        ("Ben Tran", "Translation: bend, been, bent"),
        ("王小明", "国王小心 王 明天"),
        ("Young boy", "Young people and a young boy"),
        ("Rose Brown", "a brown rose"),
        ("B1", "B1 handshape"),
        ("A", "A a"),
    ],
)
def test_text_that_names_nobody_stays(listing, text):
    assert listed(listing).in_text(text) == text


@pytest.mark.parametrize(
    ("listing", "label", "wanted"),
    [
        ("Jane Doe", "Jane Doe/Jane_Doe_2024-03-05", "P1/P1_2024-03-05"),
        ("Jane Doe", "janegloss/DOE01/storyJane/JDoe", "P1gloss/P1_01/storyP1/P1"),
        ("José", "Jos\udce9 caf\udce9", "P1 caf\udce9"),
        ("Mark Hand", "mark_RH Right Hand Handshape markers", "P1_RH Right Hand Handshape markers"),
        ("Li Tran", "li-Translation", "P1-Translation"),
        ("S1", "S1_gloss S12", "P1_gloss S12"),
        ("RH", "RH-IDgloss", "RH-IDgloss"),
    ],
)
def test_names_go_from_paths_and_tier_names(listing, label, wanted):
    assert listed(listing).in_label(label) == wanted


def test_each_person_keeps_one_pseudonym():
    people = [Person("Al Roe", Role.ANNOTATOR), *map(Person, ["José Roe", "Roe, Jose", "Eva Roe"])]
    first = Pseudonyms(people)
    assert first.in_text("Eva Roe, José") == "P2, P1" and first.of("Al Roe") == "annotator1"
    later = pickle.loads(pickle.dumps(Pseudonyms(map(Person, ["Ida", "Eva Roe"]), first.given)))
    assert later.in_text("Ida; Eva; Jose") == "P3; P2; P1"
    assert listed("Ida", "P1").in_label("Ida P1") == "P2 P1"
