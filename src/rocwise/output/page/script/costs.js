// The reader's prevalence and costs. The cut-off of least cost is where the convex hull's slope
// falls below the costs' own slope, and predictive values follow from Python's likelihood ratios.

import { mark, numberIn, percentIn, typedIn } from "./fields.js";
import { all, field, figures } from "./figure.js";

const [costed] = figures;
const inputs = ["prevalence", "miss", "alarm"].map((name) => field(costed.root, name));
const [prevalenceBox, ...costBoxes] = inputs;
const go = field(costed.root, "best");
/** The prevalence entered for each positive class: a multiclass study has several. */
const entered = new Map();
let [stopBeforeTyping, isChoosing] = [costed.stop, false];

/** The prevalence as a share, then the two costs. Each is NaN if it is out of range. */
function terms() {
  const values = [percentIn(prevalenceBox) / 100, ...costBoxes.map(typedIn).map(numberIn)];
  return values.map((value, at) => (value > 0 && value < (at ? Infinity : 1) ? value : Number.NaN));
}

/** The best stop and the slope of equal cost, or nothing for a bad input or a reversed score. */
function leastCost() {
  const [prevalence, miss, alarm] = terms();
  const slope = ((1 - prevalence) * alarm) / (prevalence * miss);
  const { facts, hull = [], slopes = [] } = costed.series;
  if (facts.reversed || Number.isNaN(slope)) return undefined;
  // Of two cut-offs that tie, give or take rounding, this takes the more sensitive.
  const corner = slopes.findIndex((edge) => edge < slope * (1 - 1e-12));
  return { stop: hull[corner < 0 ? hull.length - 1 : corner], slope };
}

/**
 * As the tables write a share: only a true 0 or 1 is written as one.
 * @param {number} share
 */
function inPercent(share) {
  if (Number.isNaN(share)) return "–";
  let digits = 1;
  while (digits < 7 && share % 1 && Number((100 * share).toFixed(digits)) % 100 === 0) digits++;
  return `${(100 * share).toFixed(digits)}%`;
}

/** Bayes's rule, where the prevalence is not the one that Python used. */
function showPredictiveValues() {
  const [prevalence] = terms();
  const { facts, text } = costed.series;
  if (!prevalence || percentIn(prevalenceBox) === Number(facts.prevalence)) return;
  /** @type {Record<string, string>} */
  const shown = { basis: facts.stated.replace("#", String(percentIn(prevalenceBox))) };
  for (const [rate, prior] of Object.entries({ ppv: prevalence, npv: 1 - prevalence })) {
    const ratio = numberIn(text[`${rate}-ratio`][costed.stop]);
    shown[rate] = inPercent(1 / (1 + (1 - prior) / (prior * ratio)));
    shown[`${rate}-span`] = "";
  }
  for (const element of all(costed.root, ".counts [data-text]")) {
    element.textContent = shown[String(element.dataset.text)] ?? element.textContent;
  }
}

/** @param {number} otherwise The stop to show if there is no best one. */
function showBest(otherwise) {
  isChoosing = true;
  costed.show(leastCost()?.stop ?? otherwise);
}

costed.follow(() => {
  const { positive, prevalence, reversed } = costed.series.facts;
  const wanted = entered.get(positive) ?? prevalence;
  if (prevalenceBox.value !== wanted) prevalenceBox.value = wanted;
  for (const [at, value] of terms().entries())
    mark(inputs[at], value ? "" : inputs[at].dataset.range);
  showPredictiveValues();
  const best = leastCost();
  go.disabled = !best;
  go.textContent = best ? costed.rule(best.stop) : (reversed ?? "–");
  costed.root.classList.toggle("least-cost", best?.stop === costed.stop);
  costed.root.style.setProperty("--tilt", `${-Math.atan(best?.slope ?? 0)}rad`);
});
for (const input of inputs) {
  for (const event of ["focus", "change"]) {
    input.addEventListener(event, () => {
      stopBeforeTyping = costed.stop;
    });
  }
  input.addEventListener("input", () => {
    if (input === prevalenceBox) entered.set(costed.series.facts.positive, input.value);
    // On its way to 150, a field has held 15. The cut-off for that must not stay.
    showBest(stopBeforeTyping);
  });
}
go.addEventListener("click", () => showBest(costed.stop));
field(costed.root, "reset").addEventListener("click", () => {
  isChoosing = false;
});
for (const choice of all(costed.root, "[name=series]")) {
  choice.addEventListener("change", () => isChoosing && showBest(costed.stop));
}
