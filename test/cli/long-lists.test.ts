import { expect, test } from "vitest";
import { MOST_LIST_BYTES } from "../../lib/formats/links/gatherer.ts";
import { marc } from "../formats/links/samples.ts";
import { testCli } from "../support/cli.ts";

const at = (n) => `https://example.org/${n}`;
const LINKS = Array.from({ length: 600 }, (_, n) => at(n));
const notes = Array(10).fill(["505", "a".repeat(9000)]);
const catalogue = () => Buffer.concat(LINKS.map((url) => marc([...notes, ["856", `40$u${url}`]])));

test("a MARC export that is too large to be read whole is previewed, added and imported", async () => {
  const cli = testCli();
  const file = catalogue();
  expect(file.length).toBeGreaterThan(MOST_LIST_BYTES);
  const path = cli.file("records.mrc", file);
  for (const [args, outcome] of [
    [["import", "--dry-run"], "added"],
    [["add"], "added"],
    [["import"], "duplicate"],
  ]) {
    const { rows } = await cli.run(...args, "catalogue", path);
    expect(rows).toMatchObject(LINKS.map((url, n) => ({ url, outcome, where: `record ${n + 1}` })));
  }
});

test("a large file in a format that is read whole is refused before anything is stored", async () => {
  const cli = testCli();
  const path = cli.file("links.json", `{"url":"${at(1)}"}`.padEnd(MOST_LIST_BYTES + 1));
  expect(await cli.run("import", "guides", path)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/links\.json: The file is larger than 50 MB/),
  });
  expect((await cli.run("collections")).rows).toEqual([]);
});
