"""MkDocs hooks: the menu, the reference that comes from the source, and pages outside docs/."""

import importlib
import inspect
import os
import re
from pathlib import Path

import griffe
from mkdocs.structure.files import File

import rocwise
from rocwise.cli import _SUBCOMMANDS
from rocwise.cli.parsing import typed

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
# Pages that belong beside the source, and where the site puts them.
OUTSIDE = {
    ROOT / "CHANGELOG.md": "reference/changelog.md",
    ROOT / "CONTRIBUTING.md": "reference/contributing.md",
    ROOT / "examples/README.md": "reference/example-data.md",
}
LINK = re.compile(r"(?<=\]\()(?!https?:)[^)#\s]+")
GENERATED = re.compile(r"^<!-- generated: (\w+) ?(\S*) -->$", re.MULTILINE)


def on_config(config):
    """Each heading of the front page is a part of the menu, with the pages that it links to."""
    config.nav = [{"Contents": "README.md"}]
    for part in (DOCS / "README.md").read_text("utf-8").split("\n## ")[1:]:
        pages = dict.fromkeys(_place(DOCS / link) for link in LINK.findall(part))
        config.nav.append({part.partition("\n")[0]: list(pages)})


def on_files(files, config):
    for path, place in OUTSIDE.items():
        files.append(File.generated(config, place, abs_src_path=str(path)))


def on_page_markdown(markdown, page, **_):
    source, place = Path(page.file.abs_src_path), Path(page.file.src_uri)

    def moved(link):
        target = source.parent / link[0]
        if not target.is_file():  # Code, or a broken link that MkDocs will report.
            return link[0]
        return Path(os.path.relpath(_place(target), place.parent)).as_posix()

    def generated(mark):
        return "\n".join(WRITERS[mark[1]](mark[2]))

    return GENERATED.sub(generated, LINK.sub(moved, markdown))


def _place(path):
    path = path.resolve()
    return OUTSIDE.get(path) or Path(os.path.relpath(path, DOCS)).as_posix()


def _public(module, kind):
    found = importlib.import_module(module)
    members = {name: getattr(found, name) for name in sorted(found.__all__)}
    return {name: each for name, each in members.items() if kind(each)}


def _entries(module, kind):
    members = _public(module, kind)
    yield from ("| Name | Summary |", "|---|---|")
    for name, each in members.items():
        summary = " ".join(inspect.getdoc(each).partition("\n\n")[0].split())
        yield f"| [`{name}`][{module}.{name}] | {_cell(summary)} |"
    level = 2 if module == rocwise.__name__ else 3
    for name in members:
        yield f"\n::: {module}.{name}\n    options:\n      heading_level: {level}"


def _options(_):
    for module in ("analyze", *_SUBCOMMANDS.values()):
        command = importlib.import_module(f"rocwise.cli.{module}").COMMAND
        yield f"\n## {command.name}\n\n{command.about('en')}\n\n```text\n{command.usage('en')}\n```"
        for heading in command.headings:
            yield f"\n| {heading('en').capitalize()} | Meaning |\n|---|---|"
            for each in (each for each in command.options if each.heading == heading):
                yield f"| `{typed(each)}` | {_cell(each.help('en'))} |"
        yield "\n".join(["\n```text", *command.examples, "```"])


def _cell(text):
    text = re.sub(r"(?<![\w`-])--[a-z][a-z-]*", r"`\g<0>`", text)
    return text.replace("|", r"\|")


WRITERS = {
    "functions": lambda module: _entries(module, inspect.isfunction),
    "classes": lambda module: _entries(module, inspect.isclass),
    "members": lambda module: _entries(module, callable),
    "options": _options,
}


class Docstrings(griffe.Extension):
    """What the parser of the source would miss or misread."""

    def on_instance(self, *, obj, **_):
        if obj.docstring:
            obj.docstring.value = _as_markdown(obj.docstring.value)

    def on_class_members(self, *, cls, agent, **_):
        """A curve's verbs are functions of other modules, which its class only assigns."""
        if cls.name not in rocwise.__all__:
            return
        for name, verb in vars(getattr(rocwise, cls.name)).items():
            member = cls.members.get(name)
            if not isinstance(member, griffe.Attribute) or member.docstring:
                continue
            if inspect.isfunction(verb):
                member = griffe.Function(name, parameters=_parameters(verb), lineno=member.lineno)
                cls.set_member(name, member)
            elif isinstance(verb, property):
                member.value, member.labels = None, {"property"}
            else:
                continue
            member.docstring = griffe.Docstring(
                _as_markdown(inspect.getdoc(verb) or ""),
                parent=member,
                parser=agent.docstring_parser,
                parser_options=agent.docstring_options,
            )


def _parameters(method):
    _, *after_self = inspect.signature(method).parameters.values()
    return griffe.Parameters(*(
        griffe.Parameter(
            each.name,
            kind=griffe.ParameterKind[each.kind.name.lower()],
            default=None if each.default is each.empty else repr(each.default),
        )
        for each in after_self
    ))  # fmt: skip


def _as_markdown(docstring):
    """Markdown would take the closing doctest for a quotation, and run the references together."""

    def listed(references):
        return re.sub(r"(?m)^    (?=\S)", "    - ", references[0])

    fenced = re.sub(r"(?ms)^>>> .*", r"```pycon\n\g<0>\n```", docstring)
    return re.sub(r"(?m)(?<=^References:\n)(?:    .*\n?)+", listed, fenced)
