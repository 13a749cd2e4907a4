// Choose a set or a score, type a threshold or an FPR, or go back to the reported cut-off.

import { mark, normal, numberIn, percentIn, typedIn } from "./fields.js";
import { all, field, figures } from "./figure.js";

const [explorer] = figures;
const [box, rateBox] = ["threshold", "fpr"].map((name) => field(explorer.root, name));

/** Go to the typed threshold, or else to the next stricter one. */
function typeThreshold() {
  const typed = typedIn(box);
  const { facts, text, lower, measured = [] } = explorer.series;
  const exact = text.exact.map((score, stop) => score || text.threshold[stop]);
  // Text is matched first, because a JavaScript number cannot hold every integer.
  const spelt = text.threshold.map(normal).indexOf(typed);
  if (spelt >= 0) return explorer.show(spelt);
  if (exact.includes(typed)) return explorer.show(exact.indexOf(typed));
  const [wanted, ...scores] = [typed, ...exact].map(numberIn);
  const [least, most] = measured.map(numberIn);
  if (Number.isNaN(wanted)) return mark(box, facts.unread);
  if (wanted < least) return mark(box, facts.below);
  if (wanted > most) return mark(box, facts.above);
  if (lower) return explorer.show(scores.findLastIndex((score) => score <= wanted));
  const found = scores.findIndex((score) => score >= wanted);
  explorer.show(found < 0 ? explorer.last : found);
}

/** Go to the most sensitive stop whose FPR is at most the typed one. */
function typeRate() {
  const percent = percentIn(rateBox);
  if (!(percent >= 0 && percent <= 100)) return mark(rateBox, rateBox.dataset.range);
  const { rises = [], prices = [] } = explorer.series;
  explorer.show(rises[prices.findLastIndex((fpr) => fpr <= (percent / 100) * (1 + 1e-9))]);
}

/**
 * Go to the same score in another set, or else to the curve in the same place.
 * @param {number} set
 */
function chooseSet(set) {
  const { facts, slot } = explorer.series;
  const own = explorer.list.filter((series) => series.set === set);
  const same = own.find((series) => series.facts.score === facts.score) ?? own[slot ?? 0] ?? own[0];
  all(explorer.root, "[name=series]")[explorer.list.indexOf(same)].click();
}

explorer.follow(() => {
  for (const input of [box, rateBox]) {
    const column = explorer.series.text[input.name];
    input.value = column[explorer.stop];
    // A box fits its longest text, so that the slider stays put while it is dragged.
    input.style.setProperty("--length", explorer.series.facts[`${input.name}-length`]);
    mark(input);
  }
});
box.addEventListener("change", typeThreshold);
rateBox.addEventListener("change", typeRate);
field(explorer.root, "reset").addEventListener("click", () => explorer.show(explorer.series.start));
for (const choice of all(explorer.root, "[name=series]")) {
  choice.addEventListener("change", () => explorer.select(Number(choice.getAttribute("value"))));
}
for (const choice of all(explorer.root, "[name=set]")) {
  choice.addEventListener("change", () => chooseSet(Number(choice.getAttribute("value"))));
}
for (const toggle of all(explorer.root, "[name=log]")) {
  toggle.addEventListener("change", () => {
    const [plot] = all(explorer.root, ".roc .plot");
    plot.dataset.drag = toggle.matches(":checked") ? "log y" : "x y";
  });
}
