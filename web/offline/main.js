/* The service worker. It serves the site from a cache, in which each file is known by the hash of its contents.
 *
 * The build writes the hashes into this script, so any change to the site is a new worker. That fetches only what has
 * changed, and takes over once no page of the old one is open. So a page never gets files of two versions. */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;

/** The cache has this, with a folder after it, once it has all of that folder. */
const KEPT = new URL(".kept?", scope).href;

/** Several sites may share a host. */
const openCache = () => caches.open(`jvmscope ${scope}`);

/** @param {string} path */
const keyOf = (path) => new URL(`${path}?${SITE_FILES[path].hash}`, scope).href;

/** @param {Response} response */
async function hashOf(response) {
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await response.arrayBuffer()));
    return Array.from(digest.subarray(0, 8), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * A copy, since a navigation may not be answered with what was redirected.
 * @param {string} path
 * @param {RequestCache} mode
 */
async function fetchCopy(path, mode) {
    const response = await fetch(new URL(path, scope), { cache: mode });
    const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
    return new Response(await response.blob(), { status: response.status, headers });
}

/**
 * What is fetched is kept only if it is this version's file. A host may be halfway through an upload, or have moved on.
 * @param {string} path
 * @returns {Promise<{response: Response, isKept: boolean}>}
 */
async function obtain(path) {
    const cache = await openCache();
    const kept = await cache.match(keyOf(path));
    if (kept) return { response: kept, isKept: true };
    const isRight = async (/** @type {Response} */ response) =>
        (await hashOf(response.clone())) === SITE_FILES[path].hash;
    let response = await fetchCopy(path, "default");
    if (!(await isRight(response))) {
        response = await fetchCopy(path, "reload");
        if (!(await isRight(response))) return { response, isKept: false };
    }
    return {
        response,
        isKept: await cache.put(keyOf(path), response.clone()).then(
            () => true,
            () => false,
        ),
    };
}

/**
 * A few at a time, to leave the connection to the page.
 * @param {Need} need
 * @param {string} folder
 */
async function keep(need, folder) {
    const LANES = 3;
    const paths = Object.keys(SITE_FILES)
        .filter((path) => SITE_FILES[path].need === need && path.startsWith(folder))
        .values();
    const work = async () => {
        for (const path of paths) if (!(await obtain(path)).isKept) throw new Error(`${path} cannot be kept`);
    };
    await Promise.all(Array.from({ length: LANES }, work));
}

/** @param {string} folder */
async function keepFolder(folder) {
    const cache = await openCache();
    if (await cache.match(KEPT + folder)) return;
    await keep("later", folder);
    await cache.put(KEPT + folder, new Response());
}

const keptUrls = async () => (await (await openCache()).keys()).map(({ url }) => url);

/** What has been working offline goes on doing so after an update. */
async function install() {
    await keep("first", "");
    for (const url of await keptUrls()) if (url.startsWith(KEPT)) await keep("later", url.slice(KEPT.length));
}

async function activate() {
    const cache = await openCache();
    const keys = new Set(Object.keys(SITE_FILES).map(keyOf));
    for (const url of await keptUrls()) if (!keys.has(url) && !url.startsWith(KEPT)) await cache.delete(url);
    await worker.clients.claim();
}

/**
 * A reload would never end the old worker, since the old page lasts until the new one has come. So where that is the
 * only page, the new worker is let in, and the page is loaded once more.
 * @param {string} path
 * @param {Request} request
 */
async function respond(path, request) {
    const { waiting } = worker.registration;
    if (waiting && request.mode === "navigate" && (await worker.clients.matchAll()).length <= 1) {
        waiting.postMessage("take over");
        return new Response("<script>setTimeout(() => location.reload(), 100)</script>", {
            headers: { "Content-Type": "text/html" },
        });
    }
    return (await obtain(path)).response;
}

worker.oninstall = (event) => event.waitUntil(install());
worker.onactivate = (event) => event.waitUntil(activate());
worker.onmessage = (event) =>
    event.waitUntil(event.data === "take over" ? worker.skipWaiting() : keepFolder(event.data.folder).catch(() => {}));

worker.onfetch = (event) => {
    const url = event.request.url.replace(/[?#].*/, "");
    const path = url.slice(scope.length) || "index.html";
    if (event.request.method === "GET" && url.startsWith(scope) && Object.hasOwn(SITE_FILES, path))
        event.respondWith(respond(path, event.request));
};
