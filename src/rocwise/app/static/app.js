// The server makes every page. This sends it the form whenever that changes, and shows its answer.

import { morph } from "./morph.js";
import { showReport } from "./report.js";
import { ask, lang, Refusal, root, upload } from "./requests.js";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const form = /** @type {HTMLFormElement | null} */ (document.getElementById("choices"));
const study = form?.dataset.study;

let changed = "";
let isStale = false;
/** @type {Promise<void> | null} */
let updating = null;

function choices() {
  const entries = [...new FormData(form ?? undefined), ["changed", changed]];
  return new URLSearchParams(/** @type {string[][]} */ (entries));
}

/** One request runs at a time, and its answer is dropped if the form has changed since. */
function update() {
  isStale = true;
  updating ??= telling(catchUp).finally(() => {
    updating = null;
  });
  return updating;
}

async function catchUp() {
  if (!form) return;
  form.setAttribute("aria-busy", "true");
  while (isStale || "busy" in form.dataset) {
    isStale = false;
    const sent = choices();
    const answer = await (study ? ask(study, sent) : ask(`?${sent}`, null));
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (isStale) continue;
    // A plan holds no patient's data, so its address may keep it.
    if (!study) history.replaceState(null, "", answer.url);
    show(form, /** @type {HTMLElement} */ (page.getElementById("choices")));
  }
}

/**
 * @param {HTMLFormElement} old
 * @param {HTMLElement} fresh
 */
function show(old, fresh) {
  const hadReport = Boolean(document.querySelector("#report iframe"));
  const isReading = Boolean(document.activeElement?.closest("#reading"));
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  morph(old, fresh);
  if (!focused.isConnected) {
    // A column that is ticked moves up among the markers.
    const inputs = [...old.querySelectorAll("input")];
    inputs.find(({ name, value }) => name === focused.name && value === focused.value)?.focus();
  }
  if (!study) return;
  showReport(byId("report"), "busy" in old.dataset);
  const hasReport = Boolean(document.querySelector("#report iframe"));
  if (hasReport !== hadReport && !isReading) byId("preview")?.toggleAttribute("open", !hasReport);
}

/**
 * Do something, and show why if it is refused.
 * @param {() => Promise<unknown> | unknown} action
 */
async function telling(action, place = byId("notice")) {
  try {
    place.textContent = "";
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    place.textContent = error.message;
    place.scrollIntoView({ block: "nearest" });
  }
}

/** @param {string | null} address */
const go = (address) => location.assign(`${address}?lang=${lang}`);

/** @param {File[]} files */
async function add(files, toThisStudy = false) {
  if (!files.length) return;
  const address = await upload(files, toThisStudy ? study : "");
  if (toThisStudy) await update();
  else go(address);
}

/** @param {string} text */
const addCells = (text) => add(text.trim() ? [new File([text], "pasted.txt")] : []);

/** @param {HTMLButtonElement} button */
async function download(button) {
  await updating; // A page that came later would wipe out this download's error.
  button.setAttribute("aria-busy", "true");
  try {
    const answer = await ask(`${study}/download/${button.value}`, choices());
    const link = document.createElement("a");
    link.download = decodeURIComponent(
      answer.headers.get("Content-Disposition")?.split("''")[1] ?? "",
    );
    link.href = URL.createObjectURL(await answer.blob());
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } finally {
    button.removeAttribute("aria-busy");
  }
}

/** @type {Record<string, (control: HTMLButtonElement) => unknown>} */
const ACTIONS = {
  example: async ({ value }) => go((await ask(`${root}examples/${value}`)).headers.get("Location")),
  paste: () => addCells(/** @type {HTMLTextAreaElement} */ (byId("cells")).value),
  close: async ({ value }) => {
    await ask(`${root}studies/${value}/close`);
    location.replace(`${root}?lang=${lang}`);
  },
  quit: async (button) => {
    if (!confirm(button.dataset.question)) return;
    const last = Object.assign(document.createElement("p"), { className: "ended lead" });
    last.textContent = await (await ask(`${root}quit`)).text();
    document.body.replaceChildren(last);
  },
  download: (button) => telling(() => download(button), byId("download-error")),
  copy: async (button) => {
    await navigator.clipboard.writeText(byId(button.value).textContent);
    button.classList.add("done");
    setTimeout(() => button.classList.remove("done"), 1500);
  },
  visit: (link) => {
    const field = document.getElementById(link.getAttribute("href")?.slice(1) ?? "");
    const control =
      field?.querySelector(".score.wanted input") ?? field?.querySelector("input, select");
    field?.closest("details")?.setAttribute("open", "");
    (control ?? field)?.scrollIntoView({ block: "center" });
    if (control instanceof HTMLElement) control.focus();
  },
};

addEventListener("click", async (event) => {
  const target = /** @type {Element} */ (event.target);
  const control = /** @type {HTMLButtonElement | null} */ (target.closest("[data-action]"));
  const language = target.closest("[data-language]")?.getAttribute("data-language");
  if (control || language) event.preventDefault();
  if (control) await telling(() => ACTIONS[control.dataset.action ?? ""](control));
  if (language) {
    await updating;
    const address = new URL(location.href);
    address.searchParams.set("lang", language);
    location.replace(address);
  }
});

addEventListener("change", (event) => {
  const input = /** @type {HTMLInputElement} */ (event.target);
  if (input.type === "file") {
    telling(() => add([...(input.files ?? [])], Boolean(study))).finally(() => {
      input.value = "";
    });
  } else if (input.form) {
    changed = input.name === "use" ? input.value : input.name.replace(/\.\d+$/, "");
    update();
  }
});

// What is typed counts at Enter, on leaving its box, or after a pause.
let pause = 0;
for (const type of ["input", "compositionend", "change"]) {
  addEventListener(type, (event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const isComposing = event instanceof InputEvent && event.isComposing;
    clearTimeout(pause);
    if (type === "change" || isComposing || input.type !== "text" || !input.value) return;
    pause = setTimeout(() => input.dispatchEvent(new Event("change", { bubbles: true })), 900);
  });
}
addEventListener("submit", (event) => event.preventDefault());

// The controls for reading the table belong beside it.
document.querySelector("#reading summary")?.addEventListener("click", () => {
  if (!byId("reading").hasAttribute("open")) byId("preview")?.setAttribute("open", "");
});

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  document.body.classList.remove("dragging");
  if (files.length) event.preventDefault();
  telling(() => add(files, document.getElementById("add-file")?.hidden === false));
});
addEventListener("paste", (event) => {
  if (!document.getElementById("cells")) return;
  event.preventDefault();
  // Excel puts a picture of the cells beside their text.
  const text = event.clipboardData?.getData("text/plain");
  telling(() => (text ? addCells(text) : add([...(event.clipboardData?.files ?? [])])));
});

// A page that comes back from the browser's memory may list studies that have since been closed.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

if (document.getElementById("report")) showReport(byId("report"), false);
// On a slow computer, a choice can be made before this script listens.
const pristine = /** @type {HTMLFormElement | undefined} */ (form?.cloneNode(true));
pristine?.reset();
const isChanged = `${[...new FormData(pristine)]}` !== `${[...new FormData(form ?? undefined)]}`;
if (form && (isChanged || "busy" in form.dataset)) update();
