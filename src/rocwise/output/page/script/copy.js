// Copy a table or a paragraph in a form that suits Word: black on white, with a journal's rules.

import { all } from "./figure.js";

const RULE = "1px solid #000";

/**
 * @param {HTMLElement} source
 * @param {DataTransfer} clipboard
 */
function write(source, clipboard) {
  const copy = /** @type {HTMLElement} */ (source.cloneNode(true));
  for (const drawing of all(copy, ".forest")) drawing.remove();
  const titles = all(copy, "caption");
  const rows = all(copy, "tr").map((row) => all(row, "th, td"));
  rows.forEach((cells, row) => {
    for (const cell of cells) {
      const styles = [
        `padding:2pt 6pt;text-align:${cell.matches(".label") ? "left" : "right"}`,
        `border-top:${row < 2 ? RULE : 0};border-bottom:${row < rows.length - 1 ? 0 : RULE}`,
        // Without this, Excel takes 3/4 for a date and a name that starts with = for a formula.
        'mso-number-format:"\\@"',
      ];
      cell.removeAttribute("data-label");
      cell.setAttribute("style", styles.join(";"));
    }
  });
  copy.style.borderCollapse = "collapse";
  const lines = [...titles.map((title) => [title]), ...rows].map((cells) =>
    cells.map(plainCell).join("\t"),
  );
  clipboard.setData("text/html", copy.outerHTML);
  clipboard.setData("text/plain", lines.join("\n") || copy.textContent);
}

/**
 * An apostrophe keeps a spreadsheet from running a cell as a formula.
 * @param {HTMLElement} cell
 */
function plainCell(cell) {
  const text = cell.textContent.trim();
  return cell.matches(".label, th, caption") && /^["=+@-]/.test(text) ? `'${text}` : text;
}

for (const button of all(document, ".copy")) {
  const source = /** @type {HTMLElement} */ (button.parentElement?.querySelector("table, p, pre"));
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.preventDefault();
    write(source, /** @type {DataTransfer} */ (event.clipboardData));
    button.classList.add("done");
    setTimeout(() => button.classList.remove("done"), 1500);
  };
  button.addEventListener("click", () => {
    // Unlike navigator.clipboard, this works on a page served over plain HTTP too.
    document.addEventListener("copy", fill);
    document.execCommand("copy");
    document.removeEventListener("copy", fill);
  });
}
