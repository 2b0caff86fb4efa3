/* Has the service worker keep what this visit may need offline, but only once the user has got what they came for. */
import { currentAddress } from "../page/address.js";
import { namesProgram } from "./program.js";

const PERIOD = 1500; // milliseconds
const IDLE_TIME = 15_000;

/** A link to one lesson should not cost a phone the whole JDK. The front page offers everything. */
function wantedFolder() {
    const address = currentAddress();
    if (address.has("lesson")) return `lessons/${address.get("lesson")}/`;
    return namesProgram(address) || address.has("edit") ? "jdk/" : "";
}

/** @param {import("../page/engine.js").Engine} engine */
export function keepForOffline(engine) {
    const asked = new Set();
    let lastInput = 0;
    for (const type of ["keydown", "pointerdown"])
        addEventListener(type, (event) => (lastInput = event.timeStamp), true);

    /** @type {Promise<unknown> | undefined} */
    let registering;

    /** Whoever is about to run a first program needs the connection for that. */
    const isQuiet = () =>
        "sentence" in engine.state || currentAddress().has("lesson") || performance.now() - lastInput > IDLE_TIME;

    async function ask() {
        const folder = wantedFolder();
        if (engine.isLoading() || asked.has(folder)) return;
        await (registering ??= navigator.serviceWorker.register("offline.js"));
        if (!isQuiet() || /** @type {any} */ (navigator).connection?.saveData) return;
        asked.add(folder);
        (await navigator.serviceWorker.ready).active?.postMessage({ folder });
    }

    // Plain HTTP has no service workers, and nor have some frames. The site then works, but only online.
    setInterval(() => ask().catch(() => {}), PERIOD);
}
