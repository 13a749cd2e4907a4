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
    timer = setInterval(() => advance(figure.stop + 1), MILLISECONDS_A_STEP);
    play.classList.add("playing");
    advance(figure.stop === figure.last ? 0 : figure.stop + 1);
  });
  back.addEventListener("click", () => figure.show(figure.stop - 1));
  next.addEventListener("click", () => figure.show(figure.stop + 1));

  // Whoever else moves the figure, by whatever means, takes over from the timer.
  let expected = -1;
  /** @param {number} stop */
  const advance = (stop) => {
    expected = stop;
    figure.show(stop);
  };

  figure.follow(() => {
    if (figure.stop !== expected || figure.stop === figure.last) pause();
    expected = -1;
    const focused = document.activeElement;
    back.disabled = figure.stop === 0;
    next.disabled = figure.stop === figure.last;
    // A disabled button would drop the keyboard's place.
    if (focused?.matches(":disabled") && figure.root.contains(focused)) {
      figure.slider.focus({ preventScroll: true });
    }
    for (const row of all(figure.root, "[data-from]")) {
      row.classList.toggle("called", Number(row.dataset.from) <= figure.stop);
    }
  });
}
