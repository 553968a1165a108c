// An agency's site of guidance pages, and a collection that watches it.

import { range } from "../../../lib/stats/descriptive.ts";
import { testConsole } from "../../support/console.ts";
import { passage, SUBJECTS } from "../../support/prose.mjs";
import { html } from "../../support/server.ts";

export const SITE = "https://agency.example";
export const urlOf = (number) => `${SITE}/guidance/${number}`;

const sectionOf = (seed) => {
  const { headline, text } = passage(SUBJECTS.water, seed);
  return `<h2>${headline}</h2><p>${text}</p>`;
};

export const guidance = (number, { top = "", main = "", foot = "" } = {}) =>
  html(
    `River guidance ${number}`,
    `${top}<nav><a href="/">Home</a> <a href="/about">About us</a></nav><main><h1>River guidance ${number}</h1>${main}
    ${range(5)
      .map((at) => sectionOf(number * 10 + at))
      .join("")}</main><footer><p>The Rivers Agency</p>${foot}</footer>`,
  );

/** The latest five stories of a page that has a new one each day. Every fourth links to a press release. */
export const news = (number, day) =>
  range(5)
    .map((age) => {
      const story = day - age + 10;
      const { headline, text } = passage(SUBJECTS.history, number * 1000 + story, 2);
      const address = `/news/${number}-${story}${story % 4 === 0 ? ".pdf" : ""}`;
      return `<article><h3><a href="${address}">${headline}</a></h3><p>${text} This is bulletin ${number}-${story}.</p></article>`;
    })
    .join("");

export const BANNER =
  '<div><p>Our offices are closed on Monday for the bank holiday. <a href="/hours">See our opening hours</a></p></div>';

/** `pageAt(number, day)` says what each of the pages has on each day. Day 0 has been visited. */
export async function watched(count, pageAt, options = {}) {
  const world = testConsole(options);
  const { id, ids } = await world.collect(range(count).map(urlOf));
  let day = 0;
  async function visit() {
    for (const number of range(count)) {
      const page = pageAt(number, day);
      world.pages.set(urlOf(number), page?.status ? page : guidance(number, page));
    }
    await world.run({ all: true });
  }
  await visit();
  return {
    ...world,
    id,
    ids,
    async days(more) {
      for (const _ of range(more)) {
        day++;
        world.home.clock.advance(24 * 3_600_000);
        await visit();
      }
    },
    list: async (filter = {}) => (await world.call("listChanges", { id, limit: 1000, ...filter })).items,
    groups: async (filter = {}) => (await world.call("listChangeGroups", { id, limit: 1000, ...filter })).items,
  };
}

export const numberOf = ({ url }) => Number(url.split("/").at(-1));
