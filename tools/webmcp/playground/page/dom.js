// Builds elements. Strings always become text.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string | false | undefined)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function button(label, onclick, className = "") {
  return h("button", { type: "button", className, onclick }, label);
}

/**
 * Sets an element's text, and leaves it alone if that is the same.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * An element that shows an item, and can show a later version of it.
 * @template T
 * @typedef {{element: HTMLElement, update: (item: T) => void}} Part
 */

/**
 * Returns a function that shows items in container. An item keeps its element for
 * as long as it has the same key, so a click or the focus there survives an update.
 * @template T
 * @param {HTMLElement} container
 * @param {(item: T) => string | number} keyOf
 * @param {(item: T) => Part<T>} create
 * @returns {(items: T[]) => void}
 */
export function list(container, keyOf, create) {
  /** @type {Map<string | number, Part<T>>} */
  const parts = new Map();
  return (items) => {
    const keys = new Set(items.map(keyOf));
    for (const [key, { element }] of parts) {
      if (keys.has(key)) continue;
      remove(element);
      parts.delete(key);
    }
    items.forEach((item, i) => {
      const part = parts.get(keyOf(item)) ?? create(item);
      parts.set(keyOf(item), part);
      part.update(item);
      const occupant = container.children[i] ?? null;
      if (occupant !== part.element) container.insertBefore(part.element, occupant);
    });
  };
}

/**
 * Removes an element. If it has the focus, that goes to the group around it rather
 * than to the next button, which a held key would press.
 * @param {HTMLElement} element
 */
export function remove(element) {
  const group = element.parentElement?.closest("[tabindex]");
  if (element.contains(document.activeElement) && group instanceof HTMLElement) group.focus({ preventScroll: true });
  element.remove();
}

/**
 * Makes a double click on a button in area one click. Its second half would
 * otherwise land on whatever has taken the first button's place.
 * @param {HTMLElement} area
 */
export function ignoreSecondClicks(area) {
  area.addEventListener("click", (event) => {
    const onButton = event.target instanceof Element && event.target.closest("button");
    if (!onButton || event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (element);
}
