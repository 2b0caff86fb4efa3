/* Shows the screen that the address names, and says what has happened when the engine fails. */
import "./style.css";
import { currentAddress, onAddress } from "./address.js";
import { download, el, logo, preferenceButtons, showDialog } from "./dom.js";
import { followAddress } from "./preferences.js";
import { _ } from "./texts.js";

/** @import { Engine, FailureKind } from "./engine.js" */
/** @import { Child, Text } from "./dom.js" */

/**
 * @typedef {object} Screen
 * @property {HTMLElement} element
 * @property {(address: URLSearchParams) => unknown} show It may throw or reject with a message for the user.
 * @property {() => void} [hide]
 * @property {(message: string) => void} [fail] If it can tell of the engine's failure itself.
 *
 * @typedef {object} Route
 * @property {(address: URLSearchParams) => boolean} matches
 * @property {() => Screen | Promise<Screen>} screen It is asked once.
 */

/** @param {FailureKind} kind */
export function describeFailure(kind) {
    switch (kind) {
        case "memory":
            return _(
                "The browser has run out of memory, so the program was stopped. Give it a smaller heap with -Xmx, or close other tabs.",
            );
        case "network":
            return _("A part of jvmscope could not be fetched. Check the connection, and try again.");
        case "start":
            return _(
                "jvmscope could not start in this browser. It needs a recent Chrome, Edge, Firefox or Safari, with WebAssembly allowed.",
            );
        case "stopped":
            return _("The program was stopped.");
        default:
            return _("jvmscope has failed, through no fault of your program. Your text is safe.");
    }
}

/**
 * A whole screen that says one thing.
 * @param {Text | Node} message
 * @param {...Child} buttons
 */
export const messageScreen = (message, ...buttons) =>
    el(
        "div",
        { class: "message-screen" },
        el("header", { class: "bar" }, logo("#"), el("span", { class: "spacer" }), ...preferenceButtons()),
        el(
            "div",
            { class: "message" },
            el("p", { role: "alert" }, message),
            el("div", { class: "buttons" }, ...buttons),
        ),
    );

/** @param {string} text */
async function copy(text) {
    try {
        await navigator.clipboard.writeText(text);
    } catch {
        const field = el("input", { value: text, readonly: true, "aria-label": _("Copy") }); // a frame may have no clipboard
        showDialog(_("Copy"), field);
        field.select();
    }
}

/** @param {Engine} engine */
function stopBar(engine) {
    const stop = el("button", { class: "primary", onclick: () => engine.stop("stopped") }, () => _("Stop"));
    const bar = el(
        "div",
        { class: "stuck no-print", role: "alert" },
        () => _("The program is busy, and does not answer."),
        stop,
    );
    engine.on("stuck", (isStuck) => (isStuck ? document.body.append(bar) : bar.remove()));
}

/**
 * @param {Engine} engine
 * @param {Route[]} routes The first that matches is taken.
 */
export function startApp(engine, routes) {
    const main = el("main");
    /** @type {Map<Route, Screen | Promise<Screen>>} */
    const screens = new Map();
    /** @type {Screen | undefined} */
    let current;
    let visit = 0;

    /** @param {string} message */
    function showProblem(message) {
        current?.hide?.();
        current = undefined;
        main.replaceChildren(
            messageScreen(
                message,
                el("button", { class: "primary", onclick: open }, () => _("Try again")),
            ),
        );
    }

    /** @param {Route} route */
    async function screenOf(route) {
        if (!screens.has(route)) screens.set(route, route.screen());
        try {
            return /** @type {Screen} */ (await screens.get(route));
        } catch (cause) {
            screens.delete(route);
            throw new Error(describeFailure("network"), { cause });
        }
    }

    async function open() {
        const own = ++visit;
        const address = currentAddress();
        followAddress(address);
        for (const dialog of document.querySelectorAll("dialog")) dialog.close();
        try {
            const screen = await screenOf(routes.find((route) => route.matches(address)) ?? routes[0]);
            if (own !== visit) return;
            if (screen !== current) {
                current?.hide?.();
                main.replaceChildren(screen.element);
                document.title = engine.state.title ?? "jvmscope";
            }
            current = screen;
            await screen.show(address);
        } catch (error) {
            if (own === visit) showProblem(error instanceof Error ? error.message : String(error));
        }
    }

    engine.on("failed", (kind) =>
        current?.fail ? current.fail(describeFailure(kind)) : showProblem(describeFailure(kind)),
    );
    engine.on("state", ({ title }) => title && (document.title = title));
    engine.on("download", ({ name, data }) => download(name, data));
    engine.on("copy", ({ text }) => copy(text));
    addEventListener("beforeunload", (event) => engine.state.isUnsaved && event.preventDefault());
    stopBar(engine);
    onAddress(open);
    document.body.replaceChildren(main);
    open();
}
