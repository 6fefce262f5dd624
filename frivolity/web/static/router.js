// Moving between pages without a load, so that the socket stays open.

const main = document.getElementById("main");
export const siteName = document.title;
let pages;
let current;

/** A page is `(main, {parts, intent, signal})`. The signal aborts when the visitor leaves it. */
export function route(byFirstPart) {
  pages = byFirstPart;
  addEventListener("popstate", () => show());
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']:not([download], [target])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.pathname, link.dataset.intent);
  });
  show();
}

/** The intent is not in the address, so neither a reload nor a shared link repeats it. */
export function go(path, intent) {
  const from = path === location.pathname ? history.state?.from : location.pathname;
  history.pushState({ from }, "", path);
  show(intent);
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
}

export const pathOf = (...parts) => `/${parts.map(encodeURIComponent).join("/").replaceAll("%40", "@")}`;

export function setTitle(...parts) {
  document.title = [...parts.filter(Boolean), siteName].join(" · ");
}

/** A bad percent sign stays as it is, and so names no table or game. */
function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function show(intent) {
  current?.abort();
  current = new AbortController();
  const [, first = "", ...parts] = location.pathname.replace(/\/$/, "").split("/").map(decode);
  main.replaceChildren();
  pages[first](main, { parts, intent, signal: current.signal });
}
