// Dendrogram cutting. The library has made every cut; the line's height picks one.

const BY_HEIGHT = "A height: drag the line";
const BY_NUMBER = "A number of clusters";

function start(root, samples) {
  const ui = activate(root);
  const run = () => samples[ui.sample.value].runs[ui.linkage.value];
  let dragged = 0; // The height, when the strategy is BY_HEIGHT.
  let plotted; // The last strategy that had a curve, which stays in view.

  /** The height and the number of clusters that the strategy asks for. */
  function chosenCut({ merges, cuts, strategies }) {
    if (ui.strategy.value === BY_HEIGHT) {
      const height = clamp(dragged, 0, cuts[0].height);
      return { height, k: 1 + merges.filter((merge) => merge[2] > height).length };
    }
    const k = strategies[ui.strategy.value]?.k ?? ui.k.valueAsNumber;
    return { height: cuts[k - 1].height, k };
  }

  function show() {
    const { points } = samples[ui.sample.value];
    const { merges, cuts, strategies, inconsistency } = run();
    const { height, k } = chosenCut(run());
    const { labels } = cuts[k - 1];
    const lowestUndone = points.length - k;
    const clusters = clustersInWords(labels);
    const level = height === Number(height.toFixed(2)) ? height.toFixed(2) : String(height);
    dragged = height;
    if (ui.strategy.value in strategies) plotted = ui.strategy.value;

    const frame = drawDendrogram(ui.tree, merges, { kinds: kindsOfMerges(merges, labels), labels });
    if (k > 1) drawRing(frame.layer, frame.nodes[points.length + lowestUndone], 6);
    const text = `${level}, ${counted(k, "cluster")}`;
    placeLine(frame, { value: height, least: 0, most: cuts[0].height, text });
    drawClusters(drawPlane(ui.points, points), points, labels, 4.2);
    ui.points.setAttribute("aria-label", `The points: ${clusters}`);
    drawEvidence(ui.evidence, strategies[plotted], k);

    ui.k.max = points.length;
    ui.k.value = ui.count.textContent = k;
    ui.height.textContent = level;
    ui.inconsistency.textContent = k > 1 ? inconsistency[lowestUndone].toFixed(2) : "none";
    ui.rule.textContent = `${plotted}: k = ${strategies[plotted].k}. ${strategies[plotted].rule}`;
    const undone = k > 1 ? `Inconsistency ${ui.inconsistency.textContent}.` : "No merge is undone.";
    announce(ui.status, `A cut at height ${level} leaves ${clusters}. ${undone}`);
  }

  function cutAt(height) {
    dragged = height;
    ui.strategy.value = BY_HEIGHT;
    show();
  }

  const placeLine = levelLine(ui.tree, "Height of the cut", {
    moveTo: (height) => cutAt(Number(height.toFixed(2))),
    nudge: (up) => cutAt(run().cuts[clamp(ui.k.value - up, 1, run().cuts.length) - 1].height),
  });
  addOptions(ui.sample, Object.keys(samples));
  addOptions(ui.linkage, Object.keys(samples[ui.sample.value].runs));
  addOptions(ui.strategy, [BY_HEIGHT, BY_NUMBER, ...Object.keys(run().strategies)]);
  ui.strategy.value = Object.keys(run().strategies)[0];
  for (const select of [ui.sample, ui.linkage, ui.strategy])
    select.addEventListener("change", show);
  ui.k.addEventListener("input", () => {
    ui.strategy.value = BY_NUMBER;
    show();
  });
  showNowAndOnResize(root, show);
}
