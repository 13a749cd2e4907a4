"""Players in a snippet, whose frame cannot grow and so must be told its height.

The height follows from the text at the narrowest width of each layout. The plot takes what is
left, so a font that is wider or narrower than assumed only changes the plot's size.
"""

from markupsafe import Markup

from rocwise.explanation import words
from rocwise.explanation.player import SCRIPTS, STYLES, Player
from rocwise.explanation.walk import Walk
from rocwise.message import Lang
from rocwise.output.cells import width
from rocwise.output.page.room import text_height
from rocwise.output.page.snippet import Frame, deflated, snippet
from rocwise.output.page.templating import page

# Pixels, as in player.css. `_CONTROLS` is the side's buttons, cells, padding and gaps.
_WIDTH, _PADDING, _CONTROLS, _PLOT, _CHIP_ROW = 760, 36, 224, 270, 34
_PHONE, _WIDE, _SIDE = 300, 570, 262


def framed(title: str, walks: list[Walk], lang: Lang) -> str:
    """The figures, one under the other."""
    players = [Player(walk, lang, title=title) for walk in walks]
    name = words.TITLE(lang)
    body = Markup().join(player.html() for player in players)
    assets = {"styles": f"{STYLES} player_frame", "scripts": f"inflate {SCRIPTS}"}
    inner = page(deflated(body), title=name, lang=lang, **assets)
    heights = (len(players) * max(each) for each in zip(*map(_heights, players), strict=True))
    return snippet(inner, players[0].poster(), name, Frame(_WIDTH, *heights))


def _heights(player: Player) -> tuple[int, int]:
    """With the plot beside the table, and above it."""
    scores = 7 * player.grid.longest if player.grid.is_crowded else 0
    beside = _head(player, _WIDE) + max(_side(player, _SIDE), _board(player, _SIDE, scores))
    above = _head(player, _PHONE) + _side(player, _PHONE) + _board(player, _PHONE, scores)
    return beside + _PADDING, above + _PADDING


def _head(player: Player, room: int) -> int:
    chips = [34 + 7.7 * width(chip.score) for chip in player.chips if chip]
    rows = -(-len(player.chips) // max(int(room / max(chips)), 1))
    hint = text_height(words.MOVE_HINT(player.lang), room - 80, 12) + 6 if player.is_movable else 0
    return text_height(player.heading, room - 95, 15) + 6 + rows * _CHIP_ROW + hint


def _board(player: Player, room: int, scores: int) -> int:
    return _PLOT + scores + text_height(player.key, room, 12)


def _side(player: Player, room: int) -> int:
    rate = 8 * (len(max(player.longest("tpr"), player.longest("fpr"), key=len)) + 7)
    names = (text_height(name, max(room - rate, room // 2), 15) for name in player.names)
    texts = (("threshold", room, 16), ("story", room, 14), ("area", room - 24, 14))
    told = (text_height(player.longest(name), across, size) for name, across, size in texts)
    return _CONTROLS + sum(names) + sum(told)
