import { h, svg } from "/static/dom.js";

const HILLS = "M0 62Q90 36 200 58T420 52 720 50V90H0z";
const GROUND = "M0 82Q200 72 380 78T720 76V90H0z";
const SPIRE = "M560 82V42l9-26 9 26v14h14l10 10v16z";
const MOON = "M668 12a16 16 0 1 0 14 24 14 14 0 0 1-14-24z";
const STARS = [
  [250, 14],
  [330, 30],
  [395, 12],
  [450, 28],
  [520, 10],
  [610, 24],
  [705, 14],
];

const house = (x) => `M${x} 82V66h-3l17-14 17 14h-3v16z`;
const pane = (x) => `M${x + 11} 66h6v7h-6z`;
const fir = (x) => `M${x - 11} 82l7-14h-4l8-20 8 20h-4l7 14z`;
const HOUSES = [440, 480, 520, 612];
const FIRS = [300, 322, 385, 412, 664, 686, 708];

/** The village's skyline by day or by night, with a title and a note on it. */
export function drawSky(night, title, note) {
  const path = (name, ...shapes) => svg("path", { class: name, d: shapes.join("") });
  const disc = (cx, cy, r) => svg("circle", { class: "light", cx, cy, r });
  return h(
    "div",
    { class: night ? "sky night" : "sky" },
    svg(
      "svg",
      { viewBox: "0 0 720 90", preserveAspectRatio: "xMaxYMax slice", "aria-hidden": "true" },
      night ? [path("light", MOON), STARS.map(([x, y]) => disc(x, y, 1.1))] : disc(665, 27, 15),
      path("hills", HILLS),
      path("roofs", GROUND, SPIRE, ...HOUSES.map(house), ...FIRS.map(fir)),
      path("light", ...HOUSES.map(pane)),
    ),
    h("strong", {}, title),
    h("span", {}, note),
  );
}
