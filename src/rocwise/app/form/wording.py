"""Each option in a clinician's words. One that has none here is called by its help."""

import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from rocwise.message import Lang, Message, Names
from rocwise.study.options import COLUMNS, Option

Words = tuple[Message, Message | str]


class _Capitalised(Message):
    def said(self, lang: Lang, names: Names | None = None) -> str:
        text: str = self.values["text"].said(lang, names)
        return text[:1].upper() + text[1:]


def capitalised(text: Message) -> Message:
    return _Capitalised("", text=text)


def half_width(number: str) -> str:
    """A Japanese keyboard types full-width digits and signs.

    >>> half_width("９０％ ")
    '90%'
    """
    return unicodedata.normalize("NFKC", number).strip()


class Wording(NamedTuple):
    """A label for each option, alone or with a hint."""

    known: Mapping[str, Message | Words]

    def of(self, option: Option) -> Words:
        words = self.known.get(option.name) or capitalised(option.help)
        return (words, "") if isinstance(words, Message) else words


QUOTED = Message("“{label}”")
GIVE = Message("Fill in {control}.")
FINISH = Message("Complete the line under {control}, or clear it.")
TICK = Message("Tick at least one marker.")
CONFIRM = Message("Say for each marker whether higher or lower values point to the positive class.")
SIGN, VALUE, NEW_NAME = Message("Comparison"), Message("Value"), Message("New name")
GRADE, GRADES = Message("Grade {n} from the lowest"), Message("Grades from the lowest, with commas")
_AS_SHARE = Message("Such as 90% or 0.9.")
_AS_RANGE = Message("Two rates with a colon between them, such as {example}.")
_ONLY_PROPORTION = Message("Only the proportion of the two costs matters.")

