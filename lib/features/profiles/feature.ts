import type { Feature } from "../feature.ts";

/** Describes a collection in figures, and compares it with others. */
export const profiles: Feature = {
  needs: ["archives", "passages"],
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
    profiles: typeof import("./operations/index.ts");
  }
}
