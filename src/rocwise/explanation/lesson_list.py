"""The built-in lessons, for someone who has yet to choose one."""

from rocwise.explanation import LESSONS
from rocwise.output.document import Document, Facts, Paragraph, Section
from rocwise.output.wording import Lang, Phrase

_TITLE = Phrase("Lessons", "レッスン一覧")
_START = Phrase(
    "Start with the first, or explain your own file:", "最初のレッスンか、手元のファイルでどうぞ："
)
_COMMANDS = Phrase(
    "rocwise explain --lesson {name}\nrocwise explain FILE --truth COL --score COL",
    "rocwise explain --lesson {name} --lang ja\n"
    "rocwise explain FILE --truth COL --score COL --lang ja",
)


def lesson_list(lang: Lang) -> Document:
    blocks = (
        Facts([(name, lesson.title(lang)) for name, lesson in LESSONS.items()]),
        Paragraph(_START(lang)),
        Paragraph(_COMMANDS(lang, name=next(iter(LESSONS))), "code"),
    )
    return Document(_TITLE(lang), [Section("lessons", "", blocks)])
