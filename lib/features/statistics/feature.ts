import type { Feature } from "../feature.ts";

/** Says when a collection's content was made, and how well its replacements have restored it. */
export const statistics: Feature = {
  needs: ["archives", "passages", "replacements"],
  parts: {
    operations: () => import("./operations/index.ts"),
    demo: () => import("./operations/demo.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    statistics: typeof import("./operations/index.ts");
  }
}
