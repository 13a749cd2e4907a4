"""Tell a walk in words and tables."""

import numpy as np

from rocwise.engine.areas import doubled_pairs
from rocwise.explanation import words
from rocwise.explanation.walk import Step, Walk
from rocwise.message import FULL_STOP, Lang, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Facts, Paragraph, Section, Table
from rocwise.stats.notes import summary_notes

# Up to these sizes every pair, and every step's matrix, is drawn.
LARGEST_MARKED_CLASS, _MOST_MATRICES = 12, 13


def sections(walk: Walk, lang: Lang) -> list[Section]:
    """Sort, move the threshold, count the pairs."""
    found = [_sorting(walk, lang), _sweep(walk, lang)]
    if len(walk.steps) <= _MOST_MATRICES:
        matrices = [_matrix(walk, step, lang) for step in walk.steps[1:]]
        found.append(Section("matrices", words.MATRICES(lang), matrices))
    found.append(_counting(walk, lang))
    return [each._replace(title=_titled(walk, each.title, lang)) for each in found]


def lead(walk: Walk, lang: Lang) -> str:
    """The answer in a sentence, then whatever should be known before it is quoted."""
    said = [words.LEAD(lang, ties=words.LEAD_TIES(lang) if walk.pairs.tied else "", **area(walk))]
    if seems_reversed(walk):
        other_way = formats.decimal(1 - walk.curve.auc)
        said.append(words.REVERSED[walk.tally.direction](lang, auc=other_way))
    left_out = ((words.OMITTED, walk.curve.n_omitted), (words.OTHERS, walk.n_other))
    said += [message(lang, n=n) for message, n in left_out if n]
    return _titled(walk, sentences([*said, missed_scores(walk, lang)], lang), lang)


def seems_reversed(walk: Walk) -> bool:
    """Whether a study would note it. A walk with a title is a lesson's, and says so itself."""
    tally = walk.tally
    notes = summary_notes(tally.auc, *tally.class_sizes, len(tally.scores), tally.direction)
    return not walk.title and any(note.code == "reversed" for note in notes)


def missed_scores(walk: Walk, lang: Lang) -> str:
    """What to say of thresholds that all lie beyond the scores, or else nothing."""
    last = len(walk.tally.scores)
    if last == 1 or ((walk.points > 0) & (walk.points < last)).any():
        return ""
    return words.GRID_MISSES(lang, first=walk.label(1), last=walk.label(last))


def kinds(lang: Lang) -> Facts:
    """The four cells of the confusion matrix, spelt out."""
    return Facts([(name(lang), words.MEANINGS[cell](lang)) for cell, name in words.KINDS.items()])


def _titled(walk: Walk, text: str, lang: Lang) -> str:
    return words.TITLED(lang, title=walk.title, text=text) if walk.title else text


def area(walk: Walk) -> dict[str, object]:
    """The pairs that count, all pairs, and the AUC, ready for a phrase."""
    won, tied, total = walk.pairs
    return {"won": halves(2 * won + tied), "total": total, "auc": formats.decimal(walk.curve.auc)}


def halves(doubled: int) -> str:
    """Half of a whole number, exactly.

    >>> halves(22), halves(2001)
    ('11', '1,000.5')
    """
    return f"{doubled // 2:,}{'.5' if doubled % 2 else ''}"


def class_names(walk: Walk, lang: Lang) -> tuple[str, str]:
    """The positive and the negative class, with the data's own labels where it has any."""
    positive, negative = terms.POSITIVE(lang), terms.NEGATIVE(lang)
    if walk.labels is None:
        return positive, negative
    return (
        words.LABELLED(lang, kind=positive, label=walk.labels[0]) if walk.labels[0] else positive,
        words.LABELLED(lang, kind=negative, label=walk.labels[1]) if walk.labels[1] else negative,
    )


def step_title(walk: Walk, step: Step, lang: Lang) -> str:
    """Which rows a step calls positive."""
    if step.threshold is None:
        return words.END_TITLE(lang, number=step.number) if step.number else words.START_TITLE(lang)
    return words.STEP_TITLE(lang, number=step.number, rule=_rule(walk, step, lang))


def step_story(walk: Walk, step: Step, lang: Lang) -> str:
    """What happens at a step, and why the curve moves as it does."""
    skipped = words.SKIPPED(lang, n=step.skipped) if step.skipped else ""
    # The tied score is the threshold only for `≥` at the rows' own scores.
    score = walk.label(step.point) if step.move == "tie" else ""
    told = words.STORIES[step.move](lang, up=step.up, right=step.right, score=score)
    return sentences([told, skipped], lang)


def fractions(step: Step) -> tuple[str, str]:
    """TPR and FPR, unreduced, so that the denominators show."""
    return f"{step.tp:,}/{step.tp + step.fn:,}", f"{step.fp:,}/{step.fp + step.tn:,}"


