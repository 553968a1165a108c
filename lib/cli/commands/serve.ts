import type { Option } from "commander";
import { type Cli, command, numberOption, option } from "../command.ts";
import type { Session } from "../session.ts";

export const LOCAL_ADDRESS = { host: "127.0.0.1", port: 4810 } as const;
const DEMO_PORT = 4811;

type Address = Readonly<{ host: string; port: number }>;

const addressOptions = (port: number): Option[] => [
  numberOption("--port <number>", "the port to listen on; 0 picks a free one", 0, 65_535).default(port),
  option("--host <address>", "the address to listen on").default(LOCAL_ADDRESS.host),
];

async function serveStore(session: Session, { host, port }: Address): Promise<void> {
  const [{ serve }, { dataDirOf }] = await Promise.all([import("../serving.ts"), import("../open.ts")]);
  const { environment } = session.terminal;
  const info = (message: string, details?: Record<string, unknown>): void => {
    if (details?.audit) session.say(`${new Date().toISOString()} ${details.actor} ${message} ${details.about ?? ""}`);
  };
  await serve(session, {
    host,
    port,
    about: `with its data in ${dataDirOf(environment, session.options)}`,
    open: (origin) =>
      session.home("kept", {
        environment: { ...environment, LINKDRIFT_PUBLIC_URL: environment.LINKDRIFT_PUBLIC_URL || origin },
        log: { ...session.log, info },
      }),
  });
}

async function serveDemo(session: Session, { host, port }: Address): Promise<void> {
  const [{ serve }, { openDemo, DEMO_BANNER }] = await Promise.all([import("../serving.ts"), import("../demo.ts")]);
  session.say("Generating three months of history, and judging it.");
  const about = "with made-up links that are kept only in memory";
  await serve(session, { host, port, about, banner: DEMO_BANNER, open: (origin) => openDemo(session, origin) });
}

export function declareServe(cli: Cli): void {
  command<[], Address>(cli, {
    usage: "serve",
    summary: "keep visiting on schedule, and serve the console and the API",
    group: "Every day",
    examples: ["serve", "serve --port 8080 --data /srv/linkdrift"],
    options: addressOptions(LOCAL_ADDRESS.port),
    fetches: true,
    local: true,
    run: (session, _, address) => serveStore(session, address),
  });
  command<[], Address>(cli, {
    usage: "demo",
    summary: "try the console on months of generated history; nothing is fetched or kept",
    group: "Every day",
    examples: ["demo"],
    options: addressOptions(DEMO_PORT),
    local: true,
    run: (session, _, address) => serveDemo(session, address),
  });
}
