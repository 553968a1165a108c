import type { Feature } from "../feature.ts";

/** Measures how a collection's pages change, gain and lose links, and die. */
export const dynamics: Feature = {
  needs: ["discovery", "suggestions", "topics"],
  parts: {
    operations: () => import("./operations/index.ts"),
    demo: () => import("./operations/demo.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    dynamics: typeof import("./operations/index.ts");
  }
}
