/* Has the service worker keep the site, but only once the user has got what they came for. */

const QUIET_TIME = 3000; // milliseconds

/** @param {import("../page/engine.js").Engine} engine */
export function keepForOffline(engine) {
    async function register() {
        if (engine.isLoading()) return void setTimeout(register, QUIET_TIME);
        await navigator.serviceWorker.register("offline.js");
        const { active } = await navigator.serviceWorker.ready;
        const isThrifty = /** @type {any} */ (navigator).connection?.saveData;
        if (!isThrifty) active?.postMessage("complete");
    }

    // Plain HTTP has no service workers, and nor have some frames. The site then works, but only online.
    setTimeout(() => register().catch(() => {}), QUIET_TIME);
}
