import type { Feature } from "../feature.ts";

/** Keeps the queue of links that other features offer to a collection. */
export const suggestions: Feature = {
  needs: [],
  parts: {
    operations: () => import("./operations/index.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    suggestions: typeof import("./operations/index.ts");
  }
}
