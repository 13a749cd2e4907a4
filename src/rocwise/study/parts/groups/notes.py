"""What was not done for a study's groups, and what to check in them."""

from rocwise.errors import InputError
from rocwise.message import Note

GROUPS_SHARE_SUBJECTS = Note(
    "groups_share_subjects",
    "The groups were not compared: the same values of {column} recur across them, so they are not "
    "separate samples. The pooled results count each subject more than once too, so their "
    "intervals may be too narrow. To compare them on the same subjects, give {@long:{long}} and "
    "{@id:{column}} in place of {@by}. To mend the pooled intervals, give {@cluster:{column}}.",
)
TOO_MANY_GROUPS = Note(
    "too_many_groups", "The groups were not compared in pairs, as there are more than {most:,}."
)
GROUPS_SHARE_CLUSTERS = Note(
    "groups_share_clusters",
    "The groups were not compared in pairs: some clusters span several groups, so the groups are "
    "not independent.",
)
REVERSED_IN_GROUP = Note(
    "reversed_in_group",
    "The score runs the other way where {by} is {group} (AUC {auc:.3f}). Check how it was recorded "
    "there before reading that as a difference between the groups.",
)
GROUPS_ARE_DATES = Note(
    "groups_are_dates",
    "{by} holds dates. To chart them and test for a recent drop, add --every 1w, 1mo or the like.",
)
TOO_FEW_PERIODS = Note(
    "too_few_periods",
    "No change over time was looked for, as fewer than two periods have rows enough. Give --every "
    "another period.",
)
SPARSE_PERIODS = Note(
    "sparse_periods",
    "{n:,} of the {total:,} periods have too few rows of a class to enter the test of the AUC, so "
    "it could miss a drop. Give --every a longer period.",
)


def too_many_lines(count: int, most: int) -> InputError:
    return InputError(
        "The other columns of {@by} make {n:,} groups to follow over time, and the limit is "
        "{most:,}. Leave one of them out.",
        n=count,
        most=most,
    )
