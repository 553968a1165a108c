// The SNS topic of a deployment on AWS. It gets every message as plain text, and has no subscriptions of ours.
import { UndeliverableError } from "../../ports/mail.ts";
import type { Home } from "../../settings/home.ts";
import { messageFor } from "../wording/message.ts";
import { mailText } from "../wording/text.ts";
import type { Channel, Outgoing } from "./channel.ts";

async function publish({ topic, settings }: Home, { delivery, content }: Outgoing): Promise<string> {
  if (!topic) throw new UndeliverableError("This installation has no topic.");
  const { subject, kind } = delivery;
  await topic.publish(
    "text" in content
      ? { subject, text: content.text, attributes: { kind } }
      : {
          subject,
          text: mailText(messageFor(content, settings.publicUrl)),
          attributes: { kind, collection: content.collection.name },
        },
  );
  return "published";
}

export const topic: Channel = { send: publish };
