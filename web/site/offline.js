/* Has the service worker keep what this visit may need offline, but only once the user has got what they came for. */
import { currentAddress } from "../page/address.js";
import { namesProgram } from "./program.js";

const QUIET_TIME = 3000; // milliseconds

/** A link to one lesson should not cost a phone the whole JDK. The front page offers everything. */
function wantedFolder() {
    const address = currentAddress();
    if (address.has("lesson")) return `lessons/${address.get("lesson")}/`;
    return namesProgram(address) || address.has("edit") ? "jdk/" : "";
}

/** @param {import("../page/engine.js").Engine} engine */
export function keepForOffline(engine) {
    const asked = new Set();

    async function ask() {
        const folder = wantedFolder();
        if (engine.isLoading() || asked.has(folder)) return;
        asked.add(folder);
        await navigator.serviceWorker.register("offline.js");
        const { active } = await navigator.serviceWorker.ready;
        const savesData = /** @type {any} */ (navigator).connection?.saveData;
        if (!savesData) active?.postMessage({ folder });
    }

    // Plain HTTP has no service workers, and nor have some frames. The site then works, but only online.
    setInterval(() => ask().catch(() => {}), QUIET_TIME);
}
