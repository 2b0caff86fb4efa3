/* What the picture shows, as text: the step's sentence, the frames and objects, each panel, and the console. */
import { el, setText } from "./dom.js";
import { _ } from "./texts.js";

/** @typedef {{text: string, items: Line[]}} Line */

/**
 * @param {Line[]} lines
 * @returns {HTMLElement}
 */
const listOf = (lines) =>
    el("ul", {}, ...lines.map(({ text, items }) => el("li", {}, text, items.length > 0 && listOf(items))));

/** A heading and its lines. It is hidden while there are none. */
class Part {
    #lines;

    /** @type {Line[] | undefined} */
    #shown;

    /**
     * @param {string} id
     * @param {() => string} heading
     */
    constructor(id, heading) {
        this.#lines = el("div", { id });
        this.element = el("div", { hidden: true }, el("h2", {}, heading), this.#lines);
    }

    /** @param {Line[] | undefined} lines */
    show(lines) {
        if (lines === this.#shown) return;
        this.#shown = lines;
        this.#lines.replaceChildren(listOf(lines ?? []));
        this.element.hidden = !lines?.length;
    }
}

export class Transcript {
    #badge = el("span", { class: "badge" });
    #sentence = el("span", { id: "explanation" });
    #notice = el("p", { class: "visually-hidden", role: "status" });
    #outline = new Part("outline", () => _("Frames and objects"));
    #picture = new Part("picture", () => _("The picture as text"));
    #console = el("pre", { id: "console", role: "log" });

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
        this.#outline.element,
        this.#picture.element,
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
    #show({ badge = "", sentence = "", notice = "", console = "", outline, picture, isRunning = false }) {
        this.sentence.ariaBusy = this.#console.ariaBusy = String(isRunning); // steps that are played come too fast to be read out
        setText(this.#badge, badge);
        setText(this.#sentence, sentence);
        setText(this.#notice, notice);

        const before = this.#console.textContent ?? "";
        if (!console.startsWith(before)) this.#console.textContent = console;
        else if (console !== before) this.#console.append(console.slice(before.length)); // only that is announced

        this.#outline.show(outline);
        this.#picture.show(picture);
    }
}
