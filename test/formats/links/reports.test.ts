import { expect, test } from "vitest";
import { readLinks } from "../../../lib/formats/links/read.ts";
import { marc, xlsx } from "./samples.ts";

const [A, B] = ["https://example.org/a", "https://example.org/b"];
const cites = (url, recordId, title = undefined) => ({ url, citedBy: title ? { recordId, title } : { recordId } });
const koha = (number, text) =>
  `"<a href=""https://staff.example.edu/cgi-bin/koha/catalogue/detail.pl?biblionumber=${number}"">${text}</a>"`;
const sheet = (...rows) =>
  xlsx(
    rows
      .map((cells) => `<row>${cells.map((cell) => `<c t="inlineStr"><is><t>${cell}</t></is></c>`).join("")}</row>`)
      .join(""),
  );
const seed = (id, url, more = {}) => ({
  ...{ id, url, canonical_url: `${url}/`, seed_type: "normal", active: true, deleted: false, metadata: {} },
  ...more,
});

test.each([
  {
    name: "Koha's report, whose addresses are joined",
    file: `itemnumber,biblionumber,title,url\n9,12.0,Ants,${A} | ${B}`,
    entries: [cites(A, "12", "Ants"), cites(B, "12", "Ants")],
  },
  {
    name: "Koha's report with an unnamed ExtractValue",
    file: `biblionumber\t"ExtractValue(metadata,'//datafield[@tag=""856""]/subfield[@code=""u""]')"\n12\t${A} ${B}\n13\t${A}`,
    entries: [cites(A, "12"), cites(B, "12"), cites(A, "13")],
  },
  {
    name: "Koha's report that links to its records",
    file: `link;Title;856$u\n${koha(12, "View")};${koha(12, "Ants")};${A}`,
    entries: [cites(A, "12", "Ants")],
  },
  {
    name: "Koha's MARC, whose 001 is another catalogue's",
    file: marc([
      ["001", "ocm77"],
      ["856", `40$u${A}`],
      ["999", "  $c12$d14"],
    ]),
    entries: [cites(A, "12")],
  },
  {
    name: "Alma's Analytics, where an override is what readers get",
    file: `\ufeffPortfolio Id,MMS Id,Title,Portfolio Static URL,Portfolio Static URL (override),Portfolio URL Type,Portfolio Dynamic URL,Portfolio Parser Parameters
5311,991234567890123456,Ants,jkey=${A},,static,,
5312,991234567890123457,Bees,jkey=${A},jkey=${B},static,https://example.org/{rft.issn},
5313,'991234567890123458,Cats,,,param,,bkey=${A}`,
    entries: [
      { ...cites(A, "991234567890123456", "Ants"), cited: A },
      cites(B, "991234567890123457", "Bees"),
      cites(A, "991234567890123458", "Cats"),
    ],
  },
  {
    name: "Alma's export of portfolios",
    file: sheet(
      ["PORTFOLIO_PID", "MMS", "TITLE", "URL", "PARSER_PARAMETERS"],
      ["5311", "9912", "Ants", A, "jkey=ants"],
    ),
    entries: [cites(A, "9912", "Ants")],
  },
  {
    name: "a number that a spreadsheet has rounded",
    file: `MMS Id,Title,URL\n9.91235E+17,Ants,${A}`,
    entries: [{ url: A, citedBy: { title: "Ants" }, warning: expect.stringMatching(/rounded .* 9.91235E\+17/) }],
  },
  {
    name: "Archive-It's download",
    file: `Seed URL,Group,Status,Frequency,Type,Access\n${A},,True,NONE,normal,False\n${B},,False,NONE,normal,True`,
    entries: [{ url: A }, { url: B, isInactive: true }],
  },
  {
    name: "Archive-It's API as CSV",
    file: `active,canonical_url,deleted,id,metadata.Relation.0.value,metadata.Title.0.id,metadata.Title.0.value,seed_type,url
True,${A}/,False,1,${B},55,Ants,normal,${A}\nTrue,${B}/,True,2,,,,normal,${B}`,
    entries: [cites(A, "1", "Ants"), { ...cites(B, "2"), isInactive: true }],
  },
  {
    name: "Archive-It's API as JSON",
    file: JSON.stringify([
      seed(1, A, { metadata: { Title: [{ id: 5, value: "Ants" }] } }),
      seed(2, B, { active: false }),
    ]),
    entries: [cites(A, "1", "Ants"), { ...cites(B, "2"), isInactive: true }],
  },
  { name: "another table's status", file: `URL,Status\n${A},False`, entries: [{ url: A }] },
])("$name", async ({ file, entries }) => {
  const read = (await readLinks(Buffer.from(file))).entries;
  expect(read).toMatchObject(entries);
  expect(read.map(({ citedBy, isInactive }) => [citedBy, isInactive])).toEqual(
    entries.map(({ citedBy, isInactive }) => [citedBy, isInactive]),
  );
});
