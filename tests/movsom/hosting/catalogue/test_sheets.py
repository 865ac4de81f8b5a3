from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from movsom.catalog.enrichment.models import Switches
from movsom.catalog.models import Movie
from movsom.hosting.catalogue.enriching import take_turn
from movsom.hosting.catalogue.sheets.planning import plan_sheet
from movsom.hosting.catalogue.sheets.reading import read_sheet
from movsom.hosting.catalogue.sheets.writing import apply_plan
from movsom.training.models import Run
from recommender.tables import TableError
from tests.movsom.catalog.stand_in import picture
from tests.movsom.hosting.catalogue.helpers import ids_of, import_file, make, stars_of

pytestmark = pytest.mark.django_db
CLEAN = """title,year,imdb,genres,director,runtime
The Matrix,1999,tt0133093,Action|Sci-Fi,Lana Wachowski|Lilly Wachowski,136
Amélie,2001,,Comedy,Jean-Pierre Jeunet,122
"""
AS_SAVED = """Film\r
;;;\r
Release Year;TITLE;IMDb ID;Genre;Directed by;Runtime (mins);Shelf\r
;"Matrix, The (1999)";133093;action, science fiction;Lana Wachowski & Lilly Wachowski;2:16;4\r
;;;;;;\r
2001-04-25; Amélie ;N/A;COMEDY;Jeunet, Jean-Pierre;122 min\r
;Total;;;;258\r
"""


def plan(text, encoding="utf-8"):
    return plan_sheet(read_sheet(text.encode(encoding), "club.csv"))


def upload(admin, text):
    file = SimpleUploadedFile("club.csv", text.encode())
    return admin.post("/console/catalogue/files/", {"file": file}, follow=True)


@pytest.mark.parametrize(
    ("text", "encoding"), [(CLEAN, "utf-8"), (AS_SAVED, "cp1252"), (AS_SAVED, "utf-16")]
)
def test_a_file_gives_the_same_movies_however_it_was_saved(text, encoding):
    apply_plan(plan(text, encoding))

    assert [
        (str(m), ids_of(m), m.genres, m.directors, m.runtime) for m in Movie.objects.order_by("pk")
    ] == [
        (
            "The Matrix (1999)",
            [("imdb", 133093)],
            ["Action", "Sci-Fi"],
            ["Lana Wachowski", "Lilly Wachowski"],
            136,
        ),
        ("Amélie (2001)", [], ["Comedy"], ["Jean-Pierre Jeunet"], 122),
    ]
    assert plan(CLEAN).counts == {"new": 0, "changed": 0, "same": 2, "refused": 0}


def test_a_dry_run_shows_the_changes_and_then_makes_them(admin, member):
    matrix = make("The Matrix", 1999, genres=["Action"], synopsis="Pills.")
    import_file(member, b"Title,Year,Rating\nAmelie,2001,5\n")

    page = upload(admin, CLEAN + "Heat,soon\n")
    assert "genres: Action → Action, Sci-Fi" in page.text
    assert "“soon” is not a year" in page.text
    assert (Movie.objects.get().genres, Run.objects.count()) == (["Action"], 0)

    for _ in range(2):
        admin.post(page.request["PATH_INFO"])
    matrix.refresh_from_db()
    assert (matrix.runtime, matrix.synopsis, ids_of(matrix)) == (136, "Pills.", [("imdb", 133093)])
    assert matrix.edited_fields == ["directors", "genres", "imdb", "runtime"]
    assert (Movie.objects.count(), stars_of(member)) == (2, {"Amélie": 5})
    assert Run.objects.get().state == "queued"


