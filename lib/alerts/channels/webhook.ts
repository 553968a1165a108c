// A message for a program, signed as the Standard Webhooks specification lays down.
import { createHmac, randomBytes } from "node:crypto";
import { SECOND_MS } from "../../ports/clock.ts";
import type { Bulletin, Delivery, Note } from "../../store/records/delivery.ts";
import { totalOf } from "../bulletin.ts";
import type { SubscriberChannel } from "./channel.ts";
import { postJson, SECRET_URL } from "./posting.ts";

const SECRET_PREFIX = "whsec_";

function signatureHeaders(secret: string, id: string, body: string, nowMs: number): Record<string, string> {
  const timestamp = String(Math.floor(nowMs / SECOND_MS));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), "base64");
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}

function dataOf({ collection, tallies, listed }: Bulletin, publicUrl?: string): object {
  // Named one by one, so that a new field of the record does not become a promise to every receiver.
  const incidents = listed.map((alert) => ({
    id: alert.incidentId,
    event: alert.event,
    problem: alert.problem,
    resourceId: alert.resourceId,
    url: alert.url,
    title: alert.title,
    owner: alert.owner,
    citedBy: alert.citedBy,
    citationCount: alert.citationCount,
    since: alert.since,
    reasons: alert.reasons,
    usedToSay: alert.usedToSay,
    nowSays: alert.nowSays,
    incidentUrl: publicUrl && `${publicUrl}/incidents/${alert.incidentId}`,
  }));
  return { collection, total: totalOf(tallies), counts: tallies, incidents };
}

function webhookBody(delivery: Delivery, content: Bulletin | Note, publicUrl?: string): string {
  const data = "text" in content ? { text: content.text, ...content.data } : dataOf(content, publicUrl);
  return JSON.stringify({
    type: `linkdrift.${content.kind}`,
    timestamp: delivery.createdAt,
    data: { subject: delivery.subject, ...data },
  });
}

export const webhook: SubscriberChannel = {
  label: "Signed webhook",
  target: SECRET_URL,
  newSecret: () => SECRET_PREFIX + randomBytes(32).toString("base64"),
  send(home, outgoing) {
    const { delivery, content, subscription } = outgoing;
    const body = webhookBody(delivery, content, home.settings.publicUrl);
    const secret = subscription?.secret;
    const headers = secret ? signatureHeaders(secret, delivery.id, body, home.clock.nowMs()) : {};
    // Someone's own endpoint may be mended by tomorrow.
    return postJson(home, outgoing, { body, headers, isRejectionFinal: false });
  },
};
