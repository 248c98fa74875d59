import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { appOver } from "./support.js";

/** A view that loads or leaves, or a change that is under way. */
const BUSY = ".late, [inert], [aria-busy=true]";

export const textsOf = async (page, selector) =>
  (await page.locator(selector).allInnerTexts()).map((each) => each.replace(/\s+/g, " ").trim());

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
    const shows = (selector) => expect.poll(() => textsOf(page, selector), { message: selector });
    // The page's poll can show a change before its request has ended, and until then the app takes no other.
    const idle = () =>
      page.locator(`body:has(main, .blank):not(:has(${BUSY}))`).waitFor({ state: "attached" });
    const press = async (...keys) => {
      for (const key of keys) {
        await idle();
        await page.keyboard.press(key);
      }
    };
    const type = async (text) => {
      await page.locator("textarea:focus").waitFor();
      await page.keyboard.type(text);
      await idle();
    };
    const click = async (name, within = page) => {
      await idle();
      await within.getByRole("button", { name, exact: typeof name === "string" }).click();
    };
    /** Agrees to the open dialog, and waits until its change is made. */
    const agree = async (verb) => {
      await click(verb, page.getByRole("dialog"));
      await page.getByRole("dialog").waitFor({ state: "detached" });
    };
    return { url, page, noise, shows, idle, press, type, click, agree };
  };
}
