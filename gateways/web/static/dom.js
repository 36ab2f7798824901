// A small virtual DOM: `h` describes elements, and `render` patches the page to match. Elements are
// kept from one render to the next, and with them focus, typed text and transitions. Strings only
// ever become text nodes or attribute values, so nothing that a user wrote can become markup.

const rendered = new WeakMap(); // the VNode or text that each DOM node last showed

/** Describes an element, as in `h("button.primary", {onclick}, "Play")`. Props are optional. */
export function h(selector, ...children) {
  const props = isProps(children[0]) ? { ...children.shift() } : {};
  const [tag, ...classes] = selector.split(".");
  const chosen = Object.entries(props.class ?? {}).filter(([, on]) => on);
  props.class = [...classes, ...chosen.map(([name]) => name)].join(" ") || null;
  return new VNode(tag || "div", props, flatten(children));
}

export function render(parent, ...children) {
  const added = [];
  patchChildren(parent, flatten(children), added);
  for (const element of added) rendered.get(element).props.mounted?.(element);
}

class VNode {
  constructor(tag, props, children) {
    Object.assign(this, { tag, props, children });
  }
}

const isProps = (value) => value?.constructor === Object;

function flatten(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "")
    .map((child) => (child instanceof VNode ? child : String(child)));
}

// Siblings of one kind are matched in order; `key` tells them apart.
function kindOf(child) {
  if (!(child instanceof VNode)) return "#text";
  return `${child.tag} ${child.props.key ?? child.props.class?.split(" ")[0]}`;
}

function patchChildren(parent, children, added) {
  const reusable = new Map();
  for (const node of parent.childNodes) {
    const kind = kindOf(rendered.get(node));
    if (!reusable.has(kind)) reusable.set(kind, []);
    if (rendered.has(node)) reusable.get(kind).push(node);
  }
  const nodes = children.map((child) => patch(reusable.get(kindOf(child))?.shift(), child, added));
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function patch(node, child, added) {
  const before = node && rendered.get(node);
  if (before === child) return node;
  if (typeof child === "string") {
    node ??= document.createTextNode("");
    node.data = child;
  } else {
    if (!node) added.push(node = document.createElement(child.tag));
    patchChildren(node, child.children, added); // first: a <select> needs its options
    const old = before?.props ?? {};
    for (const name of Object.keys({ ...old, ...child.props })) {
      if (old[name] !== child.props[name]) setProp(node, name, child.props[name]);
    }
  }
  rendered.set(node, child);
  return node;
}

function setProp(element, name, value) {
  if (name === "key" || name === "mounted") return;
  if (name.startsWith("--")) element.style.setProperty(name, value ?? null);
  else if (name.startsWith("on")) element[name] = value || null;
  else if (name === "value" || name === "checked") element[name] = value ?? "";
  else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
  else if (value == null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}