STUDY = Wording({
    "sheet": Message("Sheet"),
    "header_row": Message("Row of the column names"),
    "no_header": Message("The table has no column names"),
    "encoding": (Message("Text encoding"), Message("Change it if the text looks garbled.")),
    "decimal": Message("Decimal mark"),
    "missing": (
        Message("Codes for a missing value"),
        Message("Such as 999. Type none if such a value is real."),
    ),
    "positive_scores": Message("Column of the positive class"),
    "negative_scores": Message("Column of the negative class"),
    "positive_file": Message("File of the positive class"),
    "negative_file": Message("File of the negative class"),
    "positive_counts": Message("Column or row that counts the positives"),
    "negative_counts": Message("Column or row that counts the negatives"),
    "long": Message("Column that names each row's test"),
    "id": Message("Column that identifies the patient"),
    "truth": (Message("True outcome"), Message("The column with the final diagnosis or outcome.")),
    "positive": (Message("Positive class"), Message("What the markers should detect.")),
    "negative": (
        Message("Negative class"), Message("Rows with a label that is not chosen are left out."),
    ),
    "negative_rest": Message("Count every other label as negative"),
    "scores": Message("Markers"),
    "lower": Message("Lower"),
    "order": (
        Message("Order of grades"),
        Message("For a marker in words, such as −, ±, +; or for stages of the outcome."),
    ),
    "reference": (
        Message("Compare only with this marker"),
        Message("Otherwise every pair of markers is compared."),
    ),
    "where": Message("Use only the rows where"),
    "rename": (Message("Names to show"), Message("For a column or a label.")),
    "validate": Message("The validation cohort is the rows where"),
    "weight": Message("Column of weights"),
    "weight_kind": Message("What the weights are"),
    "cluster": (
        Message("Patient identifier"),
        Message("Only if a patient has several rows, such as both eyes."),
    ),
    "interval": Message("Method for the AUC's interval"),
    "confidence_level": (Message("Confidence level"), Message("By default 95%.")),
    "resamples": Message("Number of bootstrap resamples"),
    "seed": Message("Seed for resampling"),
    "combine": Message("Combine the markers"),
    "base": (
        Message("What is already known"),
        Message("Optional. Tests what the markers add to these columns, such as age and sex."),
    ),
    "correction": Message("Correction for optimism"),
    "panel_cutoff": Message("The panel's cut-off, as a probability fixed beforehand"),
    "adjust": Message("Covariates"),
    "multiclass": Message("How the classes are compared"),
    "average": Message("Mean over the classes"),
    "classes": (
        Message("Each marker's class"),
        Message("In the markers' order. Not needed if their names say it."),
    ),
    "fold": Message("Column of the folds"),
    "cutoff": (
        Message("Cut-off"),
        Message("A value such as 5 or >5, or a criterion: one for all markers, or one for each "
                "in their order. CRP>5 names its marker."),
    ),
    "sensitivity": (Message("Least sensitivity"), _AS_SHARE),
    "tpr": Message("Least sensitivity"),
    "recall": Message("Least sensitivity"),
    "specificity": (Message("Least specificity"), _AS_SHARE),
    "fpr": Message("Highest false positive rate"),
    "precision": Message("Least positive predictive value"),
    "alert_rate": Message("Highest share of rows called positive"),
    "guarantee": Message("Reach the target in the population too"),
    "miss_cost": Message("Cost of a missed positive"),
    "false_alarm_cost": (Message("Cost of a false alarm"), _ONLY_PROPORTION),
    "prevalence": (
        Message("Prevalence where the test will be used"),
        Message("For the predictive values. By default that of these data."),
    ),
    "rule_out": (Message("Sensitivity to rule out"), _AS_SHARE),
    "rule_in": (Message("Specificity to rule in"), _AS_SHARE),
    "by": Message("Column of the subgroups"),
    "group_cutoffs": Message("Also choose a cut-off within each subgroup"),
    "within": Message("Column of the sets, such as users or queries"),
    "within_average": Message("What each set weighs in the mean"),
    "slices": Message("Columns to search"),
    "every": (
        Message("Length of a period"),
        Message("Only if that column holds dates: such as 1w or 1mo."),
    ),
    "thresholds": (Message("Thresholds"), Message("Such as 1,2,5; or 0:10:0.5 for even steps.")),
    "strict": Message("A value equal to the threshold is negative"),
    "partial_fpr": (
        Message("Partial AUC: range of the false positive rate"), _AS_RANGE.of(example="0:0.2"),
    ),
    "partial_tpr": (
        Message("Partial AUC: range of the sensitivity"), _AS_RANGE.of(example="0.8:1"),
    ),
    "calibration": Message("Always report calibration"),
    "no_calibration": Message("The markers are not probabilities"),
    "time": Message("Length of follow-up"),
    "horizon": (
        Message("Count events up to"),
        Message("A time in that column's unit, such as 12 for months."),
    ),
    "competing": (
        Message("Competing events"), Message("Outcomes after which the event cannot happen."),
    ),
    "per_horizon": Message("Markers that are each for one of those times, in order"),
    "reader": Message("Column of the readers"),
    "case": Message("Column of the cases"),
    "modality": Message("Column of the ways of reading"),
    "model": Message("The reader that is a model"),
})  # fmt: skip

