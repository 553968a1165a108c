// A screen that shows work under way loads itself again when the work ends. At the wrong moment that would swallow a
// click, pass for the click's answer, or take axe away with the old document. So the tests can hold it back,
// and with it the renewal of the part that shows the work, which would take elements from under axe or the pointer.
import { until } from "../support/wait.ts";

/** Runs in each document before its own scripts. */
export function watchReloads() {
  window.navigation?.addEventListener("navigate", (event) => {
    if (event.navigationType !== "reload") return;
    window.wantsReload = true;
    if (window.isHeld) event.preventDefault();
  });
  const { replaceWith } = Element.prototype;
  window.heldRenewals = new Map();
  Element.prototype.replaceWith = function (...nodes) {
    if (window.isHeld && this.matches("[data-live]")) window.heldRenewals.set(this, nodes);
    else replaceWith.apply(this, nodes);
  };
}

/** Waits out a reload that has begun, and prevents any further one of the document that is then shown. */
export function holdReloads(page) {
  function hold() {
    window.isHeld ||= !window.wantsReload && document.readyState === "complete";
    return window.isHeld;
  }
  // A script that runs while one document gives way to the next is lost with an error.
  return until(() => page.evaluate(hold).catch(() => false));
}

/** Makes the reload that was held back, or else lets the screen make its own. */
export async function releaseReloads(page) {
  function release() {
    window.isHeld = window.wantsReload;
    for (const [part, nodes] of window.heldRenewals) part.replaceWith(...nodes);
    return window.wantsReload;
  }
  if (await page.evaluate(release)) await page.reload();
}

/** Waits until the screen shows no work under way. Until then, a reload could lose what is typed as it begins. */
export async function untilWorkEnds(page) {
  await page.locator("[data-live]").first().waitFor({ state: "detached" });
  await page.waitForLoadState();
}
