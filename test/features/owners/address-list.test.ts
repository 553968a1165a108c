import { expect, test } from "vitest";
import { readAddressList, textOfFile } from "../../../lib/features/owners/address-list.ts";

const OWNERS = ["Ann Müller", "Bo Lind"];
const BOTH = [
  { name: "Ann Müller", email: "ann@example.edu", isNamed: true },
  { name: "Bo Lind", email: "bo@example.edu", isNamed: true },
];

test.each([
  { name: "CSV", text: "Ann Müller,ann@example.edu\nBo Lind,bo@example.edu\n" },
  { name: "cells with the address first", text: "ann@example.edu\tann muller\r\nbo@example.edu\tLIND, Bo" },
  {
    name: "a staff list",
    text: "Staff 2026\n\nDepartment name;Last;First;E-mail\nMaps;Müller;Ann;ann@example.edu\nArt;Lind;Bo;bo@example.edu",
  },
  { name: "more columns and no headings", text: "Ann Müller,Maps,ann@example.edu\nBo,Lind,Art,bo@example.edu" },
  { name: "a mail's To line", text: '"Müller, Ann" <ann@example.edu>; Lind, Bo <bo@example.edu>' },
  { name: "typed lines", text: "Ann Müller: ann@example.edu\n\nBo Lind (bo@example.edu)" },
  { name: "lines of both kinds", text: "Ann Müller <ann@example.edu>\nBo Lind,mailto:bo@example.edu" },
])("reads $name", ({ text }) => {
  expect(readAddressList(text, OWNERS)).toMatchObject(BOTH);
});

test.each(["latin1", "utf16le", "utf8"])("reads a file saved as %s", (encoding) => {
  const text = `${encoding === "latin1" ? "" : "\ufeff"}Ann Müller,ann@example.edu\r\nBo Lind,bo@example.edu\r\n`;
  expect(readAddressList(textOfFile(Buffer.from(text, encoding)), OWNERS)).toMatchObject(BOTH);
});

test("says which lines it cannot use, and why", () => {
  expect(
    readAddressList("Name,Email\nAnn Müller,ann@home\nBo Lind,\n,cy@example.edu\nDi,di@example.edu", OWNERS),
  ).toMatchObject([
    { line: 2, reason: "“ann@home” is not a mail address." },
    { line: 3, reason: "It has no mail address." },
    { line: 4, reason: "It has no name." },
    { line: 5, name: "Di", isNamed: false },
  ]);
});

test("another column does not stand in for a missing name", () => {
  expect(readAddressList("Name,Department,Email\n,Maps,cy@example.edu", OWNERS)).toMatchObject([
    { reason: "It has no name." },
  ]);
});

test("refuses a workbook, and a text with no address", () => {
  expect(() => textOfFile(Buffer.from("PK\x03\x04\x14\0\0\0"))).toThrow("Save it as CSV");
  expect(() => readAddressList("Ann\nBo", OWNERS)).toThrow("no mail address in it");
});
