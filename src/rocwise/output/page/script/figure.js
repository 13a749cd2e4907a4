// A figure is a list of stops: thresholds, each with the text and the positions that Python
// worked out for it. The script chooses a stop and copies its values into the page.

/**
 * One curve. Its columns hold a value for each stop, in the order of the slider.
 * @typedef {object} Series
 * @property {Record<string, string>} facts Text that is the same at every stop.
 * @property {Record<string, string[]>} text Shown in the elements with that `data-text`.
 * @property {Record<string, number[]>} place Positions from 0 to 1, set as CSS variables.
 * @property {number} start The stop to show first.
 * @property {number} [set] Which set of curves it is in. One set is on show.
 * @property {number} [slot] Its place in that set, which gives its colour.
 * @property {boolean} [lower] Whether low scores are the ones called positive.
 * @property {number[]} [hull] The stops on the convex hull, from the origin.
 * @property {number[]} [slopes] The slope of the edge that leaves each of those.
 * @property {number[]} [rises] The stops at which the TPR rises, from the origin.
 * @property {number[]} [prices] The FPR at each of those.
 * @property {string[]} [measured] The limits of the measured range, beyond which cells say "<0.05".
 */

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export const all = (root, selector) => Array.from(root.querySelectorAll(selector));

/**
 * @param {ParentNode} root
 * @param {string} name
 */
export const field = (root, name) =>
  /** @type {HTMLInputElement} */ (root.querySelector(`[name=${name}]`));

export class Figure {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.slider = field(root, "stop");
    /** @type {Series[]} */
    this.list = all(root, "script").map((data) => unpack(data.textContent));
    this.series = this.list[0];
    this.slider.addEventListener("input", () => this.show(this.stop));
    this.select(Number(root.dataset.first ?? 0));
  }

  get stop() {
    return this.slider.valueAsNumber;
  }

  get last() {
    return this.series.text.tp.length - 1;
  }

  /**
   * Which scores a stop calls positive, such as "≥ 15.05".
   * @param {number} stop
   */
  rule(stop) {
    const { facts, text } = this.series;
    const sign = text.sign?.[stop] ?? facts.sign;
    return text.threshold[stop] ? `${sign} ${text.threshold[stop]}` : facts.none;
  }

  /** @param {number} number */
  select(number) {
    this.series = this.list[number];
    for (const part of all(this.root, "[data-series]")) {
      part.classList.toggle("selected", Number(part.dataset.series) === number);
    }
    for (const part of all(this.root, "[data-set]")) {
      part.classList.toggle("away", Number(part.dataset.set) !== this.series.set);
    }
    this.root.style.setProperty("--curve", `var(--s${this.series.slot ?? number})`);
    this.slider.max = String(this.last);
    this.show(this.series.start);
  }

  /** @param {number} wanted */
  show(wanted) {
    const { facts, text, place } = this.series;
    const stop = Math.max(0, Math.min(wanted, this.last));
    this.slider.valueAsNumber = stop;
    this.slider.setAttribute("aria-valuetext", this.rule(stop));
    for (const element of all(this.root, "[data-text]")) {
      const name = String(element.dataset.text);
      element.textContent = facts[name] ?? text[name]?.[stop] ?? "";
    }
    for (const [name, column] of Object.entries(place)) {
      this.root.style.setProperty(`--${name}`, String(column[stop]));
    }
    this.root.dispatchEvent(new Event("shown"));
  }

  /**
   * Call a function now, and again whenever a stop is shown.
   * @param {() => void} listener
   */
  follow(listener) {
    this.root.addEventListener("shown", listener);
    listener();
  }
}

/**
 * A column travels as one string, which takes far less room in a snippet than a list does.
 * @param {string} json
 * @returns {Series}
 */
function unpack(json) {
  const series = JSON.parse(json);
  for (const name in series.text) series.text[name] = series.text[name].split(";");
  for (const name in series.place) {
    series.place[name] = series.place[name].split(";").map(thousandths);
  }
  return series;
}

/** @param {string} text */
function thousandths(text) {
  return Number(text) / 1000;
}

export const figures = all(document, ".figure").map((root) => new Figure(root));
