/* What the site promises about a user's text, a stranger's link and an unruly program. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import zlib from "node:zlib";
import { ROOT, SITE, launch, linkTo, mainClass, openPage, serve, temporaryFolder } from "./browser.js";

let browser, site, page;
const requests = [];

before(async () => {
    [browser, site] = await Promise.all([launch("chromium"), serve()]);
    page = await openPage(browser, site.url);
    page.on("request", (request) => requests.push(request.url()));
});

after(async () => {
    await browser.close();
    site.close();
});

/** From the front page, so that nothing of the last test is on show. The worker, and javac in it, stay warm. */
async function open(fragment) {
    await page.goto(`${site.url}#`);
    await page.control("Write a program");
    await page.goto(site.url + fragment);
}

async function shareAndReopen() {
    await page.press("Share");
    await open(new URL(await page.$eval("#link", (field) => field.value)).hash);
}

/** Drops files, which are given as a name and bytes each. */
const drop = (files) =>
    page.evaluate(
        (files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        },
        Object.entries(files).map(([name, data]) => [name, [...Buffer.from(data)]]),
    );

test("text survives a reload, a crash of the tab, and someone else's link", async () => {
    const tab = await openPage(browser, `${site.url}#edit`);
    await tab.locator(".cm-content").click();
    await tab.keyboard.type("// mine");
    await tab.reload();
    await tab.untilText(".cm-content", "// mine");
    await tab.keyboard.type("// more");
    await page.until(() => Object.values(localStorage).join().includes("// more"));
    const crash = new Promise((resolve) => tab.once("error", resolve));
    (await tab.createCDPSession()).send("Page.crash").catch(() => {});
    await crash;
    await tab.close();

    await page.bringToFront();
    await open(linkTo(mainClass("// theirs")));
    await page.press("Edit");
    await page.untilText(".cm-content", "// theirs");
    await page.keyboard.type("// changed");
    await open("#");
    await page.until(() => document.querySelectorAll(".drafts a").length === 2);
    await page.click(".drafts li:last-child a");
    await page.untilText(".cm-content", "// more");
    assert.match(await page.text(".cm-content"), /\/\/ mine/);
});

test("text from a link or a program is never markup", async () => {
    const markup = "<b id=injected>x</b>";
    await open(linkTo(mainClass(`String s = "${markup}"; System.out.println(s);`), "&at=3"));
    await page.untilText("#outline", markup);
    await page.press("End");
    await page.untilText("#console", markup);
    assert.equal(await page.$("#injected"), null);
    for (const fragment of [linkTo(markup), `#demo=${markup}`, `#demo=Frames&view=${markup}`, `#recording=${markup}`]) {
        await open(fragment);
        await page.untilText("main", markup);
        assert.equal(await page.$("#injected"), null);
    }
});

test("a bad link gets a message that names the cause", async () => {
    const packed = (entries) => `#code=${zlib.deflateSync(JSON.stringify(entries)).toString("base64url")}`;
    for (const [fragment, message] of [
        [packed([{ name: "Main.java", text: mainClass("") }]).slice(0, -8), "cut short"],
        [packed([{ name: "../Main.java", text: "" }]), "damaged"],
        [packed([{ name: "Main.java", text: " ".repeat(9 << 20) }]), "damaged"],
        ["#recording=missing.jvms", "missing.jvms could not be fetched"],
        [`#recording=${site.url.replace("127.0.0.1", "localhost")}run.jvms`, "only a .jvms file on this site"],
        ["#local=gone", "Open the file again"],
        ["#demo=Frames&flags=-XX:+UseSerialGC%20-Xmxx", "-Xmxx"],
        ["#demo=Frames&flags=Xmx8m", "'Xmx8m' is not a flag"],
        ["#demo=Frames&at=nowhere!", "'nowhere!' is not a point"],
    ]) {
        await open(fragment);
        await page.untilText("main", message);
    }
});

test("typed input, its end, and a flag from the form go into the link", async () => {
    const echo =
        'var in = new java.util.Scanner(System.in); while (in.hasNextLine()) System.out.println("<" + in.nextLine() + ">");';
    await open(linkTo(mainClass(echo), "&flags=-Xmx8m"));
    await page.press("Flags…");
    await page.press("Maximum heap +");
    await page.press("Apply and restart");
    await page.until(() => /flags=-Xmx(?!8m)/.test(location.hash));
    await page.press("End");
    await page.until(() => document.activeElement.matches(".typing input"));
    await page.keyboard.type("张三x");
    await page.keyboard.press("Backspace");
    await page.keyboard.press("Enter");
    await page.untilText("#console", "<张三>");
    await page.press("End input");
    await page.untilTitle("ended");
    const flags = await page.text(".flags");
    await shareAndReopen();
    await page.untilTitle("ended");
    assert.deepEqual([await page.text("#console"), await page.text(".flags")], ["张三\n<张三>\n", flags]);
});

