// Runs `tsc --checkJs`, and reports its errors in every file but those that biome.json leaves out.
// tsc has no such list of its own: it checks whatever a checked file imports.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const unchecked = JSON.parse(readFileSync("biome.json", "utf8"))
  .files.includes.filter((pattern) => pattern.startsWith("!"))
  .map((pattern) => pattern.slice(1));

const tsc = spawnSync("node_modules/.bin/tsc", ["--pretty", "false"], { encoding: "utf8" });
// An error starts with its file's path, and goes on in indented lines.
const errors = tsc.stdout?.match(/^\S.*(\n .*)*/gm) ?? [];
const problems = [
  ...errors.filter((error) => !unchecked.some((path) => error.startsWith(`${path}(`))),
  ...unchecked
    .filter((path) => !existsSync(path))
    .map((path) => `${path} is gone: take it out of biome.json.`),
];
if (tsc.status !== 0 && (errors.length === 0 || tsc.stderr)) {
  problems.push(`tsc failed: ${tsc.error ?? tsc.stderr}`);
}

for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
