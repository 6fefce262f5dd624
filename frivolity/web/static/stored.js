// What this browser remembers. With its storage turned off, nothing outlasts a reload.

/** @param {string} key @param {string} [value] To store first */
export function stored(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}
