/* Drives Chromium and Firefox, and serves them the site as a plain file host would: under a sub-path, with no headers. */
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import { serveFolder } from "../../make/site/serve.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = path.resolve(ROOT, process.env.BUILD ?? "build");
export const SITE = path.join(BUILD, "web");
export const DESKTOP = { width: 1440, height: 860 };
export const PHONE = { width: 390, height: 844, deviceScaleFactor: 2, hasTouch: true };

const PATIENCE = Number(process.env.PATIENCE ?? 120) * 1000; // no test is timed
const ENGLISH = { ...process.env, LANG: "C.UTF-8", LC_ALL: "C.UTF-8", LANGUAGE: "" };

function findProgram(...names) {
    const places = names.flatMap((name) => process.env.PATH.split(":").map((folder) => path.join(folder, name)));
    const found = places.find((place) => fs.existsSync(place));
    if (!found) throw new Error(`${names[0]} is not installed: scripts/install-packages test-web`);
    return found;
}

/** A folder that goes when the process ends. */
export function temporaryFolder() {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "jvmscope-"));
    process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
    return folder;
}

/** Gives puppeteer's Browser, whose `downloads` is the folder that saved files go to. Neither looks up another host. */
export async function launch(name) {
    const downloads = temporaryFolder();
    const chromium = () => ({
        executablePath: findProgram("chromium", "chromium-browser"),
        downloadBehavior: { policy: "allow", downloadPath: downloads },
        args: [
            "--disable-gpu",
            "--disable-quic",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
            "--blink-settings=primaryPointerType=4,availablePointerTypes=4,primaryHoverType=2,availableHoverTypes=2", // a mouse
            ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // it does not start as root otherwise
        ],
    });
    const firefox = () => ({
        browser: "firefox",
        executablePath: findProgram("firefox-esr", "firefox"),
        extraPrefsFirefox: {
            "browser.download.folderList": 2,
            "browser.download.dir": downloads,
            "browser.download.alwaysOpenPanel": false,
            "network.dns.disabled": true,
        },
    });
    const options = { ...{ chromium, firefox }[name](), env: ENGLISH, defaultViewport: DESKTOP, timeout: 4 * PATIENCE };
    return Object.assign(await puppeteer.launch(options), { downloads });
}

/** Gives {url, fetched, close}. `fetched` lists the {name, size} of each file that has been served. */
export async function serve(folder = SITE) {
    const fetched = [];
    const prefix = "/a course/jvm/";
    const server = await serveFolder(folder, { prefix, onFile: (name, size) => fetched.push({ name, size }) });
    const close = () => {
        server.close();
        server.closeAllConnections();
    };
    return { url: `http://127.0.0.1:${server.address().port}${encodeURI(prefix)}`, fetched, close };
}

/** Keeps the text of the latest picture, and counts the pictures. It runs in the page. */
function watchPainting() {
    const { fillText, reset } = CanvasRenderingContext2D.prototype;
    Object.assign(window, { painted: [], paintCount: 0 });
    CanvasRenderingContext2D.prototype.reset = function () {
        window.painted = [];
        window.paintCount++;
        reset.call(this);
    };
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y, width) {
        window.painted.push({ text, x, y, width, font: this.font });
        fillText.call(this, text, x, y, width);
    };
}

/** A page of a browser or a context, with helpers that do as a user does. Its `errors` are those that nothing caught. */
export async function openPage(browser, url, viewport) {
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE);
    page.errors = [];
    page.on("pageerror", (error) => page.errors.push(error.message));
    page.on(
        "console",
        (message) => /Content.Security.Policy/i.test(message.text()) && page.errors.push(message.text()),
    );
    if (viewport) await page.setViewport(viewport);

    page.until = (condition, ...values) =>
        page.waitForFunction(condition, { polling: 50 }, ...values).catch(async (cause) => {
            const shown = await page.evaluate(() => [
                location.hash.slice(-80),
                document.title,
                document.body.innerText.slice(0, 400),
            ]);
            throw new Error(
                `Waited in vain for ${values.length ? values : condition}. The page has ${JSON.stringify([...shown, ...page.errors])}`,
                { cause },
            );
        });
    page.text = (selector) => page.$eval(selector, (element) => element.textContent);
    page.untilText = (selector, part) =>
        page.until((selector, part) => document.querySelector(selector)?.textContent.includes(part), selector, part);
    page.untilTitle = (part) => page.until((part) => document.title.includes(part), part);

    /** The button or link on show that has this name, or else whose name begins so. */
    page.control = (name) =>
        page.until((name) => {
            const all = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button, a")];
            const shown = all.filter((control) => control.checkVisibility());
            const nameOf = (control) => control.ariaLabel ?? control.textContent;
            return (
                shown.find((control) => nameOf(control) === name) ??
                shown.find((control) => nameOf(control).startsWith(name))
            );
        }, name);
    page.press = async (name) => (await page.control(name)).click();

    /** Waits for text in the picture, and gives its middle in the viewport. */
    page.findPainted = async (part) => {
        const place = await page.until((part) => {
            const found =
                window.painted.find(({ text }) => text === part) ??
                window.painted.find(({ text }) => text.includes(part));
            const box = document.querySelector("canvas")?.getBoundingClientRect();
            const scale = devicePixelRatio;
            return found && box && { x: box.x + (found.x + found.width / 2) / scale, y: box.y + found.y / scale - 4 };
        }, part);
        return place.jsonValue();
    };

    await page.evaluateOnNewDocument(watchPainting);
    if (url) await page.goto(url);
    return page;
}

/** Runs the desktop's jvmscope, and gives what it prints. */
export const jvmscope = (...words) =>
    execFileSync(path.join(BUILD, "jvmscope"), words, { cwd: ROOT, encoding: "utf8", env: ENGLISH });

export const mainClass = (statements) =>
    `public class Main {\n    public static void main(String[] args) throws Exception {\n${statements}\n    }\n}\n`;

/** The fragment of an address that opens a program. */
export const linkTo = (source, more = "") => `#java=${encodeURIComponent(source)}${more}`;
