// Finds, installs and drives the browsers that the tests and the benchmark run in.
import { fail, findOnPath, run } from "./run.mjs";

const isRoot = process.getuid?.() === 0;

const browsers = {
  chromium: {
    variable: "TENSORLANE_CHROMIUM",
    programs: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
    debianPackage: "chromium",
    options: {
      browser: "chrome",
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-component-update",
        // Chromium refuses to start its sandbox as root.
        ...(isRoot ? ["--no-sandbox"] : []),
      ],
    },
  },
  firefox: {
    variable: "TENSORLANE_FIREFOX",
    programs: ["firefox", "firefox-esr"],
    debianPackage: "firefox-esr",
    options: { browser: "firefox" },
  },
};

export const browserNames = Object.keys(browsers);

/** The browser's executable. Installs Debian's package if there is none and this user may. */
export function browserPath(name) {
  if (!browserNames.includes(name)) {
    fail(`Unknown browser "${name}". Choose from: ${browserNames.join(", ")}.`);
  }
  const { variable, programs, debianPackage } = browsers[name];
  const find = () => process.env[variable] || findOnPath(...programs);
  if (!find() && isRoot && findOnPath("apt-get")) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    run("apt-get", ["update", "--quiet"], { env });
    run("apt-get", ["install", "--yes", "--quiet", "--no-install-recommends", debianPackage], {
      env,
    });
  }
  return (
    find() ??
    fail(
      `This needs ${name}, and none of ${programs.join(", ")} is on PATH.\n` +
        `Install it (on Debian: sudo apt-get install ${debianPackage}), ` +
        `or set ${variable} to its executable.`,
    )
  );
}

/** Starts a headless browser. The caller closes it. */
export async function launchBrowser(name, extraArgs = []) {
  // Imported late, so that a script can load this module before `npm ci` has run.
  const { launch } = await import("puppeteer-core");
  const { browser, args = [] } = browsers[name].options;
  const executablePath = browserPath(name);
  return launch({ browser, executablePath, args: [...args, ...extraArgs], timeout: 90_000 });
}

/** Opens a page and collects its uncaught errors and the addresses that it requests. */
export async function openPage(browser, url) {
  const page = await browser.newPage();
  const errors = [];
  const requests = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  return { page, errors, requests };
}
