"""The built-in lessons, for someone who has yet to choose one."""

from rocwise.explanation import LESSONS
from rocwise.message import Lang, Message, say
from rocwise.output.document import Document, Facts, Paragraph, Section

_COMMANDS = Message("rocwise explain --lesson {name}\nrocwise explain FILE --truth COL --score COL")


def lesson_list(lang: Lang) -> Document:
    blocks = (
        Facts([(name, lesson.title(lang)) for name, lesson in LESSONS.items()]),
        Paragraph(say(lang, "Start with the first, or explain your own file:")),
        Paragraph(_COMMANDS(lang, name=next(iter(LESSONS))), "code"),
        Paragraph(say(lang, "Or take the whole course, on one page with live figures:")),
        Paragraph(say(lang, "rocwise explain --report course.html"), "code"),
    )
    return Document(say(lang, "Lessons"), [Section("lessons", "", blocks)])
