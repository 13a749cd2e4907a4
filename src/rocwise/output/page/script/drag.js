// Dragging on a plot moves to the nearest stop. `data-drag` names the plot's one or two axes.

import { all, figures } from "./figure.js";

for (const figure of figures) {
  for (const plot of all(figure.root, "[data-drag]")) {
    const [across, up] = String(plot.dataset.drag).split(" ");

    /** @param {PointerEvent} event */
    const move = (event) => {
      if (!plot.hasPointerCapture(event.pointerId)) return;
      const { left, bottom, width, height } = plot.getBoundingClientRect();
      const [x, y] = [(event.clientX - left) / width, (bottom - event.clientY) / height];
      const { place } = figure.series;
      const gaps = place[across].map((at, stop) =>
        Math.hypot(at - x, up ? place[up][stop] - y : 0),
      );
      figure.show(gaps.indexOf(Math.min(...gaps)));
    };

    plot.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      plot.setPointerCapture(event.pointerId);
      // A finger that has only landed may be about to scroll the page.
      if (event.pointerType !== "touch") move(event);
    });
    plot.addEventListener("pointermove", move);
    plot.addEventListener("pointerup", move);
    plot.addEventListener("click", () => figure.slider.focus({ preventScroll: true }));
  }
}
