// Building the page. Strings become text nodes, so nothing from a user's file is ever markup.

/** @typedef {Node | string} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} selector
 * @param {ParentNode} [parent]
 */
export function find(selector, parent = document) {
  const found = parent.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * Leaves unchanged text alone, which a screen reader would otherwise announce again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} label
 * @param {() => unknown} press
 */
export function button(label, press) {
  const element = html("button", { type: "button" }, label);
  element.addEventListener("click", () => element.ariaDisabled === "true" || press());
  return element;
}

/**
 * Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {HTMLButtonElement} element
 * @param {boolean} enabled
 */
export function enable(element, enabled) {
  element.ariaDisabled = `${!enabled}`;
}

/**
 * A labelled list of numbers to choose from.
 * @param {string} label
 * @param {number[]} values
 * @param {(value: number) => string} name
 */
export function choice(label, values, name = String) {
  const select = html("select", { "aria-label": label });
  /** @param {number[]} offered */
  const offer = (offered) =>
    select.replaceChildren(...offered.map((value) => html("option", { value }, name(value))));
  offer(values);
  return { field: html("label", { class: "field" }, label, select), select, offer };
}

/**
 * Sets `ls` as a variable, in italics, since upright typefaces make it "Is" or "1s".
 * @param {string} text
 */
export function withVariables(text) {
  return text.split(/\b(ls)\b/).map((part) => (part === "ls" ? html("var", {}, part) : part));
}

/**
 * The first cell of each row is its heading.
 * @param {string} caption
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(caption, headings, rows) {
  const head = html(
    "tr",
    {},
    ...headings.map((text) => html("th", { scope: "col" }, ...withVariables(text))),
  );
  const body = html("tbody");
  for (const [first, ...cells] of rows) {
    const data = cells.map((cell) => html("td", {}, cell));
    body.append(html("tr", {}, html("th", { scope: "row" }, first), ...data));
  }
  const element = html("table", {}, html("caption", {}, caption), html("thead", {}, head), body);
  return html("div", { class: "scroll" }, element);
}

/**
 * @param {string} className
 * @param {Record<string, Child>} values
 */
export function figures(className, values) {
  const pairs = Object.entries(values).map(([name, value]) =>
    html("div", {}, html("dt", {}, ...withVariables(name)), html("dd", {}, value)),
  );
  return html("dl", { class: className }, ...pairs);
}

/**
 * Places an element along its parent, in shares of the parent's width.
 * @template {HTMLElement} T
 * @param {T} element
 * @param {number} start
 * @param {number} length
 */
export function spanning(element, start, length) {
  element.style.left = `${100 * start}%`;
  element.style.width = `${100 * length}%`;
  return element;
}
