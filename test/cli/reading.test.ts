import { expect, test } from "vitest";
import { testCli } from "../support/cli.ts";
import { html, startSite } from "../support/server.ts";

const LIST = Buffer.from("Title,URL\n\xa3\xf3d\x9f,https://example.org/a\n", "latin1");

test.each(["add", "import"])("%s names the encoding that it assumed, and takes another", async (command) => {
  const cli = testCli();
  const preview = (...more) => cli.run(command, "guides", cli.file("links.csv", LIST), "--dry-run", ...more);
  const assumed = await preview();
  expect(assumed.stderr).toMatch(/was read as windows-1252.*--encoding/);
  expect(assumed.rows).toMatchObject([{ title: "£ódŸ" }]);
  const chosen = await preview("--encoding", "cp1250");
  expect(chosen.stderr).not.toMatch(/encoding/);
  expect(chosen.rows).toMatchObject([{ title: "Łódź" }]);
  expect((await preview("--encoding", "polish")).stderr).toMatch(/"polish" is not an encoding.*windows-1250/);
});

test("a page's escape codes and direction overrides reach no terminal", async () => {
  const title = "a\x1b[2Jb\u009b2Jc\u202ed\x7fe";
  const site = await startSite({ "/": html(title, "<p>Opening hours</p>") });
  const cli = testCli();
  const print = async (format) => (await cli.text("check", `${site.origin}/`, "--format", format)).stdout;
  const [csv, jsonl] = [await print("csv"), await print("jsonl")];
  expect(csv).toContain("a [2Jb 2Jc d e");
  expect(jsonl).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(jsonl).title).toBe(title);
});
