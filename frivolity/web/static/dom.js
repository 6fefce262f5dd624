// Building elements. Strings only ever become text nodes and attribute values, never markup.

export function h(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (isAbsent(value)) continue;
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (name === "style") {
      for (const [property, each] of Object.entries(value)) {
        if (!isAbsent(each)) element.style.setProperty(property, each);
      }
    } else {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...present(children));
  return element;
}

const isAbsent = (value) => value === false || value === null || value === undefined;
const present = (children) => children.flat(Infinity).filter((child) => !isAbsent(child));
