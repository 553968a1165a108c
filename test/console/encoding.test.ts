import { expect, test } from "vitest";
import { testConsole } from "../support/console.ts";

const LIST = "https://library.example/links.csv";
const TEXT = "Title,URL\n\xa3\xf3d\x9f,https://example.org/a\n";

test.each([
  { name: "a wrong guess", body: Buffer.from(TEXT, "latin1"), says: /read as windows-1252/, encoding: "windows-1250" },
  {
    name: "UTF-16 with no mark",
    body: Buffer.from("Title,URL\nLodz,https://example.org/a\n", "utf16le"),
    says: /choose that encoding/,
    encoding: "UTF-16LE",
    title: "Lodz",
  },
])("after $name, a preview is read again in another encoding", async ({ body, says, encoding, title = "Łódź" }) => {
  const { call, pages, signIn, runJobs } = testConsole();
  const { id } = await call("createCollection", { name: "Guides" });
  pages.set(LIST, { body });
  const me = await signIn();
  async function send(action, fields) {
    const { location } = await me.post(action, fields);
    await runJobs();
    return { path: location, text: (await me.get(location)).text };
  }
  const first = await send(`/collections/${id}/import/address`, { url: LIST });
  expect(first.text).toMatch(says);
  expect(first.text).toContain(`action="${first.path}/encoding"`);
  const second = await send(`${first.path}/encoding`, { encoding });
  expect(second.text).toContain(`read as ${encoding}`);
  await send(second.path, {});
  expect((await call("listResources", { id })).items).toMatchObject([{ title }]);
});
