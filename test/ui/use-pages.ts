import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { appOver } from "./support.js";

/** Call it in a `describeChromium`. It gives the function that opens a page of the app over a store. */
export function usePages() {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());

  /** `noise` gets every request to another origin, every uncaught error and every breach of the policy. */
  return async function open(store, path, { app, ...options } = {}) {
    const { url, origin } = await appOver(store, app);
    const context = await browser.newContext(options);
    onTestFinished(() => context.close());
    const page = await context.newPage();
    const noise = [];
    page.on("request", (request) => request.url().includes(origin) || noise.push(request.url()));
    page.on("pageerror", (error) => noise.push(error.message));
    page.on("console", (message) => /Policy|Trusted/.test(message.text()) && noise.push(message.text()));
    await page.goto(url.replace("/?", `${path}?`));
    const read = async (selector) =>
      (await page.locator(selector).allInnerTexts()).map((each) => each.replace(/\s+/g, " ").trim());
    const shows = (selector) => expect.poll(() => read(selector), { timeout: 30_000, message: selector });
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const click = (name, within = page) =>
      within.getByRole("button", { name, exact: typeof name === "string" }).click();
    return { url, page, noise, shows, press, click };
  };
}
