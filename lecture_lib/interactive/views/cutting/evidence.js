// The curve that a strategy goes by, with a ring at the present k.

function drawEvidence(svg, { axis, curve, chord, errors = [] }, k) {
  const frame = blankFrame(svg);
  const ends = curve.flatMap(([, value], i) => [
    value - (errors[i] ?? 0),
    value + (errors[i] ?? 0),
  ]);
  const most = curve.at(-1)[0];
  frame.x = scale(0.5, most + 0.5, frame.left, frame.right);
  frame.y = scale(1.1 * Math.min(0, ...ends), 1.1 * Math.max(0, ...ends), frame.bottom, frame.top);
  drawXAxis(
    frame,
    "number of clusters, k",
    Array.from({ length: most }, (_, i) => i + 1),
  );
  drawYAxis(frame, axis);

  const spots = curve.map(([at, value]) => [frame.x(at), frame.y(value)]);
  if (chord) drawLine(frame.layer, spots[0], spots.at(-1), "chord");
  add(frame.layer, "path", { d: `M${spots.join("L")}`, class: "curve colour-0" });
  spots.forEach(([x, y], i) => {
    const bar = (errors[i] ?? 0) * frame.y.unit;
    if (bar) drawLine(frame.layer, [x, y - bar], [x, y + bar], "curve error colour-0");
    drawShape(frame.layer, [x, y], SHAPES.circle, 3, "point colour-0");
    if (curve[i][0] === k) drawRing(frame.layer, [x, y], 7);
  });
  const values = curve.map(([at, value]) => `${at}: ${value.toFixed(2)}`);
  svg.setAttribute("aria-label", `The ${axis} for each k. ${values.join("; ")}`);
}
