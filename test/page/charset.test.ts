import { expect, test } from "vitest";
import { decodeText } from "../../lib/page/charset.ts";
import { readPage } from "../../lib/page/read.ts";

const utf8 = (text) => Buffer.from(text).toString("latin1");

test.each([
  { name: "the mark beats the header", bytes: utf8("\ufeffé"), type: "text/html; charset=latin1", text: "é" },
  { name: "UTF-16 by its mark", bytes: "\xfe\xff\0\xe9", text: "é" },
  {
    name: "the header beats the page",
    bytes: "<meta charset=utf-8>\xe9",
    type: 'text/html;charset="latin1"',
    text: "é",
  },
  { name: "Latin-1 means windows-1252", bytes: "\x93\x80\x94", type: "text/html; charset=iso-8859-1", text: "“€”" },
  {
    name: "a label in the page",
    bytes: '<meta http-equiv=Content-Type content="text/html; charset=iso-8859-2">\xb3',
    text: "ł",
  },
  { name: "a label in a comment", bytes: `<!-- <meta charset=koi8-r> -->${utf8("é")}`, text: "é" },
  { name: "a page cannot call itself UTF-16", bytes: `<meta charset=utf-16>${utf8("é")}`, text: "é" },
  { name: "an XML declaration", bytes: '<?xml version="1.0" encoding="windows-1251"?>\xff', text: "я" },
  { name: "a late label", bytes: `<title>${"a".repeat(5000)}</title><meta charset=iso-8859-2>\xb3`, text: "ł" },
  { name: "extended EUC-KR", bytes: "\x8c\x63\xb9\xe6", type: "text/html; charset=euc-kr", text: "똠방" },
  { name: "ISO-8859-16", bytes: "\xaa", type: "text/html; charset=iso-8859-16", text: "Ș" },
  { name: "Hong Kong's Big5", bytes: "\x9d\xef", type: "text/html; charset=big5", text: "嘅" },
  { name: "an encoding that browsers refuse", bytes: "abc", type: "text/html; charset=iso-2022-kr", text: "\ufffd" },
  { name: "a meaningless label", bytes: utf8("é"), type: "text/html; charset=none", text: "é" },
  { name: "unlabelled Western text", bytes: "Un caf\xe9 pr\xe8s du mus\xe9e", text: "Un café près du musée" },
  { name: "a short Spanish list", bytes: "Ma\xf1ana,https://example.org/a", text: "Mañana,https://example.org/a" },
  { name: "a short French word", bytes: "\xc8ze", text: "Èze" },
])("$name", ({ bytes, type, text }) => {
  expect(decodeText(Buffer.from(bytes, "latin1"), type).slice(-text.length)).toBe(text);
});

test("unlabelled UTF-8 that was cut in a character is still UTF-8", async () => {
  const body = Buffer.from("<title>時計の部屋</title><p>時計").subarray(0, -1);
  expect((await readPage(body, { url: "https://example.org/", cutShort: true })).title).toBe("時計の部屋");
});