DESIGNS: dict[str, Words] = {
    "combine": (Message("Combine the markers"), Message("One panel, by logistic regression.")),
    "time": (
        Message("Patients were followed over time"),
        Message("The positive class is then the event, and the negative class is censoring."),
    ),
    "validate": (
        Message("There is a validation cohort"),
        Message("Its rows only judge the cut-offs that the other rows chose."),
    ),
    "by": (Message("Compare subgroups"), Message("Such as sex, age group or hospital.")),
    "reader": (Message("Several readers rated the same cases"), ""),
    "adjust": (Message("Adjust for covariates"), ""),
    "per_score": (
        Message("Use all the rows that each marker has"),
        Message("Otherwise a row that lacks one marker is left out for all."),
    ),
    "multiclass": (
        Message("There are three or more classes"),
        Message("Each marker is one class's score, and higher values point to that class."),
    ),
    "fold": (Message("The rows are from cross-validation folds"), ""),
    "within": (Message("Take the mean of the AUCs within many small sets"), ""),
    "slices": (Message("Search for subgroups in which a marker is weak"), ""),
    "thresholds": (Message("List the results at several thresholds"), ""),
}
HEADINGS = {COLUMNS: Message("Rows to use")}
SHAPES = {
    "cases": Message("One row for each patient"),
    "columns": Message("A column of values for each class"),
    "files": Message("A file for each class"),
    "counts": Message("Counts of patients by rating"),
    "long": Message("One row for each patient and test"),
}
RULES = {
    "youden": Message("The best balance (Youden's index)"),
    "sensitivity": Message("Reach a sensitivity"),
    "specificity": Message("Reach a specificity"),
    "cutoff": Message("A value fixed beforehand, or another criterion"),
    "zones": Message("Two cut-offs: to rule out and to rule in"),
    "costs": Message("The least cost of errors"),
    "several": Message("Several of these together"),
}
CHOICES = {
    "frequency": Message("Counts of identical rows"),
    "sampling": Message("Sampling weights"),
    "logit-wilson": Message("Logit, with Wilson's limits"),
    "logit": Message("Logit"),
    "delong": Message("DeLong"),
    "bootstrap": Message("Bootstrap"),
    "bca": Message("Bootstrap (BCa)"),
    "percentile": Message("Bootstrap (percentile)"),
    "cross-validation": Message("Cross-validation"),
    "harrell": Message("Harrell's bootstrap"),
    "ovo": Message("Each pair of classes"),
    "ovr": Message("Each class against the rest"),
    "rows": Message("Its rows"),
    "positives": Message("Its positives"),
    "equal": Message("Each the same"),
    "macro": Message("Every class counts the same"),
    "weighted": Message("Weighted by the classes' sizes"),
}
CRITERIA = {
    "youden": Message("The best balance (Youden's index)"),
    "corner": Message("Nearest to the top left corner"),
    "eer": Message("Sensitivity equal to specificity"),
    "mcc": Message("Highest Matthews correlation"),
    "f1": Message("Highest F1 score"),
}
ANSWERS: dict[str, dict[str, Message | str]] = {
    "decimal": {".": Message("Point (1.5)"), ",": Message("Comma (1,5)")},
    "encoding": {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "cp932": Message("Japanese (Shift_JIS)"),
        "euc_jp": Message("Japanese (EUC-JP)"),
        "cp1252": Message("Western European (Windows-1252)"),
        "cp1250": Message("Central European (Windows-1250)"),
        "cp1251": Message("Cyrillic (Windows-1251)"),
        "gb18030": Message("Chinese (GB18030)"),
        "cp950": Message("Chinese (Big5)"),
        "cp949": Message("Korean (Windows-949)"),
    },
}

PLANNER = Wording({
    "auc": (Message("Expected AUC"), Message("Such as 0.8.")),
    "null_auc": (Message("AUC to tell it from"), Message("By default 0.5, which is chance.")),
    "baseline_auc": Message("AUC of the other marker"),
    "correlation": (
        Message("Correlation of the two markers"), Message("Within each class, such as 0.5."),
    ),
    "margin": (Message("Non-inferiority margin"), Message("Leave it empty to show a difference.")),
    "width": (Message("Width of the confidence interval"), Message("In all: 0.1 is ± 0.05.")),
    "sensitivity": (Message("Expected sensitivity"), _AS_SHARE),
    "specificity": (Message("Expected specificity"), _AS_SHARE),
    "prevalence": (
        Message("Share of positives among the patients"),
        Message("Leave it empty if the classes are recruited separately."),
    ),
    "negatives_per_positive": (
        Message("Negatives for each positive"), Message("In that case; by default 1."),
    ),
    "n_positive": Message("Positives at hand"),
    "n_negative": Message("Negatives at hand"),
    "power": (Message("Power"), Message("By default 80%.")),
    "alpha": (Message("Significance level"), Message("By default 5%.")),
    "one_sided": Message("Test in one direction only"),
})  # fmt: skip
