"""What `movsom --help` prints. Django's own list would bury these among its commands."""

COMMANDS = {
    "Running a site": {
        "prepare": "Load and train, unless that is done already",
        "serve": "Run the whole site: web server, worker and beat",
        "web": "Run the web server alone",
        "worker": "Run a worker alone",
        "beat": "Run the sender of periodic tasks alone",
        "health": "Check the database, the worker, the model and the disk",
        "backup": "Save the site to a file while it runs",
        "restore": "Put a backup in place",
    },
    "Movies and models": {
        "load": "Load a MovieLens data set",
        "train": "Train and publish now",
        "import_catalogue": "Add and change movies from a CSV file",
        "import_covers": "Take covers from a folder of pictures",
        "export_map": "Print each movie's cell as CSV",
    },
    "Members": {
        "api_token": "Print a new API token for an account",
        "reset_link": "Print a link for setting an account's password",
        "import_ratings": "Import a member's export from another service",
    },
    "Experiments, with no database": {
        "evaluate": "Compare techniques on a data set",
        "predict": "Predict stars for pairs of user and movie",
        "recommend": "Recommend movies to every user of a data set",
        "thesis": "Rerun the thesis's experiments",
    },
}


def usage() -> str:
    lines = ["Usage: movsom COMMAND [OPTIONS]"]
    for heading, commands in COMMANDS.items():
        lines += ["", heading, *(f"  {name:<18}{what}" for name, what in commands.items())]
    more = "`movsom COMMAND --help` gives its options. `movsom help --commands` adds Django's own."
    return "\n".join([*lines, "", more])
