// Stands in for Lambda's runtime: loads a bundle, and invokes it for each message from the test, at the test's time.
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import { pathToFileURL } from "node:url";
import { seededBytes } from "../../support/seeded-bytes.mjs";

const realNow = Date.now;
let aheadMs = 0;
Date.now = () => realNow() + aheadMs;

const [bundle, timeoutSeconds] = process.argv.slice(2);
const loaded = import(pathToFileURL(bundle));

process.on("disconnect", () => process.exit());
process.on("message", async (message) => {
  aheadMs = message.aheadMs;
  crypto.randomBytes = seededBytes(`invocation ${message.id}`);
  syncBuiltinESMExports();
  const endMs = Date.now() + timeoutSeconds * 1000;
  const context = { awsRequestId: String(message.id), getRemainingTimeInMillis: () => endMs - Date.now() };
  try {
    process.send({ id: message.id, result: await (await loaded).handler(message.event, context) });
  } catch (error) {
    process.send({ id: message.id, error: error.stack });
  }
});
