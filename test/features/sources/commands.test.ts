import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { docxOf, odtOf, wordParagraph } from "../../formats/documents/samples.ts";
import { testCli } from "../../support/cli.ts";
import { reply, startSite } from "../../support/server.ts";
import { a, guide } from "./scanning.ts";

const at = (name) => `https://example.org/${name}`;

function folderIn(cli) {
  for (const folder of ["notes/old", "notes/.git"]) mkdirSync(join(cli.dir, folder), { recursive: true });
  const files = {
    "a.md": `--- \ntitle: Week one \nauthor: Ann\n--- \nRead [the report](${at("md")}) and [this](b.html).\n\n    curl ${at("code")}\n`,
    "b.html": guide("Week two", a(at("html"))),
    "c.bib": `@misc{tides, title = {Tides}, url = {${at("bib")}}}`,
    "old/d.docx": docxOf(wordParagraph(at("docx"))),
    "old/e.odt": odtOf(`<text:p>${at("odt")}</text:p>`),
    ".git/f.md": at("hidden"),
    "g.py": at("script"),
  };
  for (const [name, content] of Object.entries(files)) cli.file(`notes/${name}`, content);
  return join(cli.dir, "notes");
}
const FOUND = ["bib", "docx", "html", "md", "odt"].map(at);

async function served(cli) {
  const [{ token }] = (await cli.run("token", "create", "--role", "admin")).rows;
  return ["--server", await cli.serve(), "--token", token];
}

test("a folder is scanned, and its edits, damaged files and deleted files are followed", async () => {
  const cli = testCli();
  const folder = folderIn(cli);
  expect((await cli.run("scan", "notes", folder)).rows.map(({ url }) => url).sort()).toEqual(FOUND);
  expect((await cli.run("citations", "notes", at("md"))).rows).toMatchObject([
    {
      citedBy: "Week one",
      citingUrl: expect.stringMatching(/notes\/a\.md$/),
      text: "the report",
      owner: "Ann",
      state: "current",
    },
  ]);
  cli.file("notes/old/d.docx", "PK\x03\x04 cut off");
  cli.file("notes/c.bib", "");
  rmSync(join(folder, "b.html"));
  expect((await cli.run("sources", "notes", folder, "--rescan")).stderr).toMatch(/old\/d\.docx: .*damaged/);
  expect((await cli.run("citations", "notes", "--state", "dropped")).rows).toMatchObject([{ url: at("html") }]);
  expect((await cli.run("sources", "notes")).rows).toMatchObject([
    { name: "notes", kind: "folder", pages: 4, failedPages: 2 },
  ]);
});

test("a relative link that leads to no file is reported at every scan, until the file is there", async () => {
  const cli = testCli();
  const folder = folderIn(cli);
  const fine = ["../a.md#top", "../a.html", "../../b/", "./", "d%2Edocx?x=1", "/a", "../../../out", "{{ site.url }}/a"];
  cli.file("notes/old/h.md", [...fine, "map.png"].map((href) => `<a href="${href}">x</a>`).join(" "));
  const invalid = async (...more) =>
    (await cli.run("scan", "notes", folder, ...more)).rows.filter(({ outcome }) => outcome === "invalid");
  const missing = [{ url: "map.png", reason: "The folder has no such file. It is cited by old/h.md." }];
  for (const _ of ["first", "unchanged"]) expect(await invalid()).toMatchObject(missing);
  expect((await cli.run("sources", "notes")).rows).toMatchObject([{ links: 5, citations: 5 }]);
  cli.file("notes/old/map.png", "A map");
  expect(await invalid()).toEqual([]);
  rmSync(join(folder, "old/map.png"));
  expect(await invalid(...(await served(cli)))).toMatchObject(missing);
});

test("a server is sent what a folder or file cites, and opens no path itself", async () => {
  const cli = testCli();
  const folder = folderIn(cli);
  await cli.run("scan", "local", folder);
  const server = await served(cli);
  for (const change of [["--rescan"], ["--every", "1"]])
    expect(await cli.run("sources", "local", "notes", ...change, ...server)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/only the command line/),
    });
  expect((await cli.run("scan", "remote", folder, ...server)).rows.map(({ url }) => url).sort()).toEqual(FOUND);
  expect(await cli.run("sources", "remote", "notes", "--rescan", ...server)).toMatchObject({ status: 2 });
  expect((await cli.run("scan", "one", join(folder, "old/d.docx"), ...server)).rows).toMatchObject([
    { url: at("docx") },
  ]);
});

test("a list is scanned with its records", async () => {
  const cli = testCli();
  await cli.run("scan", "catalogue", cli.file("report.csv", `Record ID,Title,URL\nb1,Tides,${at("one")}\n`));
  expect((await cli.run("citations", "catalogue")).rows).toMatchObject([{ url: at("one"), recordId: "b1" }]);
});

test("a first scan that fails, or is a dry run, leaves no collection", async () => {
  const cli = testCli();
  const site = await startSite({ "/empty.xml": reply("<urlset></urlset>"), "/page": guide("One", a(at("one"))) });
  mkdirSync(join(cli.dir, "empty"));
  for (const place of [
    `${site.origin}/missing`,
    `${site.origin}/empty.xml`,
    join(cli.dir, "empty"),
    "no-such-folder",
    cli.file("x.pdf", "%PDF-1.4 no"),
  ])
    expect(await cli.run("scan", "guides", place)).toMatchObject({ status: 2 });
  expect(await cli.run("scan", "guides", `${site.origin}/page`, "--dry-run")).toMatchObject({
    status: 0,
    rows: [{ outcome: "added" }],
  });
  expect((await cli.run("collections")).rows).toEqual([]);
});

test("a list that is scanned under a new name is offered as replacing the one that it overlaps", async () => {
  const cli = testCli();
  const scan = (name, ...paths) => cli.run("scan", "c", cli.file(name, paths.map(at).join("\n")));
  await scan("list.txt", "a", "b", "c");
  expect((await scan("extra.txt", "x", "a")).stderr).not.toContain("replace");
  const { stderr } = await scan("list (1).txt", "a", "b", "d");
  expect(stderr).toContain('2 of the 3 links of "list.txt"');
  await cli.run(.../linkdrift (sources .*)/.exec(stderr)[1].split(" "));
  expect((await cli.run("citations", "c")).rows.map(({ url }) => url)).toEqual(["a", "a", "b", "d", "x"].map(at));
});
