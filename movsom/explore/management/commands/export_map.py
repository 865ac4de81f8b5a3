import csv
from typing import Any

from django.core.management import BaseCommand, CommandError

from movsom.catalog.models import OutsideId, Source
from movsom.opinions.tags import loaded_movies


class Command(BaseCommand):
    help = "Prints the movie map as CSV movieId,x,y, with the loaded data set's MovieLens ids."

    def handle(self, *args: Any, **options: Any) -> None:
        from movsom.explore.atlas import current_atlas

        if (atlas := current_atlas()) is None:
            raise CommandError("There is no map yet. Run `movsom train` first.")
        loaded = loaded_movies().values_list("number", "movie")
        known = OutsideId.objects.filter(source=Source.MOVIELENS).values_list("value", "movie")
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(["movieId", "x", "y"])
        for number, movie in sorted(loaded or known):
            if cell := atlas.cell(movie):
                writer.writerow([number, *cell])
