/* The screen on which a program is written. Its address is #edit=ID for a draft, #edit=new, or #edit=copy with the
 * members that name any other program. Those two become a draft of their own at the first change. */
import { go, note } from "../page/address.js";
import { download, el, logo, preferenceButtons, setText, showButtons, showDialog } from "../page/dom.js";
import { StartFailure } from "../page/player.js";
import { _ } from "../page/texts.js";
import { CodeView } from "./code_view.js";
import { newId } from "./database.js";
import { listDrafts, loadDraft, onDraftChange, saveDraft } from "./drafts.js";
import { openButton, receiveFiles } from "./files.js";
import { areFileNames, namesProgram, programAt } from "./program.js";

/** @import { Engine, ProgramFile } from "../page/engine.js" */
/** @import { Diagnostic } from "../page/player.js" */
/** @import { RunScreen } from "./run.js" */

const FIRST_PROGRAM = `public class Main {
    public static void main(String[] args) {
        int[] squares = new int[3];
        for (int i = 0; i < squares.length; i++) {
            squares[i] = i * i;
        }
        System.out.println("The last square is " + squares[2]);
    }
}
`;

const firstProgram = () => ({ files: [{ name: "Main.java", data: FIRST_PROGRAM }], flags: "", args: "" });

/** @param {string} path */
const lastPartOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @type {(placeholder: string) => HTMLInputElement} */
const wordsField = (placeholder) =>
    el("input", { placeholder, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });

export class EditorScreen {
    /** @type {string | undefined} Undefined until it is a draft. */
    #id;

    /** @type {ProgramFile[]} */
    #files = firstProgram().files;
    #file = this.#files[0];

