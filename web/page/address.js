/* All state is in the address's fragment, which no server sees. */

/** @typedef {URLSearchParams | Record<string, string | null | undefined>} Members Those with no text are left out. */

const NOTING_PERIOD = 400; // milliseconds; browsers refuse to have their history rewritten much more often

/** @type {string | undefined} The fragment that is still to be written. */
let unwritten;
let timer = 0;

/** @type {() => void} */
let listener = () => {};

/** A + is itself, as in -XX:+UseTLAB, unless a program has no other spaces: it was then encoded as for a form. */
export function currentAddress() {
    const fragment = (unwritten ?? location.hash).slice(1);
    const isForm = /(^|&)java=/.test(fragment) && !fragment.includes("%20");
    return new URLSearchParams(isForm ? fragment : fragment.replaceAll("+", "%2B"));
}

/** @param {Members} members */
export function fragmentOf(members) {
    const entries = members instanceof URLSearchParams ? [...members] : Object.entries(members);
    const encode = (/** @type {string} */ value) =>
        encodeURIComponent(value).replace(/%3A|%2C|%2F/g, decodeURIComponent);
    return `#${entries.flatMap(([name, value]) => (value ? `${name}=${encode(value)}` : [])).join("&")}`;
}

function write() {
    if (unwritten !== undefined) history.replaceState(null, "", unwritten);
    timer = unwritten === undefined ? 0 : window.setTimeout(write, NOTING_PERIOD);
    unwritten = undefined;
}

/**
 * Has the address say where the user is now. It adds no entry to the history, and opens nothing.
 * @param {Members} members
 */
export function note(members) {
    unwritten = fragmentOf(members);
    if (!timer) write();
}

/**
 * Opens another address.
 * @param {Members} members
 * @param {{replaces?: boolean}} [options]
 */
export function go(members, { replaces = false } = {}) {
    clearTimeout(timer);
    write();
    const fragment = fragmentOf(members);
    if (replaces || fragment === location.hash) history.replaceState(null, "", fragment);
    else history.pushState(null, "", fragment);
    listener();
}

/** @param {() => void} open Called for a link, Back, Forward and `go`. */
export function onAddress(open) {
    listener = open;
}

addEventListener("popstate", () => {
    unwritten = undefined;
    listener();
});
