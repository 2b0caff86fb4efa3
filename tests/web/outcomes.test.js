/* The table of outcomes in a page, where the search has no thread of its own. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { DESKTOP, ROOT, launch, linkTo, openPage, serve } from "./browser.js";

let browser, site;

before(async () => {
    [browser, site] = await Promise.all([launch("chromium"), serve()]);
});

after(async () => {
    await browser.close();
    site.close();
});

test("a click on an outcome opens its run, and the address keeps its schedule", async () => {
    const source = fs.readFileSync(path.join(ROOT, "tests/litmus/LockOrder.java"), "utf8");
    const page = await openPage(browser, site.url + linkTo(source), DESKTOP);
    await page.untilTitle("step 0");
    await page.keyboard.press("q");
    await page.findPainted("The search is complete");
    const row = await page.findPainted("Thread-0 waits for a lock");
    await page.mouse.click(row.x, row.y);
    await page.until(() => decodeURIComponent(location.hash).includes("--schedule=sequential:"));

    await page.reload();
    await page.untilTitle("step 0");
    await page.keyboard.press("End");
    await page.findPainted("deadlocked");
    assert.deepEqual(page.errors, []);
});
