// Let the reader reorder an explanation's rows. The scores keep their places and the rows trade
// them, so thresholds and ties stay as they are. This script counts; Python wrote the words.

import { all, field, figures } from "./figure.js";

/**
 * Each # in a phrase stands for a value.
 * @typedef {object} Phrases
 * @property {number[]} points The point of the curve at each step.
 * @property {string[][]} stories For each step after the first, by the positives that it passes.
 * @property {string} aucs The AUC for each number of half pairs, between spaces.
 * @property {string} soFar
 * @property {string} whole
 * @property {string} moved
 * @property {string} same
 * @property {string} restored
 */

/** @typedef {import("./figure.js").Figure} Player */

/**
 * @param {string} phrase
 * @param {(string | number)[]} values
 */
const worded = (phrase, ...values) => phrase.replace(/#/g, () => String(values.shift()));

/** @param {HTMLElement} row */
const pointOf = (row) => Number(row.dataset.point);

/**
 * The positives and negatives called at each point of the curve, and the pairs won so far.
 * @param {HTMLElement[][]} classes
 */
function countRows(classes) {
  const length = Math.max(...classes.flat().map(pointOf)) + 1;
  const [tp, fp] = classes.map((rows) =>
    Array.from({ length }, (_, point) => rows.filter((row) => pointOf(row) <= point).length),
  );
  const won = [0];
  for (let at = 1; at < length; at++) {
    won.push(won[at - 1] + ((fp[at] - fp[at - 1]) * (tp[at] + tp[at - 1])) / 2);
  }
  return { tp, fp, won };
}

/**
 * Rewrite the grid of pairs. Returns whether any pair changed.
 * @param {HTMLElement} root
 * @param {HTMLElement[][]} classes
 */
function markPairs(root, classes) {
  const [positives, negatives] = classes.map((rows) => rows.map(pointOf));
  const marks = positives
    .reverse()
    .flatMap((p) => negatives.map((n) => "0½1"[Math.sign(n - p) + 1]));
  all(root, ".marks b").forEach((cell, at) => {
    cell.classList.toggle("flipped", cell.textContent !== marks[at]);
    cell.classList.toggle("half", marks[at] === "½");
    cell.textContent = marks[at];
  });
  all(root, ".scores.positive b, .scores.negative b").forEach((label, at) => {
    label.textContent = [...classes[1], ...classes[0]][at].textContent;
  });
  return all(root, ".flipped").length > 0;
}

/**
 * @param {HTMLElement} root
 * @param {number[][]} curve Its points, in the units of the SVG.
 * @param {number[]} stops
 */
function drawCurve(root, curve, stops) {
  const ties = curve.slice(1).map(([x, y], at) => `M${curve[at]}H${x}V${y}H${curve[at][0]}`);
  const paths = {
    ".ahead, .curve": `M${curve}`,
    ".won path": `M${curve}V1000`,
    ".tied": ties.join(""),
    ".stops": stops.map((point) => `M${curve[point]}h0`).join(""),
  };
  for (const [selector, d] of Object.entries(paths)) {
    for (const path of all(root, selector)) path.setAttribute("d", d);
  }
}

/**
 * Make the whole figure follow the rows. Returns whether any pair changed.
 * @param {Player} figure
 * @param {Phrases} phrases
 */
function recount({ root, series }, { points, stories, aucs, soFar, whole }) {
  const classes = [".positive", ".negative"].map((kind) => all(root, `.rows ${kind}`));
  const [m, n] = classes.map((rows) => rows.length);
  const { tp, fp, won } = countRows(classes);
  const { facts, text, place } = series;
  facts.auc = aucs.split(" ")[2 * won[won.length - 1]];
  points.forEach((at, step) => {
    const [hits, alarms] = [tp[at], fp[at]];
    const area = worded(step < points.length - 1 ? soFar : whole, won[at], facts.auc);
    const cells = { tp: hits, fn: m - hits, fp: alarms, tn: n - alarms };
    const said = { ...cells, tpr: `${hits}/${m}`, fpr: `${alarms}/${n}`, area };
    for (const [name, value] of Object.entries(said)) text[name][step] = String(value);
    if (step) text.story[step] = stories[step - 1][hits - tp[points[step - 1]]];
    [place.x[step], place.y[step]] = [alarms / n, hits / m];
  });
  const curve = tp.map((hits, at) => [(1000 * fp[at]) / n, 1000 - (1000 * hits) / m]);
  drawCurve(root, curve, points);
  return markPairs(root, classes);
}

/**
 * Call `move` as a row is dragged over the other places, or sent along them by the keys.
 * @param {HTMLElement[]} rows
 * @param {(from: number, to: number) => void} move
 */
function listenToRows(rows, move) {
  const strip = /** @type {HTMLElement} */ (rows[0].parentElement);
  let held = -1;
  /** @param {number} at */
  const hold = (at) => {
    rows[held]?.classList.remove("held");
    held = at;
    rows[held]?.classList.add("held");
  };

  rows.forEach((row, at) => {
    row.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      row.setPointerCapture(event.pointerId);
      hold(at);
    });
    row.addEventListener("keydown", (event) => {
      const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: rows.length - 1 }[
        event.key
      ];
      if (to === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      if (rows[to] && to !== at) move(at, to);
    });
  });
  strip.addEventListener("lostpointercapture", () => hold(-1));
  strip.addEventListener("pointermove", (event) => {
    if (held < 0) return;
    // Offsets give a row's place even while it glides there.
    const { left, top } = strip.getBoundingClientRect();
    const gaps = rows.map((row) =>
      Math.hypot(
        left + row.offsetLeft + row.offsetWidth / 2 - event.clientX,
        top + row.offsetTop + row.offsetHeight / 2 - event.clientY,
      ),
    );
    const to = gaps.indexOf(Math.min(...gaps));
    if (to !== held) move(held, to);
    hold(to);
  });
}

