// Points in the plane. Clusters get the colours and shapes of the book's figures.

const COLOUR_COUNT = 6;
const SHAPES = {
  circle: "M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0Z",
  square: "M-.9-.9H.9V.9H-.9Z",
  triangle: "M0-1.2 1.15.9H-1.15Z",
  diamond: "M0-1.25 1.25 0 0 1.25-1.25 0Z",
  wedge: "M0 1.2 1.15-.9H-1.15Z",
  plus: "M-.4-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
  star: "M0-1.4.4-.5 1.35-.4.6.25.85 1.2 0 .7-.85 1.2-.6.25-1.35-.4-.4-.5Z",
};

function colourOf(cluster) {
  return `colour-${cluster % COLOUR_COUNT}`;
}

function shapeOf(cluster) {
  const shapes = Object.values(SHAPES);
  return shapes[cluster % shapes.length];
}

function drawShape(layer, [x, y], shape, size, kind) {
  return add(layer, "path", {
    d: shape,
    transform: `translate(${x} ${y}) scale(${size})`,
    class: kind,
  });
}

function drawRing(layer, [cx, cy], r, kind = "ring") {
  return add(layer, "circle", { cx, cy, r, class: kind });
}

/** The frame with one scale for x and y, at which the points fit with `margin` pixels to spare. */
function fitted(frame, points, margin) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const span = (values) => Math.max(...values) - Math.min(...values);
  const [width, height] = [frame.right - frame.left, frame.bottom - frame.top];
  const unit = Math.min((width - 2 * margin) / span(xs), (height - 2 * margin) / span(ys));
  const around = (values, pixels) => {
    const middle = Math.min(...values) + span(values) / 2;
    return [middle - pixels / unit / 2, middle + pixels / unit / 2];
  };
  const x = scale(...around(xs, width), frame.left, frame.right);
  const y = scale(...around(ys, height), frame.bottom, frame.top);
  return { ...frame, x, y, at: (point) => [x(point[0]), y(point[1])] };
}

/** Empty axes with room for the points. */
function drawPlane(svg, points, margin = 10) {
  const plane = fitted(blankFrame(svg), points, margin);
  drawXAxis(plane, "x");
  drawYAxis(plane, "y");
  return plane;
}

function drawClusters(plane, points, labels, size) {
  points.forEach((point, row) => {
    const kind = `point ${colourOf(labels[row])}`;
    drawShape(plane.layer, plane.at(point), shapeOf(labels[row]), size, kind);
  });
}
