// The other end of `Driver`: a process that works one browser, and ends when it is let go.
import type { Browser } from "playwright-core";
import { messageOf } from "../../../ports/errors.ts";
import type { Answer, Asked, Drawing, Drawn, Order, Report } from "../messages.ts";
import { draw } from "./draw.ts";
import { isEndpoint, openBrowser } from "./launch.ts";
import { untilOutOfMemory } from "./memory.ts";

let opened: Readonly<{ browser: Promise<Browser>; isLocal: boolean }> | undefined;
let waiting = { id: 0, take(_: Answer): void {} };

const report = (message: Report): void => void process.send?.(message, () => {});

const ask = (asked: Asked): Promise<Answer> =>
  new Promise((take) => {
    waiting = { id: waiting.id + 1, take };
    report({ id: waiting.id, asked });
  });

async function open(where: string, inLambda: boolean): Promise<"opened"> {
  opened = { browser: openBrowser(where, inLambda), isLocal: !isEndpoint(where) };
  (await opened.browser).on("disconnected", () => process.connected && process.disconnect());
  return "opened";
}

async function drawWatched(drawing: Drawing): Promise<Drawn> {
  if (!opened) throw new Error("No browser is open.");
  const browser = await opened.browser;
  const watch = new AbortController();
  const outOfMemory = untilOutOfMemory(opened.isLocal ? browser : undefined, watch.signal);
  return Promise.race([draw(browser, drawing, ask), outOfMemory]).finally(() => watch.abort());
}

process.on("message", (order: Order) => {
  if ("answer" in order) return order.id === waiting.id && waiting.take(order.answer);
  return ("open" in order ? open(order.open, order.inLambda) : drawWatched(order.draw)).then(
    (done) => report({ done }),
    (error) => report({ failed: messageOf(error) }),
  );
});

// Exiting kills a browser that was started here, and a remote one drops the pages of a client that has gone.
process.on("disconnect", () => process.exit());
// Ctrl-C reaches this process too, but the parent decides what becomes of the work in hand.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
