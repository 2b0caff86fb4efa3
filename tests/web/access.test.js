/* It is a good web page: on a phone, zoomed, by keyboard, read aloud, in Chinese, in the dark and on paper. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, beforeEach, test } from "node:test";
import { DESKTOP, PHONE, ROOT, SITE, jvmscope, launch, openPage, serve, temporaryFolder } from "./browser.js";

let browser, site, page;

/** A recording needs no compiling. */
before(async () => {
    const folder = temporaryFolder();
    for (const name of fs.readdirSync(SITE))
        if (name !== "offline.js") fs.symlinkSync(path.join(SITE, name), path.join(folder, name));
    jvmscope(
        "record",
        "-o",
        path.join(folder, "run.jvms"),
        "-Xmn1280",
        "-Xmx4k",
        path.join(ROOT, "classes/Frames.java"),
    );
    [browser, site] = await Promise.all([launch("chromium"), serve(folder)]);
    page = await openPage(browser, site.url);
});

beforeEach(() => page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]));

after(async () => {
    await browser.close();
    site.close();
});

async function open(viewport, more = "") {
    await page.goto(`${site.url}#`);
    await page.setViewport(viewport);
    await page.waitForSelector(".home");
    await page.goto(`${site.url}#recording=run.jvms&at=56${more}`);
    await page.untilText("#explanation", "30");
    await page.findPainted("compute");
}

const painted = () => page.evaluate(() => window.painted);
const sizeOf = ({ font }) => Number(font.match(/([\d.]+)px/)[1]);
const untilUnpainted = (part) => page.until((part) => !window.painted.some(({ text }) => text.includes(part)), part);

test("a recording needs nothing of the JDK, and has every view", async () => {
    await open(DESKTOP);
    const titles = {
        Bytecode: "Constant pool",
        Heap: "GC roots",
        Classes: "Class loaders",
        Threads: "Time slices",
        Overview: "Metaspace",
    };
    for (const [view, title] of Object.entries(titles)) {
        await page.press(view);
        await page.findPainted(title);
    }
    assert.deepEqual(
        site.fetched.filter(({ name }) => name.startsWith("jdk/")),
        [],
    );
});

test("the mouse gets help, asks why, sets a breakpoint and drags the timeline", async () => {
    await open(DESKTOP);
    const heap = await page.findPainted("Eden");
    await page.mouse.move(heap.x, heap.y);
    await page.findPainted("born");
    const object = await page.findPainted("String[0]");
    await page.mouse.click(object.x, object.y);
    await page.control("Enlarge: Object");

    const line = await page.findPainted("9");
    await page.mouse.click(line.x, line.y);
    await page.keyboard.press("c");
    await page.untilText("#outline", "Line 9:");

    const timeline = await page.findPainted("Timeline");
    await page.mouse.move(timeline.x + 400, timeline.y + 29);
    await page.mouse.down();
    await page.mouse.move(0, timeline.y + 29);
    await page.mouse.up();
    await page.untilTitle("step 0 ");
});

test("the wheel and the scroll bar move the source", { timeout: 240_000 }, async () => {
    await open(DESKTOP);
    const title = await page.findPainted("Source");
    await page.mouse.move(title.x + 100, title.y + 100);
    const showsTop = () => window.painted.some(({ text, x }) => text === "666" && x < 300); // not the field's value
    assert.equal(await page.evaluate(showsTop), false);
    while (!(await page.evaluate(showsTop))) await page.mouse.wheel({ deltaY: -200 });
    const bar = (await painted()).find(({ text }) => text === "Thread main").x - 28; // at the edge of the panel before
    await page.mouse.move(bar, title.y + 40);
    await page.mouse.down();
    await page.mouse.move(bar, title.y + 600);
    await page.mouse.up();
    await page.findPainted("// Each call");
});

test("Space presses the button that has the focus, which stays there at the end", async () => {
    await open(DESKTOP);
    await (await page.control("Back")).focus();
    await page.keyboard.press("Space");
    await page.untilTitle("step 55 ");
    await (await page.control("End")).focus();
    await page.keyboard.press("Enter");
    await page.untilTitle("ended");
    assert.deepEqual(
        await page.evaluate(() => [document.activeElement.textContent, document.activeElement.ariaDisabled]),
        ["End", "true"],
    );
    await (await page.control("Live objects")).focus();
    await page.keyboard.press("Space");
    await page.control("Enlarge: Live");
    assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Live objects");
});

