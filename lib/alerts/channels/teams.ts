// A Microsoft Teams Workflows webhook, which takes an Adaptive Card.
import { type ChatPost, chatBody } from "../wording/chat.ts";
import type { SubscriberChannel } from "./channel.ts";
import { postJson, SECRET_URL } from "./posting.ts";

/** Teams takes 28 KB, and may count two bytes for a character. */
const MOST_BYTES = 13_000;

function teamsBody({ subject, passages }: ChatPost): string {
  // A TextBlock is Markdown; a TextRun is not.
  const run = (text: string, style: object = {}, spacing = "Small"): object => ({
    type: "RichTextBlock",
    spacing,
    inlines: [{ type: "TextRun", text, ...style }],
  });
  const body = passages.flatMap(({ heading, lines, link }) => [
    ...(heading ? [run(heading, { weight: "Bolder" }, "Large")] : []),
    ...lines.map((line) => run(line)),
    ...(link ? [{ type: "ActionSet", actions: [{ type: "Action.OpenUrl", title: link.label, url: link.url }] }] : []),
  ]);
  const content = {
    type: "AdaptiveCard",
    version: "1.4",
    body: [run(subject, { weight: "Bolder", size: "Medium" }), ...body],
  };
  return JSON.stringify({
    type: "message",
    attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }],
  });
}

export const teams: SubscriberChannel = {
  label: "Teams",
  target: SECRET_URL,
  send(home, outgoing) {
    const body = chatBody(outgoing.content, home.settings.publicUrl, { render: teamsBody, mostBytes: MOST_BYTES });
    return postJson(home, outgoing, { body, isRejectionFinal: true });
  },
};
