import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { marc } from "../formats/links/samples.ts";
import { testCli } from "../support/cli.ts";
import { guide } from "../support/pages.ts";
import { redirect, startSite } from "../support/server.ts";

const at = (path) => `https://example.org/${path}`;
const csv = (...paths) => `biblionumber,title,url\n${paths.map((path) => `${path},On ${path},${at(path)}`).join("\n")}`;

function curating() {
  const cli = testCli();
  const bring = (name, content, ...flags) => cli.run("import", "c", cli.file(name, content), ...flags);
  const out = (name) => join(cli.dir, name);
  async function fixes() {
    await cli.run("export", "c", out("fixes.json"), "--changes");
    return JSON.parse(readFileSync(out("fixes.json"), "utf8"));
  }
  const move = (from, to) => cli.run("rewrite", "c", from, to, "--force");
  const paused = async () => (await cli.run("status", "c", "--health", "paused")).rows.map(({ url }) => url);
  return { cli, bring, out, fixes, move, paused };
}

test.each([
  { name: "as it is imported", flags: ["--replaces", "list.csv", "--retire"] },
  { name: "afterwards", after: ["--retire"] },
  { name: "as it is imported, and retires later", flags: ["--replaces", "list.csv"], again: true },
  { name: "afterwards, and retires later", after: [], again: true },
])("a list replaces an earlier one $name", async ({ flags = [], after, again }) => {
  const { cli, bring, fixes, move, paused } = curating();
  await cli.run("add", "c", cli.file("list.csv", csv("a", "b", "c", "dropped")));
  await move(at("a"), at("new"));
  const { rows, stderr } = await bring("list (1).csv", csv("a", "b", "c", "d"), ...flags);
  expect(rows.slice(0, 4).map(({ outcome }) => outcome)).toEqual(["duplicate", "duplicate", "duplicate", "added"]);
  expect(stderr.includes("linkdrift replace-list c list.csv 'list (1).csv' --retire")).toBe(after !== undefined);
  if (after) {
    expect((await cli.run("lists", "c")).rows).toMatchObject([{ links: 4, shared: 3 }, { name: "list.csv" }]);
    await cli.run("replace-list", "c", "list.csv", "list (1).csv", "--retire", "--dry-run");
    expect(await fixes()).toHaveLength(2);
    const replaced = await cli.run("replace-list", "c", "list.csv", "list (1).csv", ...after);
    expect(replaced.rows).toMatchObject([{ url: at("dropped") }]);
  }
  if (again) {
    expect(await paused()).toEqual([]);
    await bring("list (1).csv", csv("a", "b", "c", "d"), "--retire");
  }
  expect(await paused()).toEqual([at("dropped")]);
  expect(await fixes()).toMatchObject([{ newUrl: at("new"), recordId: "a", citedBy: "On a", source: "list (1).csv" }]);
  expect((await cli.run("lists", "c")).rows).toMatchObject([{ name: "list (1).csv" }]);
});

test("a supplement is not taken for a new version, and a wrong name changes nothing", async () => {
  const { cli, bring } = curating();
  await bring("all.csv", csv(..."abcdefg"));
  expect((await bring("some.csv", csv("a", "b"))).stderr).not.toMatch(/replace/);
  const refused = await bring("next.csv", csv("z"), "--replaces", "al.csv");
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('include "all.csv", "some.csv"') });
  expect((await cli.run("status", "c")).rows).toHaveLength(7);
});

test("a rewritten link does not come back through a list that is known already, nor through add", async () => {
  const { cli, bring, move } = curating();
  await bring("one.csv", csv("b"));
  await bring("two.csv", csv("a"));
  await move(at("a"), at("new"));
  await bring("one.csv", csv("a", "b"));
  await cli.run("add", "c", cli.file("three.csv", csv("a")));
  expect((await cli.run("status", "c")).rows.map(({ url }) => url)).toEqual([at("b"), at("new")]);
});

