from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from movsom.catalog.covers.files import attach_covers, files_beside, find_beside
from movsom.hosting.catalogue.sheets.planning import Outcome, Plan, plan_sheet
from movsom.hosting.catalogue.sheets.reading import MAX_BYTES, is_address, read_sheet
from movsom.hosting.catalogue.sheets.writing import apply_plan
from recommender.tables import TableError


class Command(BaseCommand):
    help = "Add and change movies from a CSV file: title, year, imdb, tmdb, genres, director…"
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="only show what would happen")
        parser.add_argument(
            "--skip-refused", action="store_true", help="import the rest when rows are refused"
        )

    def handle(self, *, file: Path, dry_run: bool, skip_refused: bool, **options: Any) -> None:
        try:
            with file.open("rb") as opened:
                plan = plan_sheet(read_sheet(opened.read(MAX_BYTES + 1), file.name))
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        except TableError as error:
            raise CommandError(error) from error
        if plan.having(Outcome.REFUSED) and not skip_refused:
            self._show(plan, every_row=dry_run)
            raise CommandError("Nothing was imported. Mend those rows, or pass --skip-refused.")
        self._show(plan if dry_run else apply_plan(plan), every_row=dry_run)
        for source in (step.values.get("cover") for step in plan.steps):
            if source and not is_address(source) and not find_beside(file.parent, source):
                self.stderr.write(f"The cover {source} is not beside {file.name}.")
        if not dry_run:
            self._attach_covers(file.parent)

    def _show(self, plan: Plan, *, every_row: bool) -> None:
        if ignored := plan.sheet.ignored_columns:
            self.stderr.write(f"Columns that are not used: {', '.join(ignored)}.")
        for step in plan.steps:
            if every_row or step.note:
                details = "; ".join(filter(None, [*step.details, step.note]))
                row = f"Line {step.listing.line}, {step.outcome}: {step.listing.identity}"
                self.stdout.write(f"{row}. {details}".strip())
        counts = "{new:,} new, {changed:,} changed, {same:,} unchanged, {refused:,} refused."
        self.stdout.write(counts.format_map(plan.counts))

    def _attach_covers(self, folder: Path) -> None:
        attached = attach_covers(files_beside(folder))
        for problem in attached.problems:
            self.stderr.write(problem)
        if attached.count:
            self.stdout.write(f"Covers stored: {attached.count:,}.")
