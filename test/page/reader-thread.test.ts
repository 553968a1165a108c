import { availableParallelism } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { readPage } from "../../lib/page/read.ts";
import { ReaderThread } from "../../lib/page/reader-thread.ts";

const options = { url: "https://example.org/guide", contentType: "text/html" };
const bodies = Array.from({ length: 30 }, (_, i) =>
  Buffer.from(`<title>Mill ${i}</title><p>It ground <a href="/barley">barley</a> für 語.</p>`),
);
const threadOf = (source) => new URL(`data:text/javascript,${encodeURIComponent(source)}`);

function readAll(entry, some = bodies) {
  const room = new ReaderThread(entry);
  onTestFinished(() => room.close());
  return { room, pages: Promise.all(some.map((body) => room.read(body, options))) };
}
const readHere = () => Promise.all(bodies.map((body) => readPage(body, options)));

test.each([
  { name: "the built thread", entry: new URL("../../dist/command/reading-thread.js", import.meta.url) },
  { name: "a thread that fails", entry: threadOf("throw new Error('broken')") },
])("with $name, pages are the same as without", async ({ entry }) => {
  expect(await readAll(entry).pages).toEqual(await readHere());
});

test("closing finishes what the thread had not", async () => {
  const { room, pages } = readAll(threadOf("setInterval(() => {}, 1000)"));
  await room.close();
  expect(await pages).toEqual(await readHere());
});

test.skipIf(availableParallelism() < 2)("only a rush of pages goes to the thread", async () => {
  const entry = threadOf(`import { parentPort } from "node:worker_threads";
    parentPort.on("message", ({ id }) => parentPort.postMessage({ id, content: '{"title":"aside"}' }));`);
  const titles = (await readAll(entry).pages).map(({ title }) => title);
  expect([titles[0], titles.at(-1)]).toEqual(["Mill 0", "aside"]);
});

test("large pages take turns, and hold up no small one", async () => {
  const room = new ReaderThread();
  const large = (words) => Buffer.from(`<p>${"barley ".repeat(words)}`);
  const sent = { largest: large(200_000), large: large(40_000), small: bodies[0] };
  const done = [];
  await Promise.all(Object.entries(sent).map(([name, body]) => room.read(body, options).then(() => done.push(name))));
  expect(done).toEqual(["small", "largest", "large"]);
});