test("a record that is corrected to where its page has moved keeps its link", async () => {
  const { cli, bring, fixes } = curating();
  const { origin } = await startSite({ "/old": redirect("/new", 301), "/new": guide() });
  await bring("list.csv", `ID,URL\n1,${origin}/old\n2,${origin}/old`);
  await cli.run("run");
  const [{ id }] = await fixes();
  const corrected = `ID,URL\n1,${origin}/new\n2,${origin}/old`;
  for (const flags of [["--dry-run"], []])
    expect((await bring("list.csv", corrected, ...flags)).rows).toMatchObject(
      Array(2).fill({ outcome: "duplicate", id }),
    );
  expect((await cli.run("status", "c")).rows).toMatchObject([{ url: `${origin}/new`, id }]);
  expect(await fixes()).toMatchObject([{ recordId: "2", newUrl: `${origin}/new` }]);
});

test("add, too, gives a link the address that its list has been corrected to", async () => {
  const { cli } = curating();
  const { origin } = await startSite({ "/old": redirect("/new", 301), "/new": guide() });
  await cli.run("add", "c", cli.file("list.txt", `${origin}/old`));
  await cli.run("run");
  const list = cli.file("list.txt", `${origin}/new`);
  for (const flags of [["--dry-run"], []])
    expect((await cli.run("add", "c", list, ...flags)).rows).toMatchObject([{ outcome: "duplicate" }]);
  expect((await cli.run("status", "c")).rows).toMatchObject([{ url: `${origin}/new` }]);
});

test("add takes inactive seeds too, and asks whether a list replaces one that it overlaps", async () => {
  const { cli } = curating();
  const add = (name, content) => cli.run("add", "c", cli.file(name, content));
  const { rows } = await add("seeds.csv", `Seed URL,Status\n${at("x")},False\n${at("y")},True`);
  expect(rows.map(({ outcome }) => outcome)).toEqual(["added", "added"]);
  await add("list.csv", csv("a", "b", "c"));
  expect((await add("extra.csv", csv("a"))).stderr).not.toContain("replace");
  expect((await add("list (1).csv", csv("a", "b", "d"))).stderr).toMatch(
    /replace-list c \S*list.csv '.*list \(1\).csv'/,
  );
});

test("a first import that fails leaves no collection, even for one who may not delete collections", async () => {
  const [{ cli, bring }, { origin }] = [curating(), await startSite()];
  const { token } = (await cli.run("token", "create", "--role", "curator")).rows[0];
  const server = ["--server", await cli.serve(), "--token", token];
  expect((await bring("list.txt", "nonsense")).status).toBe(2);
  expect((await cli.run("import", "d", `${origin}/absent`, ...server)).stderr).toMatch(/Removed.*HTTP 404/s);
  expect((await cli.run("list")).rows).toEqual([]);
});

test("inactive seeds are left out, and one that becomes so is retired", async () => {
  const { bring, paused } = curating();
  const seeds = (a, b) => `Seed URL,Status\n${at("a")},${a}\n${at("b")},${b}\n${at("c")},True`;
  expect((await bring("seeds.csv", seeds("True", "False"))).rows[1]).toMatchObject({
    url: at("b"),
    outcome: "skipped",
  });
  await bring("seeds.csv", seeds("False", "False"), "--retire");
  expect(await paused()).toEqual([at("a")]);
});

const PROXY = "https://proxy.example.edu/login?url=";
const fieldsAt = (path, title = "Caf\xe2e \x1b(NKniga\x1b(B") => [
  ["001", "b1"],
  ["245", `10$a${title}`],
  ["500", `  $aWas at ${at("old/1")}`],
  ["856", `40$u${PROXY}${at(`${path}/1`)}#part$u${at(`${path}/1`)}$z${at("old/1")}`],
  ["856", `42$3Cover$u${at("kept")}`],
  ["856", `41$u ${at(`${path}/2`)} `],
];
function whole(fields, encoding = "latin1", coding = " ") {
  const bytes = marc(fields, encoding);
  bytes.write(
    `${String(bytes.length).padStart(5, "0")}nam ${coding}22${String(25 + 12 * fields.length).padStart(5, "0")}`,
  );
  return bytes;
}
const UNTOUCHED = whole([["856", `40$u${at("kept")}`]]);
const UNICODE = "Café\u00a0: Книга";
const subfieldsAsXml = (text) => text.slice(2).replace(/\$(.)([^$]*)/g, '<subfield code="$1">$2</subfield>');
const asXml = ([tag, text]) =>
  tag < "010"
    ? `<controlfield tag="${tag}">${text}</controlfield>`
    : `<datafield tag="${tag}" ind1="${text[0]}" ind2="${text[1]}">\n${subfieldsAsXml(text)}</datafield>`;