@pytest.mark.parametrize(
    ("row", "outcome", "note"),
    [
        ("Heat,1995,,", "same", ""),
        (",,tt1,5", "changed", ""),
        ("Heat,1986,,", "new", ""),
        ("Heat,1995,tt3,", "new", ""),
        ("Heat,1996,,", "new", "It may be Heat (1995)."),
        ("Ours,2020,,", "changed", ""),
        ("Emma,1996,,", "refused", "Several movies fit"),
        ("Fargo,1996,tt1,", "refused", "Its id belongs to Heat (1995)."),
        ("Heat 2,2027,tt1,", "refused", "Its id belongs to Heat (1995)."),
        ("Heat,1959,tt1,", "changed", ""),
        ("Fuego,1995,tt1,", "changed", "Its id is that of Heat (1995), which keeps its title."),
        ("Heat,1995,tt1,2", "refused", "Its ids belong to two movies"),
        (",,tt3,", "refused", "It has no title"),
        ("Up,2009,,,,x", "refused", "it has 6 cells"),
        ("Up,2009,,\nUp,2009,,", "same", "It repeats line 2."),
        ("Up,2009,tt3,\nDown,2009,tt3,", "refused", "Line 2 has this movie"),
        ("Up,2009,tt3,\nUp,2009,,", "refused", "Line 2 has this movie"),
        ("Up,2009,tt3,\nUp,2009,tt4,", "new", ""),
    ],
)
def test_a_row_is_matched_by_id_or_exact_name_and_never_by_a_guess(member, row, outcome, note):
    make("Heat", 1995, 1)
    make("Emma", 1996).outside_ids.create(source="tmdb", value=2)
    make("Emma", 1996)
    make("Ours", 2020, added_by=member)

    step = apply_plan(plan(f"title,year,imdb,tmdb\n{row}\n")).steps[-1]

    assert (step.outcome, bool(step.note), note in step.note) == (outcome, bool(note), True)


def test_a_plan_is_made_anew_if_the_catalogue_has_changed():
    stale = plan(CLEAN)
    make("Amélie", 2001)

    assert apply_plan(stale).counts == {"new": 1, "changed": 1, "same": 0, "refused": 0}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "is empty"),
        (b"title,year\n", "no rows"),
        (b"Alien,1979\n", "no header line with a title"),
        (b"title,genre,genre\nAlien,Horror,Sci-Fi\n", "two columns named genre"),
        (b"PK\3\4...", "Save it as CSV"),
        (b"title\n" + b"A\n" * 50_001, "50,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_cause(content, problem):
    with pytest.raises(TableError, match=problem):
        read_sheet(content, "club.csv")


def test_covers_are_fetched_or_awaited_as_the_file_names_them(admin, wiki):
    wiki.images["up.jpg"] = picture()
    text = f"title,cover\nUp,{wiki.url}/up.jpg\nHeat,{wiki.url}/gone.jpg\nRan,art/Ran.png\n"
    apply_plan(plan(text))
    Run.objects.all().delete()
    Switches.change(contact="host@example.org")

    take_turn()
    page = admin.get("/console/catalogue/files/").text
    admin.post(
        "/console/catalogue/files/covers/", {"covers": SimpleUploadedFile("ran.PNG", picture())}
    )

    assert "not yet uploaded: art/Ran.png" in page
    assert "It cannot be fetched: the server answered 404." in page
    assert {movie.title for movie in Movie.objects.exclude(cover="")} == {"Up", "Ran"}
    assert [(each.service, "@" in each.agent) for each in wiki.requests] == [("images", False)] * 2
    assert plan(text).counts["same"] == 3


def test_the_command_imports_all_or_nothing_with_the_pictures_beside_the_file(tmp_path, capsys):
    folder = tmp_path / "club"
    folder.mkdir()
    for path in (folder / "up.jpg", tmp_path / "outside.jpg"):
        path.write_bytes(picture())
    (folder / "a.csv").write_text("title,cover\nUp,up.jpg\nRan,../outside.jpg\nHeat,ftp://a/b.jpg")

    def run(*options):
        call_command("import_catalogue", folder / "a.csv", *options, stdout=(output := StringIO()))
        return output.getvalue().splitlines()

    with pytest.raises(CommandError, match="Nothing was imported"):
        run()
    assert run("--dry-run", "--skip-refused")[0] == "Line 2, new: Up. cover: up.jpg"
    assert not Movie.objects.exists()
    assert run("--skip-refused")[1:] == [
        "2 new, 0 changed, 0 unchanged, 1 refused.",
        "Covers stored: 1.",
    ]
    assert {m.title: bool(m.cover) for m in Movie.objects.all()} == {"Up": True, "Ran": False}
    assert (
        capsys.readouterr().err.splitlines()
        == ["The cover ../outside.jpg is not beside a.csv."] * 2
    )


def test_a_members_mistyped_id_does_not_turn_their_movie_into_another(member):
    make("Wedding Video", 2021, imdb=31193180, added_by=member)

    (step,) = plan("title,year,imdb\nSinners,2025,tt31193180\n").steps

    assert step.note == "Its id belongs to Wedding Video (2021)."
