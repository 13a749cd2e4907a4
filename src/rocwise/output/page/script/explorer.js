// Choose a score, type a threshold, or go back to the reported cut-off.

import { field, figures } from "./figure.js";

const [explorer] = figures;
const box = field(explorer.root, "threshold");

/**
 * The stop for a typed threshold: that very one, or else the next stricter one.
 * @param {string} typed
 */
function stopFor(typed) {
  const { text, lower } = explorer.series;
  const exact = text.exact.map((score, stop) => score || text.threshold[stop]);
  // Text is matched first, because a JavaScript number cannot hold every integer.
  if (text.threshold.includes(typed)) return text.threshold.indexOf(typed);
  if (exact.includes(typed)) return exact.indexOf(typed);
  const [wanted, ...scores] = [typed, ...exact].map((score) =>
    score ? Number(score.replace("inf", "Infinity")) : Number.NaN,
  );
  if (Number.isNaN(wanted)) return explorer.stop;
  if (lower) return scores.findLastIndex((score) => score <= wanted);
  const found = scores.findIndex((score) => score >= wanted);
  return found < 0 ? explorer.last : found;
}

explorer.follow(() => {
  const { threshold } = explorer.series.text;
  box.value = threshold[explorer.stop];
  // The box fits the longest threshold, so that the slider stays put while it is dragged.
  box.style.width = `${Math.max(4, ...threshold.map((text) => text.length))}ch`;
});
box.addEventListener("change", () => explorer.show(stopFor(box.value.normalize("NFKC").trim())));
field(explorer.root, "reset").addEventListener("click", () => explorer.show(explorer.series.start));
explorer.root.addEventListener("change", ({ target }) => {
  const { name, value } = /** @type {HTMLInputElement} */ (target);
  if (name === "series") explorer.select(Number(value));
});
