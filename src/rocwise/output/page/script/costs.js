// The cut-off of least cost is where the convex hull's slope falls below the costs' own slope.

import { field, figures } from "./figure.js";

const [costed] = figures;
const inputs = ["prevalence", "miss", "alarm"].map((name) => field(costed.root, name));
const go = field(costed.root, "best");

/** The best stop and the slope of equal cost, or nothing for a bad input or a reversed score. */
function leastCost() {
  if (costed.series.facts.reversed) return undefined;
  const [percent, miss, alarm] = inputs.map((input) => input.valueAsNumber);
  if (!(percent > 0 && percent < 100 && miss > 0 && alarm > 0)) return undefined;
  const slope = ((100 - percent) * alarm) / (percent * miss);
  const { hull = [], slopes = [] } = costed.series;
  // Of two cut-offs that tie, give or take rounding, this takes the more sensitive.
  const corner = slopes.findIndex((edge) => edge < slope * (1 - 1e-12));
  return { stop: hull[corner < 0 ? hull.length - 1 : corner], slope };
}

function showBest() {
  costed.show(leastCost()?.stop ?? costed.stop);
}

costed.follow(() => {
  // Each class of a multiclass study has a prevalence of its own.
  const { prevalence, reversed } = costed.series.facts;
  if (inputs[0].defaultValue !== prevalence) {
    inputs[0].defaultValue = prevalence;
    inputs[0].value = prevalence;
  }
  const best = leastCost();
  go.disabled = !best;
  go.textContent = best ? costed.rule(best.stop) : (reversed ?? String(go.dataset.invalid));
  costed.root.classList.toggle("least-cost", best?.stop === costed.stop);
  costed.root.style.setProperty("--tilt", `${-Math.atan(best?.slope ?? 0)}rad`);
});
for (const input of inputs) input.addEventListener("input", showBest);
go.addEventListener("click", showBest);
