from collections.abc import Mapping
from dataclasses import dataclass, field

IMDB = "imdb"
TMDB = "tmdb"


@dataclass(frozen=True, slots=True)
class Identity:
    """What tells a movie from others. `ids` holds its numbers at IMDB, TMDB or other sources."""

    title: str = ""
    year: int | None = None
    other_titles: tuple[str, ...] = ()
    ids: Mapping[str, int] = field(default_factory=dict)

    @property
    def titles(self) -> tuple[str, ...]:
        return (self.title, *self.other_titles)

    def __str__(self) -> str:
        name = self.title or ", ".join(
            f"tt{value:07}" if source == IMDB else f"{source} {value}"
            for source, value in self.ids.items()
        )
        return f"{name} ({self.year})" if self.year else name