/**
 * @param {HTMLElement} row
 * @param {HTMLElement} from
 */
function glide(row, from) {
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  const start = `${from.offsetLeft - row.offsetLeft}px ${from.offsetTop - row.offsetTop}px`;
  row.animate({ translate: [start, "0 0"] }, 150);
}

for (const figure of figures) {
  const { root, series } = figure;
  const { phrases } = /** @type {{ phrases?: Phrases }} */ (series);
  if (!phrases) continue;
  const [rows, [status]] = [all(root, ".rows button"), all(root, "[role=status]")];
  const restore = field(root, "restore");
  const original = rows.map((row) => row.matches(".positive"));
  let order = original;

  /** @param {boolean[]} wanted Whether each place holds a positive. */
  const arrange = (wanted) => {
    order = wanted;
    rows.forEach((row, at) => {
      row.className = order[at] ? "positive" : "negative";
      row.ariaLabel = `${row.textContent}: ${series.facts[row.className]}`;
    });
    restore.disabled = !root.classList.toggle("changed", String(order) !== String(original));
    return recount(figure, phrases);
  };

  listenToRows(rows, (from, to) => {
    const isChanged = arrange(order.toSpliced(from, 1).toSpliced(to, 0, order[from]));
    // The first step shows no curve, and so no change.
    figure.show(figure.stop || figure.last);
    const result = isChanged ? series.text.area[figure.last] : phrases.same;
    status.textContent = worded(phrases.moved, rows[to].textContent, result);
    rows[to].focus({ preventScroll: true });
    glide(rows[to], rows[from]);
    glide(rows[from], rows[from + Math.sign(to - from)]);
  });
  restore.addEventListener("click", () => {
    arrange(original);
    figure.show(figure.stop);
    status.textContent = phrases.restored;
    rows[0].focus({ preventScroll: true });
  });
  arrange(original);
  figure.show(figure.stop);
}
