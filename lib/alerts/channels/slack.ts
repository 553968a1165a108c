// A Slack incoming webhook. Text goes only into elements that Slack does not read as markup.
import { type ChatPost, chatBody } from "../wording/chat.ts";
import { oneLine } from "../wording/inert.ts";
import type { SubscriberChannel } from "./channel.ts";
import { postJson, SECRET_URL } from "./posting.ts";

/** Slack takes 50 blocks of 3,000 characters. */
const MOST_BLOCK_CHARS = 2900;
const MOST_BYTES = 30_000;

const slackEscaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function slackBody({ subject, passages }: ChatPost): string {
  const plain = (text: string): object => ({ type: "plain_text", text, emoji: false });
  const blocks = passages.flatMap(({ heading, lines, link }) => {
    const text = slackEscaped([heading, ...lines].filter(Boolean).join("\n")).slice(0, MOST_BLOCK_CHARS);
    const linkText = link && { type: "mrkdwn", text: `<${slackEscaped(link.url)}|${link.label}>`, verbatim: true };
    return [
      ...(text ? [{ type: "section", text: plain(text) }] : []),
      ...(linkText ? [{ type: "context", elements: [linkText] }] : []),
    ];
  });
  return JSON.stringify({
    text: slackEscaped(subject),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [{ type: "header", text: plain(oneLine(slackEscaped(subject), 150)) }, ...blocks],
  });
}

export const slack: SubscriberChannel = {
  label: "Slack",
  target: SECRET_URL,
  recognizes: (target) => URL.parse(target)?.hostname === "hooks.slack.com",
  send(home, outgoing) {
    const body = chatBody(outgoing.content, home.settings.publicUrl, { render: slackBody, mostBytes: MOST_BYTES });
    return postJson(home, outgoing, { body, isRejectionFinal: true });
  },
};
