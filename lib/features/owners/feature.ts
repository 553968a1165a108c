import type { Feature } from "../feature.ts";

/** Gives each owner of a citing page a worklist and a digest. */
export const owners: Feature = {
  needs: ["archives"],
  parts: {
    operations: () => import("./operations/index.ts"),
    demo: () => import("./operations/demo.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
    styles: () => import("./screens/owners.css.text.js"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    owners: typeof import("./operations/index.ts");
  }
}
