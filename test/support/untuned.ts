// The commands tune V8 for their own process. Here that process is shared, and every later test would be slower.
import { syncBuiltinESMExports } from "node:module";
import v8 from "node:v8";
import { beforeEach, vi } from "vitest";

beforeEach(() => {
  vi.spyOn(v8, "setFlagsFromString")
    .mockClear()
    .mockImplementation(() => {});
  syncBuiltinESMExports();
});
