// Pages for tests of the pipeline, from the demonstration's generator.

import { FetchFailure } from "../../lib/web/wire/transport.ts";
import { passage, SUBJECTS } from "./prose.mjs";
import { html } from "./server.ts";

function pageAbout(subject, title, first, extra = "") {
  const sections = Array.from({ length: 8 }, (_, i) => passage(subject, first + i));
  return html(
    title,
    `<main><h1>${title}</h1>${sections.map(({ headline, text }) => `<h2>${headline}</h2><p>${text}</p>`).join("")}${extra}</main>`,
  );
}

/** Each edition drops the first section of the one before, and adds one. */
export const guide = (edition = 0, extra = "") =>
  pageAbout(SUBJECTS.history, "Searching parish registers", edition, extra);
export const TAKEOVER = html(
  "Harbour Motors",
  `<h1>Harbour Motors</h1>${SUBJECTS.motors.things.map((ware, i) => `<div><b>Save on ${ware}!</b> Drive away today: fitted while you wait, from only £${40 + i}. Call now, stock is limited.</div>`).join("")}`,
);
export const PARKED = html(
  "This domain is for sale",
  "<h1>This domain is for sale</h1><p>Buy this domain. Make an offer today.</p>",
);
export const GONE = { status: 404, body: "Not found" };
export const DOWN = new FetchFailure("dns", "The site's name is not known.");
