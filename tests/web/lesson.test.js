/* Lessons on the site, as a student meets them. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { launch, openPage, PHONE, ROOT, serve, SITE } from "./browser.js";

const COURSE = JSON.parse(fs.readFileSync(path.join(ROOT, "assets/course.json"), "utf8"));
const MOST_BYTES = 3e6;

const untilLive = (page) => page.waitForSelector(".shown:not(.on-the-way) .is-live canvas");
const untilStop = (page, number) => page.waitForSelector(`section.shown[id="${number}"]`);
const wordsOf = (page) => page.$eval(".shown .words", (words) => words.innerText);
const pixelsOf = (page) => page.$eval(".is-live canvas", (canvas) => canvas.toDataURL());
const untilRepainted = (page, pixels) =>
    page.until((old) => document.querySelector(".is-live canvas").toDataURL() !== old, pixels);

/** In pixels of the screen, the size of the smallest and of the median text in the document's picture. */
const textSizes = (page) =>
    page.$$eval(".shown .chosen text", (texts) => {
        const sizes = texts.map((text) => text.getAttribute("font-size") * text.getScreenCTM().a * devicePixelRatio);
        sizes.sort((a, b) => a - b);
        return { least: sizes[0], median: sizes[sizes.length >> 1] };
    });

for (const name of ["chromium", "firefox"]) {
    describe(`lessons in ${name}`, () => {
        let browser, site;
        before(async () => ([browser, site] = await Promise.all([launch(name), serve()])));
        after(() => Promise.all([browser.close(), site.close()]));

        const visit = (title, fragment, steps, { viewport, only = name } = {}) =>
            only === name &&
            test(title, async () => {
                const page = await openPage(browser, `${site.url}#${fragment}`, viewport);
                await steps(page);
                assert.deepEqual(page.errors, []);
                await page.evaluate(() => localStorage.clear());
                await page.close();
            });

        visit("the shorter course leads from lesson to lesson, and back to its list", "", async (page) => {
            await page.press("A first programming course");
            await page.click(".chapter li:nth-child(3) a");
            await page.untilTitle("A linked list");
            await page.keyboard.press("End");
            await page.press("Next lesson: A map of the JVM");
            await page.untilTitle("A map of the JVM");
            await page.keyboard.press("End");
            await page.press("All lessons");
            await page.untilText(".courses [aria-pressed=true]", "A first programming course");
        });

        visit(
            "a slide of text leads into the program, which answers it later",
            "lesson=passing-by-value&stop=1",
            async (page) => {
                await untilStop(page, 1);
                await page.press("swap");
                assert.doesNotMatch(await wordsOf(page), /Not right/);
                await page.keyboard.press("PageDown");
                await untilLive(page);
                await page.keyboard.press("End");
                await page.keyboard.press("PageUp");
                await untilLive(page);
                assert.match(await wordsOf(page), /Whose\?\s+Answer fill You said: swap ✗ It exchanges/);
            },
        );

        visit(
            "a question is answered, marked and repeated; Back and Forward work",
            "lesson=dispatch&stop=3",
            async (page) => {
                await untilLive(page);
                assert.deepEqual(
                    site.fetched.filter((file) => file.name.includes("jdk/") && file.size > 1e5),
                    [],
                );
                await page.press("Animal.speak");
                assert.match(await wordsOf(page), /Not right/);
                await page.press("Dog.speak");
                assert.match(await wordsOf(page), /✓ Right/);
                await page.press("Show the answer");
                await untilStop(page, 4);
                await untilLive(page);
                assert.match(
                    await wordsOf(page),
                    /Which method will get a frame\?\s+Answer Dog.speak You said: Dog.speak ✓/,
                );
                assert.match(await page.text("[role=status].announcement"), /A subclass starts/);
                await page.evaluate(() => history.back());
                await untilStop(page, 3);
                await page.evaluate(() => history.forward());
                await untilStop(page, 4);
                assert.equal(await page.evaluate(() => location.hash), "#lesson=dispatch&stop=4");
                await page.press("中文");
                await page.untilText(".shown .caption", "虚方法表");
            },
        );

        visit(
            "a typed answer counts however it is spelled, and the way to it is played",
            "lesson=young-collection&stop=4",
            async (page) => {
                await untilLive(page);
                await page.type(".shown input", "13 1 2,11 and #12\n");
                assert.match(await wordsOf(page), /✓ Right/);
                await page.keyboard.press("ArrowLeft"); // which moves the caret
                await page.keyboard.press("PageDown");
                await page.waitForSelector('[id="5"].on-the-way');
                assert.ok(await page.evaluate(() => document.activeElement.matches("section.shown")));
                await page.keyboard.press("PageDown");
                await untilLive(page);
                assert.equal(await page.text("#count"), "5 / 8");
            },
        );

        visit("Space presses the focused button, and the last slide leads on", "lesson=calls&stop=2", async (page) => {
            await (await page.control("Go to the stop before")).focus();
            await page.keyboard.press(" ");
            await untilStop(page, 1);
            await page.focus("nav .next");
            await page.keyboard.press("End");
            await page.keyboard.press(" ");
            await untilStop(page, 8);
            assert.ok(await page.evaluate(() => document.activeElement.matches("nav .next")));
            await page.press("Next lesson");
            await page.untilText(".shown h1", "Which method runs?");
            assert.ok(await page.evaluate(() => document.activeElement.matches("section.shown")));
        });

        visit("the program is explored from a stop, in both directions", "lesson=race&stop=3", async (page) => {
            await page.press("Explore");
            await page.untilTitle("step 29");
            await page.keyboard.press("ArrowRight");
            await page.untilTitle("step 30");
            await page.keyboard.press("Home");
            await page.untilTitle("step 0");
            await page.press("Back to the lesson");
            await untilStop(page, 3);
            await untilLive(page);
        });

        visit(
            "a stop's picture moves before the recordings of later stops are fetched",
            "lesson=why-g1&stop=1",
            async (page) => {
                await untilLive(page);
                const names = await page.evaluate(() =>
                    performance.getEntriesByType("resource").map(({ name }) => name),
                );
                const countIn = (list) => list.filter((name) => name.endsWith(".jvms")).length;
                assert.ok(countIn(names) < countIn(fs.readdirSync(path.join(SITE, "lessons/why-g1"))), String(names));
            },
            { only: "chromium" },
        );

        visit("a pane scrolls", "lesson=dispatch&stop=1", async (page) => {
            await untilLive(page);
            await page.mouse.move(300, 300);
            const pixels = await pixelsOf(page);
            await page.mouse.wheel({ deltaY: 400 });
            await untilRepainted(page, pixels);
        });

        visit("a link cannot lead out of the lessons", "lesson=..%2F<img>", async (page) => {
            await page.untilText("[role=alert]", "There is no lesson of that name");
        });

        const chromium = { only: "chromium" };

        visit(
            "a phone shows one legible panel, and swipes",
            "lesson=map&stop=5&lang=zh",
            async (page) => {
                await untilLive(page);
                for (const tab of await page.$$(".shown .tabs button:not(.all)")) {
                    await tab.tap();
                    assert.equal((await page.$$(".shown .chosen")).length, 1);
                    assert.ok((await textSizes(page)).least >= 10 * PHONE.deviceScaleFactor);
                }
                assert.ok(await page.$eval(".lesson main", (main) => main.scrollWidth <= innerWidth));
                await page.touchscreen.touchStart(300, 200);
                await page.touchscreen.touchMove(100, 205);
                await page.touchscreen.touchEnd();
                await untilStop(page, 6);
            },
            { ...chromium, viewport: PHONE },
        );

        visit(
            "each step of the browser's zoom enlarges the picture",
            "lesson=calls&stop=3",
            async (page) => {
                await untilStop(page, 3);
                let before = 0;
                for (const zoom of [1, 1.25, 1.5, 2, 3]) {
                    await page.setViewport({ width: 1920 / zoom, height: 960 / zoom, deviceScaleFactor: zoom });
                    await page.evaluate(
                        () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
                    );
                    const { median } = await textSizes(page);
                    assert.ok(median > before * 1.05, `${median} at ${zoom}, after ${before}`);
                    before = median;
                }
            },
            { ...chromium, viewport: { width: 1920, height: 960 } },
        );

        visit(
            "preferences are followed, and paper gets every slide and no controls",
            "lesson=recursion&stop=1",
            async (page) => {
                const ground = () => page.$eval(".shown .whole g rect", (rect) => getComputedStyle(rect).fill);
                await untilLive(page);
                const light = await ground();
                await page.emulateMediaFeatures([
                    { name: "prefers-color-scheme", value: "dark" },
                    { name: "prefers-reduced-motion", value: "reduce" },
                ]);
                await page.waitForSelector("[data-theme=dark]");
                assert.notEqual(await ground(), light);
                await page.keyboard.press("ArrowRight");
                assert.ok(await page.$('[id="2"].shown:not(.on-the-way)'));

                await page.emulateMediaType("print");
                const counts = (selector) =>
                    page.$$eval(selector, (all) => [
                        all.filter((each) => each.checkVisibility({ visibilityProperty: true })).length,
                        all.length,
                    ]);
                assert.equal(await ground(), light);
                assert.equal(...(await counts("section, .whole > svg, .answer p")));
                assert.equal((await counts("nav, a, input, canvas, button:not(.choice)"))[0], 0);
            },
            chromium,
        );

        visit(
            "every lesson comes to life at its last stop, within its budget",
            "",
            async (page) => {
                const sizeOf = (...parts) => fs.statSync(path.join(SITE, ...parts)).size;
                const player = sizeOf("worker.js") + sizeOf("jvmscope.bin");
                for (const lesson of COURSE) {
                    const pack = JSON.parse(fs.readFileSync(path.join(SITE, "lessons", lesson, "pack.json"), "utf8"));
                    await page.evaluate((hash) => (location.hash = hash), `lesson=${lesson}&stop=${pack.stops.length}`);
                    await page.untilTitle(pack.title.en);
                    await untilLive(page);
                    assert.ok(sizeOf("lessons", lesson, "zh.bin") + player < MOST_BYTES, lesson);
                }
            },
            chromium,
        );
    });
}
