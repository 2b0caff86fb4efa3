// Usage: node run_in_browser.js CLASSES WORD...
//
// Runs a command line in a new worker of headless Chromium, in a folder that holds the class files of CLASSES.
// Prints the seconds from the worker's start to the program's end, and then what the program has printed.
/* global importScripts */
import fs from "node:fs";
import path from "node:path";

import { launch, serve } from "../../tests/web/browser.js";

/** The worker's whole script. */
function work() {
    self.onunhandledrejection = ({ reason }) => reportError(reason);
    self.onmessage = async ({ data: { site, files, words } }) => {
        importScripts(`${site}jvmscope.js`);
        const lines = [];
        const print = (line) => lines.push(line);
        const code = await fetch(`${site}jvmscope.bin`);
        const module = await loadJvmscope({
            code,
            jdkUrl: `${site}jdk/`,
            module: { print },
        });
        for (const [name, bytes] of files) module.FS.writeFile(name, new Uint8Array(bytes));
        const status = module.callMain(words);
        self.postMessage({ status, lines, seconds: performance.now() / 1000 });
    };
}

/** This runs in the page. */
function startWorker(script, job) {
    const worker = new Worker(URL.createObjectURL(new Blob([script])));
    worker.postMessage(job);
    return new Promise((resolve, reject) => {
        worker.onmessage = (event) => resolve(event.data);
        worker.onerror = (event) => reject(new Error(event.message));
    });
}

const [classes, ...words] = process.argv.slice(2);
const files = fs.readdirSync(classes).map((name) => [name, [...fs.readFileSync(path.join(classes, name))]]);
const [browser, server] = await Promise.all([launch("chromium"), serve()]);
try {
    const page = await browser.newPage();
    await page.goto(`${server.url}licences/README.txt`); // any page of that origin that does nothing
    const { status, lines, seconds } = await page.evaluate(startWorker, `(${work})()`, {
        site: server.url,
        files,
        words,
    });
    console.log([seconds, ...lines].join("\n"));
    process.exitCode = status;
} finally {
    await browser.close();
    server.close();
}
