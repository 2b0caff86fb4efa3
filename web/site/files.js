/* Files that the user drops on the page, or chooses. */
import { go } from "../page/address.js";
import { el, showDialog } from "../page/dom.js";
import { _ } from "../page/texts.js";
import { newId } from "./database.js";
import { saveDraft } from "./drafts.js";
import { MOST_FILES, RECORDED, areFileNames, sourceOf } from "./program.js";

/** @import { ProgramFile } from "../page/engine.js" */
/** @typedef {{name: string, file: File}} Given */

const MB = 1 << 20;
const LARGEST_TEXT = MB; // anything larger is not for editing
const LARGEST_TOTAL = 512 * MB;

/** @type {((files: ProgramFile[]) => unknown) | undefined} */
let receiver;

/** @param {typeof receiver} receive Gets the files in place of a new draft, unless they are a recording. */
export function receiveFiles(receive) {
    receiver = receive;
}

/**
 * As editors save it: in UTF-8, in UTF-16 with its mark, or else in the Chinese or the Western code page of Windows.
 * @param {Uint8Array} bytes
 */
function decodeSource(bytes) {
    const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[String(bytes.subarray(0, 2))];
    const decode = (/** @type {string} */ encoding) => {
        try {
            return new TextDecoder(encoding, { fatal: true }).decode(bytes);
        } catch {
            return undefined;
        }
    };
    const text = decode(marked ?? "utf-8") ?? decode("gbk") ?? new TextDecoder("windows-1252").decode(bytes);
    return text.replace(/\r\n?/g, "\n");
}

/**
 * Data is text only if the editor would give back the very same bytes.
 * @param {Given} given
 * @returns {Promise<ProgramFile>}
 */
async function read({ name, file }) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const isBinary = /\.(jar|class)$/i.test(name) || RECORDED.test(name);
    if (bytes.length > LARGEST_TEXT || isBinary) return { name, data: bytes };
    if (/\.java$/i.test(name)) return { name, data: decodeSource(bytes) };
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    return { name, data: /[\0\r\uFFFD]/.test(text) ? bytes : text };
}

/**
 * Adds all that is in a folder but its hidden files, until there are too many.
 * @param {FileSystemEntry} entry
 * @param {string} name Empty for the program's own folder.
 * @param {Given[]} found
 */
async function gather(entry, name, found) {
    if (entry.isFile) {
        found.push({
            name,
            file: await new Promise((resolve, reject) =>
                /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
            ),
        });
        return;
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** @type {() => Promise<FileSystemEntry[]>} */
    const readSome = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await readSome(); some.length > 0; some = await readSome())
        for (const inner of some)
            if (!inner.name.startsWith(".") && found.length <= MOST_FILES)
                await gather(inner, name ? `${name}/${inner.name}` : inner.name, found);
}

/** @param {Given[]} given */
async function open(given) {
    if (given.length === 0) return;
    if (given.length > MOST_FILES || given.reduce((sum, { file }) => sum + file.size, 0) > LARGEST_TOTAL)
        throw new Error(
            _("That is too much to open. The limits are %s files and %s MB.", MOST_FILES, LARGEST_TOTAL / MB),
        );
    if (!areFileNames(given.map(({ name }) => name)))
        throw new Error(_("A name is there twice, or is no name for a file."));
    const files = await Promise.all(given.map(read));
    const recording = files.find(({ name }) => RECORDED.test(name));
    const hasSource = files.some(({ name }) => /\.java$/i.test(name));
    if (recording && !hasSource) return go(await sourceOf([recording]));
    if (receiver) return receiver(files);
    if (!files.some(({ name }) => /\.(java|jar|class)$/i.test(name)))
        throw new Error(_("%s cannot be opened. Choose a .java, .class, .jar, .jvms or .hprof file.", files[0].name));
    if (!hasSource) return go(await sourceOf(files));
    const id = newId();
    await saveDraft(id, { files, flags: "", args: "" });
    go({ edit: id });
}

/** @param {Error} error */
const complain = (error) => showDialog(_("Open…"), el("p", { role: "alert" }, error.message));

/** A button that lets the user choose files, and the field behind it. */
export function openButton(/** @type {import("../page/dom.js").Text} */ label) {
    const field = el("input", { type: "file", multiple: true, hidden: true });
    field.onchange = () => {
        open([...(field.files ?? [])].map((file) => ({ name: file.name, file }))).catch(complain);
        field.value = "";
    };
    return [el("button", { onclick: () => field.click() }, label), field];
}

/** @param {DataTransfer} transfer */
async function openDropped(transfer) {
    /** @type {Given[]} */
    const found = [];
    const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
    for (const { entry, file } of items) {
        if (entry?.isDirectory) await gather(entry, items.length > 1 ? entry.name : "", found);
        else if (file) found.push({ name: file.name, file });
    }
    await open(found);
}

/** Anywhere on the page, and before the editor can take a file for text to insert. */
export function acceptDrops() {
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
        const listener = (/** @type {DragEvent} */ event) => {
            if (!event.dataTransfer?.types.includes("Files")) return;
            event.preventDefault();
            event.stopPropagation();
            document.body.classList.toggle("dropping", type === "dragover");
            if (type === "drop") openDropped(event.dataTransfer).catch(complain);
        };
        addEventListener(type, listener, { capture: true });
    }
}
