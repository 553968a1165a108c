import type { Feature } from "../feature.ts";

/** Writes accepted addresses into the systems and folders that cite the old ones, and undoes that. */
export const fixes: Feature = {
  needs: ["sources"],
  parts: {
    operations: () => import("./operations/index.ts"),
    demo: () => import("./operations/demo.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
    styles: () => import("./screens/fixes.css.text.js"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    fixes: typeof import("./operations/index.ts");
  }
}
