// The live report stands in a frame as tall as it is. A new one loads unseen, then takes its place.

/**
 * @param {HTMLElement} holder
 * @param {boolean} keepsOld Whether to go on showing the last report while there is no new one.
 */
export function showReport(holder, keepsOld) {
  const { source, title = "" } = holder.dataset;
  const shown = holder.querySelector("iframe:not(.loading)");
  if (source && holder.lastElementChild?.getAttribute("src") === source) return;
  holder.querySelector(".loading")?.remove();
  if (!source && !keepsOld) shown?.remove();
  if (!source || shown?.getAttribute("src") === source) return;
  const frame = Object.assign(document.createElement("iframe"), { title, className: "loading" });
  frame.setAttribute("src", source);
  frame.addEventListener("load", () => {
    const page = frame.contentDocument?.documentElement;
    if (!page) return;
    const fit = () => {
      frame.style.height = `${Math.ceil(page.getBoundingClientRect().height)}px`;
    };
    page.style.overflow = "hidden";
    page.querySelector("main")?.style.setProperty("padding", "10px 0");
    fit();
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(page);
    frame.className = "";
    shown?.remove();
  });
  holder.append(frame);
}
