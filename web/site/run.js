/* The screen of a program or a recording that an address names. It keeps the address at the step on show, so the
 * address is always the link to share. */
import { fragmentOf, go, note } from "../page/address.js";
import { describeFailure, messageScreen } from "../page/app.js";
import { el, setText, showDialog } from "../page/dom.js";
import { Player } from "../page/player.js";
import { _ } from "../page/texts.js";
import { draftWith, loadDraft, saveDraft } from "./drafts.js";
import { SOURCES, isRecording, programAt, sourceOf } from "./program.js";

/** @import { Engine } from "../page/engine.js" */
/** @import { Demo, Program } from "./program.js" */

/** @param {string} link */
function showShareDialog(link) {
    const select = (/** @type {FocusEvent} */ event) => /** @type {HTMLInputElement} */ (event.target).select();
    const field = el("input", { id: "link", value: link, readonly: true, "aria-label": _("Link"), onfocus: select });
    const frame = `<iframe src="${link.replaceAll("&", "&amp;")}" title="jvmscope" width="100%" height="720" allow="fullscreen; clipboard-write"></iframe>`;
    const status = el("p", { role: "status" }, _("Whoever opens this link sees this program at this step."));
    const copy = async () => {
        field.select();
        await navigator.clipboard.writeText(link);
        setText(status, _("The link is copied. Whoever opens it sees this program at this step."));
    };
    const tryCopy = () => copy().catch(() => {}); // a frame may have no clipboard, and the link is then selected
    showDialog(
        _("Share"),
        el("div", { class: "link-row" }, field, el("button", { class: "primary", onclick: tryCopy }, _("Copy"))),
        status,
        el("h3", {}, _("To put it on a course page")),
        el("input", { value: frame, readonly: true, "aria-label": _("To put it on a course page"), onfocus: select }),
    );
    tryCopy();
}

export class RunScreen {
    element = el("div");

    /** @type {unknown} Why the program of a link has not started, for the editor to tell. */
    failure;

    #engine;
    #player;
    #edit = el("button", { onclick: () => this.#openEditor() }, () => _("Edit"));

    /** @type {Program & {demo?: Demo}} */
    #program = { files: [], flags: "", args: "" };

    /** @type {Record<string, string>} The member of the address that names the files. */
    #source = {};

    /** @type {Record<string, string>} The others. */
    #members = {};

    /** @type {string | undefined} The draft that has been started by the editor. */
    #draft;

    /** Whether the editor has the program that was last run, so its view and its breakpoints still apply. */
    #isEdited = false;

    #isStarted = false;
    #isShown = false;
    #visit = 0;

