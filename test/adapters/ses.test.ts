// Tells SES's lasting refusals from those that end once the sender is verified, against a stand-in on loopback.
import { expect, onTestFinished, test, vi } from "vitest";
import { awsMail } from "../../lib/adapters/aws/mail.ts";
import { UndeliverableError } from "../../lib/ports/mail.ts";
import { startSite } from "../support/server.ts";

const UNVERIFIED = "Email address is not verified. The following identities failed the check in region US-EAST-1: ";

test.each([
  { name: "an unverified sender", message: `${UNVERIFIED}links@example.org`, final: false },
  { name: "a sender with a name", message: `${UNVERIFIED}ann@example.org, Desk <Links@example.org>`, final: false },
  { name: "an unverified recipient in the sandbox", message: `${UNVERIFIED}weblinks@example.org`, final: true },
  { name: "a virus", message: "Message contains a virus.", final: true },
])("a letter rejected for $name is given up on: $final", async ({ message, final }) => {
  const site = await startSite();
  site.server.removeAllListeners("request").on("request", (request, response) => {
    request.resume();
    response.writeHead(400, { "x-amzn-errortype": "MessageRejected" }).end(JSON.stringify({ message }));
  });
  const environment = { ENDPOINT_URL: site.origin, REGION: "us-east-1", ACCESS_KEY_ID: "a", SECRET_ACCESS_KEY: "b" };
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(`AWS_${name}`, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const letter = { id: "a", to: "ann@example.org", subject: "Parked", text: "It is parked." };
  const error = await awsMail({ from: "links@example.org" })
    .send(letter)
    .catch((thrown) => thrown);
  expect([error instanceof UndeliverableError, error.message]).toEqual([final, expect.stringContaining(message)]);
});
