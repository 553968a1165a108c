import type { Feature } from "../feature.ts";

/** Learns from web archives' copies of a page, finds its last good copy, and has new ones saved. */
export const archives: Feature = {
  needs: [],
  parts: {
    operations: () => import("./operations/index.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    archives: typeof import("./operations/index.ts");
  }
}
