// Step through an explanation, by hand or on a timer.

import { all, field, figures } from "./figure.js";

const MILLISECONDS_A_STEP = 1400;

for (const figure of figures) {
  const [back, play, next] = ["back", "play", "next"].map((name) => field(figure.root, name));
  let timer = 0;

  const pause = () => {
    clearInterval(timer);
    timer = 0;
    play.classList.remove("playing");
  };

  play.addEventListener("click", () => {
    if (timer) return pause();
    timer = setInterval(() => figure.show(figure.stop + 1), MILLISECONDS_A_STEP);
    play.classList.add("playing");
    figure.show(figure.stop === figure.last ? 0 : figure.stop + 1);
  });
  back.addEventListener("click", () => figure.show(figure.stop - 1));
  next.addEventListener("click", () => figure.show(figure.stop + 1));
  for (const control of [back, next, figure.slider, ...all(figure.root, "[data-drag]")]) {
    control.addEventListener("click", pause);
  }

  figure.follow(() => {
    if (figure.stop === figure.last) pause();
    for (const row of all(figure.root, "[data-from]")) {
      row.classList.toggle("called", Number(row.dataset.from) <= figure.stop);
    }
  });
}
