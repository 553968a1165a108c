// Takes the picture of a loaded page, and notes where its passages and images stand in it.
import type { Page as Tab } from "playwright-core";
import type { Box, Photograph } from "../messages.ts";

export const WINDOW = { width: 1280, height: 800 };
/** Five windows. A picture's time and size grow with its height. */
const MOST_HEIGHT = 4000;
const JPEG_QUALITY = 60;
const MOST_BOXES = 3000;
const MOST_BOX_CHARS = 2000;
const SCREENSHOT_MS = 20_000;

/** Images that wait for the reader to scroll would otherwise be blank. */
export const LOAD_LAZY_IMAGES = `for (const image of document.querySelectorAll("img[loading=lazy]"))
  if (image.getBoundingClientRect().top < ${MOST_HEIGHT}) image.loading = "eager";`;

const MEASURE = `(() => {
  const boxes = [];
  const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let node; boxes.length < ${MOST_BOXES} && (node = walker.nextNode()); ) {
    const isImage = node instanceof HTMLImageElement;
    const content = isImage ? node.currentSrc : node.nodeType === Node.TEXT_NODE && node.data.trim();
    if (!content) continue;
    if (!(isImage ? node : node.parentElement).checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    range.selectNode(node);
    const { x, y, width, height } = (isImage ? node : range).getBoundingClientRect();
    if (width > 2 && height > 2 && y + scrollY < ${MOST_HEIGHT})
      boxes.push([isImage, content.slice(0, ${MOST_BOX_CHARS}), x + scrollX, y + scrollY, width, height]);
  }
  return { boxes, height: document.documentElement.scrollHeight };
})()`;

/** The page's scripts can redefine all that measuring uses, so none of the result is taken on trust. */
const pixels = (value: unknown): number => Math.round(Math.max(0, Math.min(Number(value) || 0, 1_000_000)));

const boxOf = ([isImage, content, x, y, width, height]: unknown[]): Box => ({
  kind: isImage ? "image" : "text",
  content: String(content).slice(0, MOST_BOX_CHARS),
  place: [pixels(x), pixels(y), pixels(width), pixels(height)],
});

export async function photograph(tab: Tab): Promise<Photograph> {
  const measured = await tab.evaluate<{ boxes: unknown[][]; height: unknown }>(MEASURE);
  const pageHeight = Math.max(WINDOW.height, pixels(measured.height));
  const size = { width: WINDOW.width, height: Math.min(pageHeight, MOST_HEIGHT) };
  const jpeg = await tab.screenshot({
    type: "jpeg",
    quality: JPEG_QUALITY,
    fullPage: true,
    clip: { x: 0, y: 0, ...size },
    animations: "disabled",
    timeout: SCREENSHOT_MS,
  });
  const boxes = measured.boxes.slice(0, MOST_BOXES).map(boxOf);
  return { jpeg, ...size, isCropped: pageHeight > size.height, boxes };
}
