// Describes elements with `h`, and brings the page into line with `render`. Elements are kept from
// one render to the next, and with them focus, typed text and transitions. Strings only ever
// become text nodes or attribute values, so nothing that a user wrote can become markup.

const shown = new WeakMap(); // each node's latest description

/** `h("button.primary", {onclick}, "Play")`. The properties may be left out. */
export function h(selector, ...children) {
  const props = isProps(children[0]) ? { ...children.shift() } : {};
  const [tag, ...classes] = selector.split(".");
  const chosen = Object.entries(props.class ?? {}).filter(([, on]) => on);
  props.class = [...classes, ...chosen.map(([name]) => name)].join(" ") || null;
  return new Description(tag || "div", props, flatten(children));
}

export function render(parent, ...children) {
  const added = [];
  patchChildren(parent, flatten(children), added);
  for (const element of added) shown.get(element).props.mounted?.(element);
}

class Description {
  constructor(tag, props, children) {
    Object.assign(this, { tag, props, children });
  }
}

const isProps = (value) => value?.constructor === Object;

function flatten(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "")
    .map((child) => (child instanceof Description ? child : String(child)));
}

// Siblings of one kind are matched in order; `key` tells them apart.
function kindOf(child) {
  if (!(child instanceof Description)) return "#text";
  return `${child.tag} ${child.props.key ?? child.props.class?.split(" ")[0]}`;
}

function patchChildren(parent, children, added) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    const kind = kindOf(shown.get(node));
    if (!spare.has(kind)) spare.set(kind, []);
    if (shown.has(node)) spare.get(kind).push(node);
  }
  const nodes = children.map((child) => patch(spare.get(kindOf(child))?.shift(), child, added));
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function patch(node, child, added) {
  const before = node && shown.get(node);
  if (before === child) return node;
  if (typeof child === "string") {
    node ??= document.createTextNode("");
    node.data = child;
  } else {
    if (!node) added.push((node = document.createElement(child.tag)));
    patchChildren(node, child.children, added); // first: a <select> needs its options
    const old = before?.props ?? {};
    for (const name of Object.keys({ ...old, ...child.props })) {
      if (old[name] !== child.props[name]) setProp(node, name, child.props[name]);
    }
  }
  shown.set(node, child);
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