test("a screen reader has the sentence, the frames and the objects, and every button has a name", async () => {
    await open(DESKTOP);
    const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];
    const nodes = flatten(await page.accessibility.snapshot());
    const spoken = nodes.map(({ name }) => name).join("\n");
    assert.match(
        spoken,
        /pushes 30[^]*Line 8: int c[^]*Frames.compute\(\)[^]*b = 2[^]*#4 User, which is garbage[^]*num = 999/,
    );
    assert.deepEqual(
        nodes.filter(({ role, name }) => role === "button" && !name),
        [],
    );
    assert.equal(await page.$eval("#explanation", (element) => element.closest("[aria-live]").ariaLive), "polite");
});

test("the browser's zoom enlarges the picture", async () => {
    const sizes = [];
    for (const zoom of [1, 1.25, 2]) {
        await open({ width: 1600 / zoom, height: 900 / zoom, deviceScaleFactor: zoom });
        await page.until(
            (zoom) =>
                Math.abs(document.querySelector("canvas").width - document.querySelector(".stage").clientWidth * zoom) <
                2,
            zoom,
        );
        sizes.push(sizeOf((await painted()).find(({ text }) => text === "Source")));
    }
    assert.deepEqual(
        sizes.map((size) => (size / sizes[0]).toFixed(2)),
        ["1.00", "1.25", "2.00"],
    );
});

test("less motion, the dark and Chinese are honoured", async () => {
    async function picturesOfStep() {
        await open(DESKTOP);
        const count = await page.evaluate(() => window.paintCount);
        await page.keyboard.press("ArrowRight");
        await page.untilTitle("step 57 ");
        await page.until(() => !window.painted.some(({ text }) => text.includes("3 × 10")));
        return (await page.evaluate(() => window.paintCount)) - count;
    }
    const still = await picturesOfStep();
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
    assert.ok(still <= 3 && (await picturesOfStep()) > still, `${still} pictures`);
    const corner = await page.$eval("canvas", (canvas) => [...canvas.getContext("2d").getImageData(2, 2, 1, 1).data]);
    assert.equal(
        await page.$eval("html", (root) => getComputedStyle(root).backgroundColor),
        `rgb(${corner.slice(0, 3).join(", ")})`,
    );
    assert.ok(corner[0] < 64);

    await page.goto(`${site.url}#recording=run.jvms&lang=zh`);
    await page.findPainted("操作数栈");
    await page.control("分享");
    await page.untilText("#outline", "静态字段");
    await page.press("更多");
    await page.press("English");
    await page.findPainted("Operand stack");
    await page.control("Share");
});

test("paper gets the picture, and no controls", async () => {
    await open(DESKTOP);
    await page.emulateMediaType("print");
    const shown = await page.$$eval("button, a, select, input, canvas", (all) =>
        all.filter((one) => one.checkVisibility()).map((one) => one.tagName),
    );
    await page.emulateMediaType("screen");
    assert.deepEqual(shown, ["CANVAS"]);
});

test("a phone shows one legible panel at a time, and takes taps and drags", async () => {
    await open(PHONE);
    await untilUnpainted("Program counter");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
    const from = await page.findPainted("compute");
    await page.touchscreen.touchStart(from.x, from.y);
    for (const distance of [20, 100, 300]) await page.touchscreen.touchMove(from.x, from.y + distance);
    await page.touchscreen.touchEnd();
    await page.findPainted("666");

    for (const title of ["Bytecode", "Thread main", "Metaspace", "Heap"]) {
        await (await page.control(title)).tap();
        await page.findPainted(title);
        assert.deepEqual(
            (await painted()).filter((text) => sizeOf(text) / PHONE.deviceScaleFactor < 11),
            [],
        );
    }
    const eden = await page.findPainted("Eden");
    await page.touchscreen.tap(eden.x, eden.y);
    await page.findPainted("born");
    await (await page.control("Step")).tap();
    await page.untilText(".sentence", "istore_3");
    assert.deepEqual(
        page.errors.filter((error) => !error.includes("offline.js")),
        [],
    );
});
