"""A study's findings as a paper. It holds the sentences and tables of the other forms, numbered."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Any

from rocwise.bibliography import Reference, references_of
from rocwise.message import FULL_STOP, Lang, Message, Naming, listing, say, sentences
from rocwise.output.document import Block, Bullets, Paragraph, Section
from rocwise.output.office.manuscript import Manuscript, NumberedTable
from rocwise.study.paper.tables import numbered_tables, text_of
from rocwise.study.part import Exhibit
from rocwise.study.present import outline
from rocwise.study.present.command import command_line
from rocwise.study.present.reversal import advice

if TYPE_CHECKING:
    from rocwise.study.results import Analysis

# A paragraph of this many bytes, which suits Japanese too, ends where a finding's sentences do.
_FULL_PARAGRAPH = 500
_TABLES = Message("{n:Table|Tables} {numbers}")
_FIGURES = Message("{n:Figure|Figures} {numbers}")
_FOR_AUTHORS = Message(
    "Delete this page before you submit. The manuscript says only what the data file shows. STARD "
    "also asks how the participants were recruited, how the tests and the reference standard were "
    "performed and blinded, and how the sample size was chosen. Add to the flow diagram anyone who "
    "was screened but is not in the file."
)
_CALLED = Message('Each line of the data is called a "{noun}". For another word, give --unit.')


@dataclass(eq=False)
class _Account:
    """What one finding puts in the results: its sentences, and the numbers that they cite."""

    said: list[str]
    tables: list[int] = field(default_factory=list)
    figures: list[int] = field(default_factory=list)


def paper_tables(analysis: Analysis, lang: Lang) -> list[NumberedTable]:
    """The tables, numbered as in the manuscript."""
    return _tables(analysis, [_Account([]) for _ in analysis.findings], lang)


def manuscript(analysis: Analysis, lang: Lang, **figure: Any) -> Manuscript:
    """The whole paper. `figure` holds the options of its figures; a `kind` adds one."""
    from rocwise.study.paper.figures import asked_for, numbered_figure

    accounts = [
        _Account([*filter(None, each.results(analysis, lang))]) for each in analysis.findings
    ]
    tables = _tables(analysis, accounts, lang)
    exhibits = _exhibits(analysis, accounts, lang)
    if more := asked_for(analysis, exhibits, figure.pop("kind", None), lang):
        exhibits += more
        accounts.append(_Account([], figures=[len(exhibits)]))
    figures = [
        numbered_figure(analysis, each, number, lang, **figure)
        for number, each in enumerate(exhibits, 1)
    ]
    methods, references = _methods(analysis, exhibits, lang)
    text = [
        Section("methods", say(lang, "Methods"), methods),
        Section("results", say(lang, "Results"), _results(accounts, lang)),
    ]
    title, listed = outline.title(analysis, lang), [each.text for each in references]
    return Manuscript(title, lang, text, listed, tables, figures, _for_authors(analysis, lang))


def _tables(analysis: Analysis, accounts: list[_Account], lang: Lang) -> list[NumberedTable]:
    """The main table is first. None is cited before the first result after the account of rows."""
    owned = [
        (account, section)
        for account, finding in zip(accounts, analysis.findings, strict=True)
        for section in outline.sections_of(finding, analysis, lang)
    ]
    of_rows = [account for account, section in owned if section.key == "data"]
    later = [each for each in accounts if each not in of_rows] or accounts
    first = next((each for each in later if each.said), later[0])
    answer = outline.answer(analysis, lang)._replace(title=say(lang, "Main results"))
    main = [section for _, section in owned if section.key == "accuracy"] or [answer]
    others = [each for each in owned if each[1].key not in ("data", "accuracy")]
    tables: list[NumberedTable] = []
    for account, section in [*((first, section) for section in main), *others]:
        account.said += text_of(section)
        for table in numbered_tables(section, len(tables) + 1, lang):
            tables.append(table)
            max(account, first, key=accounts.index).tables.append(len(tables))
    return tables


def _exhibits(analysis: Analysis, accounts: list[_Account], lang: Lang) -> list[Exhibit]:
    """A figure is cited by the finding that first named its plots, and comes in that order."""
    exhibits: list[Exhibit] = []
    owners: dict[Any, _Account] = {}
    for account, finding in zip(accounts, analysis.findings, strict=True):
        amended = {
            (each.kind, each.scores): each for each in finding.exhibits(analysis, lang, exhibits)
        }
        owners = dict.fromkeys(amended, account) | owners
        exhibits = list(amended.values())
    exhibits.sort(key=lambda each: accounts.index(owners[each.kind, each.scores]))
    for number, each in enumerate(exhibits, 1):
        owners[each.kind, each.scores].figures.append(number)
    return exhibits


def _methods(
    analysis: Analysis, exhibits: list[Exhibit], lang: Lang
) -> tuple[list[Block], list[Reference]]:
    """Each sentence once. The references are numbered as they are first cited."""
    runs = [[*each.methods(analysis, lang)] for each in analysis.findings]
    of_figures = [sentence for each in exhibits for sentence in each.methods]
    runs.append([*of_figures, outline.software(analysis, lang)])
    cites: dict[str, list[Reference]] = {}
    for sentence in (sentence for run in runs for sentence in run):
        cites.setdefault(sentence, []).extend(references_of(sentence))
    numbers: dict[Reference, int] = {}

    def cited(sentence: str) -> str:
        if (works := cites.pop(sentence, None)) is None:
            return ""
        own = sorted({numbers.setdefault(work, len(numbers) + 1) for work in works})
        return _ending_in(sentence, f" [{','.join(map(str, own))}]" if own else "", lang)

    return _paragraphs([[*map(cited, run)] for run in runs], lang), list(numbers)


def _results(accounts: list[_Account], lang: Lang) -> list[Block]:
    """Journals ask that the text cite every table and figure, in order."""
    runs: list[list[str]] = [[]]
    for is_silent, own in groupby(accounts, lambda account: not account.said):
        for account in [_merged([*own])] if is_silent else own:
            said, shown = account.said, _shown(account, lang)
            if is_silent:
                runs[-1] += [say(lang, "See also {shown}.", shown=shown)] if shown else []
            elif not shown:
                runs.append(said)
            elif len(said) > 1:
                runs.append([*said, say(lang, "The details are given in {shown}.", shown=shown)])
            else:
                runs.append([_ending_in(said[0], say(lang, " ({shown})", shown=shown), lang)])
    return _paragraphs(runs, lang)


def _merged(accounts: list[_Account]) -> _Account:
    tables = sorted(number for each in accounts for number in each.tables)
    return _Account([], tables, sorted(number for each in accounts for number in each.figures))


def _shown(account: _Account, lang: Lang) -> str:
    """Such as "Tables 2–5 and Figure 1".

    >>> _shown(_Account([], [1, 2, 3], [2, 4]), "en")
    'Tables 1–3 and Figures 2 and 4'
    """

    def named(kind: Message, numbers: Sequence[int]) -> str:
        is_run = len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1
        ends = say(lang, "{first}–{last}", first=numbers[0], last=numbers[-1])
        text = ends if is_run else listing(map(str, numbers), lang)
        return kind(lang, n=len(numbers), numbers=text)

    kinds = ((_TABLES, account.tables), (_FIGURES, account.figures))
    return listing([named(kind, numbers) for kind, numbers in kinds if numbers], lang)


def _ending_in(sentence: str, more: str, lang: Lang) -> str:
    stop = FULL_STOP(lang)
    return sentence.removesuffix(stop) + more + stop if more else sentence


def _paragraphs(runs: Iterable[list[str]], lang: Lang) -> list[Block]:
    texts = [""]
    for run in filter(any, runs):
        if len(texts[-1].encode(errors="replace")) > _FULL_PARAGRAPH:
            texts.append("")
        texts[-1] = sentences([texts[-1], *run], lang)
    return [*map(Paragraph, texts)]


def _for_authors(analysis: Analysis, lang: Lang) -> Section:
    """The notes, which hold advice for the command, and the command itself."""
    blocks: list[Block] = [Paragraph(_FOR_AUTHORS(lang))]
    if noun := Naming(lang).noun:
        blocks.append(Paragraph(_CALLED(lang, noun=noun)))
    if mend := advice(analysis.reversals, analysis.plan, lang):
        blocks.append(Bullets([mend]))
    blocks += [block for section in outline.notes(analysis, lang) for block in section.blocks]
    blocks += [
        Paragraph(say(lang, "This command repeats the analysis:")),
        Paragraph(command_line(analysis), "code"),
    ]
    return Section("authors", say(lang, "For the authors"), blocks)
