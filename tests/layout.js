// What is wrong with a document's layout, at every score and stop of each of its figures.
// A box may scroll sideways only if it says so to the keyboard, with role=region and a tabindex.
async () => {
  const faults = new Map();
  let where = "as opened";
  const fault = (text) => faults.set(text, faults.get(text) ?? where);
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const name = (node) => JSON.stringify((node.value ?? node.textContent).trim().slice(0, 40));
  const isShown = (element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const NUMBER = /(?<![\p{L}\d_.,])\d+(?:[.,/]\d+)*%?(?![\p{L}\d_])/gu;

  /** The ink of each line of some text. A font's own box is taller than its letters. */
  function lines(node, from = 0, to = node.length) {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    const { rotate, writingMode } = getComputedStyle(node.parentElement);
    const isUpright = rotate === "none" && writingMode === "horizontal-tb";
    return [...range.getClientRects()]
      .filter(({ width, height }) => width > 0.5 && height > 0.5)
      .map(({ x, y, width, height }) =>
        isUpright
          ? new DOMRect(x, y + height * 0.18, width, height * 0.64)
          : new DOMRect(x + width * 0.18, y, width * 0.64, height),
      );
  }

  function* texts(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.data.trim() && isShown(node.parentElement)) yield node;
    }
  }

  const holds = (outer, inner) =>
    inner.left > outer.left - 1 &&
    inner.right < outer.right + 1 &&
    inner.top > outer.top - 1 &&
    inner.bottom < outer.bottom + 1;

  /** The boxes that an element's text must stay in: those that clip or are drawn, and the page. */
  function bounds(box, known) {
    if (box === document.body) {
      const { clientWidth, clientHeight } = document.documentElement;
      return [new DOMRect(0, 0, clientWidth, window === top ? 1e9 : clientHeight)];
    }
    if (box.matches("[role=region][tabindex]")) return [];
    if (!known.has(box)) {
      const { overflowX, backgroundColor, borderLeftWidth, display } = getComputedStyle(box);
      const isDrawn = backgroundColor !== "rgba(0, 0, 0, 0)" || borderLeftWidth !== "0px";
      const limits = display !== "contents" && (overflowX !== "visible" || isDrawn || box.matches("td, th"));
      const outer = bounds(box.parentElement, known);
      known.set(box, limits ? [box.getBoundingClientRect(), ...outer] : outer);
    }
    return known.get(box);
  }

  function check(root) {
    const page = document.scrollingElement;
    if (page.scrollWidth > page.clientWidth) fault("the page is too wide");
    if (window !== top && page.scrollHeight > page.clientHeight) fault("the frame scrolls");
    const [inked, known] = [[], new Map()];
    const isContained = (element, rects) =>
      bounds(element, known).every((box) => rects.every((rect) => holds(box, rect)));
    for (const node of texts(root)) {
      const rects = lines(node);
      if (!isContained(node.parentElement, rects)) fault(`${name(node)} is clipped or spills`);
      for (const { 0: number, index } of rects.length > 1 ? node.data.matchAll(NUMBER) : []) {
        const [first, ...rest] = lines(node, index, index + number.length);
        if (rest.some((rect) => rect.top > first.bottom)) fault(`${number} is split in ${name(node)}`);
      }
      inked.push(...rects.map((rect) => ({ node, rect })));
    }
    for (const input of all(root, "input:not([type=range], [type=radio])").filter(isShown)) {
      const rect = input.getBoundingClientRect();
      const isWhole = input.scrollWidth <= input.clientWidth + 1;
      if (!isWhole || !isContained(input, [rect])) fault(`the field ${name(input)} is clipped`);
      inked.push({ node: input, rect });
    }
    inked.sort((a, b) => a.rect.top - b.rect.top);
    inked.forEach(({ node, rect }, at) => {
      for (let next = at + 1; inked[next]?.rect.top < rect.bottom - 1; next++) {
        const other = inked[next];
        const shared = Math.min(rect.right, other.rect.right) - Math.max(rect.x, other.rect.x);
        if (shared > 1 && other.node !== node) fault(`${name(node)} overlaps ${name(other.node)}`);
      }
    });
  }

  /**
   * Digits are all of one width, so a text that differs only in its digits is laid out alike.
   * These are the stops at which some text takes a new shape, and the one with the most text.
   */
  function tellingStops(figure, slider, move) {
    const live = all(figure, "[data-text], input").filter((each) => each !== slider);
    const [first, lengths] = [new Map(), []];
    for (let stop = 0; stop <= Number(slider.max); stop++) {
      move(stop);
      const shapes = live.map((each, at) => (each.value ?? each.textContent).replace(/\d/g, "0") + at);
      for (const shape of shapes) if (!first.has(shape)) first.set(shape, stop);
      lengths.push(shapes.join("").length);
    }
    return new Set([...first.values(), lengths.indexOf(Math.max(...lengths)), lengths.length - 1]);
  }

  function checkStops(figure, score) {
    const slider = figure.querySelector("[name=stop]");
    const move = (stop) => {
      slider.value = stop;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const start = slider.value;
    // A long curve is searched once, and not again at each width.
    figure.telling ??= {};
    if (slider.max < 16) figure.telling[score] = Array(Number(slider.max) + 1).keys();
    figure.telling[score] ??= tellingStops(figure, slider, move);
    for (const stop of figure.telling[score]) {
      move(stop);
      where = `score ${score}, stop ${stop}`;
      for (const animation of document.getAnimations()) animation.finish();
      check(figure);
    }
    move(start);
  }

  await document.fonts.ready;
  scrollTo(0, 0);
  check(document.body);
  for (const figure of all(document, ".figure").filter(isShown)) {
    const choices = all(figure, "[name=series]");
    const chosen = choices.find((choice) => choice.checked);
    for (const choice of choices.length ? choices : [undefined]) {
      choice?.click();
      checkStops(figure, choice?.value ?? 0);
    }
    chosen?.click();
  }
  return [...faults].map(([text, place]) => `${text} (${place})`);
}
