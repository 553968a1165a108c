import type { Feature } from "../feature.ts";

/** Says when each passage of a page first appeared. */
export const passages: Feature = {
  needs: ["archives"],
  parts: {
    operations: () => import("./operations/index.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
    styles: () => import("./screens/passages.css.text.js"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    passages: typeof import("./operations/index.ts");
  }
}
