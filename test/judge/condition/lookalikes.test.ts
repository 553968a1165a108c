import { describe, expect, test } from "vitest";
import { assessContent } from "../../../lib/judge/condition/content.ts";
import { PROSE, paragraphs, read, URL_READ } from "../../page/reading.ts";

const MENU = '<nav><a href="/">Home</a> <a href="/visit">Visit</a></nav>';
const pageOf = (title, body) => `<title>${title}</title>${MENU}${body}<footer>The county museum</footer>`;
const conditionOf = async (html) => assessContent(await read(html), URL_READ)?.condition ?? "ok";
const LONG = paragraphs([...PROSE, ...PROSE]);

describe("a short page in words that no list has", () => {
  const ROWS = [
    ["error-page", "Sorry, we hit a snag with your request. Contact our support team."],
    ["error-page", "Thanks for your patience. Our engineers are working to restore the site."],
    ["error-page", "Die Seite kann leider nicht geladen werden."],
    ["blocked", "Unfortunately the site is unable to serve your network."],
    ["blocked", "The player only works in the United Kingdom."],
    ["login-wall", "Sorry, the file is only open to project members."],
    ["login-wall", "Only enrolled students can view this course."],
    ["soft-404", "We regret that we are shutting the service down."],
    ["soft-404", "This workshop has been deleted."],
  ];

  test.each(ROWS)("is %s: %s", async (condition, text) =>
    expect(await conditionOf(pageOf("Portal", `<p>${text}</p>`))).toBe(condition),
  );

  test.each(ROWS)("is no %s above a page's own text: %s", async (_, text) =>
    expect(await conditionOf(pageOf("Clocks", `<h1>Clocks</h1><p>${text}</p>${LONG}`))).toBe("ok"),
  );

  test.each([
    "We are closed on Mondays. Sorry for any inconvenience.",
    "Page 12 has an error in the second formula. Sorry!",
    "If you have trouble with the site, contact the webmaster.",
    "This room is unavailable on Fridays.",
    "This site is protected by reCAPTCHA.",
    "This work is in the public domain and is available for purchase in print.",
  ])("is healthy: %s", async (text) => expect(await conditionOf(pageOf("Notes", `<p>${text}</p>`))).toBe("ok"));

  test("says which error an unexplained one is", async () => {
    const body = "<h1>Something went wrong</h1><p>Sorry, the site is unable to serve your network.</p>";
    expect(await conditionOf(pageOf("Error", body))).toBe("blocked");
  });
});

describe("a healthy page that has a notice's words", () => {
  const LINES = [
    "Tower clocks of the county",
    "Forty clocks, from 1680 to the coming of the railway",
    ...PROSE.slice(0, 2),
  ];

  test.each(["Please prove that you are not a robot", "Cart item removed successfully!", "Error", "Sign in"])(
    "in a form's message after its text: %s",
    async (message) =>
      expect(await conditionOf(pageOf("Tower clocks of the county", paragraphs([...LINES, message])))).toBe("ok"),
  );

  test.each([
    ["Café Rosa", "We have moved! Find our new premises at 4 Mill Street."],
    ["The Mills", "Tour dates coming soon. Our first album is out now."],
    ["Museum", "By continuing to use this site, you consent to our use of cookies."],
  ])("on a matter of its own: %s", async (title, text) =>
    expect(await conditionOf(pageOf(title, `<h1>${title}</h1><p>${text}</p>`))).toBe("ok"),
  );

  test.each(["Automated looms", "Human rights", "Registrar of births"])("in its title alone: %s", async (title) =>
    expect(await conditionOf(pageOf(title, paragraphs([...PROSE.slice(0, 2), "See also", ...PROSE.slice(2)])))).toBe(
      "ok",
    ),
  );
});

test.each([
  ["spam", '<p style="display:none">Procura uma casa de apostas? <a href="https://lucky.example/">Lucky</a></p>'],
  ["spam", '<a href="https://plumber.example/a">where to buy cialis</a>'],
  ["ok", '<a href="https://encyclopedia.example/wiki/Viagra">Viagra</a>'],
  ["ok", '<p style="display:none">Our friends: <a href="https://bells.example/">the bell ringers</a></p>'],
])("a page is %s with the one link %s", async (condition, link) =>
  expect(await conditionOf(pageOf("Clocks", LONG + link))).toBe(condition),
);

test.each([
  ["ok", "<h2>The Horolog project is in maintenance mode, and takes no new features.</h2><p>It times clocks.</p>"],
  ["error-page", "<h2>The site is in maintenance mode.</h2>"],
  ["ok", "<h1>Guides</h1><p>More guides will be coming soon!</p>"],
  ["default-page", "<h1>Our new website is coming soon!</h1>"],
])("a page is %s that says %s", async (condition, body) =>
  expect(await conditionOf(pageOf("Horolog", body))).toBe(condition),
);

test("a pointer that spells out its address is a stub, even under the page's old heading", async () => {
  const title = "How to wind a turret clock by hand";
  const body = `<h1>${title}</h1><p>All our notes on winding can now be found here:</p><p>https://towers.example/</p>`;
  expect(await conditionOf(pageOf(title, body))).toBe("redirect-stub");
});

test.each([
  ["ok", "Please enable JavaScript to view the comments."],
  ["needs-browser", "Please enable JavaScript to view this page."],
])("a short page with many scripts is %s where it says: %s", async (condition, request) => {
  const scripts = '<script src="/theme.js"></script>'.repeat(12);
  const body = `<h2>Ada Marsh</h2><p>I mend and record tower clocks.</p><noscript>${request}</noscript>${scripts}`;
  expect(await conditionOf(pageOf("About me", body))).toBe(condition);
});