test("a breakpoint follows its line through an edit", async () => {
    await open(linkTo(mainClass("int a = 1;\nint b = 2;\nint c = 3;"), "&at=Main.java:5"));
    await page.untilText("#outline", "Line 5:");
    await page.keyboard.press("k");
    await page.press("Edit");
    await page.untilText(".cm-content", "int c");
    await page.keyboard.type("// one more line\n");
    await page.press("Run");
    await page.untilTitle("step 0 ");
    await page.keyboard.press("c");
    await page.untilText("#outline", "Line 6: int c");
});

test("a comparison of two runs goes into the link", async () => {
    await open("#demo=Ageing&at=gc:1&versus=-XX:MaxTenuringThreshold=0");
    await page.until(() => /at=\d+&versus=-XX:MaxTenuringThreshold%3D0/.test(location.hash));
    await page.keyboard.press("v");
    await page.until(() => !location.hash.includes("versus"));
});

test("the threads that were chosen go into the link", async () => {
    await open("#demo=Race&at=26");
    await page.untilText("#outline li:nth-child(2)", "Thread Ann");
    await page.keyboard.press("n");
    await page.untilText("#outline li:nth-child(2)", "Thread Bob");
    await page.keyboard.press("ArrowRight");
    await page.until(() => location.hash.includes("at=27"));
    const outline = await page.text("#outline");
    await shareAndReopen();
    await page.untilTitle("step 27 ");
    assert.equal(await page.text("#outline"), outline);
});

test("several dropped files run, however they were saved, with a jar and data beside them", async () => {
    const folder = temporaryFolder();
    const jdk = execFileSync(path.join(ROOT, "scripts/find-jdk"), ["17"], { encoding: "utf8" }).trim();
    fs.writeFileSync(
        path.join(folder, "Tool.java"),
        'public class Tool { public static void main(String[] a) { System.out.println("tool"); } }',
    );
    execFileSync(`${jdk}/bin/javac`, ["Tool.java"], { cwd: folder });
    execFileSync(`${jdk}/bin/jar`, ["cfe", "tool.jar", "Tool", "Tool.class"], { cwd: folder });
    const jar = fs.readFileSync(path.join(folder, "tool.jar"));
    const gbk = Buffer.concat([
        Buffer.from('class Dog { static String name = "'),
        Buffer.from([0xb9, 0xb7]),
        Buffer.from('"; }'),
    ]);
    const main = mainClass(
        'Tool.main(args); System.out.print(Dog.name + java.nio.file.Files.readString(java.nio.file.Path.of("data.txt")));',
    );

    await open("#");
    await drop({
        "Dog.java": gbk,
        "Main.java": `\uFEFF${main.replaceAll("\n", "\r\n")}`,
        "tool.jar": jar,
        "data.txt": "!",
    });
    await page.control("tool.jar");
    await page.reload();
    await page.press("Run");
    await page.press("End");
    await page.untilText("#console", "tool\n狗!");

    for (const name of ["tool.jar", "Tool.class"]) {
        await open("#");
        await drop({ [name]: fs.readFileSync(path.join(folder, name)) });
        await page.untilTitle(name);
        await page.press("End");
        await page.untilText("#console", "tool\n");
    }
});

test("a class file opens from a run or by itself, and a changed byte is refused", async () => {
    await open(linkTo(mainClass("int a = 1;"), "&at=1"));
    await page.untilTitle("step 1");
    await page.press("More");
    await page.press("Show the class file");
    await page.untilTitle("Main.class - magic");
    await page.press("+1");
    await page.untilText(".details [role=status]", "Incompatible magic value");
    await page.press("Undo");
    await page.press("Verifier");
    await page.untilText("#explanation", "The verifier starts");
    await page.press("Close");
    await page.untilTitle("step 1");
    await page.control("Step");

    await open(linkTo("class Dog extends Thread { Runnable self() { return this; } }", "&view=class"));
    await page.untilTitle("Dog.class");
    await page.untilText(".details [role=status]", "accept it.");
});

test("a dropped folder keeps its packages, and an error is shown in the file that has it", async () => {
    const folder = temporaryFolder();
    const sources = {
        "src/a/Main.java": `package a;\n${mainClass("System.out.print(b.Answer.get());")}`,
        "src/b/Answer.java": "package b;\npublic class Answer {\npublic static int get() { return 42 } }",
    };
    for (const [name, text] of Object.entries(sources)) {
        fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
        fs.writeFileSync(path.join(folder, name), text);
    }
    await open("#");
    const session = await page.createCDPSession();
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
        await session.send("Input.dispatchDragEvent", { type, x: 99, y: 99, data });
    await page.press("Run");
    await page.untilText("#problems", "Answer.java:3 ';' expected");
    await page.keyboard.type(";");
    await page.press("Run");
    await page.press("End");
    await page.untilText("#console", "42");
});

