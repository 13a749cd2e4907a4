"""What the app's pages say. The words for the options are in `form/wording.py`."""

from rocwise.message import Message

LANGUAGE = Message.within("the language's name for itself", "English")
NEW_STUDY, COURSE, PLANNER = Message("New study"), Message("Course"), Message("Sample size")
QUIT = Message("Quit")
REALLY_QUIT = Message("Quit rocwise? Every open study will be closed.")
ENDED = Message("rocwise has ended, and no longer holds your data. You can close this tab.")
UNREACHABLE = Message("rocwise is not running. Start it again, and open your file in the new tab.")
NEEDS_SCRIPT = Message("This page needs JavaScript, which is turned off in this browser.")
GONE = Message("This study is no longer open. Open its file again.")
TOO_MANY_CHOICES = Message("The form holds more text than the app takes. Shorten what was typed.")
FAULT = Message("This is a fault in rocwise, not a result.")
WORKING = Message("Working…")
STEPS = {
    "reading": Message("Reading the table…"),
    "scoring": Message("Analysing: {done} of {total} markers done…"),
    "writing": Message("Writing the report…"),
}

TITLE = Message("From your table to a paper's ROC analysis")
LEAD = Message(
    "Curves, AUCs with confidence intervals, comparisons and cut-offs, with the methods, tables "
    "and figures in a Word file."
)
PRIVATE = Message(
    "Your data stay on this computer. Nothing is sent anywhere, and nothing is kept after you quit."
)
DROP, CHOOSE_FILE = Message("Drop a file here"), Message("Choose a file")
FORMATS = Message(
    "Excel, CSV, SPSS, Stata, SAS or Parquet, up to {most:,} MB. Usually one row for each patient."
)
PASTE = Message("Or paste cells from Excel")
PASTE_HINT = Message("Copy the table with its column names, then paste it here.")
USE_PASTED = Message("Use these cells")
TRY = Message("Or try an example")
EXAMPLES = {
    "sepsis_synthetic.xlsx": (
        Message("Three markers of sepsis"),
        Message("A Japanese clinic's workbook, with 180 made-up patients."),
    ),
    "breast_cancer.csv": (
        Message("Breast cancer"),
        Message("569 samples from Wolberg, Mangasarian, Street and Street (UCI; CC BY 4.0)."),
    ),
    "cohort_synthetic.csv": (
        Message("Survival in a cohort"),
        Message("400 made-up patients who were followed over time."),
    ),
}
OPEN_STUDIES, CLOSE = Message("Open studies"), Message("Close")
CLOSE_STUDY = Message("Close {name}")
TO_LEARN = Message("New to ROC curves? Take a short course, with figures to move.")
TO_PLAN = Message("No data yet? Find how many patients your study needs.")

TABLE, MARKERS, STUDY = Message("The table"), Message("Outcome and markers"), Message("The study")
AS_READ = Message("The table as it was read")
READING, SHAPE = Message("Sheet, header, encoding and shape"), Message("Shape of the table")
ALL_ROWS, FIRST_ROWS = Message("{n:,} {n:row|rows}."), Message("From the first {n:,} rows.")
NOT_DATA = Message("Titles, notes and summaries are not counted{rows}.")
MORE_COLUMNS = Message("{n:,} more {n:column is|columns are} not listed.")
DOUBTFUL = Message("The encoding is a guess. If any text looks wrong, choose another.")
NUMBERED = Message(
    "The first row looks like data, so the columns are numbered. If it holds their names, give its "
    "number as “Row of the column names”."
)
KINDS = {
    "number": Message("numbers"),
    "text": Message("text"),
    "empty": Message("nothing"),
    "other": Message("other"),
}
MISSING = Message("{n:,} missing")
ADD, ADD_FILE = Message.within("another value", "Add"), Message("Add a file")
AUTOMATIC = Message("Automatic")
OTHER_COLUMNS, BY_NAME = Message("Other columns"), Message("Another column, by its name")
MARKERS_HINT = Message("Tick two or more to compare them.")
POINTS_TO = Message("Which values of {name} point to {positive}?")
THE_POSITIVE = Message("the positive class")
DIRECTIONS = {"higher": Message("Higher"), "lower": Message("Lower")}
PICTURE = Message("How {name} is spread in each class, from {low} to {high}")
LOG_SCALE = Message("log scale")
REVERSED = Message("In these data it clearly runs the other way. Check the direction.")
RULE, RARE_DESIGNS = Message("How to choose the cut-off"), Message("Other kinds of study")
MORE_OPTIONS = Message("More options")
NEXT, CANNOT = Message("To see the report"), Message("There is no report yet")
REPORT, READY = Message("The report"), Message("The report is ready.")
DOWNLOAD, MORE_FILES = Message("Download"), Message("Figures and more")
FIGURE, USUAL_FIGURE = Message("Figure"), Message("The study's main figure")
FILE_LANGUAGE, UNIT = Message("Language of the files"), Message("What a row is, in the paper")
EVERY_THRESHOLD = Message("Every threshold (CSV)")
SNIPPET = Message("Snippet for a blog")
SNIPPET_HINT = Message("Paste this line into a post's HTML. It holds the live figure below.")
FOR_ANSWER = Message("To see the answer")
QUESTION, PROTOCOL = Message("What the study is for"), Message("For the protocol")
