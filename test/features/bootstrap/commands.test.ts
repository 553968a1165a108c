import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { STORY, tweet, tweetsFile } from "../../formats/stories/samples.ts";
import { testCli } from "../../support/cli.ts";
import { REVISED_AT, startSocial } from "../../support/social.ts";

test("starts a collection from an article", async () => {
  const { settings } = await startSocial({ articles: { "Ebola virus": ["https://who.example/?utm_source=wiki"] } });
  const { run } = testCli({ ...settings, LINKDRIFT_CONTACT: "admin@example.org" });
  expect(await run("bootstrap", "ebola", "wikipedia", "Ebola", "virus")).toMatchObject({
    status: 0,
    rows: [{ url: "https://who.example/", outcome: "offered", source: "wikipedia", date: REVISED_AT }],
    stderr: expect.stringContaining("1 new suggestion."),
  });
  expect((await run("status", "ebola")).rows).toEqual([]);
});

test("reads several files", async () => {
  const { run, file } = testCli();
  const archive = zipSync({ "data/tweets.js": Buffer.from(tweetsFile([tweet(1, "https://a.example/")])) });
  const files = [file("archive.zip", archive), file("story.json", JSON.stringify(STORY))];
  const { rows, stderr } = await run("bootstrap", "ebola", "file", ...files);
  expect(rows.map(({ source, outcome }) => `${source} ${outcome}`)).toEqual([
    "x offered",
    "storify merged",
    "storify offered",
    "storify offered",
  ]);
  expect(stderr).toContain("2 new suggestions; 1 suggested already.");
});

test.each([
  { source: "myspace", says: "Choose one of wikipedia, search, reddit, bluesky, mastodon, x, file." },
  { source: "x", says: "It needs LINKDRIFT_X_URL and LINKDRIFT_X_KEY." },
  { source: "file", says: "There is no file ebola." },
])("makes no collection when $source cannot be used", async ({ source, says }) => {
  const { run } = testCli();
  const { status, stderr } = await run("bootstrap", "ebola", source, "ebola");
  expect([status, stderr]).toEqual([2, expect.stringContaining(says)]);
  expect(stderr).not.toContain("Made the collection");
});
