// MathJax reads this when it loads. The show starts once the maths is set.
window.MathJax = {
  options: { enableMenu: false },
  // Without "noundefined", an unknown command is an error that the check of a deck can find.
  tex: { packages: { "[-]": ["noundefined"] } },
  startup: {
    async pageReady() {
      await document.fonts.ready;
      await MathJax.startup.defaultPageReady();
      await enlargeSparseSlides();
      startShow();
    },
  },
};

const ZOOMS = [1.2, 1.15, 1.1, 1.05, 1];
// Figures and demos fill their room already, and the merges of one run must keep one size.
const ENLARGEABLE = `
  .sheet:not(.title) .body:not(:has(figure, .demo, .merge, .question)),
  .question .panel:not(:has(figure))`;

/** Gives text the largest zoom at which it fits, with all its steps shown. */
async function enlargeSparseSlides() {
  document.body.classList.add("measuring");
  document.body.getBoundingClientRect(); // A typeface loads only once text is laid out in it.
  await document.fonts.ready;
  let boxes = [...document.querySelectorAll(ENLARGEABLE)];
  const unzoomed = new Map(boxes.map((box) => [box, measured(box)]));
  for (const zoom of ZOOMS) {
    for (const box of boxes) box.style.zoom = zoom;
    boxes = boxes.filter((box) => overflows(box) || isCramped(measured(box), unzoomed.get(box)));
  }
  document.body.classList.remove("measuring");
}

function overflows(box) {
  const isTooWide = (inner) => inner.scrollWidth > inner.clientWidth;
  const inners = box.querySelectorAll(".column, .part, pre, .answer");
  return box.scrollHeight > box.clientHeight || [box, ...inners].some(isTooWide);
}

/** The box's width on the slide, and the height of its tables before they are zoomed. */
function measured(box) {
  const heights = [...box.querySelectorAll("table")].map((table) => table.offsetHeight);
  return { width: box.getBoundingClientRect().width, tables: heights.reduce((a, b) => a + b, 0) };
}

/** Whether a zoom has taken room from the next panel, or has wrapped another line in a table. */
function isCramped(now, before) {
  return now.width > before.width + 1 || now.tables > before.tables + 15;
}

function startShow() {
  // A site that was built without reveal.js shows the slides one below another.
  window.Reveal?.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    minScale: 0.1,
    center: false,
    controls: matchMedia("(pointer: coarse)").matches,
    transition: "none",
    hash: true,
    hashOneBasedIndex: true,
    scrollActivationWidth: null,
    // All slides stay laid out, so that demos know their size and any slide can be printed.
    viewDistance: 1000,
    mobileViewDistance: 1000,
    defaultTiming: 60,
    plugins: [RevealNotes],
  });
}
