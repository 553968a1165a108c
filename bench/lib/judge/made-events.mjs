// Bad changes made from real pages, to cover what the real histories have too few of. They edit a page as it was read.
import { randomBelow } from "../../../dist/lib/stats/random.js";

const LEAST_PROSE_CHARACTERS = 35;
const isProse = ({ text }) => text.length >= LEAST_PROSE_CHARACTERS;
const isMain = (block) => block?.region === "main";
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
  const links = [
    ...page.links.filter((link) => !isMain(page.blocks[link.block])),
    ...donor.links.filter((link) => isMain(donor.blocks[link.block])),
  ];
  const frame = page.blocks.filter((block) => !isMain(block));
  const main = donor.blocks.filter(isMain);
  return withBlocks({ ...page, title: donor.title, links }, [...frame, ...main]);
}

/** The prose is gone, in the main text alone or everywhere. */
export function emptied(page, random) {
  const keepsFrame = random() < 0.5;
  const stays = (block) => !isProse(block) || (keepsFrame && !isMain(block));
  const share = remnantShare(random) / 2;
  const blocks = page.blocks.map((block) => (stays(block) ? block : { ...block, text: remnantOf(block, share) }));
  return withBlocks(
    page,
    blocks.filter(({ text }) => text !== ""),
  );
}

export const hasMainText = ({ blocks }) => lengthOf(blocks.filter(isMain)) > 1000;

const PICTURE = /\.(?:png|jpe?g|gif)\b/i;

/** The main part ends a line or two after its heading, and its lists, tables and links are gone too, as in a broken build. */
export function hollowed(page, random) {
  const main = page.blocks.filter(isMain);
  const heading = main.slice(0, 30).findIndex(({ tag }) => tag === "h1" || tag === "h2");
  const left = main.slice(0, Math.max(0, heading) + 1 + randomBelow(3, random)).filter(({ text }) => text.length < 200);
  const stays = (block) => !isMain(block) || left.includes(block);
  const links = page.links.filter((link) => stays(page.blocks[link.block]));
  const embeds = page.markup.embeds.filter((url) => !PICTURE.test(url) || random() < 0.3);
  return withBlocks({ ...page, links, markup: { ...page.markup, embeds } }, page.blocks.filter(stays));
}
