import { createApi } from "../../lib/api/api.ts";
import { servePublished } from "../../lib/api/published.ts";
import { createConsole } from "../../lib/console/console.ts";
import { testHome } from "./home.ts";

export const ORIGIN = "https://links.example.org";

/** A test home with its API and console, and visitors who keep their cookies as a browser would. */
export function testConsole({ settings = {}, ...options } = {}) {
  const world = testHome({ ...options, settings: { LINKDRIFT_PUBLIC_URL: ORIGIN, ...settings } });
  const screens = createConsole({ home: world.home, clientOf: (c) => c.req.header("X-Client") ?? "campus" });
  const app = createApi({ home: world.home }).route("/", servePublished(world.home.blobs)).route("/", screens);

  function visitor(always = {}) {
    const cookies = new Map();
    async function send(method, address, body, headers = {}) {
      const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
      const response = await app.request(new URL(address, ORIGIN).href, {
        method,
        body,
        headers: { Cookie: cookie, ...always, ...headers },
      });
      for (const line of response.headers.getSetCookie()) {
        const [, name, value] = line.match(/^([^=]+)=([^;]*)/);
        if (value) cookies.set(name, value);
        else cookies.delete(name);
      }
      return {
        status: response.status,
        headers: response.headers,
        location: response.headers.get("Location"),
        text: await response.text(),
      };
    }
    return {
      cookies,
      get: (address) => send("GET", address),
      post: (address, fields = {}, headers = { "Sec-Fetch-Site": "same-origin" }) =>
        send("POST", address, new URLSearchParams(fields), headers),
    };
  }

  /** With no address, the first admin. */
  async function signIn(email) {
    const person = visitor();
    await person.post((await world.call("createSignInLink", { email })).url);
    return person;
  }
  return { ...world, app, screens, visitor, signIn };
}
