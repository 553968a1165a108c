import type { Feature } from "../feature.ts";

/** Warns of domains that are about to lapse, or have changed hands. */
export const domains: Feature = {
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
    domains: typeof import("./operations/index.ts");
  }
}
