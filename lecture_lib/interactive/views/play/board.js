// The board: named points that can be added, moved and removed. They sit on a grid of tenths.

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

class Board {
  points = []; // Each is { name, at, handle }, in alphabetical order.
  chosen;

  /** `changed` is called with a sentence that says what happened. */
  constructor(svg, { names, field }, changed) {
    Object.assign(this, { svg, names, field, changed });
    blankFrame(svg);
    svg.addEventListener("click", (event) => {
      if (event.target.closest(".handle")) return;
      const at = this.under(pointerIn(svg, event));
      if (at.every((value, axis) => value > -0.3 && value < field[axis] + 0.3)) this.add(at);
    });
  }

  get full() {
    return this.points.length === this.names.length;
  }

  load(layout) {
    for (const { handle } of this.points.splice(0)) handle.remove();
    this.chosen = undefined;
    for (const at of layout) this.create(at);
    this.changed("");
  }

  add(at) {
    if (this.full) return this.changed(`The board is full: ${this.names.length} points at most.`);
    this.chosen = this.create(at);
    this.changed(`Added ${this.described(this.chosen)}.`);
    this.chosen.handle.focus({ preventScroll: true });
  }

  move(point, at) {
    point.at = this.snapped(at);
    this.changed(`Moved ${point.name} to (${point.at.join(", ")}).`);
  }

  /** Removes the chosen point and chooses its successor. */
  remove() {
    if (!this.chosen) return;
    const place = this.points.indexOf(this.chosen);
    const [{ name, handle }] = this.points.splice(place, 1);
    handle.remove();
    this.chosen = this.points[place] ?? this.points.at(-1);
    this.changed(`Removed ${name}.`);
  }

  /** The whole-numbered spot inside the board that is farthest from every point. */
  emptiestSpot() {
    const room = ([x, y]) =>
      Math.min(99, ...this.points.map(({ at }) => Math.hypot(x - at[0], y - at[1])));
    const spots = [];
    for (let x = 1; x < this.field[0]; x++)
      for (let y = 1; y < this.field[1]; y++) spots.push([x, y]);
    return spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
  }

  draw(labels) {
    const plane = (this.plane = drawPlane(this.svg, [[0, 0], this.field], 12));
    const [[x, y], [right, bottom]] = [plane.at([0, this.field[1]]), plane.at([this.field[0], 0])];
    add(plane.layer, "rect", { x, y, width: right - x, height: bottom - y, class: "field" });
    this.points.forEach((point, row) => {
      set(point.handle, {
        transform: `translate(${plane.at(point.at)})`,
        "aria-label": `Point ${this.described(point)}`,
      });
      point.handle.classList.toggle("chosen", point === this.chosen);
      set(point.handle.querySelector(".point"), {
        d: shapeOf(labels[row]),
        class: `point ${colourOf(labels[row])}`,
      });
    });
  }

  create(at) {
    const place = [...this.names].findIndex((name, i) => this.points[i]?.name !== name);
    const handle = add(this.svg, "g", { class: "handle", role: "application", tabindex: 0 });
    const point = { name: this.names[place], at: this.snapped(at), handle };
    this.svg.insertBefore(handle, this.points[place]?.handle ?? null);
    this.points.splice(place, 0, point);

    drawRing(handle, [0, 0], 14, "reach");
    drawRing(handle, [0, 0], 10);
    drawShape(handle, [0, 0], SHAPES.circle, 5.5, "point");
    add(handle, "text", { x: -12, y: -12, class: "tag" }, point.name);
    makeDraggable(handle, (spot) => this.move(point, this.under(spot)));
    handle.addEventListener("focus", () => {
      if (this.chosen === point) return;
      this.chosen = point;
      this.changed(`Chose ${this.described(point)}.`);
    });
    onKeys(handle, MOVES, (move, { shiftKey }) => {
      this.move(
        point,
        point.at.map((value, axis) => value + move[axis] * (shiftKey ? 1 : 0.1)),
      );
    });
    return point;
  }

  under([x, y]) {
    return [this.plane.x.invert(x), this.plane.y.invert(y)];
  }

  snapped(at) {
    return at.map((value, axis) => Math.round(10 * clamp(value, 0, this.field[axis])) / 10);
  }

  described({ name, at }) {
    return `${name} at (${at.join(", ")})`;
  }
}
