// A picture of a page. Its styles, images and fonts are relayed like its scripts.
import { normalizeUrl } from "../../page/address.ts";
import { hashOf } from "../../page/fingerprint.ts";
import { squeeze } from "../../page/text.ts";
import { maskVolatile } from "../../page/volatile.ts";
import type { Pictured, PictureRequest } from "../contract.ts";
import type { Core } from "../core.ts";
import { drawRelayed } from "./drawing.ts";
import type { AnyDriver } from "./driver.ts";
import type { Answer, Asked, Box } from "./messages.ts";
import type { Allowance } from "./relay.ts";

/** The bytes must fit, with the page, into the 6 MB that the render function can be sent. */
const PARTS = { requests: 100, bytes: 4_000_000, partBytes: 1_500_000 };
const DIGEST_CHARS = 8;

/** Undefined if the page did not answer. Throws a `Deferral` when its host cannot be asked, and whatever the browser throws. */
export async function picturePage(
  core: Core,
  driver: AnyDriver,
  url: string,
  request: PictureRequest,
): Promise<Pictured | undefined> {
  // Half of the time is kept for drawing, so that a page with many parts gives a picture without the last of them.
  const allowance: Allowance = { ...PARTS, ms: core.limits.renderMs / 2, isKept: true };
  const imageDigests = new Map<string, string>();
  let partsMissing = 0;
  function onAnswer({ url: address, purpose }: Asked, answer: Answer): void {
    if (answer === "failed") partsMissing++;
    if (purpose === "appearance" && typeof answer !== "string") imageDigests.set(address, hashOf(answer.body));
  }
  const outcome = await drawRelayed(core, driver, url, request, { allowance, onAnswer, isPicture: true });
  const taken = outcome?.drawn.photograph;
  if (!taken) return undefined;

  /** An image is known by its bytes, since it may change under one address, or move to another unchanged. */
  function digestOf({ kind, content }: Box): string | undefined {
    if (kind === "text") return hashOf(maskVolatile(squeeze(content)));
    return normalizeUrl(content) ? imageDigests.get(content) : hashOf(content);
  }
  const boxes = taken.boxes.flatMap((box) => {
    const digest = digestOf(box)?.slice(0, DIGEST_CHARS);
    return digest ? { digest, place: box.place } : [];
  });
  return { outcome: "pictured", ...taken, boxes, partsMissing };
}
