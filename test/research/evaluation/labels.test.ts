import { describe, expect, test } from "vitest";
import { abnormalAmong, readLabels } from "../../../lib/research/evaluation/labels.ts";
import { spanOf } from "../../../lib/research/evaluation/times.ts";

const URL = "https://example.org/";
const captures = ["2024-03-01T09:00:00Z", "2024-03-25T14:30:15.250Z", "2024-03-26T09:00:00Z"].map((time) => ({
  url: URL,
  timeMs: Date.parse(time),
}));
const abnormalIn = (file: string | Buffer) => [...abnormalAmong(captures, readLabels("labels.csv", Buffer.from(file)))];
const withRows = (...rows: string[]) => ["url,time,label", ...rows].join("\n");

describe("a file as people save it names the second capture", () => {
  test.each([
    "2024-03-25T14:30:15.250Z",
    "2024-03-25T14:30:15Z",
    "2024-03-25 14:30",
    "2024-03-25",
    "2024-03-25T10:00:15-04:30",
    "20240325143015",
    "25.03.2024 14:30",
    "25/03/2024 14:30",
    "3/25/24 2:30 PM",
    "25-Mar-24",
    "Mon, 25 Mar 2024 14:30:15 GMT",
    "March 25, 2024",
  ])("by the time %s", (time) => expect(abnormalIn(withRows(`${URL},"${time}",problem`))).toEqual([captures[1]]));

  test.each([
    { name: "no header", file: `${URL},2024-03-25,too-fast` },
    {
      name: "a title, semicolons and other columns",
      file: `Labels\r\n\r\nLabel;Note;Date;URL\r\nTopic shift;x;2024-03-25;${URL}`,
    },
    { name: "UTF-16 with tabs", file: Buffer.from(`\ufeffurl\ttime\tlabel\n${URL}\t2024-03-25\ttoo_slow`, "utf16le") },
    { name: "an address typed loosely", file: withRows("Example.org#top,2024-03-25,change too fast") },
    {
      name: "normal labels, and a repeat",
      file: withRows(`${URL},2024-03-01,fine`, ...Array(2).fill(`${URL},2024-03-25,problem`)),
    },
    {
      name: "a date whose order another row shows",
      file: withRows(`${URL},1/3/2024,fine`, `${URL},25/3/2024,problem`),
    },
  ])("with $name", ({ file }) => expect(abnormalIn(file)).toEqual([captures[1]]));
});

test.each([
  { name: "an empty file", file: "", message: "needs the columns url, time and label" },
  {
    name: "an unknown label",
    file: withRows(`${URL},2024-03-25,odd`),
    message: 'row 2: "odd" is not a label. Use one of',
  },
  { name: "a bad time", file: withRows(`${URL},yesterday,problem`), message: 'row 2: "yesterday" is not a time' },
  {
    name: "an ambiguous date",
    file: withRows(`${URL},1/3/2024,problem`),
    message: "may have its day or its month first",
  },
  { name: "no address", file: withRows("home,2024-03-25,problem"), message: "This is not a web address" },
  { name: "another address", file: withRows(`${URL}a,2024-03-25,problem`), message: `no capture of ${URL}a` },
  {
    name: "another time",
    file: withRows(`${URL},2024-03-27,problem`),
    message: "Did you mean 2024-03-26T09:00:00.000Z?",
  },
  {
    name: "a contradiction",
    file: withRows(`${URL},2024-03-25,problem`, `${URL},2024-03-25 14:30,fine`),
    message: "row 3: row 2 says the opposite",
  },
  { name: "nothing abnormal", file: withRows(`${URL},2024-03-25,fine`), message: "nothing to detect" },
  { name: "many faults", file: withRows(...Array(9).fill(`${URL},x,fine`)), message: "9 in all" },
])("refuses $name", ({ file, message }) => expect(() => abnormalIn(file)).toThrow(message));

test.each(["2023-02-29", "2024-13-01", "2024-03-25 24:10", "25 Smarch 2024", "1711377015"])("%s is no time", (text) => {
  expect(spanOf(text)).toBeUndefined();
});
