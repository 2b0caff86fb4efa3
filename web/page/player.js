/* The screen of a run: its picture between real controls. The engine says which there are, and what they are called. */
import "./player.css";
import { el, logo, preferenceButtons, setText, showButtons, showDialog } from "./dom.js";
import { toggleTheme } from "./preferences.js";
import { Stage } from "./stage.js";
import { _ } from "./texts.js";
import { Transcript } from "./transcript.js";
import { typingBar } from "./typing.js";

/** @import { Engine, ProgramFile } from "./engine.js" */

/**
 * @typedef {object} Control
 * @property {number} action
 * @property {string} label
 * @property {string} help
 * @property {string} keys
 * @property {boolean} isPossible
 * @property {boolean} [isChosen]
 * @property {string} [name]
 *
 * @typedef {{path: string, line: number, column: number, isWarning: boolean, message: string}} Diagnostic
 */

/** Why a program cannot start. */
export class StartFailure extends Error {
    /** @param {{text: string, diagnostics: Diagnostic[]}} failure */
    constructor({ text, diagnostics }) {
        super(text);
        this.diagnostics = diagnostics;
    }
}

export class Player {
    /** @type {(place: Record<string, string>) => void} Gets the members of a request for each step that it rests at. */
    onPlace = () => {};

    #engine;
    #stage;
    #transcript;
    #home;
    #name = el("h1", { class: "name" });
    #flags = el("span", { class: "flags" });
    #views = el("div", { class: "views", role: "group", "aria-label": () => _("Views") });
    #viewChoice = el("select", { class: "view-choice", "aria-label": () => _("Views") });
    #transport = el("div", { class: "transport", role: "group", "aria-label": () => _("Stepping") });
    #panels = el("div", { class: "panel-tabs", role: "group", "aria-label": () => _("Panels") });
    #slider = el("input", { type: "range", "aria-label": () => _("Timeline") });
    #step = el("span", { class: "step-number" });
    #scrubber = el("div", { class: "scrubber" }, this.#slider, this.#step);
    #record = el("button", { class: "record" });
    #lesson = el("button", { hidden: true });
    #asText = el("button", { class: "quiet", "aria-pressed": "false" }, () => _("As text"));

