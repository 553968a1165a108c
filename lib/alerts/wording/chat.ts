// A message as the short passages of a post to a chat service, which each service's channel then lays out.
import type { Bulletin, Note } from "../../store/records/delivery.ts";
import { oneLine } from "./inert.ts";
import { andMore, cutToFit, type Message, messageFor } from "./message.ts";
import { actionText, countLines, itemHeading, itemLines } from "./text.ts";

type MessageLink = Readonly<{ label: string; url: string }>;
type Passage = Readonly<{ heading?: string; lines: readonly string[]; link?: MessageLink }>;
export type ChatPost = Readonly<{ subject: string; passages: readonly Passage[] }>;

const MOST_ITEMS = 10;
const LINE_CHARS = 600;

function postOf(message: Message): ChatPost {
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

type ChatFormat = Readonly<{ render(post: ChatPost): string; mostBytes: number }>;

/** The body of a request, with as many of a bulletin's items as the service takes. */
export function chatBody(content: Bulletin | Note, publicUrl: string | undefined, format: ChatFormat): string {
  const { render, mostBytes } = format;
  if ("text" in content) return render({ subject: content.subject, passages: [{ lines: [content.text] }] });
  const whole = messageFor(content, publicUrl);
  return cutToFit({ ...whole, items: whole.items.slice(0, MOST_ITEMS) }, mostBytes, (part) => render(postOf(part)));
}
