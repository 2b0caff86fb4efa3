// Usage: node site_speed.js lesson NAME | hello | play DEMO...
//
// Visits the site in headless Chromium with nothing cached, from a file host on the loopback. Prints JSON.
import { launch, mainClass, openPage, serve } from "../../tests/web/browser.js";

const PLAYING_TIME = 3000; // milliseconds
const STEPPING_PERIOD = 250; // half of a step's motion, so the picture never rests

const [browser, site] = await Promise.all([launch("chromium"), serve()]);
const page = await openPage(browser);
const bytes = () => site.fetched.reduce((sum, { size }) => sum + size, 0);

/** The seconds from the start of the navigation until the condition holds. */
const secondsUntil = async (condition) =>
    (await (await page.until(`(${condition})() && performance.now()`)).jsonValue()) / 1000;

const showsFirstStep = () => document.title.includes("step 0") && window.painted.some(({ text }) => text === "Source");

async function lesson(name) {
    await page.goto(`${site.url}#lesson=${name}&stop=1`, { waitUntil: "domcontentloaded" });
    const seconds = await secondsUntil(() => document.querySelector(".shown .chosen svg"));
    const first = { seconds, bytes: bytes() };
    return {
        first,
        live: { seconds: await secondsUntil(() => document.querySelector(".shown .is-live")), bytes: bytes() },
    };
}

/** The first time counts from opening the editor, as if the program were typed in no time. */
async function hello() {
    const source = mainClass('System.out.println("Hello, world");');
    await page.goto(`${site.url}#edit=copy&java=${encodeURIComponent(source)}`, { waitUntil: "domcontentloaded" });
    await page.untilText(".cm-content", "Hello");
    await page.press("Run");
    const first = { seconds: await secondsUntil(showsFirstStep), bytes: bytes() };

    await page.press("Edit");
    await page.untilText(".cm-content", "Hello");
    await page.keyboard.type("// edited\n");
    const start = await page.evaluate(() => ((window.painted = []), performance.now() / 1000));
    await page.press("Run");
    return { first, edited: { seconds: (await secondsUntil(showsFirstStep)) - start } };
}

/** This runs in the page. It presses a button now and then, and counts the pictures between two of the screen's frames. */
async function picturesPerSecond(selector, period, time) {
    const nextFrame = () => new Promise(requestAnimationFrame);
    const press = () => document.querySelector(selector).click();
    press();
    const timer = period && setInterval(press, period);
    await new Promise((resolve) => setTimeout(resolve, 300));
    const [start, count] = [await nextFrame(), window.paintCount];
    let end = start;
    while (end - start < time && !document.title.includes("ended")) end = await nextFrame();
    clearInterval(timer);
    return (1000 * (window.paintCount - count)) / (end - start);
}

async function play(...demos) {
    const rates = {};
    await page.setViewport({ width: 1600, height: 900 });
    for (const demo of demos) {
        await page.goto(`${site.url}#demo=${demo}`);
        await page.untilTitle(`${demo}.java - step 0`);
        await page.until(async () => (await caches.match(".kept?jdk/")) !== undefined); // or that would go on meanwhile
        rates[demo] = await page.evaluate(picturesPerSecond, ".transport .step", STEPPING_PERIOD, PLAYING_TIME);
    }
    await page.keyboard.type("++++++"); // 250 steps a second, so each picture is of another step
    return { moving: rates, racing: await page.evaluate(picturesPerSecond, ".transport .play", 0, PLAYING_TIME) };
}

try {
    const [name, ...words] = process.argv.slice(2);
    console.log(JSON.stringify(await { lesson, hello, play }[name](...words)));
} finally {
    await browser.close();
    site.close();
}
