// The named points, an outline around each cluster, and the lines that the linkage measures.

/** The corners of the convex hull, by Andrew's monotone chain. */
function hullOf(points) {
  const turn = (o, a, b) => (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0]);
  const side = (ordered) => {
    const corners = [];
    for (const point of ordered) {
      while (corners.length > 1 && turn(corners.at(-2), corners.at(-1), point) <= 0) corners.pop();
      corners.push(point);
    }
    return corners;
  };
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...side(sorted), ...side(sorted.reverse())];
}

function drawPoints(svg, { points, names }, { clusters, closest, fresh, links, centres }) {
  const plane = drawPlane(svg, points, 16);
  clusters.forEach((rows, i) => {
    const kind = closest.includes(i) ? "colour-1" : i === fresh ? "colour-0" : "settled";
    if (rows.length === 1 && kind === "settled") return;
    const corners = hullOf(rows.map((row) => plane.at(points[row])));
    add(plane.layer, "path", { d: `M${corners.join("L")}Z`, class: `hull ${kind}` });
  });
  for (const [from, to] of links)
    drawLine(plane.layer, plane.at(from), plane.at(to), "link colour-1");
  points.forEach((point, row) => {
    const [x, y] = plane.at(point);
    drawShape(plane.layer, [x, y], SHAPES.circle, 3.5, "point");
    add(plane.layer, "text", { x: x - 7, y: y - 11, class: "tag" }, names[row]);
  });
  for (const centre of centres)
    drawShape(plane.layer, plane.at(centre), SHAPES.plus, 4.5, "centre colour-1");
}
