"""The sentences of the methods paragraph, in the past tense and the plain style of papers."""

from rocwise.message import Message

# A Japanese paper counts patients in 例. Where a row is not one patient, it is a 件.
CASE, RECORD = Message.within("one patient", "row"), Message.within("one record", "row")
ALL_USED = Message("All {n:,} {unit}s were analysed.")
EXCLUDED = Message(
    "Of {read:,} {unit}s, {n:,} {n:was|were} excluded ({causes}) and {used:,} were analysed."
)
CAUSES = {
    "missing": Message("{n:,} {unit}{n:|s} with no value of {column}"),
    "other_label": Message("{n:,} {unit}{n:|s} whose {column} was neither class"),
    "zero_weight": Message("{n:,} {unit}{n:|s} whose {column} was zero"),
}
OVERLAP = Message("; some for several reasons")
SAME_ROWS = Message("Every score was evaluated on the same rows.")
WEIGHTS = {
    "frequency": Message("Each row counted as often as {column} says."),
    "sampling": Message(
        "Rows were weighted by {column} as sampling weights, in estimates and variances alike."
    ),
}
CLASSES = Message(
    "The positive class was {truth} = {positive} (n = {m:,}) and the negative class {truth} = "
    "{negative} (n = {n:,})."
)
CLUSTERS = Message("The rows formed {n:,} clusters by {column}.")
OBUCHOWSKI = Message("DeLong's variance took Obuchowski's form for clusters, with Student's t.")
WHOLE_CLUSTERS = Message("Resampling drew whole clusters.")
OWN_CLASS = Message.within("in a paper", "their own class")
DIRECTIONS = {
    "higher": Message("Higher values of {names} were taken to indicate {target}."),
    "lower": Message("Lower values of {names} were taken to indicate {target}."),
}
CENSORED_VALUE = Message("{score} {text} in {n:,} {unit}{n:|s}")
CENSORED = Message(
    "Values outside the measuring range ({values}) were kept, and ranked beyond every measured "
    "value."
)
AUC = Message(
    "The area under the empirical ROC curve (AUC) was computed with ties counted as one half."
)
MULTICLASS = Message(
    "The overall AUC was {scheme} ({average}); each class's curve and cut-off set it against the "
    "rest."
)
FOLDS = Message("The AUC was averaged over the {n:,} cross-validation folds of {column}.")
FOLD_VARIANCE = Message(
    "Its variance was that of a mean of the folds' AUCs, each with DeLong's variance."
)
REVERSED = Message(
    "No cut-off or comparison was reported for {names}, which ran against the stated direction."
)
INTERVAL = Message("Its {level} confidence interval used {method}.")
INTERVAL_FOR = Message("For {names}, its {level} confidence interval used {method}.")
NO_INTERVAL = Message("For {names}, the data allowed no confidence interval.")
AVERAGE_PRECISION = Message(
    "Average precision was the step-wise area under the precision-recall curve."
)
PARTIAL = Message("The partial AUC was taken over {span}, raw and with McClish's standardization.")
PARTIAL_INTERVAL = Message("Its interval used {method}.")
PARTIAL_GUARD = Message(
    "Its lower limit also allowed for a misranked row that the sample may have lacked."
)
COMPARED = Message("The scores' AUCs were compared, two-sided, by {method}.")
PARTIAL_COMPARED = Message("Partial AUCs were compared, two-sided, by {method}.")
BESIDE = Message("The results of {method} are given beside it.")
GROUPS = Message("The AUC was also computed within each group of {column}.")
GROUPS_COMPARED = Message("The groups were compared, two-sided, by {method}.")
HOLM = Message("The pairs' p-values were adjusted by Holm's method.")
OVERALL = {
    "wald": Message(
        "That all were equal was tested by Wald's statistic, referred to the {tail} distribution."
    ),
    "welch": Message(
        "That all groups were equal was tested by a Welch-type {tail} test, with each variance "
        "taken at the common AUC."
    ),
}
FORCED = Message("A score with at most two values left no cut-off to choose ({values}).")
FIXED = Message("The {n:cut-off|cut-offs} ({values}) {n:was|were} fixed beforehand.")
CHOSEN = Message(
    "The {n:cut-off|cut-offs} ({values}) {n:was|were} not fixed beforehand, but chosen on these "
    "data for {rule}."
)
GUARANTEED = Message(
    "The guarantee was a distribution-free tolerance limit, from the order statistics."
)
ROUGHLY_GUARANTEED = Message(
    "The guarantee was approximate: a tolerance limit at the design's effective number of cases."
)
OWN_PREVALENCE = Message("Costs were weighed at the sample's own prevalence.")
TIES = Message("Among equally good cut-offs the most sensitive was taken.")
POOLED = Message("Cut-offs were evaluated on the out-of-fold scores taken together.")
CORRECTED = Message(
    "The optimism of that choice was estimated by repeating it in {n:,} bootstrap resamples "
    "(seed {seed}), and corrected values are given beside the apparent ones."
)
NOT_CORRECTED = Message("Accuracy was not corrected for the optimism of that choice.")
AT_CUTOFF = {
    "wilson": Message("Intervals for proportions were Wilson's."),
    "log": Message("Those for likelihood and odds ratios were by the log method."),
    "log-half": Message(
        "Where a cell of the table was empty, a ratio's limits were taken on the log scale after "
        "adding a half (0.5) to every cell."
    ),
    "wilson-target": Message(
        "A further interval, rocwise's own construction, was for the rate where the target is "
        "truly met, and allowed for the estimated threshold."
    ),
}
EFFECTIVE_SIZES = Message("These used the design's effective sample sizes.")
PREVALENCE = Message("Predictive values were computed for a prevalence of {share}.")
BY_BAYES = Message(
    "At that prevalence, their intervals came from those of the likelihood ratios, and accuracy's "
    "from those of sensitivity and specificity."
)
SOFTWARE = Message("The analysis used {software}.")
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
        "DeLong's test for independent samples, with Satterthwaite's degrees of freedom"
    ),
    **{
        samples + name: before.of(kind=kind)
        for samples, before in _SAMPLES.items()
        for name, kind in _BOOTSTRAPS.items()
    },
}
