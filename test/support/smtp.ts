// A real SMTP server on loopback for a test, closed when the test ends.
import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";

/**
 * `received` lists each mail as postal-mime parses it, with `recipients` from its envelope and its `raw` text.
 * `refusals` maps an address to the code that RCPT TO gets, and can be changed while the server runs.
 * `options` are the server's own.
 */
export async function startSmtp(refusals = {}, options = {}) {
  const received = [];
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onRcptTo({ address }, _session, answer) {
      const responseCode = refusals[address];
      answer(responseCode && Object.assign(new Error("Not for this mailbox"), { responseCode }));
    },
    async onData(stream, session, answer) {
      const recipients = session.envelope.rcptTo.map(({ address }) => address);
      const raw = await buffer(stream);
      received.push({ ...(await PostalMime.parse(raw)), recipients, raw: raw.toString() });
      answer();
    },
    ...options,
  });
  // A client that is killed resets its connection.
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  const { port } = server.server.address();
  return { url: `smtp://127.0.0.1:${port}`, port, received, refusals };
}
