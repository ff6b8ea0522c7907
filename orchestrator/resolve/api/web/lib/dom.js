// Builds elements. Text is never parsed as HTML.

/**
 * Creates an element: `h("a.link#id", {href, onclick}, ...children)`. The properties are optional.
 * Among the children, strings become text, arrays are flattened, and null and false are dropped.
 */
export function h(selector, ...children) {
  const [name, id] = selector.split("#");
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  if (id) element.id = id;
  if (classes.length) element.classList.add(...classes);
  fill(element, children);
  for (const [key, value] of Object.entries(properties)) {
    if (value != null) setProperty(element, key, value);
  }
  return element;
}

function setProperty(element, key, value) {
  if (key === "class") {
    if (value) element.classList.add(...value.split(" ").filter(Boolean));
  } else if (key === "style") {
    for (const [name, setting] of Object.entries(value)) element.style.setProperty(name, setting);
  } else if (key in element && key !== "list") {
    // An input's `list` is read-only as a property.
    element[key] = value;
  } else {
    element.setAttribute(key, value);
  }
}

/** Replaces an element's children, which are given as for `h`. Returns the element. */
export function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) fragment.append(child);
  }
  element.replaceChildren(fragment);
  return element;
}

/** Makes `children` the element's children. One that is already in its place is not touched, so a selection stays. */
export function updateChildren(element, children) {
  for (const [index, child] of children.entries()) {
    const current = element.children[index];
    if (!current) element.append(child);
    else if (current !== child) current.replaceWith(child);
  }
  while (element.children.length > children.length) element.lastChild.remove();
}

/** Loads a page's styles. Put `await loadStylesheet(import.meta.resolve(NAME))` at the top of its module. */
export function loadStylesheet(href) {
  return new Promise((resolve) => {
    document.head.append(h("link", { rel: "stylesheet", href, onload: resolve, onerror: resolve }));
  });
}
