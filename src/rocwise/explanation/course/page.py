"""The course's chapters, in order, as a page."""

from rocwise.explanation import words
from rocwise.explanation.course import basics, practice
from rocwise.explanation.player import SCRIPTS, STYLES
from rocwise.message import Lang, say
from rocwise.output.page.templating import page, render

_CHAPTERS = (
    basics.table,
    basics.threshold,
    basics.curve,
    basics.area,
    basics.ties,
    basics.reversal,
    practice.rare_positives,
    practice.cutoff,
    practice.small_samples,
)


def course_page(lang: Lang) -> str:
    title = say(lang, "How good is a test? A short course")
    text = {
        "title": title,
        "lead": say(
            lang,
            "A blood test, a spam filter and a fraud model all give a number, from which someone "
            "must decide yes or no. This course shows how to judge such a number. It needs only "
            "counting and fractions. The data are made up, and the figures are yours to move.",
        ),
        "contents": say(lang, "Contents"),
        "check": say(lang, "Check yourself"),
        "reveal": say(lang, "Show the answer"),
        "onward": say(lang, "Now with your own data"),
        "how": say(
            lang,
            "Take a table with a column for the truth and a column for the score. The first "
            "command builds its curve step by step. The second gives the AUC with its interval, "
            "and a cut-off.",
        ),
        "commands": [
            say(lang, "rocwise explain FILE --truth COL --score COL --report steps.html"),
            say(lang, "rocwise FILE --truth COL --score COL --report report.html"),
        ],
    }
    chapters = [chapter(lang) for chapter in _CHAPTERS]
    body = render("course.html", text=text, chapters=chapters, said=words, lang=lang)
    styles, scripts = f"{STYLES} course dark", f"{SCRIPTS} dial"
    return page(body, title=title, lang=lang, styles=styles, scripts=scripts)
