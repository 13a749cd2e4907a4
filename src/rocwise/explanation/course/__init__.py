"""A beginner's course on one page, from the 2x2 table to how sure a small sample is."""

from dataclasses import dataclass
from pathlib import Path

from rocwise.checks import check_choice, check_lang
from rocwise.message import Lang, Message
from rocwise.output.files import PathLike, write_text


@dataclass(frozen=True)
class Course:
    """Nine chapters with live figures, as one page that works offline.

    Attributes:
        lang: "en" or "ja".

    >>> Course("ja").save("course.html")  # doctest: +SKIP
    """

    lang: Lang = "en"

    def __post_init__(self) -> None:
        check_lang(self.lang)

    def to_html(self) -> str:
        """The page.

        >>> "Choosing a cut-off" in Course().to_html()
        True
        """
        from rocwise.explanation.course.page import course_page

        return course_page(self.lang)

    def save(self, path: PathLike) -> None:
        """Write the page to a file, whole or not at all.

        Args:
            path: A name that ends in .html.

        >>> Course().save("course.html")  # doctest: +SKIP
        """
        check_choice(Message("The file's ending"), Path(path).suffix.lower(), (".html",))
        write_text(path, self.to_html() + "\n")