    #engine;
    #run;
    #isStarting = false;
    #code = new CodeView({ onChange: (text) => this.#change(text), onRun: () => this.#start() });
    #binary = el("p", { class: "binary" });
    #tabs = el("div", { class: "file-tabs", role: "group", "aria-label": () => _("Files") });
    #flags = wordsField("-Xmx8m -Xlog:gc");
    #args = wordsField("");
    #runButton = el("button", { class: "primary run", title: "Ctrl+Enter", onclick: () => this.#toggleStart() });
    #status = el("p", { class: "status", role: "status" });
    #problems = el("div", { id: "problems", role: "alert" });
    #warning = el("p", { class: "warning", role: "alert", hidden: true }, () =>
        _(
            "This browser does not let jvmscope keep your program. Download it, or run it and share a link, before you leave.",
        ),
    );

    /**
     * @param {Engine} engine
     * @param {RunScreen} run
     */
    constructor(engine, run) {
        this.#engine = engine;
        this.#run = run;
        const options = el(
            "form",
            {
                class: "options",
                oninput: () => this.#save(),
                onkeydown: (event) => event.key === "Enter" && !event.isComposing && this.#start(),
            },
            el("label", {}, () => _("Flags"), this.#flags),
            el("label", {}, () => _("Arguments"), this.#args),
        );
        this.element = el(
            "div",
            { class: "editor" },
            el(
                "header",
                { class: "bar" },
                logo("#"),
                el("h1", {}, () => _("Write a program")),
                el("span", { class: "spacer" }),
                el("span", { class: "optional" }, ...preferenceButtons()),
                el("a", { class: "button", href: "#edit=new" }, () => _("New")),
                ...openButton(() => _("Open…")),
                this.#runButton,
            ),
            el(
                "div",
                { class: "paper" },
                el(
                    "div",
                    { class: "files no-print" },
                    this.#tabs,
                    el(
                        "button",
                        {
                            class: "quiet",
                            "aria-label": () => _("Add a file"),
                            title: () => _("Add a file"),
                            onclick: () => this.#askToAdd(),
                        },
                        "+",
                    ),
                    el("span", { class: "spacer" }),
                    el(
                        "button",
                        { class: "quiet", "aria-haspopup": "dialog", onclick: () => this.#showFileMenu() },
                        () => _("File…"),
                    ),
                ),
                this.#warning,
                this.#code.element,
                this.#binary,
                this.#status,
                this.#problems,
                options,
            ),
        );
        this.#showStatus("");
        onDraftChange((id) => id === this.#id && this.element.isConnected && this.#load(id));
    }

    // ---- Opening ----

    /** @param {URLSearchParams} address */
    async show(address) {
        this.#cancel();
        receiveFiles((files) => this.#add(files));
        this.#engine.fetchJdk(); // while the user types
        const id = address.get("edit") || listDrafts()[0]?.id;
        if (namesProgram(address)) this.#take(await programAt(address), undefined);
        else if (!id || !(await this.#load(id))) this.#take(firstProgram(), undefined);
        this.#run.noteEditing(this.#program());
        if (this.#id) note({ ...Object.fromEntries(address), edit: this.#id });
        if (this.#run.failure) this.#showFailure(this.#run.failure);
        else if (matchMedia("(pointer: fine)").matches) this.#code.focus(); // a phone's keyboard would cover the text
        this.#run.failure = undefined;
    }

    hide() {
        receiveFiles(undefined);
        this.#cancel();
    }

    /** @param {string} message */
    fail(message) {
        if (this.#isStarting) this.#showFailure(new Error(message));
    }

    /** @param {string} id */
    async #load(id) {
        const draft = await loadDraft(id);
        if (draft) this.#take(draft, id);
        return draft !== undefined;
    }

    /**
     * A file that is as it was keeps its caret, and its changes to undo.
     * @param {import("./program.js").Program} program
     * @param {string | undefined} id
     */
    #take({ files, flags, args }, id) {
        const known = id && id === this.#id ? this.#files : [];
        this.#id = id;
        this.#files = files.map(
            (file) => known.find(({ name, data }) => name === file.name && data === file.data) ?? { ...file },
        );
        this.#flags.value = flags;
        this.#args.value = args;
        this.#clearFailure();
        this.#choose((known.length > 0 && this.#files.find(({ name }) => name === this.#file.name)) || this.#files[0]);
    }

    /** @param {ProgramFile} file */
    #choose(file) {
        const { data } = (this.#file = file);
        this.#code.element.classList.toggle("unused", typeof data !== "string");
        this.#binary.hidden = typeof data === "string";
        if (typeof data === "string") this.#code.show(file, data);
        else
            setText(
                this.#binary,
                _(
                    "%s has %s bytes, which are not shown here. The program can use it.",
                    file.name,
                    data.length.toLocaleString("en"),
                ),
            );
        showButtons(this.#tabs, this.#files, (button, other) => {
            setText(button, lastPartOf(other.name));
            button.title = other.name;
            button.className = "quiet";
            button.ariaPressed = String(other === file);
            button.onclick = () => this.#choose(other);
        });
        document.title = `${file.name} - jvmscope`;
    }

    // ---- Changing ----

    #program() {
        return { files: this.#files, flags: this.#flags.value.trim(), args: this.#args.value.trim() };
    }

    async #save() {
        if (!this.#id) note({ edit: (this.#id = newId()) });
        this.#warning.hidden = await saveDraft(this.#id, this.#program());
    }

    /** @param {string} text */
    #change(text) {
        this.#file.data = text;
        this.#save();
    }

    /**
     * Files that would replace some of the draft's go into a new draft with the rest, so the old one is still there.
     * Sources do not join a program that the user has not begun on.
     * @param {ProgramFile[]} files
     */
    async #add(files) {
        const isProgram =
            files.some(({ name }) => /\.java$/i.test(name)) ||
            (this.#file.data === FIRST_PROGRAM && files.some(({ name }) => /\.(jar|class)$/i.test(name)));
        const others =
            !this.#id && isProgram
                ? []
                : this.#files.filter((old) => files.every(({ name }) => areFileNames([old.name, name])));
        if (others.length < this.#files.length) {
            const id = newId();
            await saveDraft(id, { ...this.#program(), files: [...files, ...others] });
            return go({ edit: id });
        }
        this.#files = [...others, ...files];
        this.#choose(files.find(({ data }) => typeof data === "string") ?? files[0]);
        this.#save();
    }

    /**
     * @param {string} title
     * @param {ProgramFile | undefined} file The one to rename.
     * @param {(name: string) => void} accept
     * @param {...HTMLElement} more
     */
    #askForName(title, file, accept, ...more) {
        const field = el("input", {
            value: file?.name,
            placeholder: "Dog.java",
            required: true,
            autocapitalize: "off",
            spellcheck: "false",
            "aria-label": _("Name"),
        });
        const typed = () => (field.value.includes(".") ? field.value.trim() : `${field.value.trim()}.java`);
        field.oninput = () => {
            const names = this.#files.flatMap((other) => (other === file ? [] : other.name));
            field.setCustomValidity(
                areFileNames([...names, typed()]) ? "" : _("A name is there twice, or is no name for a file."),
            );
        };
        const buttons = el(
            "div",
            { class: "buttons" },
            el("button", { type: "submit", class: "primary" }, file ? _("Rename") : _("Add")),
            ...more,
        );
        return showDialog(title, el("form", { method: "dialog", onsubmit: () => accept(typed()) }, field, buttons));
    }

    #askToAdd() {
        this.#askForName(_("Add a file"), undefined, (name) => {
            const type = name.match(/([\p{L}\w$]+)\.java$/u)?.[1];
            const file = { name, data: type ? `public class ${type} {\n}\n` : "" };
            this.#files = [...this.#files, file];
            this.#choose(file);
            this.#save();
        });
    }

    #showFileMenu() {
        const file = this.#file;
        const rename = (/** @type {string} */ name) => {
            file.name = name;
            this.#choose(file);
            this.#save();
        };
        const remove = () => {
            if (removal.ariaPressed !== "true")
                return void Object.assign(removal, { ariaPressed: "true", textContent: _("Delete for good") });
            dialog.close();
            this.#files = this.#files.filter((other) => other !== file);
            this.#choose(this.#files[0]);
            this.#save();
        };
        const removal = el(
            "button",
            { class: "danger", hidden: this.#files.length === 1, onclick: remove },
            _("Delete"),
        );
        const saving = el("button", { onclick: () => download(lastPartOf(file.name), file.data) }, _("Download"));
        const dialog = this.#askForName(file.name, file, rename, saving, removal);
    }

    // ---- Running ----

    /** @param {string} status Empty unless the program is being started. */
    #showStatus(status) {
        this.#isStarting = status !== "";
        this.#status.replaceChildren(status && el("span", { class: "waiting" }, status));
        this.#runButton.replaceChildren(el("span", {}, status ? () => _("Stop") : () => _("Run")));
    }

    #cancel() {
        if (this.#isStarting) this.#run.hide();
        this.#showStatus("");
    }

    #toggleStart() {
        if (this.#isStarting) this.#cancel();
        else this.#start();
    }

    /** The file on show is run if it has a main method. */
    async #start() {
        const files = [this.#file, ...this.#files.filter((file) => file !== this.#file)].map((file) => ({ ...file }));
        this.#clearFailure();
        this.#showStatus(_("Compiling and starting…"));
        try {
            await this.#run.startFromEditor({ ...this.#program(), files }, this.#id, (status) =>
                this.#showStatus(status),
            );
        } catch (error) {
            this.#showFailure(error);
        }
    }

    #clearFailure() {
        this.#problems.replaceChildren();
        for (const file of this.#files) this.#code.mark(file, []);
    }

    /**
     * A file that was found through its package is named by its whole path.
     * @param {Diagnostic} diagnostic
     */
    #fileOf({ path }) {
        const named = this.#files.filter(
            ({ name, data }) => typeof data === "string" && `/${path}`.endsWith(`/${name}`),
        );
        return named.sort((a, b) => b.name.length - a.name.length).at(0);
    }

    /** @param {Diagnostic} diagnostic */
    #goTo(diagnostic) {
        const file = this.#fileOf(diagnostic);
        if (!file) return;
        this.#choose(file);
        this.#code.goTo(diagnostic);
    }

    /** @param {unknown} error */
    #showFailure(error) {
        this.#cancel();
        const diagnostics = error instanceof StartFailure ? error.diagnostics : [];
        const rows = diagnostics.map((one) =>
            el(
                "button",
                { class: one.isWarning ? "problem slight" : "problem", onclick: () => this.#goTo(one) },
                el("b", {}, `${lastPartOf(one.path)}:${one.line}`),
                " ",
                el("span", {}, one.message),
            ),
        );
        const message = error instanceof Error ? error.message : String(error);
        const whole = el("pre", {}, message);
        this.#problems.replaceChildren(
            el("h2", {}, () => _("The program cannot start")),
            ...rows,
            rows.length > 0
                ? el(
                      "details",
                      {},
                      el("summary", {}, () => _("All that javac says")),
                      whole,
                  )
                : whole,
        );
        for (const file of new Set(diagnostics.flatMap((one) => this.#fileOf(one) ?? []))) {
            this.#choose(file);
            this.#code.mark(
                file,
                diagnostics.filter((one) => this.#fileOf(one) === file),
            );
        }
        const first = diagnostics.find((one) => !one.isWarning);
        if (first) this.#goTo(first);
    }
}
