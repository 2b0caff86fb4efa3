/* CodeMirror, set up for Java in the theme's colours. */
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { java } from "@codemirror/lang-java";
import { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import {
    EditorView,
    highlightActiveLine,
    highlightActiveLineGutter,
    highlightSpecialChars,
    keymap,
    lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** @import { Diagnostic } from "../page/player.js" */

const colors = HighlightStyle.define([
    { tag: [tags.keyword, tags.modifier, tags.standard(tags.typeName), tags.self], color: "var(--keyword)" },
    { tag: [tags.number, tags.bool, tags.null], color: "var(--literal)" },
    { tag: [tags.string, tags.character], color: "var(--string)" },
    { tag: tags.comment, color: "var(--comment)" },
]);

/**
 * Where javac points: the word there, or else one character, or else the line.
 * @param {EditorState} state
 * @param {Diagnostic} diagnostic
 */
function rangeOf(state, { line: number, column }) {
    const line = state.doc.line(Math.max(1, Math.min(number, state.doc.lines)));
    if (!column) return { from: line.from, to: line.to };
    const from = Math.min(line.from + column - 1, line.to);
    return { from, to: Math.max(state.wordAt(from)?.to ?? 0, Math.min(from + 1, line.to)) };
}

export class CodeView {
    #view = new EditorView();
    element = this.#view.dom;

    /** @type {WeakMap<object, EditorState>} So each file has its own caret, and its own changes to undo. */
    #states = new WeakMap();

    /** @type {object | undefined} */
    #file;
    #extensions;

    /** @param {{onChange: (text: string) => void, onRun: () => void}} listeners */
    constructor({ onChange, onRun }) {
        const run = () => (onRun(), true);
        this.#extensions = [
            lintGutter(),
            lineNumbers(),
            highlightActiveLine(),
            highlightActiveLineGutter(),
            highlightSpecialChars(),
            EditorView.lineWrapping,
            history(),
            bracketMatching(),
            indentOnInput(),
            indentUnit.of("    "),
            syntaxHighlighting(colors),
            keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
            EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
        ];
    }

    /**
     * @param {{name: string}} file
     * @param {string} text
     */
    show(file, text) {
        if (this.#file) this.#states.set(this.#file, this.#view.state);
        this.#file = file;
        const extensions = [
            this.#extensions,
            /\.java$/i.test(file.name) ? java() : [],
            EditorView.contentAttributes.of({ "aria-label": file.name }),
        ];
        this.#view.setState(this.#states.get(file) ?? EditorState.create({ doc: text, extensions }));
    }

    /**
     * They then move with the text.
     * @param {{name: string}} file
     * @param {Diagnostic[]} diagnostics
     */
    mark(file, diagnostics) {
        const state = file === this.#file ? this.#view.state : this.#states.get(file);
        if (!state) return;
        const marks = diagnostics.map((one) => ({
            ...rangeOf(state, one),
            severity: one.isWarning ? /** @type {const} */ ("warning") : /** @type {const} */ ("error"),
            message: one.message,
        }));
        if (file === this.#file) this.#view.dispatch(setDiagnostics(state, marks));
        else this.#states.set(file, state.update(setDiagnostics(state, marks)).state);
    }

    /** @param {Diagnostic} diagnostic */
    goTo(diagnostic) {
        this.#view.dispatch({
            selection: { anchor: rangeOf(this.#view.state, diagnostic).from },
            scrollIntoView: true,
        });
        this.focus();
    }

    /** Unless that would take it from the page around a frame. */
    focus() {
        if (document.hasFocus()) this.#view.focus();
    }
}
