// The third of all sites that is set aside while a model is designed, and scored once when it is finished.
import { createHash } from "node:crypto";

/** The W3C's working groups share their templates, so they count as one site. */
export const siteGroup = (site) => (site.startsWith("w3c-") ? "w3c" : site);

export const isHeldOut = (site) => createHash("sha256").update(siteGroup(site)).digest()[0] % 3 === 0;
