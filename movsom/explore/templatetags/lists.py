"""Template tags for a member's lists and the taste page's charts."""

from collections.abc import Callable
from html import escape
from typing import Any, TypeVar

from django import template
from django.template.context import RequestContext
from django.utils.safestring import SafeString, mark_safe

from movsom.catalog.models import Movie
from movsom.explore.lists.taste import Comparison
from movsom.explore.viewer import Viewer
from movsom.opinions.models import Mark
from movsom.templating import icon

register = template.Library()

Value = TypeVar("Value")

ICONS = {Mark.Kind.WATCHLIST: "bookmark", Mark.Kind.SEEN: "eye", Mark.Kind.UNWANTED: "ban"}


def once_a_page(context: RequestContext, read: Callable[[RequestContext], Value]) -> Value:
    """Lets all the includes of one page share the result of a query."""
    outermost: Any = context.render_context.dicts[0]
    if read not in outermost:
        outermost[read] = read(context)
    value: Value = outermost[read]
    return value


@register.simple_tag(takes_context=True)
def mark_buttons(context: RequestContext, movie: Movie, compact: bool) -> SafeString:
    """Written here, like the rating control, because a long list has hundreds of them."""
    marked, title = once_a_page(context, _marked), escape(movie.title)
    buttons = []
    for kind, picture in ICONS.items():
        is_on = movie.pk in marked[kind]
        button = (
            f'<button id="{"card" if compact else "own"}-{kind}-{movie.pk:d}"'
            f' name="{"remove" if is_on else "add"}" value="{kind}"'
            f' aria-pressed="{str(is_on).lower()}"'
        )
        if compact:
            hint = kind.label + ": press to undo" * is_on
            button += (
                f' class="button small bare" title="{hint}" aria-label="{kind.label}: {title}">'
            )
        else:
            button += ' class="button small">'
        buttons.append(f"{button}{icon(picture)}{'' if compact else kind.label}</button>")
    return mark_safe("".join(buttons))


def _marked(context: RequestContext) -> dict[str, set[int]]:
    viewer = context.get("viewer") or Viewer.of(context.request)
    return {kind: set(viewer.marked(kind)) for kind in ICONS}


@register.filter
def with_bars(rows: list[Comparison]) -> list[tuple[Comparison, str, str]]:
    """Each row with the member's share and everyone's, as percentages of the largest share."""
    most = max((max(row.share, row.everyone_share) for row in rows), default=0) or 1
    return [
        (row, f"{100 * row.share / most:.1f}", f"{100 * row.everyone_share / most:.1f}")
        for row in rows
    ]


@register.filter
def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"
