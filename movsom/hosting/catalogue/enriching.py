"""A turn at enrichment: a few seconds of steps, best-known movies first, never before training."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db.models import Max
from django.db.models.functions import Now
from django.utils import timezone

from movsom.catalog.enrichment import articles, discovery, facts, pictures, queue, wikidata
from movsom.catalog.enrichment.models import Pause, Search, Service, Switches, Work
from movsom.catalog.fetching import Fetcher, FetchError
from movsom.catalog.models import Movie, current_revision
from movsom.hosting.catalogue.changes import announce, train_if_worthwhile
from movsom.opinions.importing.identities import read_catalogue
from movsom.opinions.models import DatasetLoad
from movsom.training.attempt import worker_is_stopping
from movsom.training.models import ACTIVE, Run, Schedule
from movsom.training.published import published
from movsom.training.trigger import reason_to_train
from recommender.model import Model

TURN_SECONDS = 8.0
ANNOUNCE_EVERY = timedelta(minutes=2)
# After a worker has died in its turn, the next can begin this much later.
LEASE = timedelta(seconds=30)
LONGEST_LOAD = timedelta(hours=1)
COVERS_A_ROUND = 10

logger = logging.getLogger(__name__)


class _TurnIsOverError(Exception):
    pass


def take_turn() -> None:
    """Does nothing while training is due, or while another worker has its turn."""
    switches = Switches.get()
    has_work = switches.facts or pictures.covers_to_fetch(from_wikipedia=False).exclude(due_at=None)
    if not (has_work or Work.get().unannounced) or _must_step_aside():
        return
    Work.objects.get_or_create(pk=1)
    turn = _Turn(switches)
    if not Work.objects.filter(busy_until__lte=timezone.now()).update(busy_until=turn.held_until):
        return
    try:
        _report(is_idle=turn.run())
    except _TurnIsOverError:
        _report(is_idle=False)
    finally:
        Work.objects.filter(busy_until=turn.held_until).update(busy_until=timezone.now())


@dataclass
class _Turn:
    switches: Switches
    held_until: datetime = field(default_factory=lambda: timezone.now() + LEASE)

    def run(self) -> bool:
        """True if it ran out of work rather than time."""
        ends_at = time.monotonic() + TURN_SECONDS
        steps = self._steps()
        # A round goes on where the last turn left it, so a slow service cannot starve the others.
        place, idle_steps = Work.get().next_step % len(steps), 0
        while idle_steps < len(steps):
            idle_steps = 0 if _attempt(*steps[place]) else idle_steps + 1
            place = (place + 1) % len(steps)
            if not idle_steps and time.monotonic() > ends_at:
                Work.objects.update(next_step=place)
                return False
        return True

    def glance(self) -> None:
        now = Switches.get()
        switched = (now.facts, now.covers) != (self.switches.facts, self.switches.covers)
        if switched or _must_step_aside():
            raise _TurnIsOverError
        if self.held_until < timezone.now() + LEASE / 2:
            self._prolong()

    def _prolong(self) -> None:
        """A long turn keeps the pulse waiting, which vouches for the worker and starts runs."""
        Schedule.change(worker_seen_at=Now())
        held, self.held_until = self.held_until, timezone.now() + LEASE
        is_held = Work.objects.filter(busy_until=held).update(busy_until=self.held_until)
        if not is_held or reason_to_train():
            raise _TurnIsOverError

    def _steps(self) -> list[tuple[Service, Callable[[], bool]]]:
        """One round. The services take turns, so that the first movies are soon complete."""
        fetcher = Fetcher(self.switches.contact, self.glance)
        covers = self.switches.facts and self.switches.covers
        steps: list[tuple[Service, Callable[[], bool]]] = [
            (Service.COVERS, lambda: pictures.fetch_cover(fetcher, from_wikipedia=covers))
        ] * COVERS_A_ROUND
        if not self.switches.facts:
            return steps
        _queue_new_movies()
        discovery.plan_search(_first_year(), self.switches.fewest_articles)
        source = wikidata.Wikidata(fetcher)
        return [
            (Service.WIKIDATA, lambda: facts.look_up_facts(source)),
            (Service.WIKIPEDIA, lambda: articles.look_up_articles(fetcher, covers=covers)),
            *steps,
            (Service.WIKIDATA, lambda: discovery.discover(source, read_catalogue)),
        ]


def _attempt(service: Service, step: Callable[[], bool]) -> bool:
    pause = Pause.objects.filter(service=service)
    if pause.filter(until__gt=timezone.now()).exists():
        return False
    try:
        if worked := step():
            pause.delete()
    except FetchError as error:
        until = Pause.begin(service, str(error), error.wait).until
        logger.warning("%s waits until %s: %s.", service.label, f"{until:%H:%M} UTC", error)
        return False
    return worked


def _must_step_aside() -> bool:
    """A load plans its movies before it writes them, so none may be added meanwhile."""
    loading = DatasetLoad.objects.filter(is_active=False, loaded_at__gt=Now() - LONGEST_LOAD)
    training = Run.objects.filter(state__in=ACTIVE)
    return worker_is_stopping.is_set() or training.exists() or loading.exists()


def _queue_new_movies() -> None:
    version = published()
    state = f"{current_revision()} {version.name if version else ''}"
    if Work.get().queued_for != state:
        queue.queue_movies(_rating_counts(version.model) if version else {})
        Work.objects.update(queued_for=state)


def _rating_counts(model: Model) -> dict[int, int]:
    return dict(zip(model.movie_ids.tolist(), model.crowd.counts.tolist(), strict=True))


def _first_year() -> int:
    """The data set's last year, which it holds only in part. Without a data set, last year."""
    loaded = Movie.objects.filter(dataset_movies__load__is_active=True)
    last_year = timezone.now().year - 1
    return min(loaded.aggregate(year=Max("year"))["year"] or last_year, last_year)


def _report(*, is_idle: bool) -> None:
    """Shows the changes on the site, and has the models learn them once the facts are all in."""
    work, now = Work.get(), timezone.now()
    is_time = not work.announced_at or work.announced_at < now - ANNOUNCE_EVERY
    if work.unannounced and (is_idle or is_time):
        announce(0)
        Work.objects.update(unannounced=False, announced_at=now)
    search = Search.get()
    is_searching = (search.years or search.found) and not search.failed_at
    is_complete = work.untrained and not (is_searching or queue.due("facts_due_at").exists())
    if is_complete and train_if_worthwhile(work.untrained):
        Work.objects.update(untrained=0)
