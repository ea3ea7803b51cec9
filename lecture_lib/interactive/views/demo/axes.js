// Axes. A plot is drawn at its size on screen, so that its text is as large on a phone.

/** Empties the plot's bottom layer, and returns it with the edges of the room inside the axes. */
function blankFrame(svg) {
  const box = svg.getBoundingClientRect();
  const [width, height] = box.width > 0 ? [box.width, box.height] : [320, 256];
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  const layer = emptied(svg.firstElementChild ?? add(svg, "g", { "aria-hidden": true }));
  return { layer, left: 30, right: width - 8, top: 24, bottom: height - 36 };
}

/** The function that takes values from `low` to `high` to pixels from `from` to `to`. */
function scale(low, high, from, to) {
  const unit = (to - from) / (high - low);
  const pixel = (value) => from + (value - low) * unit;
  return Object.assign(pixel, { low, high, unit, invert: (at) => low + (at - from) / unit });
}

/** Round values along a scale, at least `room` pixels apart. */
function ticksOf({ low, high, unit }, room) {
  const least = room / Math.abs(unit);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high + step / 1e6; i++) {
    ticks.push(Number((i * step).toPrecision(6)));
  }
  return ticks;
}

function drawLine(layer, [x1, y1], [x2, y2], kind) {
  return add(layer, "line", { x1, y1, x2, y2, class: kind });
}

function drawXAxis({ layer, left, right, bottom, x }, title, ticks = ticksOf(x, 28)) {
  const axis = add(layer, "g", { class: "axis x-axis" });
  drawLine(axis, [left, bottom], [right, bottom], "spine");
  for (const tick of ticks) {
    drawLine(axis, [x(tick), bottom], [x(tick), bottom + 4], "spine");
    add(axis, "text", { x: x(tick), y: bottom + 13, class: "tick" }, tick);
  }
  add(axis, "text", { x: (left + right) / 2, y: bottom + 28 }, title);
}

function drawYAxis({ layer, left, top, bottom, y }, title) {
  const axis = add(layer, "g", { class: "axis y-axis" });
  drawLine(axis, [left, top], [left, bottom], "spine");
  for (const tick of ticksOf(y, 24)) {
    drawLine(axis, [left - 3, y(tick)], [left, y(tick)], "spine");
    add(axis, "text", { x: left - 5, y: y(tick), class: "tick" }, tick);
  }
  add(axis, "text", { x: left - 8, y: 9, class: "heading" }, title);
}
