"""What the figures and the report say."""

from rocwise.message import Message

HINT = Message("Drag on any plot, use the arrow keys, or type a threshold or an FPR.")
RULE = Message("Call positive if")
NONE = Message("none")
IS = Message("is")
IS_ANY = Message("is anything, even")
BAD_THRESHOLD = Message("Type a number, such as 0.5. The thresholds run from {low} to {high}.")
BAD_GRADE = Message("Type one of the grades, from {low} to {high}.")
BELOW_LIMIT = Message("{text} could lie on either side of that. Type {limit} or more.")
ABOVE_LIMIT = Message("{text} could lie on either side of that. Type {limit} or less.")
BAD_FPR = Message("Type an FPR from 0 to 100, such as 0.1.")
RESET = Message("Reset")
RESET_HELP = Message("Go back to the reported cut-off")
NOT = Message("not {label}")
THINNED = Message("The figure holds {n:,} of the thresholds, each with its exact counts.")
THINNED_SUMS = Message("The figure holds {n:,} of the thresholds.")
SCORES = Message("Scores in each class")
LOG_AXIS = Message("log scale")
RATES = Message("Share of each class called positive")
PRECISION_RECALL = Message("Precision and recall")
AVERAGE_PRECISION = Message("AP")
PPV = Message("PPV")
NPV = Message("NPV")
AT_THRESHOLD = Message("At this threshold")
IN_SAMPLE = Message("in this sample")
OWN_PREVALENCE = Message("PPV and NPV are at the sample's own prevalence, {share}.")
STATED_PREVALENCE = Message("PPV and NPV are at a prevalence of {share}.")
WILSON = Message("Ranges are {level} Wilson intervals.")
POOLED = Message("The plots pool the folds' rows. AUC and AP are means over the folds.")
POINTS = Message("Small dots are single readers.")
MORE_CUTOFFS = Message("Small dots are the other reported cut-offs.")
WEIGHTED = Message("The table adds up weights.")

COSTS = Message("Choose by cost")
PREVALENCE = Message("Prevalence (%)")
MISS_COST = Message("Cost of a miss")
ALARM_COST = Message("Cost of a false alarm")
LEAST_COST = Message("Least-cost cut-off")
REVERSED = Message("None: reversed")
BAD_PREVALENCE = Message("Type a prevalence above 0 and below 100, such as 2.5.")
BAD_COST = Message("Type a cost above 0, such as 2.5.")
COSTS_HELP = Message(
    "It is where a line of equal cost touches the curve. Being chosen on these data,"
    " it tends to do worse on new data."
)
ROUGH_HULL = Message("It is the best of the thresholds that the figure holds.")

BACK = Message("Back")
NEXT = Message("Next")
PLAY = Message("Play")
PAUSE = Message("Pause")

COPY = Message("Copy")
COPIED = Message("Copied")
MORE_ROWS = Message(
    "{n:,} more {n:row is|rows are} left out of this page. The JSON output has every one."
)
MORE_PARTS = Message(
    "{n:,} more {n:part is|parts are} left out of this page. The JSON output has every one."
)
SUMMARY = Message("Summary")
REPEAT = Message("To repeat this analysis")
MADE_WITH = Message("Made with rocwise {version}")
