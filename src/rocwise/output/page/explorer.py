"""The live figure: one threshold that drives every plot and the 2x2 table."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from rocwise.message import Lang
from rocwise.output import terms
from rocwise.output.cells import wrap
from rocwise.output.page import room, words
from rocwise.output.page.curve import drawing
from rocwise.output.page.curve.log_axis import LogAxis
from rocwise.output.page.curve.series import Series, short
from rocwise.output.page.curve.stops import has_intervals, lookups
from rocwise.output.page.snippet import data_uri
from rocwise.output.page.templating import render
from rocwise.output.series import in_sets, without_choice

MOST_CURVES = 8
_POSTER_COLUMNS, _POSTER_NAME_COLUMNS = 48, 34


class Detail(NamedTuple):
    """How much a figure holds: curves in all, thresholds on each, and its lines' resolution."""

    curves: int
    stops: int
    pixels: int

    def reduced(self) -> "Detail":
        """The next smaller figure, with the same curves."""
        return self._replace(stops=self.stops * 4 // 5, pixels=max(self.pixels * 6 // 7, 60))


class Explorer(NamedTuple):
    """Curves to choose from. The `full` figure adds rates, precision, intervals and costs.

    Where the curves fall into sets, the reader chooses one of those too. `costs` are those of a
    miss and of a false alarm, to start from. `advice` stands above the figure, where no headline
    does.
    """

    series: Sequence[Series]
    lang: Lang
    full: bool
    costs: tuple[float, float] = (1, 1)
    advice: str = ""

    @property
    def assets(self) -> dict[str, str]:
        """The style and script files that the figure needs."""
        extra = " costs" if self.full else ""
        return {
            "styles": "base plot explorer" + (" panels" if self.full else " compact"),
            "scripts": f"figure drag fields explorer{extra}",
        }

    def shown(self, most: int) -> list[list[Series]]:
        """The sets and curves that there is room for: those of highest AUC, in their own order."""
        sets = in_sets(self.series)[:most]
        return [_best(own, min(most // len(sets), MOST_CURVES)) for own in sets]

    def count(self, most: int) -> int:
        """How many curves are shown, given room for `most`."""
        return sum(map(len, self.shown(most)))

    def html(self, detail: Detail, *, fallback: bool = False) -> Markup:
        """The figure. With `fallback`, a viewer that runs no script shows the still image."""
        sets = self.shown(detail.curves)
        shown = [series for own in sets for series in own]
        log = LogAxis.of(each.tally for each in shown)
        hidden = terms.CURVES_SHOWN(self.lang, n=len(shown), total=len(self.series))
        curves = [
            self._curve(series, detail, log, {"set": number, "slot": slot})
            for number, own in enumerate(sets)
            for slot, series in enumerate(own)
        ]
        return render(
            "explorer.html",
            curves=curves,
            log=log,
            card=room.card_width([each.title for each in shown]),
            first=max(range(len(sets[0])), key=lambda number: shown[number].auc.value),
            longest=partial(_longest, [curve["data"] for curve in curves]),
            intervals=self.full and any(map(has_intervals, shown)),
            dots=dict.fromkeys(
                words.POINTS if each.is_mixed else words.MORE_CUTOFFS
                for each in shown
                if len(each.points)
            ),
            remarks=dict.fromkeys(each.remark for each in shown if each.remark),
            hidden=hidden if len(shown) < len(self.series) else "",
            poster=data_uri(self.poster(detail)) if fallback else "",
            **self._asdict(),
        )

    def poster(self, detail: Detail) -> str:
        """A still image of the curves, as SVG."""
        shown = without_choice([each for own in self.shown(detail.curves) for each in own])
        curves = [
            (
                each,
                (drawing.roc_line(each.tally, detail.pixels), drawing.points(each)),
                _two_lines(each.title),
            )
            for each in shown[:MOST_CURVES]
        ]
        advice = wrap(self.advice, _POSTER_COLUMNS) if self.advice else []
        return str(render("poster.svg", curves=curves, advice=advice, lang=self.lang))

    def _curve(
        self, series: Series, detail: Detail, log: LogAxis, place: dict[str, int]
    ) -> dict[str, Any]:
        pixels = detail.pixels
        return {
            **place,
            "series": series,
            "data": lookups(series, detail.stops, self.lang, log, full=self.full) | place,
            "roc": drawing.roc_line(series.tally, pixels),
            "points": drawing.points(series),
            "log_points": drawing.points(series, log),
            "band": series.band and drawing.band_outline(series.band, pixels),
            "log": drawing.log_lines(series, log, pixels),
            "rates": self.full and drawing.rate_lines(series, pixels),
            "precision": self.full and drawing.precision_line(series.tally, pixels),
        }


def _best(curves: list[Series], most: int) -> list[Series]:
    best = sorted(curves, key=lambda series: -series.auc.value)[:most]
    return [series for series in curves if series in best]


def _longest(curves: list[dict[str, Any]], *names: str) -> int:
    """The most characters that any of the named texts has, on any curve and at any stop."""
    columns = ((data["facts"] | data["text"]).get(name, "") for data in curves for name in names)
    return max(max(map(len, column.split(";"))) for column in columns)


def _two_lines(name: str) -> list[str]:
    """A name for the still image, where text does not wrap by itself."""
    length = 2 * _POSTER_NAME_COLUMNS
    while len(lines := wrap(short(name, length), _POSTER_NAME_COLUMNS)) > 2:
        length -= 2
    return lines


def within(limit: int, detail: Detail, build: Callable[[Detail], str]) -> str:
    """What `build` makes at the most detail, from `detail` down, that stays under `limit` bytes."""
    while len((html := build(detail)).encode(errors="replace")) >= limit and detail.stops > 2:
        detail = detail.reduced()
    return html
