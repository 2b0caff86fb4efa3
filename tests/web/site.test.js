/* What a student does, in each browser: write, mend, step, share, and come back offline. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { jvmscope, launch, linkTo, mainClass, openPage, serve, temporaryFolder } from "./browser.js";

const FLAGS = "-Xmn2k -Xmx8k";
const GARBAGE = [
    "public class Main {",
    "public static void main(String[] args) {",
    'System.out.println("begun");',
    "for (int i = 0; i < 50; i++) {",
    "int[] box = new int[size];",
    "}}}",
].join("\n");

/** What the desktop says of the same program at a point. */
function stateOnDesktop(source, ...options) {
    const file = path.join(temporaryFolder(), "Main.java");
    fs.writeFileSync(file, source);
    return JSON.parse(jvmscope("state", ...options, file));
}

function decode(file) {
    const options = "-v error -count_frames -show_entries stream=width,nb_read_frames -of json".split(" ");
    const [stream] = JSON.parse(execFileSync("ffprobe", [...options, file])).streams;
    return { width: stream.width, moves: stream.nb_read_frames > 3 };
}

async function savedFile(browser, page, ending) {
    for (;;) {
        const name = fs.readdirSync(browser.downloads).find((name) => name.endsWith(ending));
        const file = name && path.join(browser.downloads, name);
        const isWhole =
            file &&
            fs.statSync(file).size > 0 &&
            !fs.readdirSync(browser.downloads).some((other) => other.endsWith(".part"));
        if (isWhole) return file;
        assert.doesNotMatch(await page.text(".details [role=status]"), /cannot/);
        await new Promise((resolve) => setTimeout(resolve, 100));
    }
}

for (const name of (process.env.BROWSERS ?? "chromium firefox").split(" ")) {
    describe(name, { timeout: 900_000 }, () => {
        let browser, site, page;

        before(async () => {
            [browser, site] = await Promise.all([launch(name), serve()]);
            page = await openPage(browser, site.url);
        });

        after(async () => {
            await browser.close();
            site.close();
            assert.deepEqual(page.errors, []);
        });

        test("a program is typed, mended, stepped to a collection, and shared at that step", async () => {
            await page.press("Write a program");
            await page.locator(".cm-content").click();
            await page.keyboard.down("Control");
            await page.keyboard.press("a");
            await page.keyboard.up("Control");
            await page.keyboard.type(GARBAGE);
            await page.type(".options input", FLAGS);
            await page.press("Run");
            await page.untilText("#problems", "cannot find symbol");
            assert.match(await page.text(".problem"), /^Main.java:5 /);
            assert.equal(await page.text(".cm-lintRange-error"), "size");

            for (let i = 0; i < "size".length; i++) await page.keyboard.press("Delete"); // the caret is at the error
            await page.keyboard.type("20");
            await page.press("Run");
            await page.untilTitle("step 0");
            for (let i = 0; i < 9; i++) await page.press("Step");
            await page.untilTitle("step 9 ");
            await page.press("Back");
            await page.untilTitle("step 8 ");
            const mended = GARBAGE.replace("size", "20");
            assert.equal(
                await page.text("#explanation"),
                stateOnDesktop(mended, "--at", "8", ...FLAGS.split(" ")).explanation,
            );

            const collection = stateOnDesktop(mended, "--at", "gc:0", ...FLAGS.split(" "));
            await page.press("Next GC");
            await page.press("Heap");
            await page.untilTitle(`step ${collection.step} `);
            await page.findPainted("Stop the world");
            assert.equal(await page.text("#console"), "begun\n");
            await page.press("Share");
            const link = await page.$eval("#link", (field) => field.value);
            await page.keyboard.press("Escape");

            const stranger = await browser.createBrowserContext();
            const other = await openPage(stranger, link);
            await other.untilTitle(`step ${collection.step} `);
            await other.findPainted("GC roots");
            assert.equal(await other.text("#explanation"), collection.explanation);
            await stranger.close();
        });

        test("Back leads to the editor, and Forward to the same step", async () => {
            const title = await page.title();
            await page.evaluate(() => history.back());
            await page.untilText(".cm-content", "new int[20]");
            await page.evaluate(() => history.forward());
            await page.untilTitle(title);
        });

        test("a still, a film and a recording are saved, and the recording opens", async () => {
            await page.setViewport({ width: 800, height: 600 });
            for (const [format, start] of [
                ["PNG", "\x89PNG"],
                ["SVG", "<?xml"],
                ["GIF", "GIF89a"],
                ["WebM", "\x1aE\xdf\xa3"],
            ]) {
                await page.press("Record");
                await page.press(format);
                const isFilm = format === "GIF" || format === "WebM";
                if (isFilm) {
                    await page.control("Stop");
                    await page.press("Step");
                    await page.press("Stop");
                }
                const file = await savedFile(browser, page, `.${format.toLowerCase()}`);
                assert.equal(fs.readFileSync(file, "latin1").slice(0, start.length), start);
                if (format !== "SVG") assert.deepEqual(decode(file), { width: 800, moves: isFilm });
            }
            await page.press("Record");
            await page.press("JVMS");
            const recording = await savedFile(browser, page, ".jvms");
            const expected = JSON.parse(jvmscope("state", "--at", "1", recording));

            await page.press("jvmscope");
            await (await page.waitForSelector("input[type=file]")).uploadFile(recording);
            await page.press("Step");
            await page.untilTitle("step 1 ");
            assert.equal(await page.text("#explanation"), expected.explanation);
        });

        test("after one visit, a program that needs more of the JDK runs offline", async () => {
            await page.until(async () => (await caches.match(".kept?jdk/")) !== undefined);
            site.close();
            const source = mainClass(
                'System.out.println(java.sql.Date.valueOf("2001-02-03").toLocalDate().getDayOfWeek());',
            );
            await page.goto("about:blank");
            await page.goto(site.url + linkTo(source, "&at=end"));
            await page.untilText("#console", "SATURDAY");
        });
    });
}
