import type { Feature } from "../feature.ts";

/** Learns what a collection is about, and flags the links that are off that topic. */
export const topics: Feature = {
  needs: ["suggestions"],
  parts: {
    adviser: () => import("./adviser.ts"),
    operations: () => import("./operations/index.ts"),
    demo: () => import("./operations/demo.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    topics: typeof import("./operations/index.ts");
  }
}
