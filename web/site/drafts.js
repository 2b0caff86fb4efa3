/* The user's own programs. Each is kept under an id of its own, so nothing that is opened ever replaces one.
 * Text goes to localStorage with each key that is typed, since that is safe as soon as the call returns. */
import { PREFIX, keysFrom, recall, remember } from "../page/storage.js";
import { deleteStored, getStored, putStored } from "./database.js";
import { publicClassOf } from "./program.js";

/**
 * @import { Program } from "./program.js"
 *
 * @typedef {object} Draft
 * @property {string} id
 * @property {number} time Of its last change.
 * @property {{name: string, text?: string}[]} files The database has the bytes of those with no text.
 * @property {string} flags
 * @property {string} args
 */

const DRAFT = "draft-";

/** @type {Map<string, Draft>} Those that the browser has refused to keep. */
const refused = new Map();

/** @type {Map<string, unknown[]>} By id, the names and bytes that the database has been given. */
const stored = new Map();

/**
 * @param {string} id
 * @returns {Draft | undefined}
 */
function findDraft(id) {
    const draft = refused.get(id) ?? recall(DRAFT + id);
    return Array.isArray(draft?.files) && draft.files.length > 0 ? draft : undefined;
}

/** The latest first. */
export function listDrafts() {
    const ids = new Set([...keysFrom(DRAFT).map((key) => key.slice(DRAFT.length)), ...refused.keys()]);
    return [...ids].flatMap((id) => findDraft(id) ?? []).sort((a, b) => b.time - a.time);
}

/**
 * @param {string} id
 * @returns {Promise<Program | undefined>}
 */
export async function loadDraft(id) {
    const draft = findDraft(id);
    if (!draft) return undefined;
    const binaries = (draft.files.some((file) => file.text === undefined) && (await getStored(DRAFT + id))) || [];
    const bytesOf = (/** @type {string} */ name) =>
        binaries.find((file) => file.name === name)?.data ?? new Uint8Array();
    return { ...draft, files: draft.files.map(({ name, text }) => ({ name, data: text ?? bytesOf(name) })) };
}

/**
 * False if the browser refuses. It then lasts as long as the page.
 * @param {string} id
 * @param {Program} program
 */
export async function saveDraft(id, { files, flags, args }) {
    const texts = files.map(({ name, data }) => ({ name, text: typeof data === "string" ? data : undefined }));
    const draft = { id, time: Date.now(), files: texts, flags, args };
    const isKept = remember(DRAFT + id, draft);
    if (isKept) refused.delete(id);
    else refused.set(id, draft);

    const binaries = files.filter((file) => typeof file.data !== "string");
    const [before, now] = [stored.get(id) ?? [], binaries.flatMap(({ name, data }) => [name, data])];
    stored.set(id, now);
    const isSame = now.length === before.length && now.every((part) => before.includes(part));
    return (isSame || (await putStored(DRAFT + id, binaries))) && isKept;
}

/** @param {string} id */
export function deleteDraft(id) {
    remember(DRAFT + id, undefined);
    refused.delete(id);
    stored.delete(id);
    deleteStored(DRAFT + id);
}

/**
 * The id of the draft that has just these files.
 * @param {Program} program
 */
export function draftWith({ files }) {
    const has = (/** @type {Draft} */ draft) =>
        draft.files.length === files.length &&
        files.every(({ name, data }) => draft.files.some((file) => file.name === name && file.text === data));
    return listDrafts().find(has)?.id;
}

/** @param {(id: string) => void} listener Called when another tab has changed a draft. */
export function onDraftChange(listener) {
    addEventListener(
        "storage",
        ({ key }) => key?.startsWith(PREFIX + DRAFT) && listener(key.slice((PREFIX + DRAFT).length)),
    );
}

/** @param {Draft} draft */
export function titleOf({ files }) {
    const source = files.find((file) => file.text?.includes("main"));
    return publicClassOf(source?.text ?? "") ?? (source ?? files[0]).name;
}

addEventListener("beforeunload", (event) => refused.size > 0 && event.preventDefault());
