/* What the browser keeps between visits. It may refuse, as in a frame of another site or when it is full. */

/** Sites in different folders of one host share these, so a student's programs follow from one course to the next. */
export const PREFIX = "jvmscope:";

/**
 * @param {string} key
 * @returns {any} undefined if there is none.
 */
export function recall(key) {
    try {
        return JSON.parse(localStorage.getItem(PREFIX + key) ?? "");
    } catch {
        return undefined;
    }
}

/**
 * False if it is refused.
 * @param {string} key
 * @param {unknown} value undefined to forget it.
 */
export function remember(key, value) {
    try {
        if (value === undefined) localStorage.removeItem(PREFIX + key);
        else localStorage.setItem(PREFIX + key, JSON.stringify(value));
        return true;
    } catch {
        return false;
    }
}

/** @param {string} start */
export function keysFrom(start) {
    try {
        return Object.keys(localStorage)
            .filter((key) => key.startsWith(PREFIX + start))
            .map((key) => key.slice(PREFIX.length));
    } catch {
        return [];
    }
}
