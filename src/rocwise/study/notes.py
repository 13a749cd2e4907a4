"""What a study did not run, and why."""

from rocwise.message import Note

NOT_CORRECTED = Note(
    "not_corrected",
    "The correction for optimism was not run, as it would be slow on this much data. To run it, "
    "give --resamples 200.",
)
PARTIAL_NOT_COMPARED = Note(
    "partial_not_compared",
    "The partial AUCs were not compared, as resampling would be slow on this much data. To compare "
    "them, give --resamples 200.",
)
TOO_MANY_TO_COMPARE = Note(
    "too_many_to_compare",
    "The scores were not compared with each other, as there are more than {most:,}. To compare "
    "some, name only those.",
)
TOO_MANY_GROUPS = Note(
    "too_many_groups", "The groups were not compared, as there are more than {most:,}."
)
GROUPS_SHARE_CLUSTERS = Note(
    "groups_share_clusters",
    "The groups were not compared: some clusters span several groups, so the groups are not "
    "independent.",
)
GROUPS_SHARE_SUBJECTS = Note(
    "groups_share_subjects",
    "The groups were not compared: the same values of {column} recur across them, so they are not "
    "separate samples. The pooled results count each subject more than once too, so their "
    "intervals may be too narrow. To compare the groups, put the scores of each {by} in a column "
    "of its own, and name each with --score. To mend the pooled intervals, give {option}.",
)
REVERSED_IN_GROUP = Note(
    "reversed_in_group",
    "The score runs the other way where {by} is {group} (AUC {auc:.3f}). Check how it was recorded "
    "there before reading that as a difference between the groups.",
)
FOLDS_NOT_COMPARED = Note(
    "folds_not_compared",
    "The scores were not compared: the paired test pools all rows, and scores from different folds "
    "need not share a scale.",
)
DASK_ONLY = Note(
    "dask_only",
    "The Dask engine does not compare scores, correct cut-offs for optimism, or number the rows "
    "left out.",
)
CUTOFF_BEYOND_SCORES = Note(
    "cutoff_beyond_scores",
    "The cut-off {cutoff} lies beyond every score ({low} to {high}), so every row gets the same "
    "call. Check its unit: a percentage needs its sign, as 60% is 0.6.",
)
THRESHOLDS_BEYOND_SCORES = Note(
    "thresholds_beyond_scores",
    "Each of the thresholds lies beyond every score ({low} to {high}). Check their unit: a "
    "percentage needs its sign, as 60% is 0.6.",
)
UNDECIDED_THRESHOLDS = Note(
    "undecided_thresholds",
    "The sweep leaves out {count:,} of the thresholds, because {text} could lie on either side of "
    "them.",
)
