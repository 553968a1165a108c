import type { Feature } from "../feature.ts";

/** Follows the new links on a collection's pages, and suggests those that are on its topic. */
export const discovery: Feature = {
  needs: ["suggestions", "topics"],
  parts: {
    operations: () => import("./operations/index.ts"),
    demo: () => import("./operations/demo.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    discovery: typeof import("./operations/index.ts");
  }
}
