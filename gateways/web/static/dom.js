// A small virtual DOM: `h` describes elements, and `render` patches the page to match. Elements are
// kept from one render to the next, and with them focus, typed text and transitions. Strings only
// ever become text nodes or attribute values, so nothing that a user wrote can become markup.

import { afterRender, showPending } from "./gestures.js";

/** @import { Child, H, Props } from "#types" */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, VNode | string>} */
const rendered = new WeakMap(); // the VNode or text that each DOM node last showed

/**
 * Describes an element, as in `h("button.primary", {onclick}, "Play")`. Props are optional.
 * @type {H}
 */
export function h(selector, ...children) {
  const [first, ...rest] = children;
  const props = isProps(first) ? first : {};
  const [tag, ...classes] = selector.split(".");
  const chosen = Object.entries(props.class ?? {}).filter(([, on]) => on);
  const className = [...classes, ...chosen.map(([name]) => name)].join(" ") || null;
  const content = flatten(isProps(first) ? rest : children);
  return new VNode(tag || "div", { ...props, class: className }, content);
}

/**
 * @param {Element} parent
 * @param {...Child} children
 */
export function render(parent, ...children) {
  /** @type {HTMLElement[]} */
  const added = [];
  patchChildren(parent, flatten(children), added);
  for (const element of added) propsOf(element).mounted?.(element);
  afterRender();
}

/** A description of an element. */
export class VNode {
  /**
   * @param {string} tag
   * @param {Record<string, any>} props
   * @param {(VNode | string)[]} children
   */
  constructor(tag, props, children) {
    this.tag = tag;
    this.props = props;
    this.children = children;
  }
}

/**
 * @param {unknown} value
 * @returns {value is Props}
 */
const isProps = (value) => value?.constructor === Object;

/** @param {Node} node */
function propsOf(node) {
  const shown = rendered.get(node);
  return shown instanceof VNode ? shown.props : {};
}

/** @param {unknown[]} children */
function flatten(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "")
    .map((child) => (child instanceof VNode ? child : String(child)));
}

/**
 * The key by which a child is matched to an existing node. Siblings of one kind match in order.
 * @param {VNode | string} child
 */
function kindOf(child) {
  if (!(child instanceof VNode)) return "#text";
  return `${child.tag} ${child.props.key ?? child.props.class?.split(" ")[0]}`;
}

/**
 * @param {Node} parent
 * @param {(VNode | string)[]} children
 * @param {HTMLElement[]} added
 */
function patchChildren(parent, children, added) {
  const reusable = new Map();
  for (const node of parent.childNodes) {
    const kind = kindOf(rendered.get(node));
    if (!reusable.has(kind)) reusable.set(kind, []);
    if (rendered.has(node)) reusable.get(kind).push(node);
  }
  const inSvg = parent instanceof SVGElement && !(parent instanceof SVGForeignObjectElement);
  const nodes = children.map((child) =>
    patch(reusable.get(kindOf(child))?.shift(), child, added, inSvg)
  );
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {any} node The DOM node to reuse, if there is one.
 * @param {VNode | string} child
 * @param {HTMLElement[]} added
 * @param {boolean} inSvg
 */
function patch(node, child, added, inSvg) {
  if (rendered.get(node) === child) return node;
  if (typeof child === "string") {
    node ??= document.createTextNode("");
    node.data = child;
  } else {
    const namespace = inSvg || child.tag === "svg" ? SVG : null;
    if (!node) {
      node = namespace
        ? document.createElementNS(namespace, child.tag)
        : document.createElement(child.tag);
      added.push(node);
    }
    patchChildren(node, child.children, added); // first: a <select> needs its options
    const old = propsOf(node);
    for (const name of Object.keys({ ...old, ...child.props })) {
      if (old[name] !== child.props[name]) setProp(node, name, child.props[name]);
    }
  }
  rendered.set(node, child);
  return node;
}

/**
 * @param {HTMLElement & Record<string, unknown>} element
 * @param {string} name
 * @param {any} value
 */
function setProp(element, name, value) {
  if (name === "key" || name === "mounted") return;
  if (name.startsWith("--")) element.style.setProperty(name, value ?? null);
  else if (value && (name === "onclick" || name === "onsubmit")) element[name] = pressing(value);
  else if (name.startsWith("on")) element[name] = value || null;
  else if (name === "value" || name === "checked") element[name] = value ?? "";
  else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
  else if (value == null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

/**
 * Wraps a control's handler, so that the control is busy for as long as a promise that it returns.
 * @param {(event: Event) => unknown} handler
 */
const pressing = (handler) =>
  /** @this {unknown} */
  function (/** @type {Event} */ event) {
    const result = handler.call(this, event);
    return result instanceof Promise ? showPending(result) : result;
  };
