// A figure of the course: its slider chooses which of the settings shows.

import { all } from "./figure.js";

for (const dial of all(document, ".dial")) {
  const slider = /** @type {HTMLInputElement} */ (dial.querySelector("input"));
  const turn = () => {
    all(dial, ".setting").forEach((setting, at) => {
      setting.classList.toggle("shown", at === slider.valueAsNumber);
    });
    slider.setAttribute("aria-valuetext", all(dial, ".shown .story")[0].textContent);
  };
  slider.addEventListener("input", turn);
  turn();
}
