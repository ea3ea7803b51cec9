"""Remake both CSV files: `npm install vega-datasets`, then run this file from the same folder."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from lecture_lib.datasets.csv_files import write_csv

SOURCE = Path("node_modules/vega-datasets/data")


def earthquake_rows() -> Iterator[list[object]]:
    """Earthquakes, oldest first, without the quarry blasts and explosions."""
    yield ["time", "latitude", "longitude", "magnitude", "region"]
    events = json.loads((SOURCE / "earthquakes.json").read_bytes())["features"]
    for event in sorted(events, key=lambda event: event["properties"]["time"]):
        facts = event["properties"]
        if facts["type"] == "earthquake":
            longitude, latitude, _ = event["geometry"]["coordinates"]
            time = f"{datetime.fromtimestamp(facts['time'] // 1000, UTC):%Y-%m-%dT%H:%M:%S}"
            region = facts["place"].split(", ")[-1]
            region = "California" if region == "CA" else region
            yield [time, round(latitude, 4), round(longitude, 4), facts["mag"], region]


def coast_rows() -> Iterator[list[object]]:
    """The outline of the land. TopoJSON stores each arc as steps on a grid."""
    yield ["line", "latitude", "longitude"]
    world = json.loads((SOURCE / "world-110m.json").read_bytes())
    rings = [ring for polygon in world["objects"]["land"]["arcs"] for ring in polygon]
    lines = []
    for arc in sorted({max(arc, ~arc) for ring in rings for arc in ring}):
        grid = np.cumsum(world["arcs"][arc], axis=0)
        points = grid * world["transform"]["scale"] + world["transform"]["translate"]
        lines += np.split(points, np.flatnonzero(np.abs(np.diff(points[:, 0])) > 180) + 1)
    for number, line in enumerate(lines):
        for longitude, latitude in line:
            yield [number, f"{latitude:.1f}", f"{longitude:.1f}"]


def main() -> None:
    folder = Path(__file__).parent
    write_csv(folder / "earthquakes.csv", list(earthquake_rows()))
    write_csv(folder / "coasts.csv", list(coast_rows()))


if __name__ == "__main__":
    main()
