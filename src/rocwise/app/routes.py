"""The app's requests. Each has passed the guard, and stands under the launch's token."""

import asyncio
import contextlib
import gc
import secrets
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar
from urllib.parse import parse_qs, quote

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route

from rocwise.app import downloads, pages, words
from rocwise.app.form.controls import Choices
from rocwise.app.form.layout import layout
from rocwise.app.form.planner import PlannerForm
from rocwise.app.form.study import StudyForm
from rocwise.app.guard import policy_of
from rocwise.app.studies import Abandoned, Job, Studies, Study, in_thread
from rocwise.errors import InputError
from rocwise.message import LANGUAGES, Lang
from rocwise.study import parts
from rocwise.study.present.command import command_line
from rocwise.study.results import Analysis
from rocwise.tables.formats.opening import Piped

T = TypeVar("T")

_FORM_BYTES = 10**6
# After this long a page is told how far its job has come, and asks again.
_WAIT_SECONDS = 0.4


class App:
    """What one launch holds, with a method for each request. `stop` ends the server."""

    def __init__(self, token: str, lang: Lang, stop: Callable[[], None]) -> None:
        self.root, self._lang, self._stop = f"/{token}/", lang, stop
        self.studies, self.layout = Studies(), layout(parts.PARTS)
        self._warming = in_thread(lambda: None)

    def routed(self) -> Starlette:
        routes: list[tuple[str, Callable[[Request], Awaitable[Response]], str]] = [
            ("/", self.start, "GET"),
            ("/static/{name}", self.static, "GET"),
            ("/course", self.course, "GET"),
            ("/planner", self.planner, "GET"),
            ("/quit", self.quit, "POST"),
            ("/examples/{name}", self.example, "POST"),
            ("/studies", self.upload, "POST"),
            ("/studies/{study}", self.study, "GET POST"),
            ("/studies/{study}/files", self.upload, "POST"),
            ("/studies/{study}/close", self.close, "POST"),
            ("/studies/{study}/download/{name}", self.download, "POST"),
            ("/studies/{study}/{job}/{page}", self.result, "GET"),
        ]
        own = [Route(path, handler, methods=ways.split()) for path, handler, ways in routes]
        handlers: Any = {InputError: self._refused, 404: self._gone, 500: self._fault}
        handlers[ClientDisconnect] = self._fault
        return Starlette(routes=[Mount(self.root[:-1], routes=own)], exception_handlers=handlers)

    def warm_up(self) -> None:
        """Load what a first study needs, while the user looks for a file."""

        def load() -> None:
            name = next(iter(words.EXAMPLES))
            form = StudyForm(self.layout, [Piped(name, pages.example(name))], None, "en", {})
            Job(
                {"source": form.files[0], "lang": "en", **form.options}, form.labels
            ).future.result()
            gc.freeze()

        self._warming = in_thread(load)

    async def start(self, request: Request, status: int = 200, notice: object = "") -> Response:
        visitor = request.cookies.get("visitor") or secrets.token_hex(16)
        own = [each for each in self.studies.values() if each.visitor == visitor]
        response = self._page(request, "start.html", status, studies=own, notice=notice)
        response.set_cookie("visitor", visitor, path=self.root, httponly=True, samesite="strict")
        return response

    async def static(self, request: Request) -> Response:
        if (found := pages.static(request.path_params["name"])) is None:
            raise HTTPException(404)
        return Response(found[0], media_type=found[1])

    async def course(self, request: Request) -> Response:
        def written() -> str:
            from rocwise.explanation.course import Course

            return Course(self.lang(request)).to_html()

        html = await self._work(written)
        return HTMLResponse(html, headers=policy_of(html))

    async def planner(self, request: Request) -> Response:
        choices = parse_qs(request.url.query, keep_blank_values=True)
        form = await self._work(lambda: PlannerForm(choices, self.lang(request)))
        return self._page(request, "planner.html", form=form)

    async def quit(self, request: Request) -> Response:
        self.studies.clear()
        self._stop()
        return PlainTextResponse(words.ENDED(self.lang(request)))

    async def example(self, request: Request) -> Response:
        if (name := request.path_params["name"]) not in words.EXAMPLES:
            raise HTTPException(404)
        return self._added(request, None, name, pages.example(name))

    async def upload(self, request: Request) -> Response:
        """The body is the file itself, which a multipart form's parser would spool to disk."""
        study = self._study(request) if "study" in request.path_params else None
        content = await _body(request, partial(self.studies.check_room, study=study))
        return self._added(request, study, request.query_params.get("name", ""), content)

    async def close(self, request: Request) -> Response:
        self.studies.close(self._study(request).key)
        return Response(status_code=204)

    async def study(self, request: Request) -> Response:
        """The page for the choices that are sent, or else for the last ones."""
        study = self._study(request)
        form = await self._form(request, study)
        study.choices, job, analysis = form.choices, None, None
        if (arguments := form.arguments) is None:
            study.move_on()
        else:
            job = study.job(arguments, form.labels)
            analysis = await _finished(job, form, _WAIT_SECONDS)
        values: dict[str, Any] = {"study": study, "form": form, "job": job, "analysis": analysis}
        command = "" if analysis is None else command_line(analysis)
        return self._page(request, "study.html", command=command, **values)

    async def download(self, request: Request) -> Response:
        """A file for the choices that are sent, so that it can never be of older ones."""
        study, name = self._study(request), request.path_params["name"]
        if name not in (*downloads.FILES, *downloads.FIGURES):
            raise HTTPException(404)
        form, analysis = await self._form(request, study), None
        while (arguments := form.arguments) is not None and analysis is None:
            analysis = await _finished(study.job(arguments, form.labels), form, _WAIT_SECONDS)
        if analysis is None:
            return PlainTextResponse((form.error or form.to_do[0]).text, 422)
        asked = {key: form.first(f"file.{key}") for key in ("kind", "unit", "lang")}
        try:
            content = await self._work(partial(downloads.made, analysis, name, asked, form.labels))
        except Exception as error:
            form.refuse(error)
            return PlainTextResponse(form.error.text if form.error else "", 422)
        saved_as = quote(f"{study.files[0].name.rsplit('.', 1)[0]}-{name}", safe="")
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{saved_as}"}
        return Response(content, headers=headers, media_type="application/octet-stream")

    async def result(self, request: Request) -> Response:
        """A finished job's report, its snippet to copy, or that snippet as a blog would show it."""
        key, page = request.path_params["job"], request.path_params["page"]
        jobs = (each.future for each in self._study(request).jobs if each.key == key)
        future = next((each for each in jobs if each.done() and not each.exception()), None)
        if future is None or page not in ("report", "snippet", "post"):
            raise HTTPException(404)
        analysis, html = future.result()
        if page == "report":
            return HTMLResponse(html, headers=policy_of(html))
        snippet = await self._work(analysis.embed)
        if page == "post":
            return HTMLResponse(f"<!doctype html>{snippet}", headers=policy_of(snippet))
        return self._page(request, "snippet.html", snippet=snippet)

    def lang(self, request: Request) -> Lang:
        """That of the address, or else of the launch, or else the browser's first that we have."""
        liked = [each.strip()[:2] for each in request.headers.get("accept-language", "").split(",")]
        launched = [] if self._lang == "en" else [self._lang]
        asked = [request.query_params.get("lang", ""), *launched, *liked, "en"]
        return next(each for each in asked if each in LANGUAGES)

    async def _work(self, work: Callable[[], T]) -> T:
        # Two threads that import one library at once can each see half of it.
        await asyncio.wait([asyncio.wrap_future(self._warming)])
        return await asyncio.wrap_future(in_thread(work))

    async def _form(self, request: Request, study: Study) -> StudyForm:
        choices = await _choices(request) if request.method == "POST" else study.choices
        arguments = (self.layout, [*study.files], choices, self.lang(request), study.remembered)
        form = await self._work(lambda: StudyForm(*arguments))
        study.remembered = form.remembered
        return form

    def _study(self, request: Request) -> Study:
        if (study := self.studies.get(request.path_params["study"])) is None:
            raise HTTPException(404)
        return study

    def _added(self, request: Request, study: Study | None, name: str, content: bytes) -> Response:
        self.studies.check_room(len(content), study)
        if study is None:
            study = Study(request.cookies.get("visitor", secrets.token_hex(16)))
            self.studies[study.key] = study
        study.add(name, content)
        return Response(status_code=201, headers={"Location": f"{self.root}studies/{study.key}"})

    def _page(self, request: Request, template: str, status: int = 200, **values: Any) -> Response:
        html = pages.render(template, lang=self.lang(request), root=self.root, **values)
        return HTMLResponse(html.encode(errors="replace"), status)

    async def _refused(self, request: Request, error: InputError) -> Response:
        """Only a limit is refused like this. What is wrong with a study stands on its page."""
        return PlainTextResponse(error.message(self.lang(request)), 413)

    async def _fault(self, request: Request, _: Exception) -> Response:
        return PlainTextResponse(words.FAULT(self.lang(request)), 500)

    async def _gone(self, request: Request, _: Exception) -> Response:
        if request.method == "GET":
            return await self.start(request, 404, words.GONE)
        return PlainTextResponse(words.GONE(self.lang(request)), 404)


async def _finished(job: Job, form: StudyForm, seconds: float) -> Analysis | None:
    """The job's result if it comes in time. An error goes to the form."""
    waiting = asyncio.wrap_future(job.future)
    try:
        with contextlib.suppress(TimeoutError, Abandoned):
            return (await asyncio.wait_for(waiting, seconds))[0]
    except Exception as error:
        form.refuse(error)
    return None


async def _body(request: Request, check: Callable[[int], None]) -> bytes:
    """`check` refuses a size: the declared one before a byte is read, and then the true one."""
    check(int(request.headers.get("content-length", 0)))
    pieces, size = [], 0
    async for piece in request.stream():
        check(size := size + len(piece))
        pieces.append(piece)
    return b"".join(pieces)


async def _choices(request: Request) -> Choices:
    def check(size: int) -> None:
        if size > _FORM_BYTES:
            raise InputError(words.TOO_MANY_CHOICES)

    return parse_qs((await _body(request, check)).decode(errors="replace"), keep_blank_values=True)
