// Node 24, which Lambda has, writes some hosts in Punycode that it then refuses to read. Setting any part of such a URL
// ends the process, and no error can be caught, so each case runs in a process of its own.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

const ODD = "http://me:hunter2@éxn--a.example/a?key=1";
const PLAIN = "http://me:hunter2@example.org/";
const HARVEST = `<OAI-PMH><request>${ODD}</request><ListRecords><resumptionToken>2</resumptionToken></ListRecords></OAI-PMH>`;

/** Calls a function of the built program, and tells whether it returned or threw. */
function outcomeOf(file, name, args) {
  const module = new URL(`../../dist/lib/${file}.js`, import.meta.url).href;
  const script = `
    const { ${name} } = await import(${JSON.stringify(module)});
    try { await ${name}(${args}); console.log("returned"); } catch { console.log("threw"); }`;
  const node = process.env.NODE_24 ?? process.execPath;
  return execFileSync(node, ["--input-type=module", "--eval", script], { encoding: "utf8" }).trim();
}

test.each([
  ["page/credentials", "withoutSecrets", [ODD]],
  ["page/credentials", "withUserOf", [ODD, ODD]],
  ["page/credentials", "withCredentialsOf", [ODD, ODD.replace("me:hunter2", "REDACTED").replace("/a", "/b")]],
  ["web/wire/headers", "withoutCredentials", [ODD]],
  ["web/visit/new-address", "newAddress", [PLAIN, [{ url: ODD, isPermanent: true }]]],
  ["features/sources/credentials", "withoutSecret", ["", { url: ODD, user: "a", secret: "b" }]],
  ["features/sources/systems/api", "withParameters", [ODD, { a: "b" }]],
  ["features/sources/systems/harvest", "baseUrlOf", [`${ODD}&verb=Identify`]],
  ["console/frame/viewing", "withQuery", ["//%C3%A9xn--a.example/", { a: "b" }]],
])("%s: %s does not end the process", (file, name, args) => {
  expect(outcomeOf(file, name, `...${JSON.stringify(args)}`)).toMatch(/^(returned|threw)$/);
});

test("a harvest that names such a host as its repository is read", () => {
  expect(outcomeOf("formats/links/read", "readLinks", `Buffer.from(${JSON.stringify(HARVEST)})`)).toBe("returned");
});