const LEADER = "00000nam a2200000   4500";

test.each([
  { name: "MARC-8", file: Buffer.concat([UNTOUCHED, whole(fieldsAt("old"))]), expected: whole(fieldsAt("longer")) },
  { name: "a file given to add", command: "add", file: whole(fieldsAt("old")), expected: whole(fieldsAt("longer")) },
  { name: "a file given to scan", command: "scan", file: whole(fieldsAt("old")), expected: whole(fieldsAt("longer")) },
  {
    name: "MARCXML",
    file: `<collection><record><leader>${LEADER}</leader>${fieldsAt("old", UNICODE).map(asXml).join("\n")}</record></collection>`,
    expected: whole(fieldsAt("longer", UNICODE), "utf8", "a"),
  },
  {
    name: "MarcEdit's text",
    file: [["LDR", LEADER], ...fieldsAt("old", UNICODE)]
      .map(([tag, text]) => `=${tag}  ${text.replace(/^ {2}/, "\\\\")}`)
      .join("\r\n"),
    expected: whole(fieldsAt("longer", UNICODE), "utf8", "a"),
  },
])("a record from $name is exported whole, with only its addresses changed", async ({ command, file, expected }) => {
  const { cli, move, out } = curating();
  await cli.run(command ?? "import", "c", cli.file("records", file));
  await move("/old/", "/longer/");
  expect(await cli.run("export", "c", out("fixed.mrc"), "--changes")).toMatchObject({ status: 0, rows: [{ rows: 1 }] });
  expect(readFileSync(out("fixed.mrc")).toString("latin1")).toBe(expected.toString("latin1"));
});

test("only the latest copy of a record is exported, and a replaced list's copies are deleted", async () => {
  const { cli, bring, move, out } = curating();
  const edited = (path) => whole([...fieldsAt(path), ["590", "  $aEdited"]]);
  await bring("may.mrc", whole(fieldsAt("old")));
  await bring("june.mrc", edited("old"));
  await move("/old/", "/new/");
  await cli.run("export", "c", out("fixed.mrc"), "--changes");
  expect(readFileSync(out("fixed.mrc"))).toEqual(edited("new"));
  await cli.run("replace-list", "c", "may.mrc", "june.mrc");
  await bring("june.mrc", edited("new"));
  expect((await cli.run("export", "c", out("fixed.mrc"), "--changes")).rows).toMatchObject([{ rows: 0 }]);
  const files = readdirSync(cli.dataDir, { recursive: true, withFileTypes: true });
  expect(files.filter((file) => file.isFile() && file.parentPath.includes("marc"))).toHaveLength(2);
});

test("fixes that have no record, or whose record would outgrow the format, are named", async () => {
  const { cli, bring, move, out } = curating();
  await bring("list.csv", csv("old/3"));
  await move("/old/3", "/new/3");
  const refused = await cli.run("export", "c", out("fixed.mrc"), "--changes");
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/from list.csv.*imported again/) });
  expect(existsSync(out("fixed.mrc"))).toBe(false);
  const full = whole([
    ["001", "b9"],
    ["856", `40$u${at("old/1")}$z`.padEnd(9998, "x")],
  ]);
  await bring("records.mrc", Buffer.concat([full, whole(fieldsAt("old"))]));
  await move("/old/", "/longer/");
  const partial = await cli.run("export", "c", out("fixed.mrc"), "--changes");
  expect(partial).toMatchObject({ status: 2, rows: [{ rows: 1 }], stderr: expect.stringContaining("by hand: b9.") });
});
