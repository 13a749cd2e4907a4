// A frame cannot grow. Its plots give way to the text; if that is not enough, everything shrinks.

import { figures } from "./figure.js";

function fit() {
  const [{ root }] = figures;
  root.style.scale = String(Math.min(1, innerHeight / root.offsetHeight));
}

for (const event of ["resize", "change", "keyup", "click"]) addEventListener(event, fit);
fit();
