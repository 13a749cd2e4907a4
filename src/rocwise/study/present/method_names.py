"""What a paper calls each method that a result can record."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rocwise import bibliography as works
from rocwise.bibliography import Cited, references_of
from rocwise.message import Lang, Message

if TYPE_CHECKING:
    from rocwise.study.plan import Plan


OBUCHOWSKI = Message("DeLong's variance took Obuchowski's form for clusters, with Student's t.")
WHOLE_CLUSTERS = Message("Resampling drew whole clusters.")
OWN_CONSTRUCTIONS = {
    "logit-wilson": Message("That interval is rocwise's own construction."),
    "tempered MOVER": Message(
        "That test is rocwise's own construction, and its p-value inverts its interval."
    ),
    "widened percentile": Message("The widening is rocwise's own construction."),
}
_BOOTSTRAPS = {
    "percentile bootstrap": Message("percentile bootstrap"),
    "expanded percentile bootstrap": Message("percentile bootstrap with a small-sample expansion"),
    "widened percentile bootstrap": Message(
        "percentile bootstrap, widened to Student's t on its standard error"
    ),
    "expanded widened percentile bootstrap": Message(
        "percentile bootstrap with a small-sample expansion, widened to Student's t on its "
        "standard error"
    ),
    "BCa bootstrap": Message("BCa bootstrap"),
    "expanded BCa bootstrap": Message("BCa bootstrap with a small-sample expansion"),
}
_SAMPLES = {
    "": Message("the {kind} ({n:,} resamples, seed {seed})"),
    "paired ": Message("the paired {kind} ({n:,} resamples, seed {seed})"),
}
METHODS = {
    "logit-wilson": Message(
        "the outer limits of the logit-transformed DeLong interval and of a Wilson score interval "
        "based on DeLong's variance with a small-sample correction"
    ),
    "logit": Message("DeLong's variance on the logit scale"),
    "delong": Message("DeLong's method"),
    "newcombe": Message("Newcombe's score method, as DeLong's variance was zero"),
    "paired tempered MOVER": Message(
        "DeLong's paired interval, with a small-sample widening towards MOVER's that applies "
        "where few rows are misranked"
    ),
    "independent tempered MOVER": Message(
        "DeLong's interval for independent samples, with a small-sample widening towards MOVER's "
        "that applies where few rows are misranked"
    ),
    "paired DeLong": Message("DeLong's paired test"),
    "paired MOVER": Message("paired MOVER (Zou and Donner), from each AUC's interval"),
    "independent DeLong": Message(
        "DeLong's test for independent samples (with Satterthwaite's degrees of freedom)"
    ),
    **{
        samples + name: before.of(kind=kind)
        for samples, before in _SAMPLES.items()
        for name, kind in _BOOTSTRAPS.items()
    },
}
# What a method cites, if its name holds these words.
_SOURCES = {
    "logit": works.DELONG_1988,
    "delong": works.DELONG_1988,
    "tempered": works.DELONG_1988,
    "wilson": works.WILSON_1927,
    "newcombe": works.NEWCOMBE_2006,
    "mover": works.ZOU_2008,
    "bootstrap": works.EFRON_1987,
    "expanded": works.HESTERBERG_2015,
}


def method_text(method: str, plan: Plan, lang: Lang) -> str:
    """What an `Estimate` or a `Comparison` calls its method, spelt out, with its references."""
    text = METHODS[method](lang, n=plan.resampling.n_resamples, seed=plan.seed)
    return Cited(text, *(work for word, work in _SOURCES.items() if word in method.lower()))


def with_method(phrase: Message, method: str, plan: Plan, lang: Lang) -> str:
    """A sentence whose field `method` names a method, and which cites that method's works."""
    how = method_text(method, plan, lang)
    return Cited(phrase(lang, method=how), *references_of(how))


def about_methods(used: Iterable[str], plan: Plan, lang: Lang) -> Iterator[str]:
    """What a reader must be told of these methods besides their names."""
    for method in dict.fromkeys(used):
        for name, phrase in OWN_CONSTRUCTIONS.items():
            if name in method:
                yield phrase(lang)
        if plan.cluster is not None and "bootstrap" in method:
            yield WHOLE_CLUSTERS(lang)
        elif plan.cluster is not None:
            yield Cited(OBUCHOWSKI(lang), works.OBUCHOWSKI_1997)
