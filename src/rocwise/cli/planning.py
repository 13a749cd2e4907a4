"""A sample size, with the assumptions behind it."""

from typing import Any

from rocwise.message import Lang, Message, say
from rocwise.output import formats
from rocwise.output.document import Document, Facts, Paragraph, Section
from rocwise.output.strict_json import versioned
from rocwise.stats.planning.power import SampleSize
from rocwise.study.present.shared import fields

_ANSWER = Message("The study needs {m:,} positives and {n:,} negatives, {total:,} in all.")
_AIM = Message("Aim")
_AIMS = {
    "one": Message("to tell an AUC of {auc:g} from {null_auc:g}"),
    "paired": Message(
        "to tell an AUC of {auc:g} from another score's {null_auc:g} on the same cases"
    ),
    "margin": Message(
        "to show that an AUC of {auc:g} is no more than {margin:g} below another score's "
        "{null_auc:g} on the same cases"
    ),
    "width": Message("to give an AUC of {auc:g} a {level} of width {width:g}"),
}
_POWER = Message("Power")
_ALPHA = Message("Significance")
_SIDES = {
    "two-sided": Message("{alpha}, two-sided"),
    "one-sided": Message("{alpha}, one-sided"),
}
_CORRELATION = Message("Correlation")
_VARIANCE = Message("Variance")
_MODELS = {
    "obuchowski": Message("Obuchowski's formula"),
    "binormal": Message("binormal, with equal spreads"),
}


def plan_document(size: SampleSize, lang: Lang) -> Document:
    aim = _AIMS["margin" if size.margin else size.design]
    facts = [(_AIM, aim(lang, level=formats.level(1 - size.alpha, lang), **fields(size)))]
    if size.power is not None:
        facts.append((_POWER, formats.share(size.power)))
        facts.append((_ALPHA, _SIDES[size.alternative](lang, alpha=formats.share(size.alpha))))
    if size.correlation is not None:
        facts.append((_CORRELATION, f"{size.correlation:g}"))
    facts.append((_VARIANCE, _MODELS[size.method](lang)))
    blocks = (
        Paragraph(_ANSWER(lang, m=size.n_positive, n=size.n_negative, total=size.n_total), "lead"),
        Facts([(term(lang), text) for term, text in facts]),
    )
    return Document(say(lang, "Sample size"), [Section("answer", "", blocks)])


def plan_record(size: SampleSize) -> dict[str, Any]:
    return versioned(fields(size, "n_positive", "n_negative", "n_total") | fields(size))
