// These use the built files, since only those can be started as a process.
import { fork } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";

const built = (path) => new URL(`../../dist/${path}`, import.meta.url);
const { readIsolated } = await import(built("lib/formats/isolated.js").href);

const LINK = "https://example.org/a";
const heavy = Buffer.from(`{"a":[${"[],".repeat(5_000_000)}1]}`);

test.each([
  { name: "memory", limits: { heapMb: 48, timeMs: 600_000 } },
  { name: "time", limits: { heapMb: 512, timeMs: 1 } },
])("a file past the limit on $name is refused, and another is read meanwhile", async ({ limits }) => {
  const [refused, read] = await Promise.all([
    readIsolated("links", heavy, { name: "heavy.json" }, limits).catch((error) => error),
    readIsolated("links", Buffer.from(LINK), {}),
  ]);
  expect(refused).toMatchObject({
    name: "RefusalError",
    message: expect.stringMatching(/^heavy.json takes more than/),
  });
  expect(read.entries).toMatchObject([{ url: LINK }]);
});

test("a reader's own refusal keeps its kind and its words", async () => {
  await expect(readIsolated("stories", Buffer.from("x"), { name: "mine" })).rejects.toMatchObject({
    kind: "invalid",
    message: expect.stringMatching(/^mine: It is not a Storify story/),
  });
});

test("the bundle that runs jobs has the reading process, with its tables of characters", async () => {
  const child = fork(built("lambda/jobs/isolated-process.mjs"), { serialization: "advanced", execArgv: [] });
  onTestFinished(() => void child.kill());
  const bytes = Buffer.from(`\x8c\x63\xb9\xe6 ${LINK}`, "latin1");
  child.send({ reader: "links", bytes, options: { encoding: "EUC-KR" } });
  expect((await once(child, "message"))[0].result.entries).toMatchObject([{ url: LINK, title: "똠방" }]);
});
