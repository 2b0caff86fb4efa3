/* The site: its screens, and the addresses that lead to them. */
import { siteLibrary } from "../lesson/library.js";
import { lessonRoute } from "../lesson/route.js";
import { startApp } from "../page/app.js";
import { Engine } from "../page/engine.js";
import { acceptDrops } from "./files.js";
import { homeScreen } from "./home.js";
import { keepForOffline } from "./offline.js";
import { fetchFile, namesProgram } from "./program.js";
import { RunScreen } from "./run.js";

const engine = new Engine({
    startWorker: () => new Worker("worker.js"),
    code: async () => (await fetchFile("jvmscope.bin")).arrayBuffer(),
    jdkUrl: new URL("jdk/", document.baseURI).href,
});

const run = new RunScreen(engine);

startApp(engine, [
    lessonRoute(engine, siteLibrary),
    {
        matches: (address) => address.has("edit"),
        screen: async () => new (await import("./editor.js")).EditorScreen(engine, run),
    },
    { matches: namesProgram, screen: () => run },
    { matches: () => true, screen: homeScreen },
]);
acceptDrops();
keepForOffline(engine);
