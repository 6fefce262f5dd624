// The tables at which this browser has played, so that the lobby can lead back to them.

const MOST = 20;

export function rememberedTables() {
  try {
    return localStorage.getItem("tables")?.split(" ") ?? [];
  } catch {
    return []; // The visitor has turned storage off.
  }
}

export function rememberTable(id) {
  const others = rememberedTables().filter((each) => each !== id);
  try {
    localStorage.setItem("tables", [id, ...others].slice(0, MOST).join(" "));
  } catch {
    // The table's link still leads back.
  }
}
