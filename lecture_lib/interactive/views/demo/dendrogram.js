// A tree is a list of merges [a, b, height]. Merge number s creates cluster n + s.

/** The rows in a cluster, from left to right. */
function leavesOf(merges, cluster) {
  const n = merges.length + 1;
  if (cluster < n) return [cluster];
  const [a, b] = merges[cluster - n];
  return [...leavesOf(merges, a), ...leavesOf(merges, b)];
}

/** For each merge, its colour if it lies within one cluster, and "undone" if not. */
function kindsOfMerges(merges, labels) {
  const owners = [...labels];
  for (const [a, b] of merges) owners.push(owners[a] === owners[b] ? owners[a] : null);
  return owners.slice(labels.length).map((owner) => (owner === null ? "undone" : colourOf(owner)));
}

/**
 * Draws one bracket for each of `kinds`, which are CSS classes, so a short list draws a tree that
 * is still growing. Returns the frame, with the position of every cluster in `nodes`.
 */
function drawDendrogram(svg, merges, { kinds, names, labels, title = "height", top }) {
  const frame = blankFrame(svg);
  const n = merges.length + 1;
  const highest = top ?? 1.08 * Math.max(0.1, ...merges.map(([, , height]) => height));
  frame.x = scale(-0.5, n - 0.5, frame.left + 3, frame.right);
  frame.y = scale(0, highest, frame.bottom, frame.top);
  drawXAxis(frame, names ? "point" : `${n} points`, []);
  drawYAxis(frame, title);

  const leaves = leavesOf(merges, 2 * n - 2);
  const nodes = leaves.map((_, row) => [frame.x(leaves.indexOf(row)), frame.bottom]);
  merges.forEach(([a, b, height], s) => {
    const [[xa, ya], [xb, yb], y] = [nodes[a], nodes[b], frame.y(height)];
    nodes.push([(xa + xb) / 2, y]);
    const d = `M ${xa} ${ya} V ${y} H ${xb} V ${yb}`;
    if (s < kinds.length) add(frame.layer, "path", { d, class: `bracket ${kinds[s]}` });
  });

  if (labels)
    markLeaves(
      frame,
      leaves.map((row) => labels[row]),
    );
  if (names) {
    for (const row of leaves) {
      add(
        frame.layer,
        "text",
        { x: nodes[row][0], y: frame.bottom + 14, class: "leaf" },
        names[row],
      );
    }
  }
  return { ...frame, nodes };
}

/** Each cluster's shape goes under its leaves; in a crowded tree, under the middle one. */
function markLeaves({ layer, x, bottom }, labels) {
  labels.forEach((label, place) => {
    const middle = Math.floor((labels.indexOf(label) + labels.lastIndexOf(label)) / 2);
    if (x.unit < 7 && place !== middle) return;
    drawShape(layer, [x(place), bottom], shapeOf(label), x.unit < 7 ? 4 : 3.2, colourOf(label));
  });
}
