"""Runs every benchmark in turn: `python -m benchmarks DIR [--large]`.

DIR holds ml-100k and ml-latest-small. The synthetic sets are generated into a temporary folder.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path


def commands(data, synthetic, large):
    real = ["--data", data]
    yield ["predictions", *real]
    yield ["predictions", *real, "--cases", "latest", "unseen-5", "unseen-10", "club"]
    yield ["predictions", *real, "--seeds", "1", "--cases", "sparse"]
    yield ["recommendations", *real]
    yield ["movie_map", *real, "--sets", "ml-latest-small", "ml-100k", "sample"]
    yield ["map_members", *real]
    yield ["som", *real]
    yield ["neighbours", *real]
    yield ["canvas", *real]
    yield ["serving", data / "ml-latest-small"]
    yield ["waits", data / "ml-latest-small"]
    yield ["first_run", data / "ml-latest-small"]
    yield ["shortcuts", *real]
    yield ["load", "--data", synthetic]
    yield ["training", "--data", synthetic]
    if large:
        yield ["load", "--data", synthetic, "--share", "1"]
        yield ["training", "--data", synthetic, "--shares", "1", "--serving"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--large", action="store_true", help="also at the size of ml-32m")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, *options in commands(arguments.data, folder, arguments.large):
            print(f"\n## {name}\n", flush=True)
            subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *options], check=True)
