// Bad changes made from real pages, to cover what the real histories have too few of. They edit a page as it was read.
import { randomBelow } from "../../../dist/lib/stats/random.js";

const LEAST_PROSE_CHARACTERS = 35;
const isProse = ({ text }) => text.length >= LEAST_PROSE_CHARACTERS;
const lengthOf = (blocks) => blocks.reduce((sum, { text }) => sum + text.length, 0);

export const pick = (items, random) => items[randomBelow(items.length, random)];

/** A page that is mostly menus or tables would lose little with its prose. */
export function hasProse({ blocks }) {
  const prose = lengthOf(blocks.filter(isProse));
  return prose >= 600 && prose >= lengthOf(blocks) / 2;
}

/** Links keep their addresses, but not their places among the blocks. */
const withBlocks = (page, blocks) => ({ ...page, blocks, links: page.links.map(({ url }) => ({ url, text: "" })) });

/** Names, dates and links are often marked up apart from the prose around them, and outlast it. A share of words stands for them. */
function remnantOf({ text }, share) {
  const words = text.split(" ");
  return words.slice(0, Math.round(share * words.length)).join(" ");
}

/** Half of all events leave nothing of the prose, and the rest up to 30% of it. */
export const remnantShare = (random) => Math.max(0, 0.6 * random() - 0.3);

/** The paragraphs for which `isSwapped(n)` holds become the donor's. */
export function withProseOf(page, donor, isSwapped, remnant) {
  const texts = donor.blocks.filter(isProse).map(({ text }) => text);
  let count = 0;
  const swap = (block) =>
    isSwapped(count++) ? { ...block, text: `${remnantOf(block, remnant)} ${texts[count % texts.length]}` } : block;
  return withBlocks(
    page,
    page.blocks.map((block) => (isProse(block) ? swap(block) : block)),
  );
}

/** The site's menus and styles stay, around the donor's title, headings, text and links. */
export function withMainOf(page, donor) {
  const isMain = (of) => (link) => of.blocks[link.block]?.region === "main";
  const links = [...page.links.filter((link) => !isMain(page)(link)), ...donor.links.filter(isMain(donor))];
  const frame = page.blocks.filter(({ region }) => region !== "main");
  const main = donor.blocks.filter(({ region }) => region === "main");
  return withBlocks({ ...page, title: donor.title, links }, [...frame, ...main]);
}

/** The prose is gone, in the main text alone or everywhere. */
export function emptied(page, random) {
  const keepsFrame = random() < 0.5;
  const stays = (block) => !isProse(block) || (keepsFrame && block.region !== "main");
  const share = remnantShare(random) / 2;
  const blocks = page.blocks.map((block) => (stays(block) ? block : { ...block, text: remnantOf(block, share) }));
  return withBlocks(
    page,
    blocks.filter(({ text }) => text !== ""),
  );
}