    /**
     * @param {Engine} engine
     * @param {{tools?: HTMLElement[], home?: string}} [options] More buttons, and the address that the logo leads to.
     */
    constructor(engine, { tools = [], home } = {}) {
        this.#engine = engine;
        this.#home = home;
        this.#stage = new Stage(engine);
        this.#transcript = new Transcript(engine);
        const more = el("button", { "aria-haspopup": "dialog", onclick: () => this.#showMenu() }, () => _("More"));
        this.element = el(
            "div",
            { class: "player" },
            el("div", { class: "title" }, logo(home), this.#name, this.#flags),
            this.#views,
            this.#transport,
            el(
                "div",
                { class: "tools" },
                el("span", { class: "optional" }, ...preferenceButtons()),
                ...tools,
                this.#lesson,
                this.#record,
                more,
            ),
            el("div", { class: "tabs" }, this.#viewChoice, this.#panels),
            this.#transcript.sentence,
            this.#scrubber,
            typingBar(engine, () => this.focus()),
            this.#stage.element,
            this.#transcript.details,
        );

        this.#viewChoice.onchange = () => this.#act(engine.state.views[this.#viewChoice.selectedIndex]);
        this.#slider.oninput = () => this.#act(engine.state.timeline, this.#slider.valueAsNumber);
        this.#record.onclick = () => this.#act(engine.state.record);
        this.#asText.onclick = () => this.#toggleText();
        engine.on("state", (changes) => this.#show(changes));
        engine.on("request", ({ text }) => this.element.isConnected && this.#answer(text));
    }

    /**
     * Resolves once the program has started. It rejects with a message for the user, or with a StartFailure. If
     * something else is opened meanwhile, it does neither.
     * @param {Record<string, string | boolean | null | undefined>} request
     * @param {ProgramFile[]} files
     * @returns {Promise<void>}
     */
    open(request, files) {
        const engine = this.#engine;
        const opening = engine.open({ ...request, content: "run" }, files);
        return new Promise((resolve, reject) => {
            const endings = [
                engine.on("closed", () => end()),
                engine.on("state", ({ failure, name }) => {
                    if (failure) reject(new StartFailure(failure));
                    else if (name !== undefined) resolve();
                    if (failure || name !== undefined) end();
                }),
            ];
            const end = () => endings.splice(0).forEach((ending) => ending());
            opening.catch((error) => endings.length > 0 && reject(error));
        });
    }

    focus() {
        this.#stage.focus();
    }

    /**
     * @param {{action: number} | undefined} control
     * @param {number} [subject]
     */
    #act(control, subject) {
        if (control) this.#engine.send({ type: "action", action: control.action, subject });
    }

    /** @param {string} request */
    #answer(request) {
        if (request === "menu") this.#showMenu();
        if (request === "save") this.#showFormats();
        if (request === "theme") toggleTheme();
        if (request === "home" && this.#home) location.hash = this.#home;
    }

    // ---- Showing the state ----

    /**
     * One that is not possible keeps the focus, which a disabled button would lose.
     * @param {HTMLButtonElement} button
     * @param {Control} control
     */
    #showControl(button, control) {
        setText(button, control.label);
        button.title = control.keys ? `${control.help} (${control.keys})` : control.help;
        button.ariaDisabled = String(!control.isPossible);
        button.ariaPressed = control.isChosen === undefined ? null : String(control.isChosen);
        button.className = control.name ?? "quiet";
        button.onclick = () => this.#act(control);
    }

    /** @param {Control[]} views */
    #showViews(views) {
        showButtons(this.#views, views, (button, view) => this.#showControl(button, view));
        const labels = views.map((view) => view.label);
        if (String(labels) !== String([...this.#viewChoice.options].map((option) => option.text)))
            this.#viewChoice.replaceChildren(...labels.map((label) => new Option(label)));
        this.#viewChoice.selectedIndex = views.findIndex((view) => view.isChosen);
    }

    /** @param {{label: string, isChosen: boolean}[]} panels */
    #showPanels(panels) {
        showButtons(this.#panels, panels, (button, { label, isChosen }, index) => {
            const isNew = isChosen && button.ariaPressed !== "true";
            setText(button, label);
            button.className = "quiet";
            button.ariaPressed = String(isChosen);
            button.onclick = () => this.#engine.send({ type: "panel", index });
            if (isNew) requestAnimationFrame(() => (this.#panels.scrollLeft = button.offsetLeft - button.offsetWidth));
        });
    }

    /** @param {{first: number, last: number, step: number}} timeline */
    #showTimeline({ first, last, step }) {
        const label = _("step %s", step.toLocaleString("en"));
        if (!this.#slider.matches(":active")) Object.assign(this.#slider, { min: first, max: last, value: step });
        this.#slider.ariaValueText = label;
        setText(this.#step, label);
    }

    /** @param {Record<string, any>} changes */
    #show({ name, flags, views, transport, panels, record, lesson, place }) {
        const { timeline } = this.#engine.state;
        if (name !== undefined) setText(this.#name, name);
        if (flags !== undefined) setText(this.#flags, flags);
        if (views) this.#showViews(views);
        if (transport) showButtons(this.#transport, transport, (button, control) => this.#showControl(button, control));
        if (panels) this.#showPanels(panels);
        if (timeline) this.#showTimeline(timeline);
        this.#scrubber.hidden = this.#viewChoice.hidden = this.#record.hidden = timeline === null; // a class file has no run
        if (record) setText(this.#record, record.label);
        if (record) this.#record.classList.toggle("busy", record.isBusy);
        if (lesson) this.#showControl(this.#lesson, lesson);
        this.#lesson.hidden = !this.#engine.state.lesson || timeline === null;
        if (place) this.onPlace(place);
    }

    // ---- Menus ----

    #toggleText() {
        const { details } = this.#transcript;
        const isShown = this.element.classList.toggle("shows-text");
        this.#asText.ariaPressed = String(isShown);
        details.toggleAttribute("data-scrolls", isShown);
        details.tabIndex = isShown ? 0 : -1;
    }

    #showMenu() {
        /** @type {Control[]} */
        const controls = this.#engine.state.menu ?? [];
        const rows = controls.map((control) =>
            el(
                "button",
                { class: "row", "aria-disabled": String(!control.isPossible), onclick: () => this.#act(control) },
                el("span", {}, control.help),
                control.keys && el("kbd", {}, control.keys),
            ),
        );
        const fullScreen = () =>
            document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen();
        const content = el(
            "div",
            { onclick: (event) => event.target.closest("button") && dialog.close() },
            el(
                "div",
                { class: "menu-tools" },
                this.#asText,
                document.fullscreenEnabled && el("button", { class: "quiet", onclick: fullScreen }, _("Full screen")),
                ...preferenceButtons(),
            ),
            el("div", { class: "menu" }, ...rows),
        );
        const dialog = showDialog(_("All commands"), content);
        dialog.classList.add("wide");
    }

    #showFormats() {
        /** @type {{name: string, purpose: string, content: number}[]} */
        const formats = this.#engine.state.formats ?? [];
        const headings = [_("Record what you step or play next"), _("Save a still"), _("Save the run so far (Ctrl+S)")];

        /** @param {number} format */
        const save = (format) => {
            dialog.close();
            this.#engine.send({ type: "save", format });
        };
        const rows = formats.flatMap(({ name, purpose, content }, format) => [
            content !== formats[format - 1]?.content && el("h3", {}, headings[content]),
            el(
                "button",
                { class: "row format", onclick: () => save(format) },
                el("b", {}, name),
                " ",
                el("span", {}, purpose),
            ),
        ]);
        const dialog = showDialog(_("Record"), ...rows);
    }
}
