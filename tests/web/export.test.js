/* Pages in one file, opened from the disk. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BUILD, jvmscope, launch, openPage, temporaryFolder } from "./browser.js";

const MARKUP = '</script><img src=x onerror="document.title=1"> & <!--';
const folder = temporaryFolder();
const fileNamed = (name) => path.join(folder, name);

fs.writeFileSync(
    fileNamed("Echo.java"),
    `class Echo { public static void main(String[] args) {\nSystem.out.println(args[0]);\n} } // ${MARKUP}`,
);
const stops = [
    { question: { en: MARKUP, zh: "打印什么？" }, answer: "output", distractors: ["<b>"] },
    { at: "Echo.java:3", panels: ["source", "console"], caption: "c" },
];
fs.writeFileSync(
    fileNamed("echo.json"),
    JSON.stringify({ title: MARKUP, program: "Echo.java", arguments: [MARKUP], stops }),
);
jvmscope("lesson", "-o", fileNamed("lesson.html"), fileNamed("echo.json"));
jvmscope("record", "-o", fileNamed("run.html"), "--view", "heap", "--lang", "zh", "-Xmx4k", "classes/SmallHeap.java");
fs.copyFileSync(path.join(BUILD, "jvmscope"), fileNamed("jvmscope")); // which has no player beside it
execFileSync(fileNamed("jvmscope"), ["lesson", "--lang", "en", "-o", fileNamed("plain.html"), fileNamed("echo.json")]);

for (const name of ["chromium", "firefox"]) {
    describe(`exported pages in ${name}`, () => {
        let browser;
        before(async () => (browser = await launch(name)));
        after(() => browser.close());

        const visit = (title, file, fragment, steps) =>
            test(title, async () => {
                const url = pathToFileURL(fileNamed(file)).href;
                const page = await openPage(browser);
                const others = [];
                page.on(
                    "request",
                    (request) =>
                        /^(blob|data):/.test(request.url()) ||
                        request.url().startsWith(url) ||
                        others.push(request.url()),
                );
                await page.goto(url + fragment);
                await steps(page);
                assert.deepEqual([page.errors, others, await page.evaluate(() => document.images.length)], [[], [], 0]);
                await page.close();
            });

        async function answer(page) {
            await page.untilText(".shown .question", MARKUP);
            await page.press(MARKUP);
            await page.press("Go to the next stop");
            await page.untilText(".shown .given", `${MARKUP} ✓`);
            assert.equal(await page.title(), MARKUP);
            await page.evaluate(() => history.back());
            await page.untilText("#count", "1 / 2");
        }

        visit(
            "a lesson with the player plays, explores and changes its language",
            "lesson.html",
            "#1",
            async (page) => {
                await page.waitForSelector(".is-live");
                await answer(page);
                await page.press("中文");
                await page.untilText(".shown .question", "打印什么？");
                await page.keyboard.press("e");
                await page.untilText(".player .name", "Echo.java");
                await page.keyboard.press("End");
                await page.untilText(".player", MARKUP);
                await page.keyboard.press("e");
                await page.waitForSelector(".is-live");
            },
        );

        visit("a lesson without it is still answered", "plain.html", "#1", async (page) => {
            await answer(page);
            assert.equal(await page.$("canvas, .explore:not([hidden])"), null);
        });

        visit("a run opens as it was exported, and steps both ways", "run.html", "#at=20", async (page) => {
            await page.untilTitle("第 20 步");
            assert.equal(await page.text(".views [aria-pressed=true]"), "堆");
            await page.keyboard.press("ArrowRight");
            await page.untilTitle("第 21 步");
            await page.keyboard.press("ArrowLeft");
            await page.keyboard.press("ArrowLeft");
            await page.untilTitle("第 19 步");
        });
    });
}

test("without scripts a lesson is a document, with its answer folded away", async () => {
    const browser = await launch("chromium");
    const page = await openPage(browser);
    await page.setJavaScriptEnabled(false);
    await page.goto(pathToFileURL(fileNamed("lesson.html")).href);
    const shown = (selector) => page.$$eval(selector, (all) => all.filter((each) => each.checkVisibility()).length);
    const before = [await shown("section"), await shown("nav, .answer p")];
    await page.click(".asked");
    const opened = await shown(".answer p");
    await browser.close();
    assert.deepEqual([...before, opened], [4, 0, 1]);
});
