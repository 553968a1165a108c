import type { Feature } from "../feature.ts";

/** Finds pages that could stand in for a lost one. */
export const replacements: Feature = {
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
    replacements: typeof import("./operations/index.ts");
  }
}
