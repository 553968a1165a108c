// The render function. Its image is not one of Lambda's own, so it asks Lambda's runtime interface for its invocations.
import { request } from "node:http";
import { tmpdir } from "node:os";
import { text } from "node:stream/consumers";
import { SECOND_MS } from "../../lib/ports/clock.ts";
import { messageOf } from "../../lib/ports/errors.ts";
import { Driver } from "../../lib/web/browser/driver.ts";
import { chromiumOnPath } from "../../lib/web/browser/find.ts";
import { playRound } from "../../lib/web/browser/replay.ts";

/** Time to close the browser and answer. */
const SPARE_MS = 5 * SECOND_MS;
const INVOCATIONS = `http://${process.env.AWS_LAMBDA_RUNTIME_API}/2018-06-01/runtime/invocation`;

// Nothing else can be written to in Lambda.
process.env.HOME = tmpdir();

type Reply = Readonly<{ headers: NodeJS.Dict<string | string[]>; body: string }>;

/** `fetch` would give up on the wait for the next invocation, which can last for hours. */
const callRuntime = (path: string, sent?: unknown): Promise<Reply> =>
  new Promise((resolve, reject) => {
    request(`${INVOCATIONS}/${path}`, { method: sent === undefined ? "GET" : "POST", agent: false }, (response) =>
      text(response).then((body) => resolve({ headers: response.headers, body }), reject),
    )
      .on("error", reject)
      .end(JSON.stringify(sent));
  });

let driver: Driver | undefined;
for (;;) {
  const { headers, body } = await callRuntime("next");
  const id = headers["lambda-runtime-aws-request-id"];
  const leftMs = Number(headers["lambda-runtime-deadline-ms"]) - Date.now() - SPARE_MS;
  try {
    const outOfTime = AbortSignal.timeout(leftMs);
    if (!driver?.isOpen) driver = await Driver.open(chromiumOnPath() ?? "chromium", { inLambda: true });
    await callRuntime(`${id}/response`, await playRound(driver, JSON.parse(body), outOfTime));
  } catch (error) {
    console.error(error);
    await callRuntime(`${id}/error`, { errorType: "RenderError", errorMessage: messageOf(error) });
  }
}
