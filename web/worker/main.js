/* The worker: it holds the module, passes the page's messages to app/page/shell.c, and keeps that going. */
import { advance, glyph } from "./fonts.js";
import { canEncode, startVideo } from "./video.js";

/** @typedef {{name: string, data: string | Uint8Array}} ProgramFile */

const FOLDER = "/home/user/program";
const FRAME_TIME = 1 / 60;

/** @type {any} Emscripten's Module; undefined before the start and after a failure. */
let module;

const now = () => performance.now() / 1000;

/**
 * @param {unknown} message
 * @param {Transferable[]} [transfer]
 */
const post = (message, transfer = []) => postMessage(message, { transfer });

/** What app/web/bridge.c and export/web/ffmpeg.c call. */
const host = {
    advance,
    glyph,
    canEncode,
    startVideo,
    post: (/** @type {string} */ json) => post(JSON.parse(json)),

    /** @type {(words: Uint8Array, texts: Uint8Array, width: number, height: number, scale: number) => void} */
    present(words, texts, width, height, scale) {
        const frame = { words: words.buffer, texts: texts.buffer, width, height, scale };
        post({ type: "frame", frame }, [words.buffer, texts.buffer]);
    },

    /** @param {string} path */
    download(path) {
        const data = module.FS.readFile(path);
        module.FS.truncate(path, 0); // its name stays taken, so the next file gets another
        post({ type: "download", name: path.slice(path.lastIndexOf("/") + 1), data }, [data.buffer]);
    },
};

/** @param {unknown} error */
function fail(error) {
    console.error(error);
    post({ type: "failed", kind: module?.failureKind(error) ?? "start" });
    module = undefined;
}

// ---- Updating ----

/** Only the latest appointment is kept. */
let appointment = 0;

/** @type {(() => void)[]} */
const waiting = [];
const channel = new MessageChannel();
channel.port1.onmessage = () => waiting.shift()?.();

/**
 * As soon as the messages that have come are handled. A timer would add 4 ms.
 * @param {(value?: unknown) => void} callback
 */
function soon(callback) {
    waiting.push(callback);
    channel.port2.postMessage(null);
}

/** @param {number} time */
function updateAt(time) {
    const own = ++appointment;
    const update = () => {
        try {
            if (own === appointment && module) updateAt(module._page_update(now()));
        } catch (error) {
            fail(error);
        }
    };
    const wait = time - now();
    if (wait === Infinity) return;
    if (wait <= 0) return soon(update);
    setTimeout(update, 1000 * Math.max(wait, 2 * FRAME_TIME));
    if (wait <= 2 * FRAME_TIME) requestAnimationFrame(update); // which never comes while the page is hidden
}

// ---- Messages ----

/** @param {object} message */
function give(message) {
    const json = module.stringToNewUTF8(JSON.stringify(message));
    module._page_receive(json, now());
    module._free(json);
}

/** @param {string} path */
function removeTree(path) {
    const { FS } = module;
    if (!FS.isDir(FS.lstat(path).mode)) return FS.unlink(path);
    for (const name of FS.readdir(path)) if (name !== "." && name !== "..") removeTree(`${path}/${name}`);
    FS.rmdir(path);
}

/** @param {ProgramFile[]} files */
function addFiles(files) {
    const { FS } = module;
    for (const { name, data } of files) {
        const path = `${FOLDER}/${name}`;
        FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
        FS.writeFile(path, data, { canOwn: true });
    }
}

/** @param {ProgramFile[]} files */
function replaceFiles(files) {
    const { FS } = module;
    FS.chdir("/");
    FS.mkdirTree(FOLDER);
    removeTree(FOLDER);
    FS.mkdir(FOLDER);
    FS.chdir(FOLDER);
    addFiles(files);
}

/** A film that is under way is saved first. */
async function close() {
    ++appointment;
    while (module._page_finish_saving(now())) {
        module._page_update(now());
        await new Promise(soon);
    }
    give({ type: "close" });
}

/** @param {any} message */
async function handle(message) {
    if (message.type === "start") {
        module = await loadJvmscope({ code: message.code, jdkUrl: message.jdkUrl, module: { host } });
        module._page_start();
    } else if (!module) {
        return;
    } else if (message.type === "fetchJdk") {
        const answer = (/** @type {boolean} */ isThere) => post({ type: "jdk", isThere });
        module.prefetchJdk().then(
            () => answer(true),
            () => answer(false),
        );
    } else if (message.type === "files") {
        addFiles(message.files);
    } else if (message.type === "close") {
        await close();
    } else if (message.type === "open") {
        /** @type {ProgramFile[]} */
        const files = message.files;
        await close();
        replaceFiles(files);
        give({ ...message.request, type: "open", files: files.map((file) => file.name) });
    } else {
        give(message);
    }
    updateAt(0);
}

let queue = Promise.resolve();

onmessage = ({ data }) => {
    if (data.type === "ping") post({ type: "pong" });
    else queue = queue.then(() => handle(data)).catch(fail);
};