test("a dropped lesson's picture is drawn when it is presented", async () => {
    const lesson = { title: "Shown", program: "Main.java", stops: [{ picture: "a.png", alt: "a" }, { caption: "c" }] };
    const picture = fs.readFileSync(path.join(ROOT, "docs/overview.png"));
    await open("#");
    await page.evaluate(() => (CanvasRenderingContext2D.prototype.drawImage = ({ width }) => (window.drawn = width)));
    await drop({ "Main.java": mainClass(""), "shown.json": JSON.stringify(lesson), "a.png": picture });
    await page.untilText(".cm-content", "Main");
    await page.press("Run");
    await page.untilTitle("step 0");
    await page.press("Lesson…");
    await page.press("Present");
    await page.until(() => window.drawn > 0);
});

test("an endless program can be paused, and a worker that does not answer can be stopped", async () => {
    await open(linkTo(mainClass("for (long i = 0; ; i++) {}")));
    await page.press("End");
    await page.press("Pause");
    await page.until(() => /at=\d{3}/.test(location.hash));

    page.workers()[0]
        .evaluate("setTimeout(() => { for (;;); })")
        .catch(() => {});
    await page.press("Stop");
    await page.untilText("main", "The program was stopped.");
    await page.press("Edit");
    await page.untilText(".cm-content", "for (long i = 0; ; i++)");
    await page.press("Run");
    await page.untilTitle("step 0");
});

test("running out of the browser's memory gets a message", async () => {
    const greedy = "var all = new java.util.ArrayList<int[]>(); while (true) all.add(new int[100]);";
    await open(linkTo(mainClass(greedy)));
    await page.untilTitle("step 0");
    await page.workers()[0].evaluate("WebAssembly.Memory.prototype.grow = () => { throw new RangeError(); }");
    await page.press("End");
    await page.untilText("main", "run out of memory");
    await page.control("Edit");
});

test("it works in a frame of another site", async () => {
    const folder = temporaryFolder();
    fs.writeFileSync(
        path.join(folder, "index.html"),
        `<iframe src="${site.url}#demo=Frames&amp;at=56" sandbox="allow-scripts allow-same-origin allow-forms allow-downloads" width="1000" height="720"></iframe>`,
    );
    const course = await serve(folder);
    const tab = await openPage(browser, course.url.replace("127.0.0.1", "localhost"));
    const frame = await (await tab.waitForSelector("iframe")).contentFrame();
    await frame.waitForFunction(() => document.querySelector("#explanation")?.textContent.includes("pushes 30"));
    await frame.click(".transport .step");
    await frame.waitForFunction(() => document.title.includes("step 57"));
    await tab.close();
    course.close();
});

test("an update arrives with a reload, and one that is half uploaded is not taken", async () => {
    const folder = temporaryFolder();
    fs.cpSync(SITE, folder, { recursive: true, filter: (file) => !/\/(jdk|covers|lessons)$/.test(file) });
    const build = () => execFileSync("node", ["make/site/build.js", "offline", folder], { cwd: ROOT });
    const publish = (version) => {
        fs.appendFileSync(path.join(folder, "site.css"), `:root { --version: ${version} }`);
        build();
    };
    const update = () =>
        tab.evaluate(async () => {
            const { installing } = await (await navigator.serviceWorker.ready).update();
            while (installing?.state === "installing") await new Promise((resolve) => setTimeout(resolve, 20));
        });
    const versionAfterReload = async () => {
        await tab.reload();
        await tab.control("Write a program");
        return tab.evaluate(() => getComputedStyle(document.documentElement).getPropertyValue("--version"));
    };

    publish(1);
    const host = await serve(folder);
    const tab = await openPage(browser, host.url);
    await tab.until(() => navigator.serviceWorker.controller);
    const first = fs.readFileSync(path.join(folder, "site.css"));
    publish(2);
    const second = fs.readFileSync(path.join(folder, "site.css"));
    fs.writeFileSync(path.join(folder, "site.css"), `${first}:root { --version: torn }`);
    await update();
    assert.equal(await versionAfterReload(), "1");
    fs.writeFileSync(path.join(folder, "site.css"), second);
    await update();
    assert.equal(await versionAfterReload(), "2");
    await tab.close();
    host.close();
});

test("nothing was asked of another host, and nothing went wrong unseen", () => {
    assert.ok(requests.length > 0);
    assert.deepEqual(
        requests.filter((url) => !url.startsWith(site.url) && !/^(data|blob):/.test(url)),
        [],
    );
    assert.deepEqual(page.errors, []);
});
