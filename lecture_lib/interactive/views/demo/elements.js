// Finding, making and wiring elements.

/** Removes the notice for readers without scripts, and returns the data-part elements by name. */
function activate(root) {
  root.querySelector(".demo-asleep").remove();
  const parts = [...root.querySelectorAll("[data-part]")];
  return Object.fromEntries(parts.map((part) => [part.dataset.part, part]));
}

/** A new last child: HTML inside HTML, and SVG inside SVG. */
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  element.textContent = text;
  return parent.appendChild(set(element, attributes));
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function emptied(element) {
  element.replaceChildren();
  return element;
}

function addOptions(select, names) {
  for (const name of names) add(select, "option", {}, name);
}

/** Unlike `disabled`, this leaves the keyboard's focus on a button that has just run out. */
function setEnabled(button, enabled) {
  button.setAttribute("aria-disabled", !enabled);
}

/** Writes to a live region, but does not make a screen reader repeat itself. */
function announce(region, text) {
  if (region.textContent !== text) region.textContent = text;
}

/** Calls `show` now, and again whenever the demo's width changes. */
function showNowAndOnResize(root, show) {
  let width = root.clientWidth;
  show();
  new ResizeObserver(() => {
    if (root.clientWidth === width) return;
    width = root.clientWidth;
    requestAnimationFrame(() => show());
  }).observe(root);
}

function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** As in "3 clusters, of 20, 12 and 1 points". */
function clustersInWords(labels) {
  const sizes = [];
  for (const label of labels) sizes[label] = (sizes[label] ?? 0) + 1;
  sizes.sort((a, b) => b - a);
  const clusters = counted(sizes.length, "cluster");
  if (sizes.length === 1) return `${clusters} of ${counted(sizes[0], "point")}`;
  if (sizes.length > 8) return `${clusters}, the largest of ${counted(sizes[0], "point")}`;
  return `${clusters}, of ${sizes.slice(0, -1).join(", ")} and ${sizes.at(-1)} points`;
}
