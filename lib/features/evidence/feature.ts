import type { Feature } from "../feature.ts";

/** Saves what was seen as a WACZ or as one page, offers the originals, and keeps pictures of pages. */
export const evidence: Feature = {
  needs: ["changes"],
  parts: {
    afterFetch: () => import("./after-fetch.ts"),
    operations: () => import("./operations/index.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
    styles: () => import("./screens/evidence.css.text.js"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    evidence: typeof import("./operations/index.ts");
  }
}
