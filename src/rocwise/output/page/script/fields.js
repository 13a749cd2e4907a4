// Read what is typed in a field, and say what is wrong with it.

/** @param {string} text */
export const normal = (text) => text.normalize("NFKC").replace("−", "-").trim();

/** @param {HTMLInputElement} input */
export const typedIn = (input) => normal(input.value);

/**
 * A plain decimal or an infinity. Anything else, such as "0,5" or "0x10", is NaN.
 * @param {string} text
 */
export const numberIn = (text) =>
  /^[+-]?(inf|[\d.]+(e[+-]?\d+)?)$/i.test(text)
    ? Number(text.replace(/inf/i, "Infinity"))
    : Number.NaN;

/** @param {HTMLInputElement} input */
export const percentIn = (input) => numberIn(typedIn(input).replace(/ ?%$/, ""));

/**
 * Mark a field and show its problem or, with none, clear both.
 * @param {HTMLInputElement} input
 */
export function mark(input, problem = "") {
  input.ariaInvalid = String(Boolean(problem));
  const line = /** @type {HTMLElement} */ (document.getElementById(`bad-${input.name}`));
  if (line.textContent !== problem) line.textContent = problem;
}
