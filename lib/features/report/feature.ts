import type { Feature } from "../feature.ts";

/** Tells the head of a library what was found broken and what was fixed. */
export const report: Feature = {
  needs: [],
  parts: {
    operations: () => import("./operations/index.ts"),
    demo: () => import("./operations/demo.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
    styles: () => import("./sections.css.text.js"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    report: typeof import("./operations/index.ts");
  }
}
