import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { testCli } from "../../support/cli.ts";
import { outcomesOf, startMovedSite } from "./support.ts";

const PROXY = "https://ezproxy.example.edu/login?url=";

/** `filesWith` makes the files from the address that they cite, and from the one that must stay. */
async function scanned(filesWith = (url, _stays) => ({ "a.md": `[A](${url})\n`, "b.md": `[B](${url})\n` })) {
  const [site, cli] = [await startMovedSite(), testCli()];
  const folder = join(cli.dir, "site");
  mkdirSync(join(folder, "sub"), { recursive: true });
  const at = (name) => join(folder, name);
  const [before, after] = [site.old(0), site.moved(0)].map((url) => filesWith(url, site.old(0)));
  for (const [name, content] of Object.entries(before)) writeFileSync(at(name), content);
  await cli.run("scan", "guides", folder);
  expect((await cli.run("replace", "guides", site.old(0), site.moved(0))).status).toBe(0);
  const expectFiles = (files) => {
    for (const [name, content] of Object.entries(files))
      expect(readFileSync(at(name), "latin1"), name).toBe(Buffer.from(content).toString("latin1"));
  };
  const states = async () =>
    new Set((await cli.run("citations", "guides", site.moved(0))).rows.map(({ state }) => state));
  return {
    site,
    cli,
    folder,
    at,
    before,
    after,
    expectFiles,
    states,
    fix: (...args) => cli.run("fix", "guides", ...args),
  };
}

test("a folder is previewed, mended with no other byte changed, and put back", async () => {
  const { site, at, folder, before, after, expectFiles, states, fix } = await scanned((url, stays) => ({
    "index.html": Buffer.from(
      `<p>Caf\xe9\r\n<a href="${PROXY}${url}#hours">x</a><pre>${stays}</pre><a href="${stays}0">y</a>`,
      "latin1",
    ),
    "refs.bib": `@misc{tides, title={Tides}, url = {${url}}}\n@misc{moon, title={Moon}, url = {${url}}}\n`,
    "sub/notes é.md": Buffer.from(`\uFEFF# Notes\r\n\r\n[Tides](${url}) and \`${stays}\``, "utf16le"),
  }));
  chmodSync(at("refs.bib"), 0o640);

  const preview = await fix("--dry-run");
  expect(preview.rows[0]).toMatchObject({
    citingUrl: pathToFileURL(at("index.html")).href,
    oldUrl: `${PROXY}${site.old(0)}#hours`,
    newUrl: `${PROXY}${site.moved(0)}#hours`,
  });
  expect(preview.rows.map(({ outcome }) => outcome)).toEqual(Array(4).fill("would-fix"));
  expectFiles(before);
  expect(await states()).toEqual(new Set(["to-fix"]));

  const fixed = await fix();
  expect([fixed.status, ...fixed.rows.map(({ outcome }) => outcome)]).toEqual([0, ...Array(4).fill("fixed")]);
  expectFiles(after);
  expect(statSync(at("refs.bib")).mode & 0o777).toBe(0o640);
  expect(readdirSync(folder)).toEqual(["index.html", "refs.bib", "sub"]);
  expect(await states()).toEqual(new Set(["current"]));
  expect((await fix()).rows).toEqual([]);

  expect((await fix("--undo", "--dry-run")).rows).toHaveLength(4);
  expectFiles(after);
  expect((await fix("--undo")).rows.map(({ outcome }) => outcome)).toEqual(Array(4).fill("undone"));
  expectFiles(before);
  expect(await states()).toEqual(new Set(["to-fix"]));
  expect((await fix("--history")).rows).toMatchObject([{ number: 1, fixed: 4, undo: { undone: 4, left: 0 } }]);
  expect(await fix("--undo")).toMatchObject({ status: 2, stderr: expect.stringContaining("no fix to undo") });
});

test.each([
  { name: "its scan", preview: false },
  { name: "the preview", preview: true },
])("a file that was edited after $name is skipped, and mended by the next run", async ({ preview }) => {
  const { at, before, after, expectFiles, fix } = await scanned();
  if (preview) await fix("--dry-run");
  writeFileSync(at("a.md"), `${before["a.md"]}More.`);
  expect(outcomesOf(await fix())).toEqual(["a.md skipped", "b.md fixed"]);
  expectFiles({ ...after, "a.md": `${before["a.md"]}More.` });
  expect(outcomesOf(await fix())).toEqual(["a.md fixed"]);
  expectFiles({ ...after, "a.md": `${after["a.md"]}More.` });
});

test("a file is written as its preview showed it, even if it was edited after its scan", async () => {
  const { at, before, fix } = await scanned();
  writeFileSync(at("a.md"), `${before["a.md"]}More.`);
  await fix("--dry-run");
  expect(outcomesOf(await fix())).toEqual(["a.md fixed", "b.md fixed"]);
});

