// Starts each object literal in dist/lib that begins with a spread with `...null`, which adds nothing. Run it after tsc.
// Under Node 20, `{ ...a, b }` gives every result a hidden class of its own, which slows whatever then reads it. Only a
// literal's first spread does so. docs/programmers/speed.md has the gain. Remove this along with support for Node 20.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, tokTypes } from "acorn";

const BUILT = "dist/lib";
const UNTUNED = /\{\s*\.\.\.(?!null,)/;

for (const name of readdirSync(BUILT, { recursive: true }).filter((path) => path.endsWith(".js"))) {
  let code = readFileSync(join(BUILT, name), "utf8");
  if (!UNTUNED.test(code)) continue;
  const tokens = [];
  parse(code, { ecmaVersion: "latest", sourceType: "module", onToken: tokens });
  const spreads = tokens.filter(
    ({ type }, at) => type === tokTypes.ellipsis && tokens[at - 1].type === tokTypes.braceL,
  );
  for (const { start } of spreads.reverse())
    if (!code.startsWith("...null,", start)) code = `${code.slice(0, start)}...null, ${code.slice(start)}`;
  writeFileSync(join(BUILT, name), code);
}
