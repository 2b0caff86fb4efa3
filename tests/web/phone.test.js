/* What lies beyond stepping can be reached with a finger and real buttons, and read as text. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";
import { PHONE, ROOT, jvmscope, launch, linkTo, openPage, serve, temporaryFolder } from "./browser.js";

let browser, site, page;

before(async () => {
    [browser, site] = await Promise.all([launch("chromium"), serve()]);
    page = await openPage(browser, undefined, PHONE);
    await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
});

afterEach(() => assert.deepEqual(page.errors, []));

after(async () => {
    await browser.close();
    site.close();
});

async function open(name, flags, more) {
    const source = fs.readFileSync(path.join(ROOT, `classes/${name}.java`), "utf8");
    await page.goto(site.url + linkTo(source, `&flags=${encodeURIComponent(flags)}${more}`));
    await page.untilTitle(`${path.basename(name)}.java - step`);
}

async function drop(file) {
    await page.goto(`${site.url}#`);
    await (await page.waitForSelector(".home input[type=file]")).uploadFile(file);
}

/** As a screen reader does. A finger could miss a tab, since the row of them scrolls to the chosen one. */
const activate = async (name) => (await page.control(name)).evaluate((control) => control.click());

async function command(name) {
    await activate("More");
    await activate(name);
}

const untilRead = (part) => page.untilText("#picture", part);

test("a read's value is picked, and the outcomes and jstack are read", async () => {
    await open("Reordering", "--memory java", "&view=threads&at=33");
    await activate("What each thread sees");
    await untilRead("Pick what Bob reads");
    await (await page.control("1")).tap();
    await page.untilText("#explanation", "Bob sees 1");

    await command("List all that the threads can print");
    await untilRead("The search is complete");
    await page.findPainted("x is 0  ¦  y is 0");
    await activate("Close");

    await command("Count the live objects");
    await activate("jstack");
    await untilRead("java.lang.Thread.State: RUNNABLE");
});

test("two runs are shown in turn, and a link leads into a collection of the second", async () => {
    await open("lessons/Sessions", "-Xmx64k -Xmn8k", "&view=heap&versus=-XX:%2BUseG1GC&run=2&at=gc:0");
    await untilRead("regions of");
    await page.until(() => /[&#]at=\d+/.test(location.hash));
    const first = await page.text("#explanation");
    await activate("Step");
    await page.until((first) => document.querySelector("#explanation").textContent !== first, first);
    const sentence = await page.text("#explanation");
    await page.until(() => location.hash.includes(`at=${document.title.match(/step (\d+)/)[1]}`));
    await page.reload();
    await page.untilText("#explanation", sentence);

    await (await page.control("First run")).tap();
    await untilRead("Eden");
    await page.findPainted("card table");
    await activate("Comparison");
    await untilRead("Footprint");
});

test("machine code comes from a desktop's recording, and a live run says that it has none", async () => {
    const flags = "-Xmixed -XX:CompileThreshold=3";
    await open("Inlining", flags, "&view=compiler&at=120");
    await activate("Machine code");
    await untilRead("This run has no machine code");

    const recording = path.join(temporaryFolder(), "run.jvms");
    jvmscope("record", "-o", recording, ...flags.split(" "), "classes/Inlining.java");
    await drop(recording);
    await page.until(() => location.hash.includes("code="));
    await page.goto(`${page.url()}&view=compiler&at=120`);
    await page.untilTitle("step 120");
    await activate("Machine code");
    await untilRead("imul");
});

test("a heap dump is dropped, and its panels are read", async () => {
    const dump = path.join(temporaryFolder(), "heap.hprof");
    const script =
        "import sys, hprof; sys.stdout.buffer.write(hprof.dump_of([[1, 2], (None, None), (None, None)], [0]))";
    fs.writeFileSync(dump, execFileSync("python3", ["-B", "-c", script], { cwd: path.join(ROOT, "tests") }));
    await drop(dump);
    await page.untilText("#explanation", "Memory piles up");
    await untilRead("Dominator tree");
});
