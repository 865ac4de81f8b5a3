import json
import shutil
import subprocess
import sys
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from movsom.training import files, runs
from movsom.training.models import ModelVersion, Schedule
from movsom.training.pipeline import train_now
from movsom.training.published import Shelf, published
from movsom.training.trigger import reason_to_train
from movsom.training.versions import prune, use_version
from recommender import storage
from tests.movsom.training.club import damage


def stored(settings, version):
    return settings.MEDIA_ROOT / "models" / version.name


def prune_later():
    Schedule.change(switched_at=timezone.now() - timedelta(hours=1))
    prune()


def kept():
    versions = list(ModelVersion.objects.order_by("pk"))
    names = sorted(version.name for version in versions)
    assert sorted(files.stored_names()) == sorted(files.local_names()) == names
    return versions


def test_asking_again_costs_one_query_and_gives_the_same_model(club, django_assert_num_queries):
    train_now()
    first = published()
    with django_assert_num_queries(1):
        assert published() is first
    assert not first.model.movie_ids.flags.writeable


@pytest.mark.one_stack
def test_web_processes_load_neither_numba_nor_matplotlib():
    program = (
        "import django, sys; django.setup(); import movsom.urls, movsom.hosting.processes.web;"
        "print({'numba', 'matplotlib'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.one_stack
def test_another_home_fetches_its_copy_from_the_storage(club):
    version = train_now()
    shutil.rmtree(files.local_folder(version.name))
    assert len(Shelf().newest_good().model.movie_ids) == 30


@pytest.mark.one_stack
def test_a_copy_damaged_while_it_is_mapped_is_mended(club):
    version, shelf = train_now(), Shelf()
    shelf.newest_good()
    name = damage(files.local_folder(version.name))

    shelf.notice_damage()
    assert shelf.newest_good().number == version.pk
    assert storage.checksum(files.local_folder(version.name) / name) == version.checksums[name]


def test_a_damaged_version_gives_way_to_the_last_good_one_and_a_retraining(club, settings):
    good, bad = train_now(), train_now()
    name = damage(stored(settings, bad))
    damage(files.local_folder(bad.name))

    assert Shelf().newest_good().number == good.pk
    bad.refresh_from_db()
    assert (bad.state, bad.problem) == ("damaged", f"{name} is damaged.")
    assert reason_to_train() == "The last version could not be read"
    with pytest.raises(storage.StorageError):
        use_version(bad)


@pytest.mark.one_stack
def test_a_version_from_another_release_is_set_aside(club):
    version = train_now()
    path = files.local_folder(version.name) / storage.CONTENTS
    contents = json.loads(path.read_text())
    contents["value"]["a_field_of_the_past"] = 1
    path.write_text(json.dumps(contents))
    version.checksums[storage.CONTENTS] = storage.checksum(path)
    version.save()

    assert Shelf().newest_good() is None
    assert ModelVersion.objects.get().problem == "it was made by another release of MOVSOM."


@pytest.mark.one_stack
def test_a_machine_that_cannot_copy_a_version_does_not_condemn_it(club):
    old, new = train_now(), train_now()
    shutil.rmtree(files.local_folder(new.name))
    files.local_folder(new.name).write_text("a file where the folder should go")

    assert Shelf().newest_good().number == old.pk
    assert ModelVersion.objects.published().first() == new


@pytest.mark.one_stack
def test_requests_keep_their_version_while_the_keeper_opens_the_next(club):
    old, shelf = train_now(), Shelf()
    shelf.newest_good()
    new = train_now()

    shelf.keeper = threading.Thread()
    assert (shelf.newest_good().number, shelf.wanted.is_set()) == (old.pk, True)
    shelf.keeper = threading.current_thread()
    assert shelf.newest_good().number == new.pk


@pytest.mark.one_stack
def test_a_version_is_prepared_before_requests_get_it(club):
    old, shelf, in_use_meanwhile = train_now(), Shelf(), []
    shelf.newest_good()
    new = train_now()

    def prepare(version):
        shelf.keeper = threading.Thread()
        in_use_meanwhile.append((version.number, shelf.newest_good().number))

    shelf.prepare = prepare
    assert shelf.newest_good().number == new.pk
    assert in_use_meanwhile == [(new.pk, old.pk)]


def test_a_rollback_can_be_undone(club):
    old, new = train_now(), train_now()
    use_version(old)
    assert published().number == old.pk
    use_version(new)
    assert published().number == new.pk


def test_pruning_waits_for_requests_and_spares_the_version_in_use(club):
    versions = [train_now() for _ in range(5)]
    use_version(versions[0])
    prune()
    assert kept() == versions

    prune_later()
    assert kept() == [versions[0], *versions[2:]]


def test_pruning_clears_what_a_dead_attempt_left_but_not_what_a_live_one_writes(club):
    model = train_now() and published().model
    runs.request_training("Asked")
    live = runs.claim_next().claim
    files.store_model(model, live)
    files.store_model(model, "dead")

    prune()
    assert set(files.stored_names()) == set(files.local_names()) == {published().name, live}


def test_a_purge_outlives_a_cancelled_run(club):
    old = train_now()
    runs.cancel(runs.request_training("An account was deleted", purge_earlier=True).pk)
    prune_later()
    assert kept() == [old]

    new = train_now()
    prune_later()
    assert kept() == [new]
