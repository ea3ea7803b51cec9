// The linkage comparison. Each linkage's button is a small picture of its clusters.

function start(root, samples) {
  const ui = activate(root);
  const first = Object.values(samples)[0];
  const linkages = Object.keys(first.runs);
  let chosen = linkages[0];

  function show() {
    const { points, runs, note } = samples[ui.sample.value];
    const cuts = Object.fromEntries(linkages.map((name) => [name, runs[name].cuts[ui.k.value]]));
    const { labels, scores } = cuts[chosen];
    const { merges } = runs[chosen];

    linkages.forEach((name, i) => {
      ui.gallery.children[i].setAttribute("aria-pressed", name === chosen);
      drawThumbnail(ui.gallery.children[i].querySelector("svg"), points, cuts[name].labels);
    });
    drawClusters(drawPlane(ui.points, points), points, labels, 3.6);
    const title = `height, ${chosen} linkage`;
    drawDendrogram(ui.tree, merges, { kinds: kindsOfMerges(merges, labels), labels, title });
    drawScores(ui.scores, cuts, chosen);

    const clusters = clustersInWords(labels);
    ui.points.setAttribute("aria-label", `${ui.sample.value}: ${clusters}`);
    ui.tree.setAttribute("aria-label", `The dendrogram of ${chosen} linkage, cut into ${clusters}`);
    ui.count.textContent = ui.k.value;
    ui.note.textContent = note;
    announce(
      ui.status,
      `${ui.sample.value}, ${chosen} linkage: ${clusters}. Scores: ${scoresInWords(scores)}.`,
    );
  }

  function drawThumbnail(svg, points, labels) {
    const frame = { layer: emptied(svg), left: 0, right: 100, top: 0, bottom: 70 };
    drawClusters(fitted(frame, points, 4), points, labels, 2.3);
  }

  for (const name of linkages) {
    const button = add(ui.gallery, "button", { type: "button" });
    button.innerHTML = '<svg viewBox="0 0 100 70" aria-hidden="true"></svg>';
    button.append(name);
    button.addEventListener("click", () => {
      chosen = name;
      show();
    });
  }
  const ks = Object.keys(first.runs[chosen].cuts);
  set(ui.k, { min: ks[0], max: ks.at(-1), value: first.k });
  ui.k.addEventListener("input", show);
  addOptions(ui.sample, Object.keys(samples));
  ui.sample.addEventListener("change", () => {
    ui.k.value = samples[ui.sample.value].k;
    show();
  });
  showNowAndOnResize(root, show);
}
