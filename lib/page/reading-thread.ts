// The other end of `ReadingRoom`: a thread that reads the bodies that it is sent.
import { parentPort } from "node:worker_threads";
import { readPage } from "./read.ts";
import type { Reply, Request } from "./reader-thread.ts";

parentPort?.on("message", async ({ id, body, options }: Request) => {
  // JSON crosses between threads faster than the objects would.
  const reply: Reply = { id, json: JSON.stringify(await readPage(body, options)) };
  parentPort?.postMessage(reply);
});