    /** @param {Engine} engine */
    constructor(engine) {
        this.#engine = engine;
        const share = el("button", { onclick: () => this.#share() }, () => _("Share"));
        this.#player = new Player(engine, { tools: [this.#edit, share], home: "#" });
        this.#player.onPlace = (place) => this.#notePlace(place);
    }

    /**
     * Starts a program while another screen is on show, and then comes to the front. It rejects as Player.open does.
     * @param {Program} program
     * @param {string | undefined} draft
     * @param {(status: string) => void} tell
     */
    async startFromEditor(program, draft, tell) {
        const visit = ++this.#visit;
        const source = await sourceOf(program.files);
        const members = { args: program.args, view: this.#isEdited ? this.#members.view : "" };
        if (!(await this.#start(program, source, members, visit, tell))) return;
        this.#draft = draft;
        this.#isStarted = true;
        tell("");
        go(this.#address());
    }

    /** @param {Program} program The editor has opened it. */
    noteEditing({ files }) {
        const wasRun = (/** @type {Program["files"][0]} */ { name, data }) =>
            this.#program.files.some((file) => file.name === name && file.data === data);
        this.#isEdited &&= files.some(wasRun);
    }

    /** Gives up what is being started, or shown. */
    hide() {
        this.#visit++;
        this.#isShown = false;
        this.#engine.close();
    }

    /** @param {URLSearchParams} address */
    async show(address) {
        if (!this.#isStarted && !(await this.#startFromLink(address))) return;
        this.#isStarted = false;
        this.#isShown = this.#isEdited = true;
        this.#edit.hidden = isRecording(this.#program);
        this.element.replaceChildren(this.#player.element);
        this.#player.focus();
        if (this.#engine.state.place) this.#notePlace(this.#engine.state.place);
    }

    /** @param {string} message */
    fail(message) {
        this.hide();
        const again = el("button", { class: "primary", onclick: () => go(this.#address(), { replaces: true }) }, () =>
            _("Try again"),
        );
        const edit =
            !isRecording(this.#program) && el("button", { onclick: () => this.#openEditor() }, () => _("Edit"));
        this.element.replaceChildren(messageScreen(message, again, edit));
    }

    /**
     * False if something else has been asked for meanwhile.
     * @param {Program} program
     * @param {Record<string, string>} source
     * @param {Record<string, string>} members
     * @param {number} visit
     * @param {(status: string) => void} tell
     */
    async #start(program, source, members, visit, tell) {
        if (visit !== this.#visit) return false;
        [this.#program, this.#source, this.#members] = [program, source, members];
        if (!isRecording(program)) {
            tell(_("Fetching Java's library and compiler. This happens only once."));
            const isThere = await this.#engine.fetchJdk();
            if (visit !== this.#visit) return false;
            if (!isThere) throw new Error(describeFailure("network"));
            tell(_("Compiling and starting…"));
        }
        const request = { ...members, flags: program.flags, program: program.files[0].name, isEdited: this.#isEdited };
        await this.#player.open(request, program.files);
        return visit === this.#visit;
    }

    /** @param {URLSearchParams} address */
    async #startFromLink(address) {
        this.hide();
        const visit = this.#visit;
        const status = el("span", { class: "waiting" }, _("Opening…"));
        this.element.replaceChildren(messageScreen(status));
        this.#engine.start();
        this.#draft = undefined;
        this.#isEdited = false;

        const program = await programAt(address);
        const source = Object.fromEntries([...address].filter(([name]) => SOURCES.includes(name)));
        const members = {
            view: program.demo?.view ?? "",
            ...Object.fromEntries([...address].filter(([name]) => !(name in source))),
        };
        try {
            return await this.#start(program, source, members, visit, (text) => setText(status, text));
        } catch (error) {
            if (isRecording(program)) throw error;
            this.failure = error;
            go(
                { edit: "copy", ...source, flags: address.get("flags"), args: program.args, lang: address.get("lang") },
                { replaces: true },
            );
            return false;
        }
    }

    // ---- The address ----

    /** A demo's own flags and view go without saying. */
    #address() {
        const { demo, flags } = this.#program;
        const { view, ...members } = this.#members;
        const ownFlags = "demo" in this.#source ? flags.slice(demo?.flags.length).trim() : flags;
        return { ...this.#source, ...members, flags: ownFlags, view: view === (demo?.view ?? "overview") ? "" : view };
    }

    /** @param {Record<string, string>} place */
    async #notePlace(place) {
        const program = (this.#program = { ...this.#program, flags: place.flags ?? "" });
        const { lang, theme } = Object.fromEntries(new URLSearchParams(location.hash.slice(1))); // the user may have changed them
        this.#members = { ...this.#members, ...place, lang, theme };
        if (program.demo && !`${program.flags} `.startsWith(`${program.demo.flags} `.trimStart())) {
            this.#members.view ||= program.demo.view;
            [this.#source, program.demo] = [await sourceOf(program.files), undefined];
        }
        if (this.#isShown) note(this.#address());
    }

    #share() {
        if (!("local" in this.#source))
            return showShareDialog(new URL(fragmentOf(this.#address()), location.href).href);
        showDialog(
            _("Share"),
            el(
                "p",
                {},
                _("This is too large for a link. Send the file itself: it opens when it is dropped on this site."),
            ),
        );
    }

    /** The user's own draft is edited in place, with the flags as they are now. Anything else becomes a new one. */
    async #openEditor() {
        const { flags, args } = this.#program;
        const id = this.#draft ?? draftWith(this.#program);
        const draft = id && (await loadDraft(id));
        if (draft && this.#draft && draft.flags !== flags) await saveDraft(id, { ...draft, flags });
        if (draft && (this.#draft || (draft.flags === flags && draft.args === args))) go({ edit: id });
        else go({ edit: "copy", ...this.#source, flags: this.#address().flags, args });
    }
}
