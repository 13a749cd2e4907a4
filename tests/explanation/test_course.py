"""The course defines each word before it uses it, and its numbers are those of its data."""

import html
import re

import pytest
from oracles import all_pairs_auc, counts_at

import rocwise as rw
from rocwise.cli import main
from rocwise.explanation import Course
from rocwise.explanation.course.practice import NEGATIVES, POSITIVES, SCORES, draw_studies

PAGES = {lang: Course(lang).to_html() for lang in ("en", "ja")}
LABELS = [1] * len(SCORES) + [0] * len(SCORES)


def words_of(markup):
    markup = re.sub(r"<script.*?</script>|</?dfn>", "", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def chapter(key, lang="en"):
    return words_of(re.search(f'<section id="{key}">.*?</section>', PAGES[lang])[0])


def town(negatives_a_positive):
    return [*POSITIVES, *(count * negatives_a_positive for count in NEGATIVES)]


@pytest.mark.parametrize("lang", PAGES)
def test_it_is_one_small_page_whose_contents_lead_to_its_chapters(lang):
    page = PAGES[lang]
    assert len(page.encode()) < 1_000_000
    keys = ["table", "threshold", "curve", "area", "ties", "reversal", "rare", "cutoff", "sample"]
    assert re.findall('href="#?(.*?)"', page) == re.findall('<section id="(.*?)"', page) == keys
    assert "*" not in words_of(page[page.index("<main") :])


@pytest.mark.parametrize(
    ("lang", "terms"),
    [
        (
            "en",
            "positive negative class row TP FN FP TN TPR FPR sensitivity specificity score "
            "threshold ROC diagonal AUC pair precision prevalence recall accuracy cut-off Youden "
            "sample interval",
        ),
        (
            "ja",
            "陽性 陰性 判定 TP FN FPR 感度 スコア 閾値 ROC 対角線 "
            "AUC 適合率 有病率 再現率 標本 信頼区間",
        ),
    ],
)
def test_a_word_is_first_used_where_it_is_defined(lang, terms):
    body = re.sub(r"<h2>.*?</h2>|<script.*?</script>", "", PAGES[lang].partition("</nav>")[2])
    marked = re.sub(r"<(?!/?dfn)[^>]*>", " ", body)
    for term in terms.split():
        before = marked[: re.search(rf"(?<![A-Za-z]){term}", marked).start()]
        assert before.count("<dfn>") > before.count("</dfn>"), term


@pytest.mark.parametrize(
    ("key", "claims"),
    [
        (
            "table",
            "on 7 patients|The 4 who were ill|The 3 who were well|4 Negative Positive FP "
            "5 Positive Negative FN|TP 3 FN 1 Negative FP 1 TN 2|caught: 3/4|alarm: 1/3|"
            "negatives, 2/3|perfect 4/4, but its FPR is 3/3",
        ),
        ("threshold", "a threshold of 0.7|It is 0.3. The TPR is then 4/4, at an FPR of 1/3"),
        ("curve", "up by 1/4|right by 1/3"),
        ("area", "4 × 3 = 12 pairs|for 11 pairs|11/12 = 0.917|negative at 0.7|worth 1/12"),
        (
            "ties",
            "2 positives and 1 negative share the score 0.7|wins 8 pairs and ties 3|"
            "9.5 of 12: an AUC of 0.792",
        ),
        ("reversal", "only 1 of 12 pairs: an AUC of 0.083|11 of 12, an AUC of 0.917"),
    ],
)
def test_the_numbers_of_the_seven_patients(key, claims):
    assert [claim for claim in claims.split("|") if claim not in chapter(key)] == []


def test_the_numbers_of_rare_positives():
    text, precisions = chapter("rare"), []
    for ratio in (1, 4, 9, 19, 99):
        tp, fp = map(int, counts_at(LABELS, SCORES * 2, 7, town(ratio)))
        auc = float(all_pairs_auc(LABELS, SCORES * 2, town(ratio)))
        precisions.append(f"{tp / (tp + fp):.1%}")
        assert (
            f"Prevalence {1 / (1 + ratio):.0%} Of the {tp + fp:,} people who are called positive, "
            f"{tp} are ill: a precision of {precisions[-1]}. The AUC is {auc:.3f}."
        ) in text
    assert f"threshold of 7, its TPR is {tp}% and its FPR is {fp // 99}%" in text
    assert f"from {precisions[0]} to {precisions[-1]}: at a prevalence of 1%, {fp:,} false" in text
    assert f"the {tp} hits" in text
    assert "right 99% of the time" in text


def test_the_numbers_of_the_cut_offs():
    text, cuts = chapter("cutoff"), []
    counts = {cut: [*map(int, counts_at(LABELS, SCORES * 2, cut, town(9)))] for cut in range(1, 12)}

    def cheapest(cost):
        return min((cost * (100 - tp) + fp, cut, tp, fp) for cut, (tp, fp) in counts.items())

    for cost in (1, 3, 5, 10, 20, 50):
        total, cut, tp, fp = cheapest(cost)
        cuts.append(cut)
        assert (
            f"is {cut}. Misses and false alarms then cost {100 - tp} × {cost} + {fp} = {total}."
            in text
        )
    assert cuts == sorted(set(cuts), reverse=True)
    _, cut, tp, fp = cheapest(9)
    assert f"cut-off of {cut}, with a TPR of {tp}% and an FPR of {fp // 9}%" in text
    assert "a miss as 9 false alarms" in text
    assert "100 positives and 900 negatives" in text


def test_the_numbers_of_the_samples():
    text, truth = chapter("sample"), float(all_pairs_auc(LABELS, SCORES * 2, town(1)))
    assert f"AUC is {truth:.3f}" in text
    for size in (10, 20, 50, 200, 1000):
        studies, aucs = draw_studies(size), []
        for labels, scores in studies:
            rows = list(zip(labels, scores, strict=True))
            weights = [rows.count(each) for each in zip(LABELS, SCORES * 2, strict=True)]
            assert sum(weights) == size
            aucs.append(float(all_pairs_auc(LABELS, SCORES * 2, weights)))
        intervals = [rw.roc(*study).auc_ci() for study in studies]
        held = sum(each.low <= truth <= each.high for each in intervals)
        assert (
            f"{size:,} people in each study The studies' AUCs run from {min(aucs):.3f} to "
            f"{max(aucs):.3f}. Of their 20 intervals, {held} hold"
        ) in text
        if size in (10, 1000):
            assert f"{intervals[0].low:.3f} to {intervals[0].high:.3f}" in text


@pytest.mark.parametrize("key", ["area", "ties", "reversal", "rare", "cutoff", "sample"])
def test_both_languages_quote_the_same_numbers(key):
    english, japanese = (
        set(re.findall(r"\d+[.,/]\d+%?|\d\d+%?", chapter(key, lang))) for lang in PAGES
    )
    assert english == japanese


def test_the_command_writes_it(tmp_path):
    assert main(["explain", "--report", str(tmp_path / "a.html"), "--lang", "ja"]) == 0
    assert (tmp_path / "a.html").read_text(encoding="utf-8") == PAGES["ja"] + "\n"
    with pytest.raises(rw.InputError, match=r"\.html"):
        Course().save(tmp_path / "a.md")
    with pytest.raises(rw.InputError, match="lang"):
        Course("fr")
