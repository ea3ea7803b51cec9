// Lists what does not fit on the slides of the open deck, or is too small. Sizes are in pixels.
() => {
  const SMALLEST_TEXT = 22;
  const SMALLEST_AXIS_TEXT = 18; // in a demo
  const SMALLEST_FIGURE_TEXT = 17;
  const FIGURE_TEXT_INCHES = 11 / 72; // the font size in lecture_lib/plot/course.mplstyle
  const SLACK = 2;

  function* overflows(slide) {
    for (const box of slide.querySelectorAll(".column, .part, .panel, pre, .answer")) {
      const extra = box.scrollWidth - box.clientWidth;
      if (extra > SLACK) yield `its content is ${extra} px too wide`;
    }
    const { bottom } = slide.querySelector(".body").getBoundingClientRect();
    const boxes = [...slide.querySelectorAll(".part, .part :is(table, p, li, pre, figure)")];
    const extra = Math.max(...boxes.map((box) => box.getBoundingClientRect().bottom)) - bottom;
    if (extra > SLACK) yield `its content is ${Math.round(extra)} px too tall`;
    for (const frame of slide.querySelectorAll("iframe")) {
      const page = frame.contentDocument.documentElement;
      const extra = Math.max(
        page.scrollHeight - frame.clientHeight,
        page.scrollWidth - frame.clientWidth,
      );
      if (extra > SLACK) yield `its demo needs ${extra} px more`;
    }
  }

  const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
  const fontSize = (element) => parseFloat(getComputedStyle(element).fontSize);

  function* smallDemoText(frame) {
    const magnified = new DOMMatrix(getComputedStyle(frame).transform).a;
    for (const element of frame.contentDocument.querySelectorAll("body *")) {
      if (!element.checkVisibility() || !(hasText(element) || element.matches("select"))) continue;
      const size = fontSize(element) * magnified;
      const least = element.closest(".axis") ? SMALLEST_AXIS_TEXT : SMALLEST_TEXT;
      if (size < least) yield `a demo's text is ${size} px high, and needs ${least}`;
    }
  }

  function* smallText(slide) {
    for (const element of slide.querySelectorAll(".body *:not(.notes *, .math *, sub, sup)")) {
      const size = fontSize(element);
      if (hasText(element) && size < SMALLEST_TEXT) yield `some text is ${size} px high`;
    }
    for (const frame of slide.querySelectorAll("iframe")) yield* smallDemoText(frame);
    for (const image of slide.querySelectorAll("img")) {
      const [width, height] = image.dataset.inches.split(" ");
      const perInch = Math.min(image.clientWidth / width, image.clientHeight / height);
      const size = Math.round(perInch * FIGURE_TEXT_INCHES);
      if (size < SMALLEST_FIGURE_TEXT) {
        yield `a figure's text is ${size} px high, and needs ${SMALLEST_FIGURE_TEXT}`;
      }
    }
  }

  function* badMaths(slide) {
    for (const error of slide.querySelectorAll("[data-mjx-error]")) {
      yield `maths: ${error.dataset.mjxError}`;
    }
  }

  for (const step of document.querySelectorAll(".fragment")) step.classList.add("visible");
  return Reveal.getSlides().flatMap((slide, index) => {
    const found = new Set([...overflows(slide), ...smallText(slide), ...badMaths(slide)]);
    const title = slide.querySelector("h1, h2").textContent;
    return [...found].map((fault) => `${index + 1}. ${title}: ${fault}`);
  });
}
