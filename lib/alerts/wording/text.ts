// A message as plain text, for mail and the topic.
import { type Action, andMore, cutToFit, type Item, type Message } from "./message.ts";

/** Why this reader gets the mail, and how to stop it. */
export type Footer = Readonly<{ reason: string; action?: Action }>;

/** Gmail hides whatever comes after about 100 KB, and the way to unsubscribe comes last. */
export const MAIL_PART_BYTES = 80 * 1024;

const lines = (parts: readonly (string | undefined)[], between = "\n"): string => parts.filter(Boolean).join(between);

export const actionText = (action: Action): string =>
  `${action.label}: ${"url" in action ? action.url : action.command}`;

export const itemHeading = ({ label, title }: Item): string => lines([label, title], ": ");

/** All of an item below its heading, but for the way to its incident. */
export const itemLines = ({ address, sentences, facts }: Item): string[] =>
  [address, sentences.join(" "), ...facts.map(({ name, value }) => `${name}: ${value}`)].filter(Boolean);

export const countLines = ({ counts }: Message): string[] => counts.map(({ label, count }) => `${label}: ${count}`);

function itemText(item: Item, alone: boolean): string {
  const body = [...itemLines(item), item.incidentUrl && `Open the incident: ${item.incidentUrl}`];
  return alone ? lines(body, "\n\n") : lines([`* ${itemHeading(item)}`, ...body], "\n  ");
}

/** A message of one item needs no list: its heading has named it. */
export const isAboutOne = ({ total, heading, items: [first] }: Message): boolean =>
  total === 1 && first !== undefined && heading.startsWith(first.label);

export function mailText(whole: Message, footer?: Footer): string {
  return cutToFit(whole, MAIL_PART_BYTES, (message) => {
    const paragraphs = [
      `${message.heading}\nCollection: ${message.collection}`,
      message.intro,
      lines(countLines(message)),
      ...message.items.map((item) => itemText(item, isAboutOne(message))),
      andMore(message, message.items.length),
      actionText(message.action),
      footer && lines(["-- ", footer.reason, footer.action && actionText(footer.action)]),
    ];
    return `${lines(paragraphs, "\n\n")}\n`;
  });
}
