/* What the picture shows, as text: the step's sentence, the frames and objects, and the console. */
import { el, setText } from "./dom.js";
import { _ } from "./texts.js";

/** @typedef {{text: string, items: Line[]}} Line */

/**
 * @param {Line[]} lines
 * @returns {HTMLElement}
 */
const listOf = (lines) =>
    el("ul", {}, ...lines.map(({ text, items }) => el("li", {}, text, items.length > 0 && listOf(items))));

export class Transcript {
    #badge = el("span", { class: "badge" });
    #sentence = el("span", { id: "explanation" });
    #notice = el("p", { class: "visually-hidden", role: "status" });
    #outline = el("div", { id: "outline" });
    #console = el("pre", { id: "console", role: "log" });

    /** @type {Line[] | undefined} */
    #shownOutline;

    /** Screen readers announce it at each step. */
    sentence = el(
        "p",
        { class: "sentence", "aria-live": "polite", "aria-atomic": "true" },
        this.#badge,
        " ",
        this.#sentence,
    );

    /** The rest. */
    details = el(
        "section",
        { class: "details", "aria-label": () => _("This step as text") },
        el("h2", {}, () => _("Frames and objects")),
        this.#outline,
        el("h2", {}, () => _("Console")),
        this.#console,
        this.#notice,
    );

    /** Both, for screen readers alone. A page that shows one of them moves it elsewhere. */
    element = el("div", { class: "visually-hidden" }, this.sentence, this.details);

    /** @param {import("./engine.js").Engine} engine */
    constructor(engine) {
        for (const type of ["state", "closed"]) engine.on(type, () => this.#show(engine.state));
    }

    /** @param {Record<string, any>} state */
    #show({ badge = "", sentence = "", notice = "", console = "", outline, isRunning = false }) {
        this.sentence.ariaBusy = this.#console.ariaBusy = String(isRunning); // steps that are played come too fast to be read out
        setText(this.#badge, badge);
        setText(this.#sentence, sentence);
        setText(this.#notice, notice);

        const before = this.#console.textContent ?? "";
        if (!console.startsWith(before)) this.#console.textContent = console;
        else if (console !== before) this.#console.append(console.slice(before.length)); // only that is announced

        if (outline === this.#shownOutline) return;
        this.#shownOutline = outline;
        this.#outline.replaceChildren(listOf(outline ?? []));
    }
}
