// Dragging on a plot moves to the nearest stop. `data-drag` names the plot's one or two axes.

import { all, figures } from "./figure.js";

const PIXELS_OF_A_TAP = 10;

for (const figure of figures) {
  for (const plot of all(figure.root, "[data-drag]")) {
    // Where a finger landed, for as long as it may yet be scrolling the page.
    /** @type {PointerEvent | undefined} */
    let landed;

    /** @param {PointerEvent} event */
    const move = (event) => {
      if (!plot.hasPointerCapture(event.pointerId)) return;
      if (landed) {
        const [dx, dy] = [event.x - landed.x, event.y - landed.y].map(Math.abs);
        const isTap = event.type === "pointerup" && dy < PIXELS_OF_A_TAP;
        if (!isTap && dx < Math.max(dy, PIXELS_OF_A_TAP)) return;
        landed = undefined;
      }
      const [across, up] = String(plot.dataset.drag).split(" ");
      const { left, bottom, width, height } = plot.getBoundingClientRect();
      const [x, y] = [(event.x - left) / width, (bottom - event.y) / height];
      const { place } = figure.series;
      const gaps = place[across].map((at, stop) =>
        Math.hypot(at - x, up ? place[up][stop] - y : 0),
      );
      figure.show(gaps.indexOf(Math.min(...gaps)));
    };

    plot.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      plot.setPointerCapture(event.pointerId);
      landed = event.pointerType === "mouse" ? undefined : event;
      move(event);
    });
    plot.addEventListener("pointermove", move);
    plot.addEventListener("pointerup", move);
    plot.addEventListener("click", () => figure.slider.focus({ preventScroll: true }));
  }
}
