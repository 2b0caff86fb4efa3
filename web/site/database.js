/* Files that are too large, or not text, are kept in IndexedDB. Where the browser refuses, they last for this visit. */

/** @import { ProgramFile } from "../page/engine.js" */

const STORE = "files";
const OPENED = "opened-";
const MOST_OPENED = 8;

/** @type {Map<string, ProgramFile[]>} */
const refused = new Map();

/** A later one sorts after an earlier. */
export const newId = () => Date.now().toString(36) + Math.random().toString(36).slice(2, 6);

/**
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<Result>} ask
 * @returns {Promise<Result>}
 */
const transact = (mode, ask) =>
    new Promise((resolve, reject) => {
        const opening = indexedDB.open("jvmscope");
        opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
        opening.onerror = () => reject(opening.error);
        opening.onsuccess = () => {
            const transaction = opening.result.transaction(STORE, mode);
            const request = ask(transaction.objectStore(STORE));
            transaction.oncomplete = () => resolve(request.result);
            transaction.onabort = () => reject(transaction.error);
            opening.result.close();
        };
    });

/**
 * @param {string} key
 * @returns {Promise<ProgramFile[] | undefined>}
 */
export const getStored = async (key) =>
    refused.get(key) ?? transact("readonly", (store) => store.get(key)).catch(() => undefined);

/**
 * False if it is refused.
 * @param {string} key
 * @param {ProgramFile[]} files
 */
export async function putStored(key, files) {
    refused.set(key, files);
    const isKept = await transact("readwrite", (store) => store.put(files, key)).then(Boolean, () => false);
    if (isKept && refused.get(key) === files) refused.delete(key);
    return isKept;
}

/** @param {string} key */
export const deleteStored = (key) => transact("readwrite", (store) => store.delete(key)).catch(() => undefined);

/**
 * Keeps copies of the last few things that were opened, so that a reload finds them. Gives the key.
 * @param {ProgramFile[]} files
 */
export async function putOpened(files) {
    const key = OPENED + newId();
    const range = IDBKeyRange.bound(OPENED, `${OPENED}~`);
    const earlier = await transact("readonly", (store) => store.getAllKeys(range)).catch(() => []);
    for (const old of earlier.slice(0, 1 - MOST_OPENED)) await deleteStored(String(old));
    await putStored(key, files);
    return key;
}
