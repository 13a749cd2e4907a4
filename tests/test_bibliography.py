"""The manual and the source cite only what is in the bibliography, and as it is there."""

import re
from pathlib import Path

import pytest

from rocwise import bibliography
from rocwise.bibliography import Cited, Reference, references_of

ROOT = Path(__file__).parent.parent
WORKS = {name: each for name, each in vars(bibliography).items() if isinstance(each, Reference)}
FILES = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("src/rocwise/**/*.py")]
# A name, or "and others", before a year in brackets or after a comma within them.
CITATION = re.compile(
    r"(?P<name>[A-Z][\w'-]*[a-z]|others)(?:'s|')?(?: \(|, )(?P<year>(?:19|20)\d\d)[);]"
    r"(?:, (?P<source>[A-Z][^.(),]*?) (?P<volume>\d+), (?P<page>\w+))?"
)
# Who collected a data set is a credit, not a method's source.
CREDITS = {"Street", "Mangasarian"}


def flat(path):
    return " ".join(path.read_text("utf-8").replace("#", " ").split())


def is_cited_by(match, work):
    surnames = [name.rsplit(" ", 1)[0].split()[-1] for name in work.authors.split(", ")]
    lead_in = match.string[max(match.start() - 100, 0) : match.end("name")]
    is_named = match["name"].removesuffix("'s") in (*surnames, "others") and surnames[0] in lead_in
    is_placed = match["source"] is None or (
        letters(match["source"])
        in (letters(work.source), letters(re.sub("[a-z]", "", work.source)))
        and match.group("volume", "page") == (work.volume, work.pages.split("-")[0])
    )
    return is_named and int(match["year"]) == work.year and is_placed


def letters(source):
    return re.sub(r"^The |\W", "", source)


def strangers(text):
    return [
        match[0]
        for match in CITATION.finditer(text)
        if match["name"] not in CREDITS
        and not any(is_cited_by(match, each) for each in WORKS.values())
    ]


def test_every_citation_is_in_the_bibliography():
    assert sum(len(CITATION.findall(flat(path))) for path in FILES) > 80
    assert [
        (str(path.relative_to(ROOT)), each) for path in FILES for each in strangers(flat(path))
    ] == []


@pytest.mark.parametrize(
    "text",
    [
        "Youden (1951)",
        "Smith and Begg (1996)",
        "Hanley and McNeil (1982), Radiology 143, 92.",
        "Wilson's (1927), Biometrics 22, 209",
    ],
)
def test_a_wrong_citation_is_noticed(text):
    assert strangers(text)


def test_every_entry_is_cited():
    texts = [flat(path) for path in FILES if path.stem not in ("bibliography", "references")]
    keys = {key for text in texts for key in re.findall(r"\b[A-Z_]+_\d{4}\b", text)}
    found = [match for text in texts for match in CITATION.finditer(text)]
    unused = [
        key
        for key, work in WORKS.items()
        if key not in keys and not any(is_cited_by(match, work) for match in found)
    ]
    assert unused == []


def test_the_manual_lists_the_bibliography():
    listed = re.findall(
        "^- (.*)", (ROOT / "docs/reference/references.md").read_text("utf-8"), re.MULTILINE
    )
    assert sorted(line.replace("`", "") for line in listed) == sorted(
        w.text for w in WORKS.values()
    )


def test_a_key_gives_its_entry_s_first_author_and_year():
    for key, work in WORKS.items():
        assert key.startswith(work.authors.split()[0].upper())
        assert key.endswith(str(work.year))


def test_only_the_code_can_cite():
    cited = Cited(Cited("A [1].", bibliography.HOLM_1979), bibliography.ZOU_2008)
    assert references_of(cited) == (bibliography.HOLM_1979, bibliography.ZOU_2008)
    assert references_of("".join([cited, " "])) == references_of("HOLM_1979 [1]") == ()
