// The points by kind, and the k-dist curve.

const KIND_SHAPES = {
  core: SHAPES.circle,
  border: SHAPES.diamond,
  noise: "M-.9-.9.9.9M-.9.9.9-.9",
  waiting: "M-.5 0a.5.5 0 0 0 1 0a.5.5 0 0 0-1 0Z",
};

function drawKind(layer, at, kind, label, size) {
  const colour = label < 0 ? "unclaimed" : colourOf(label);
  return drawShape(layer, at, KIND_SHAPES[kind], size, `point kind-${kind} ${colour}`);
}

function drawDensity(svg, points, eps, { kinds, labels, links, visited, visiting }) {
  const plane = drawPlane(svg, points);
  const spots = points.map(plane.at);
  const radius = eps * plane.x.unit;

  // A nested picture crops the circles at the axes.
  const [x, y, width, height] = [
    plane.left,
    plane.top,
    plane.right - plane.left,
    plane.bottom - plane.top,
  ];
  const cropped = add(plane.layer, "svg", { x, y, width, height, viewBox: [x, y, width, height] });
  const shades = [];
  for (const row of visited) {
    shades[labels[row]] ??= add(cropped, "g", { class: `shade ${colourOf(labels[row])}` });
    drawRing(shades[labels[row]], spots[row], radius, "");
  }
  for (const [from, to] of links)
    drawLine(cropped, spots[from], spots[to], `link ${colourOf(labels[from])}`);
  shades.forEach((_, label) => {
    const members = visited.filter((row) => labels[row] === label).map((row) => spots[row]);
    const [x, y] = members.reduce((highest, spot) => (spot[1] < highest[1] ? spot : highest));
    add(plane.layer, "text", { x: x + 8, y: y - 9, class: "tag" }, label);
  });
  spots.forEach((at, row) => drawKind(plane.layer, at, kinds[row], labels[row], 3.2));
  add(
    plane.layer,
    "text",
    { x: plane.right, y: 9, class: "tag tally" },
    counted(shades.length, "cluster"),
  );
  if (visiting !== undefined) drawRing(plane.layer, spots[visiting], radius, "ring visit");
  return { ...plane, spots, radius };
}

/** A point's circle, with a spoke to each of its neighbours. */
function drawNeighbourhood({ layer, spots, radius }, row, neighbours) {
  for (const other of neighbours) drawLine(layer, spots[row], spots[other], "spoke");
  drawRing(layer, spots[row], radius, "ring inspected");
}

/** The points in order of k-dist, drawn as they are among the clusters. */
function drawKDist(svg, { kDist, knee }, { kinds, labels }, { top, minPts, inspected }) {
  const frame = blankFrame(svg);
  frame.right -= 12; // The line's grip must not hide the end of the curve.
  frame.x = scale(-2, kDist.length + 1, frame.left, frame.right);
  frame.y = scale(0, top, frame.bottom, frame.top);
  drawXAxis(frame, "points, in order of k-dist");
  drawYAxis(frame, `k-dist for minPts ${minPts}; the line is eps`);

  const order = [...kDist.keys()].sort((a, b) => kDist[a] - kDist[b]);
  order.forEach((row, rank) => {
    const at = [frame.x(rank), frame.y(kDist[row])];
    drawKind(frame.layer, at, kinds[row], labels[row], 2.4);
    if (row === inspected) drawRing(frame.layer, at, 7, "ring inspected");
  });
  const [x, y] = [frame.x(knee.rank), frame.y(knee.eps)];
  drawLine(frame.layer, [x - 4, y - 5], [x - 22, y - 28], "spoke");
  add(
    frame.layer,
    "text",
    { x: x - 48, y: y - 37, class: "tag knee" },
    `knee ${knee.eps.toFixed(2)}`,
  );
  return { ...frame, right: frame.right + 12 };
}
