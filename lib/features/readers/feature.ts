import type { Feature } from "../feature.ts";

/** Publishes a script that keeps an institution's readers from broken links until its pages are mended. */
export const readers: Feature = {
  needs: ["archives"],
  parts: {
    operations: () => import("./operations/index.ts"),
    demo: () => import("./operations/demo.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    readers: typeof import("./operations/index.ts");
  }
}
