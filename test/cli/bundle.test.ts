// The command that users run is a bundle, which must still find what it loads late or starts beside itself.
import { expect, test } from "vitest";
import { pdfOf } from "../page/reading.ts";
import { builtCommand } from "../support/command.ts";
import { reply, startSite } from "../support/server.ts";

test("it reads a list in its own process, a PDF in its own thread, and a legacy charset from its tables", async () => {
  const library = Buffer.from("907d8f918ad9", "hex");
  const { origin } = await startSite({
    "/legacy": reply(Buffer.concat([Buffer.from("<title>"), library, Buffer.from("</title><p>Open daily.</p>")]), {
      type: "text/html; charset=shift_jis",
    }),
    "/paper.pdf": reply(pdfOf("BT /F 12 Tf 72 700 Td (Tides of the bay) Tj ET", { title: "Tides" }), {
      type: "application/pdf",
    }),
  });
  const { run, file } = builtCommand();
  expect((await run("import", "c", file("list.csv", `url\n${origin}/legacy\n${origin}/paper.pdf\n`))).status).toBe(0);
  expect((await run("run")).rows.map(({ title }) => title).sort()).toEqual(["Tides", "図書館"]);
});
