// A message for Slack or Teams. Text goes only into elements that neither reads as markup.
import type { Note } from "../store/records/delivery.ts";
import { oneLine } from "./inert.ts";
import { actionText, countLines, itemHeading, itemLines } from "./mail-text.ts";
import { andMore, cutToFit, type Message } from "./wording.ts";

/** Slack takes 50 blocks of 3,000 characters. Teams takes 28 KB, and may count two bytes for a character. */
const CHAT_LIMITS = { items: 10, blockChars: 2900, slackBytes: 30_000, teamsBytes: 13_000 } as const;

type Link = Readonly<{ label: string; url: string }>;
type Passage = Readonly<{ heading?: string; lines: readonly string[]; link?: Link }>;
type Post = Readonly<{ subject: string; passages: readonly Passage[] }>;

const LINE_CHARS = 600;

function postOf(message: Message): Post {
  const { subject, intro, items, action } = message;
  const present = (lines: readonly (string | undefined)[]): string[] =>
    lines.flatMap((line) => (line ? oneLine(line, LINE_CHARS) : []));
  const listed = items.map((item) => ({
    heading: itemHeading(item),
    lines: present(itemLines(item)),
    link: item.incidentUrl ? { label: "Open the incident", url: item.incidentUrl } : undefined,
  }));
  const more = andMore(message, items.length);
  const last =
    "url" in action ? { lines: present([more]), link: action } : { lines: present([more, actionText(action)]) };
  return { subject, passages: [{ lines: present([intro, ...countLines(message)]) }, ...listed, last] };
}

const slackEscaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function slackBody({ subject, passages }: Post): string {
  const plain = (text: string): object => ({ type: "plain_text", text, emoji: false });
  const blocks = passages.flatMap(({ heading, lines, link }) => {
    const text = slackEscaped([heading, ...lines].filter(Boolean).join("\n")).slice(0, CHAT_LIMITS.blockChars);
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

function teamsBody({ subject, passages }: Post): string {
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

const CHATS = {
  slack: { render: slackBody, mostBytes: CHAT_LIMITS.slackBytes },
  teams: { render: teamsBody, mostBytes: CHAT_LIMITS.teamsBytes },
};

export function chatBody(channel: keyof typeof CHATS, content: Message | Note): string {
  const { render, mostBytes } = CHATS[channel];
  if ("text" in content) return render({ subject: content.subject, passages: [{ lines: [content.text] }] });
  const first = { ...content, items: content.items.slice(0, CHAT_LIMITS.items) };
  return cutToFit(first, mostBytes, (message) => render(postOf(message)));
}
