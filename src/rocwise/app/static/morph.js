// Make the page like a newer one from the server, keeping the focus, the folds and what is being typed.

// Text that has been typed, and not yet sent.
const unsent = new WeakSet();
addEventListener("input", ({ target }) => target && unsent.add(target));
for (const type of ["change", "focusout"]) {
  addEventListener(type, ({ target }) => target && unsent.delete(target));
}

/** @param {Node} node */
const keyOf = (node) =>
  node instanceof HTMLElement
    ? `${node.nodeName}#${node.getAttribute("id") ?? ""}#${node.dataset.key ?? ""}`
    : node.nodeName;

/**
 * @param {Element} old
 * @param {Element} fresh
 */
export function morph(old, fresh) {
  if (old instanceof HTMLDetailsElement) {
    fresh.toggleAttribute("open", old.open || fresh.hasAttribute("data-wanted"));
  }
  // Taking its options out would change which one the new list has chosen.
  const chosen = fresh instanceof HTMLSelectElement ? fresh.value : "";
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  const typed = old instanceof HTMLInputElement && unsent.has(old) ? old.value : null;
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old.id !== "report") morphChildren(old, fresh);
  if (old instanceof HTMLSelectElement && old.value !== chosen) old.value = chosen;
  if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement) {
    old.checked = fresh.defaultChecked;
    const value = typed ?? fresh.value;
    if (old.type !== "file" && old.value !== value) old.value = value;
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function morphChildren(old, fresh) {
  let next = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    if (wanted instanceof Text && !wanted.data.trim()) continue;
    const key = keyOf(wanted);
    let found = next;
    // Text is matched only in place, lest a whole control be dropped on the way to it.
    while (found && !(wanted instanceof Text) && keyOf(found) !== key) found = found.nextSibling;
    if (!found || keyOf(found) !== key) {
      old.insertBefore(wanted, next);
      continue;
    }
    removeUpTo(next, found);
    next = found.nextSibling;
    if (found instanceof Element) morph(found, /** @type {Element} */ (wanted));
    else if (found.nodeValue !== wanted.nodeValue) found.nodeValue = wanted.nodeValue;
  }
  removeUpTo(next, null);
}

/**
 * @param {ChildNode | null} from
 * @param {ChildNode | null} end
 */
function removeUpTo(from, end) {
  for (let node = from; node && node !== end; ) {
    const after = node.nextSibling;
    node.remove();
    node = after;
  }
}
