import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { buildProgram } from "../../lib/cli/program.ts";

const pagesIn = (folder: string, recursive = false) =>
  readdirSync(folder, { recursive, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));
const MANUAL = pagesIn("docs", true);
const PAGES = [...pagesIn("."), ...MANUAL];

const read = (page: string) => readFileSync(page, "utf8");
const tokensOf = (page: string) => new MarkdownIt().parse(read(page), {});
const inlineTokensOf = (page: string) => tokensOf(page).flatMap(({ children }) => children ?? []);

const linksOf = (page: string) =>
  inlineTokensOf(page)
    .flatMap((token) => String(token.attrGet("href") ?? token.attrGet("src") ?? "") || [])
    .filter((link) => !URL.canParse(link));

/** As GitHub makes them of the headings. */
const anchorsOf = (page: string) =>
  tokensOf(page)
    .filter((_, at, tokens) => tokens[at - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    );

function resolves(page: string, link: string) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

const commandsOf = (parent: Command, prefix = ""): [string, Command][] =>
  parent.commands.flatMap((command) =>
    command.commands.length > 0
      ? commandsOf(command, `${command.name()} `)
      : [[prefix + command.name(), command] as [string, Command]],
  );
const COMMANDS = commandsOf(buildProgram(process, async () => {}));
const commandIn = (line: string) => COMMANDS.find(([name]) => `${line} `.startsWith(`${name} `))?.[1];

/** What follows `linkdrift` in the page's examples. */
const examplesOf = (page: string) =>
  [...tokensOf(page), ...inlineTokensOf(page)]
    .filter(({ type }) => type === "fence" || type === "code_inline")
    .flatMap(({ content }) => [...content.matchAll(/(?<![\w/-])linkdrift ([a-z][^\n#)]*)/g)])
    .map(([, line = ""]) => line.replace(/\|.*/, "").trim());

function isUnderstood(line: string) {
  const known = commandIn(line)?.options.map(({ long }) => long);
  return known !== undefined && (line.match(/(?<= )--[a-z-]+/g) ?? []).every((option) => known.includes(option));
}

test.each(PAGES)("every relative link of %s resolves", (page) => {
  expect(linksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
});

test.each(PAGES)("the examples of %s use commands and options that exist", (page) => {
  expect(examplesOf(page).filter((line) => !isUnderstood(line))).toEqual([]);
});

test("the README leads to every page of the manual", () => {
  const linked = linksOf("README.md").map((link) => link.replace(/#.*/, ""));
  expect(MANUAL.filter((page) => !linked.includes(page))).toEqual([]);
});

test("the page of commands names every one", () => {
  const named = inlineTokensOf("docs/administrators/commands.md")
    .filter(({ type }) => type === "code_inline")
    .map(({ content }) => commandIn(content));
  expect(COMMANDS.filter(([, command]) => !named.includes(command)).map(([name]) => name)).toEqual([]);
});