def pair_marks(walk: Walk) -> list[list[str]]:
    """Each pair's worth as it lies in the plot, or nothing if there are too many to show."""
    if max(walk.tally.class_sizes) > LARGEST_MARKED_CLASS:
        return []
    positives, negatives = walk.class_points()
    ahead = np.sign(negatives - positives[::-1, None])
    return [[("½", "1", "0")[sign] for sign in row] for row in ahead.tolist()]


def class_scores(walk: Walk) -> list[list[str]]:
    """The positives' scores and the negatives', in the order of the walk."""
    return [list(map(walk.label, points.tolist())) for points in walk.class_points()]


def _rule(walk: Walk, step: Step, lang: Lang) -> str:
    if step.threshold is None:
        return (words.EVERY_ROW if step.number else words.NO_ROW)(lang)
    text = walk.label(step.number) if walk.grid is None else walk.spell(step.threshold)
    return formats.rule(text, walk.tally.direction, lang, inclusive=walk.inclusive)


def _sorting(walk: Walk, lang: Lang) -> Section:
    (m, n), names = walk.tally.class_sizes, class_names(walk, lang)
    rows = walk.rows(max(walk.max_steps, 7))
    cells = [
        [f"{row.rank:,}", names[not row.is_positive], walk.spell(row.score)] if row else ["…"] * 3
        for row in rows
    ]
    blocks: list[Block] = [
        Paragraph(words.SORTED(lang, m=m, n=n, first=words.FIRST[walk.tally.direction](lang))),
        Table([words.RANK(lang), terms.ACTUAL(lang), terms.SCORE_VALUE(lang)], cells, labels=2),
    ]
    if None in rows:
        blocks.append(Paragraph(words.ROWS_LEFT_OUT(lang, n=m + n - len(rows) + 1), "aside"))
    return Section("sort", words.SORT(lang), blocks)


def _sweep(walk: Walk, lang: Lang) -> Section:
    (m, n), rule = walk.tally.class_sizes, words.RULES[walk.tally.direction, walk.inclusive](lang)
    titles = (terms.STEP, terms.CALLED_POSITIVE, words.MOVE, *terms.CELLS.values())
    rows = [
        [
            f"{step.number:,}",
            _rule(walk, step, lang),
            words.MOVES[step.move](lang, up=step.up, right=step.right),
            *map(formats.count, (step.tp, step.fn, step.fp, step.tn)),
            *fractions(step),
        ]
        for step in walk.steps
    ]
    blocks: list[Block] = [
        Paragraph(words.CALLING(lang, rule=rule)),
        kinds(lang),
        Paragraph(words.RATES(lang, m=m, n=n)),
        Table([*(title(lang) for title in titles), "TPR", "FPR"], rows, labels=3),
    ]
    if len(rows) < len(walk.points):
        shown = words.STEPS_LEFT_OUT(lang, shown=len(rows) - 1, total=len(walk.points) - 1)
        blocks.append(Paragraph(shown, "aside"))
    return Section("sweep", words.SWEEP(lang), blocks)


def _matrix(walk: Walk, step: Step, lang: Lang) -> Table:
    (positive, negative), (tpr, fpr) = class_names(walk, lang), fractions(step)
    header = (terms.ACTUAL, terms.CALLED_POSITIVE, terms.CALLED_NEGATIVE, terms.RATE)
    tp, fn, fp, tn = (f"{term(lang)} {getattr(step, cell):,}" for cell, term in terms.CELLS.items())
    heading = step_title(walk, step, lang) + FULL_STOP(lang)
    return Table(
        [title(lang) for title in header],
        [[positive, tp, fn, f"TPR = {tpr}"], [negative, fp, tn, f"FPR = {fpr}"]],
        caption=sentences([heading, step_story(walk, step, lang)], lang),
    )


def _counting(walk: Walk, lang: Lang) -> Section:
    (m, n), (won, tied, total) = walk.tally.class_sizes, walk.pairs
    ties = words.PAIRS_TIED(lang, tied=tied) if tied else ""
    blocks: list[Block] = [
        Paragraph(sentences([words.PAIRS(lang, m=m, n=n, total=total), ties], lang))
    ]
    if marks := pair_marks(walk):
        positives, negatives = class_scores(walk)
        rows = [[score, *row] for score, row in zip(positives[::-1], marks, strict=True)]
        blocks.append(Table([words.CORNER(lang), *negatives], rows))
    # Spaces let a fraction that is wider than a phone wrap between its numbers.
    fraction = f"{halves(2 * won + tied)}{'/' if total < 10**6 else ' / '}{total:,}"
    blocks.append(Paragraph(words.AREA(lang, fraction=fraction, **area(walk)), "lead"))
    if walk.grid is not None:
        joined = doubled_pairs(walk.tally.tp[walk.points], walk.tally.fp[walk.points])
        if joined != 2 * won + tied:
            blocks.append(
                Paragraph(words.GRID_AREA(lang, area=formats.decimal(joined / total / 2)))
            )
    return Section("count", words.COUNT(lang), blocks)
