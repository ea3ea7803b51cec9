// Choosing a point to look at, by hovering, tapping or the arrow keys.

const POINTER_REACH = 24;

/** Of the rows, the one whose spot is nearest to (x, y). */
function nearestRow(spots, rows, [x, y]) {
  const distance = (row) => Math.hypot(spots[row][0] - x, spots[row][1] - y);
  const row = [...rows].sort((a, b) => distance(a) - distance(b))[0];
  return { row, distance: row === undefined ? Infinity : distance(row) };
}

/** `now()` gives the points' spots and the chosen row. `choose` takes a row, or undefined. */
function watchPoints(svg, now, choose) {
  function point(event) {
    const { spots } = now();
    const { row, distance } = nearestRow(spots, spots.keys(), pointerIn(svg, event));
    choose(distance <= POINTER_REACH ? row : undefined);
  }
  svg.addEventListener("click", point);
  svg.addEventListener("pointermove", (event) => event.pointerType !== "touch" && point(event));

  // The rows run from left to right, so those two keys reach every point.
  onKeys(svg, { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }, (by) => {
    const { spots, row = -1 } = now();
    choose(clamp(row + by, 0, spots.length - 1));
  });
  onKeys(svg, { ArrowUp: -1, ArrowDown: 1 }, (down) => {
    const { spots, row = 0 } = now();
    const beyond = [...spots.keys()].filter(
      (other) => down * (spots[other][1] - spots[row][1]) > 0,
    );
    choose(nearestRow(spots, beyond, spots[row]).row ?? row);
  });
  onKeys(svg, { Escape: undefined }, choose);
}