test("a named preview is all that is written, and not if the link has moved on", async () => {
  const { site, cli, at, folder, fix } = await scanned();
  const previewId = async () => (await fix("--dry-run")).stderr.match(/--preview (\w+)/)[1];
  const [first, second] = [await previewId(), await previewId()];
  writeFileSync(at("c.md"), `[C](${site.old(0)})`);
  await cli.run("scan", "guides", folder);
  expect(outcomesOf(await fix("--preview", first))).toEqual(["a.md fixed", "b.md fixed"]);
  await fix("--undo");
  await cli.run("replace", "guides", site.moved(0), site.moved(1));
  expect(outcomesOf(await fix("--preview", second))).toEqual(["a.md skipped", "b.md skipped"]);
  expect((await fix("--preview", "unknown")).status).toBe(2);
});

test("undo leaves a file that was edited after the fix", async () => {
  const { at, before, after, expectFiles, fix } = await scanned();
  await fix();
  writeFileSync(at("a.md"), `${after["a.md"]}More.`);
  expect(outcomesOf(await fix("--undo")).sort()).toEqual(["a.md skipped", "b.md undone"]);
  expectFiles({ ...before, "a.md": `${after["a.md"]}More.` });
});

test("a new address that has broken since it was accepted is not written", async () => {
  const { site, before, expectFiles, fix } = await scanned();
  delete site.routes["/new/0"];
  const { rows } = await fix();
  expect(rows).toMatchObject(Array(2).fill({ outcome: "skipped", reason: expect.stringContaining("does not work") }));
  expectFiles(before);
  expect((await fix("--history")).rows).toEqual([]);
});

test("a new address with a key in it is not published", async () => {
  const { site, cli, before, expectFiles, fix } = await scanned();
  await cli.run("replace", "guides", site.moved(0), `${site.moved(1)}?api_key=Can4ry7q2x`);
  expect(outcomesOf(await fix())).toEqual(["a.md by-hand", "b.md by-hand"]);
  expectFiles(before);
});

test("documents, read-only files and files beyond a symbolic link are left for a person", async () => {
  const docx = (url) =>
    zipSync({
      "word/document.xml": strToU8(
        `<w:document><w:body><w:p><w:r><w:t>See ${url}</w:t></w:r></w:p></w:body></w:document>`,
      ),
    });
  const { cli, at, before, expectFiles, fix } = await scanned((url) => ({
    ...{ "a.docx": docx(url), "b.md": `<${url}>`, "c.md": `<${url}>`, "gone.md": `<${url}>`, "sub/d.md": `<${url}>` },
  }));
  chmodSync(at("b.md"), 0o444);
  for (const name of ["c.md", "sub"]) {
    renameSync(at(name), join(cli.dir, name));
    symlinkSync(join(cli.dir, name), at(name));
  }
  rmSync(at("gone.md"));
  expect(outcomesOf(await fix())).toEqual([
    "a.docx by-hand",
    "b.md by-hand",
    "c.md by-hand",
    "gone.md skipped",
    "sub/d.md by-hand",
  ]);
  const { "gone.md": _, ...others } = before;
  expectFiles(others);
});

test.each(["links.txt", "notes.md"])("one scanned file, %s, is mended too", async (name) => {
  const [site, cli] = [await startMovedSite(), testCli()];
  const path = cli.file(name, `Tides: ${site.old(0)}\r\n`);
  await cli.run("scan", "guides", path);
  await cli.run("replace", "guides", site.old(0), site.moved(0));
  expect((await cli.run("fix", "guides")).rows).toMatchObject([{ outcome: "fixed" }]);
  expect(readFileSync(path, "utf8")).toBe(`Tides: ${site.moved(0)}\r\n`);
});

test("a server neither writes files nor puts them back, even for a preview made on its machine", async () => {
  const { cli, before, after, expectFiles, fix } = await scanned();
  const [{ token }] = (await cli.run("token", "create", "--role", "admin")).rows;
  const remote = ["--server", await cli.serve(), "--token", token];
  expect(outcomesOf(await fix(...remote))).toEqual(["a.md by-hand", "b.md by-hand"]);
  const [, preview] = (await fix("--dry-run")).stderr.match(/--preview (\w+)/);
  expect(outcomesOf(await fix("--preview", preview, ...remote))).toEqual(["a.md failed", "b.md failed"]);
  expectFiles(before);
  await fix();
  expect((await fix("--undo", ...remote)).status).toBe(1);
  expectFiles(after);
  await fix("--undo");
  expectFiles(before);
});

test.each([
  ["replace", "guides", "OLD", "NEW"],
  ["rewrite", "guides", "/old/", "/new/"],
])("an incident about the old address does not hold up a fix after %s", async (...command) => {
  const [site, cli] = [await startMovedSite(), testCli()];
  await cli.run("scan", "guides", cli.file("a.md", `[A](${site.old(0)})`));
  await cli.run("run");
  const [{ id }] = (await cli.run("incidents", "--state", "unconfirmed")).rows;
  await cli.run("triage", "problem", id);
  expect((await cli.run("status", "guides")).rows).toMatchObject([{ health: "problem" }]);
  await cli.run(...command.map((word) => ({ OLD: site.old(0), NEW: site.moved(0) })[word] ?? word));
  expect(outcomesOf(await cli.run("fix", "guides"))).toEqual(["a.md fixed"]);
});
