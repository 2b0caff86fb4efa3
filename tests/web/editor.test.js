/* Making a lesson in a page. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { DESKTOP, jvmscope, launch, linkTo, mainClass, openPage, serve } from "./browser.js";

let browser, site;

before(async () => {
    [browser, site] = await Promise.all([launch("chromium"), serve()]);
});

after(async () => {
    await browser.close();
    site.close();
});

test("a lesson is made, presented, and downloaded for the desktop", async () => {
    const page = await openPage(browser, site.url + linkTo(mainClass("int a = 3;\na += 4;")), DESKTOP);
    await page.untilTitle("step 0");
    await page.keyboard.press("ArrowDown");
    await page.untilTitle("step 2");
    await page.press("Lesson…");
    await page.press("Add a stop");
    await page.until(() => document.activeElement.closest(".typing"));
    await page.keyboard.sendCharacter("a 是 {value a}");
    await page.findPainted("a 是 {value a}");
    await page.press("Present");
    await page.untilTitle("Main - 1/1");
    await page.findPainted("是 3");
    await page.until(() => document.body.textContent.includes("a 是 3"));
    await page.keyboard.press("Escape");
    await page.press("Save");
    await page.findPainted("Saved as Main.zip");

    const zip = path.join(browser.downloads, "Main.zip");
    while (!fs.existsSync(zip)) await page.evaluate(() => new Promise(requestAnimationFrame));
    execFileSync("python3", ["-m", "zipfile", "-e", zip, browser.downloads]);
    assert.match(jvmscope("lesson", "--check", path.join(browser.downloads, "Main/Main.json")), /a 是 3/);
    assert.deepEqual(page.errors, []);
});
