/* The player in an exported page. All that it needs is in the same file: a lesson, or the recording of a run. */
import { lessonRoute, recordingNamed } from "../lesson/route.js";
import { note } from "../page/address.js";
import { startApp } from "../page/app.js";
import { Engine } from "../page/engine.js";
import { Player } from "../page/player.js";
import { followAddress } from "../page/preferences.js";

/** @import { Route } from "../page/app.js" */

const RECORDING = "run.jvms";

const blocks = new Map(
    [...document.querySelectorAll("script[data-file]")].map((block) => [block.getAttribute("data-file"), block]),
);
const { language = "en", chosenTheme: theme, view } = document.documentElement.dataset;

/** @param {string} name */
function contentOf(name) {
    const text = atob(blocks.get(name)?.textContent ?? "");
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes;
}

const engine = new Engine({
    startWorker: () => new Worker(URL.createObjectURL(new Blob([contentOf("worker.js")], { type: "text/javascript" }))),
    code: async () => contentOf("jvmscope.bin").buffer,
});

/** @returns {Route} */
function lessonOfPage() {
    const own = document.implementation.createHTMLDocument(document.title);
    own.head.append(/** @type {Node} */ (document.querySelector("style:not([id])")));
    own.body.append(/** @type {Node} */ (document.querySelector(".lesson")));
    const other = (/** @type {string} */ wanted) =>
        new DOMParser().parseFromString(new TextDecoder().decode(contentOf(`${wanted}.html`)), "text/html");
    return lessonRoute(engine, {
        document: async (_lesson, wanted) => (wanted === language ? own : other(wanted)),
        file: async (_lesson, name) => contentOf(name),
    });
}

/** @returns {Route} */
function runOfPage() {
    const title = document.title.replace(/\.\w+$/, "");
    const player = new Player(engine);
    player.onPlace = ({ at, view, panel }) => note({ at, view, panel });
    const show = async (/** @type {URLSearchParams} */ address) => {
        const place = { at: address.get("at"), view: address.get("view") ?? view, panel: address.get("panel") };
        await player.open(place, [recordingNamed(title, contentOf(RECORDING))]);
    };
    return { matches: () => true, screen: () => ({ element: player.element, show }) };
}

document.head.prepend(/** @type {Node} */ (document.getElementById("player-style"))); // the body is about to be replaced
followAddress(new URLSearchParams({ lang: language }));
if (theme) followAddress(new URLSearchParams({ theme }));
startApp(engine, [blocks.has(RECORDING) ? runOfPage() : lessonOfPage()]);
