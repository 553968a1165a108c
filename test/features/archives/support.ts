import { DAY_MS } from "../../../lib/ports/clock.ts";
import { collect } from "../../../lib/ports/many.ts";
import { everyItem } from "../../../lib/ports/records.ts";
import { START_MS } from "../../support/ports.ts";
import { html } from "../../support/server.ts";

const prose = (title, ...paragraphs) => ({ title, paragraphs });

export const HERBARIUM = prose(
  "The county herbarium",
  "The herbarium holds pressed plants from every parish between the estuary and the moor.",
  "Each herbarium sheet names its collector, the day of gathering and the ground where the plant grew.",
  "Ferns and mosses are kept apart in the north room, where the air is cooler and drier.",
  "Students may borrow a lens at the desk, and should turn the pressed plants with both hands.",
);
export const BOTANY = prose(
  "Collecting plants",
  "A collector of plants needs a press, dry paper and the patience to change the paper every day.",
  "Ferns dry quickly, whereas fleshy plants may take a month before they are fit for a herbarium.",
  "Write down the parish and the ground, since a specimen without a place is of little use to botany.",
);
export const MOSSES = prose(
  "Mosses of the moor",
  "The mosses of the moor were first listed by a collector who walked every parish in one summer.",
  "His plants are now in a herbarium, in paper packets, because mosses are never pressed flat.",
  "Ferns were his second love, and botany owes him the first record of three of them in the county.",
);
export const RAILWAY = prose(
  "The branch railway",
  "Trains ran on the branch from the junction to the harbour until the viaduct was found unsafe.",
  "The signal box survives as a tea room, and its levers can still be pulled by anyone who asks.",
  "Two of the engines were sold abroad, and a third stands outside the museum awaiting a new boiler.",
);

export const pageOf = ({ title, paragraphs }, more = "", head = "") =>
  html(title, `<main><h1>${title}</h1>${paragraphs.map((text) => `<p>${text}</p>`).join("")}${more}</main>`, head);

export const PARKED = html(
  "This domain is for sale",
  "<h1>This domain is for sale</h1><p>Buy this domain. The domain name may be for sale by its owner. Make an offer.</p>",
);

export const daysAgo = (days) => new Date(START_MS - days * DAY_MS).toISOString();

/** Runs a job that an operation started, letting time pass whenever it waits. Answers with how it ended, and its rows. */
export async function finish({ home, call, runJobs }, starting) {
  const { id } = await starting;
  for (let turns = 0; turns < 20; turns++) {
    await runJobs();
    const job = await call("getJob", { id });
    if (job.state !== "waiting")
      return { ...job, rows: await collect(everyItem((cursor) => call("listJobRows", { id, cursor }))) };
    home.clock.advance(Math.max(0, Date.parse(job.nextRunAt) - home.clock.nowMs()));
  }
  throw new Error("The job does not end.");
}
