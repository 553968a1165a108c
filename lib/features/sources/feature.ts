import type { Feature } from "../feature.ts";

/** Reads the sites, systems and folders that cite links, and keeps the collection in step with them. */
export const sources: Feature = {
  needs: [],
  parts: {
    operations: () => import("./operations/index.ts"),
    demo: () => import("./operations/demo.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    sources: typeof import("./operations/index.ts");
  }
}
