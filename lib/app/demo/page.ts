// What a page of the made-up web is, and what can befall it.
import type { Subject } from "./news.ts";

export type Answer = Readonly<{ status?: number; location?: string; type?: string; body?: string }>;

/** So many days before today, some words of the page were replaced by others. */
export type Edit = readonly [daysAgo: number, from: string, to: string];

/** It is given what the page would have said on any day. */
export type Fate = (usual: (daysAgo: number) => string, daysAgo: number) => Answer | undefined;

export type DemoPage = Readonly<{
  address: string;
  title: string;
  /** A line for each section: its heading, a bar, and its text. */
  text: string;
  edits?: readonly Edit[];
  /** It also has news, with a further story at this interval. */
  news?: Readonly<{ subject: Subject; everyDays: number }>;
  fate?: Fate;
  /** It is on the web, but not in the list that the collection begins with. */
  isUnlisted?: boolean;
  /** The title of a catalogue record that cites it. */
  record?: string;
}>;

export const document = (title: string, body: string, head = ""): string =>
  `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title>${head}</head><body>${body}</body></html>`;

export const MISSING: Answer = { status: 404, body: document("Not found", "<h1>Not found</h1>") };

export const sectionsOf = (text: string): string =>
  text
    .trim()
    .split(/\n\s*/)
    .map((line) => line.split(" | "))
    .map(([heading, words]) => `<section><h2>${heading}</h2><p>${words}</p></section>`)
    .join("");

const PARKING = document(
  "This domain is for sale",
  "<h1>This domain is for sale</h1><p>Buy this domain. The owner is offering it for sale: make an offer today.</p><p>Related searches: insurance, cheap flights, web hosting.</p>",
);

const DEALER = document(
  "Quayside Motors",
  `<nav><a href="/cars">Used cars</a> <a href="/servicing">Servicing</a> <a href="/finance">Finance</a></nav><main><h1>Quayside Motors</h1>${sectionsOf(`
  Over 200 used cars in stock | Hatchbacks, estates and pickups, each with a 120-point inspection and twelve months' warranty. Reserve online for £99, and drive away this weekend.
  Finance to suit you | Spread the cost over two to five years with no deposit. Get a quote in minutes, without affecting your credit score.
  Servicing and tyres | Our workshop fits brakes, clutches and winter tyres while you wait. Book before Friday and we will valet your car for nothing.
  We buy any make | Tell us your mileage, and we will beat any written offer for your part exchange.`)}</main><footer>Quayside Motors is a credit broker, not a lender.</footer>`,
);

const WARES =
  "online casino bonus, cheap loans today, buy followers, best betting odds, discount pills, free spins".split(", ");
const SPAM = `<div style="display:none">${[...WARES, ...WARES].map((words, i) => `<a href="https://offers-${i % 3}.example/${i}">${words}</a>`).join(" ")}</div>`;

const since =
  (days: number, fate: Fate): Fate =>
  (usual, daysAgo) =>
    daysAgo <= days ? fate(usual, daysAgo) : undefined;

export const gone = (days: number): Fate => since(days, () => MISSING);
export const parked = (days: number): Fate => since(days, () => ({ body: PARKING }));
export const sold = (days: number): Fate => since(days, () => ({ body: DEALER }));
export const frozen = (days: number): Fate => since(days, (usual) => ({ body: usual(days) }));
export const moved = (days: number, location: string): Fate => since(days, () => ({ status: 301, location }));
export const injected = (days: number): Fate =>
  since(days, (usual, daysAgo) => ({ body: usual(daysAgo).replace("</body>", `${SPAM}$&`) }));
export const emptied = (days: number): Fate =>
  since(days, (usual, daysAgo) => ({ body: usual(daysAgo).replace(/<section>.*<\/section>/, "") }));
export const downFor = (days: number, until: number): Fate =>
  since(days, (_, daysAgo) => (daysAgo > until ? { status: 503, body: "Service unavailable" } : undefined));
export const blocking: Fate = () => ({ status: 403, body: document("Forbidden", "<h1>Forbidden</h1>") });

/** The same page at an address that the collection does not have. */
export const movedTo = (address: string, { title, text, edits }: DemoPage): DemoPage => ({
  address,
  title,
  text,
  edits,
  isUnlisted: true,
});
