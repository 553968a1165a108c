import { expect, test, vi } from "vitest";
import { reencodePath } from "../../functions/support/gateway.ts";

// It opens the stack's stores when it is loaded.
vi.mock("../../functions/support/home.ts", () => ({ cachedBetweenCalls: (open) => open }));

test.each(["C# guides", "C\\D", "地図"])("the name %j survives the gateway's decoding", (name) => {
  const event = { rawPath: `/v1/collections/${name}/resources` };
  reencodePath.before({ event });
  const { pathname } = new URL(`https://links.example${event.rawPath}`);
  expect(pathname.split("/").map(decodeURIComponent)).toEqual(["", "v1", "collections", name, "resources"]);
});
