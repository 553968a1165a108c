// Reads a stranger's file in a process of its own. A small file can keep a parser busy for minutes or fill the memory,
// and a thread would not be enough, because one large allocation past its heap limit ends the whole process.
import { fork } from "node:child_process";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { atMost } from "../page/at-most.ts";
import { SECOND_MS } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import type { Reply, Request, Results } from "./isolated-readers.ts";
import type { PartOptions } from "./links/part.ts";

export type ReadingLimits = Readonly<{ heapMb: number; timeMs: number }>;
const LIMITS: ReadingLimits = { heapMb: 512, timeMs: 90 * SECOND_MS };
/** Two files are read at a time, so that one slow or hostile file does not hold up the others. */
const inTurn = atMost(2);

/** It is `.js` in the package, `.mjs` in a Lambda bundle, and `.ts` under a test runner, where Node cannot start it. */
const EXTENSION = extname(import.meta.url);

function ask(request: Request, { heapMb, timeMs }: ReadingLimits): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const child = fork(fileURLToPath(new URL(`./isolated-process${EXTENSION}`, import.meta.url)), {
      execArgv: [`--max-old-space-size=${heapMb}`],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      timeout: timeMs,
      killSignal: "SIGKILL",
    });
    child.on("error", reject).on("message", (reply: Reply) => {
      resolve(reply);
      child.kill();
    });
    child.on("exit", (code, signal) => {
      // Node aborts when its heap is full, which Windows reports as the code 134.
      if (signal !== "SIGABRT" && signal !== "SIGKILL" && code !== 134) {
        return reject(new Error(`The process that reads files ended unexpectedly (${signal ?? code}).`));
      }
      const cause = `takes more than ${heapMb} MB or ${timeMs / SECOND_MS} seconds to read`;
      const message = `${request.options.name || "The file"} ${cause}. Split it, or save its links as a plain list.`;
      resolve({ refusal: { kind: "too-large", message } });
    });
    // A process that has ended cannot be written to, and its exit says why.
    child.send(request, () => {});
  });
}

export async function readIsolated<Reader extends keyof Results>(
  reader: Reader,
  bytes: Uint8Array,
  options: PartOptions,
  limits: ReadingLimits = LIMITS,
): Promise<Results[Reader]> {
  const request = { reader, bytes, options };
  const { result, refusal, failure } = await inTurn(async () =>
    EXTENSION === ".ts" ? (await import("./isolated-readers.ts")).answer(request) : ask(request, limits),
  );
  if (refusal) throw new RefusalError(refusal.kind, refusal.message);
  if (failure) throw failure;
  return result as Results[Reader];
}
