import { expect, test } from "vitest";
import { look } from "../../lib/pipeline/look.ts";
import { startSite } from "../support/server.ts";
import { article, openWeb } from "./support.ts";

const BY_TIME = { limits: { totalMs: 1500 }, spaces: 1 };
const BY_SIZE = { limits: { bodyBytes: 100_000 }, spaces: 50_000 };

test.each([
  { name: "spaces, slowly", ...BY_TIME, condition: "unreachable" },
  { name: "spaces, quickly", ...BY_SIZE, condition: "unreachable" },
  { name: "spaces as plain text", ...BY_TIME, type: "text/plain", condition: "unreachable" },
  { name: "tags and then spaces, slowly", ...BY_TIME, start: "<html><body>", condition: "unreachable" },
  { name: "tags and then spaces, quickly", ...BY_SIZE, start: "<html><body>", condition: "unreachable" },
  { name: "an article and then spaces", ...BY_SIZE, start: article(), condition: "ok" },
])(
  "a body of $name without end is $condition",
  async ({ limits, spaces, type = "text/html", start = "", condition }) => {
    const site = await startSite({
      "/": (response) => {
        response.writeHead(200, { "content-type": type }).write(start);
        const timer = setInterval(() => response.write(" ".repeat(spaces)), 5);
        response.on("close", () => clearInterval(timer));
      },
    });
    const { assessment } = await look(openWeb({ limits }).web, { url: site.origin, patienceMs: 60_000 });
    expect(assessment.condition).toBe(condition);
  },
);
