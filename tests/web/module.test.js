/* What the module must do in each browser's worker, beyond what tests/wasm.py shows under node. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { ROOT, launch, openPage, serve } from "./browser.js";

const fragmentOf = (source, more) => `#java=${encodeURIComponent(source)}${more}`;

for (const name of ["chromium", "firefox"]) {
    describe(name, () => {
        let browser, site, page;

        before(async () => {
            [browser, site] = await Promise.all([launch(name), serve()]);
            page = await openPage(browser, site.url);
        });

        after(async () => {
            await browser.close();
            site.close();
        });

        const open = (fragment) => page.evaluate((fragment) => void (location.hash = fragment), fragment);

        test("a compilation that never ends gives way to the next", async () => {
            const doubling = "try { f(); } finally { ".repeat(40) + "}".repeat(40); // javac copies each finally block
            await open(fragmentOf(`class Slow { static void f() { ${doubling} } }`, ""));
            while (!site.fetched.some(({ name }) => name.endsWith("start.zst"))) await setTimeout(50);
            await setTimeout(2000); // for javac to get going
            await open(
                fragmentOf(
                    'class Main { public static void main(String[] args) { System.out.println("next"); } }',
                    "&at=end",
                ),
            );
            await page.untilText("#console", "next\n");
        });

        test("recursion through natives ends before the worker's stack", async () => {
            const source = fs.readFileSync(path.join(ROOT, "tests/samples/ThroughNatives.java"), "utf8");
            await open(
                fragmentOf(
                    source,
                    `&at=end&flags=${encodeURIComponent("-Dsun.reflect.inflationThreshold=2147483647")}`,
                ),
            );
            await page.untilText("#console", "verifier");
            assert.equal((await page.text("#console")).match(/StackOverflowError/g).length, 5);
        });
    });
}
