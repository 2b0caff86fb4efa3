/* A real text field for whatever the picture asks to have typed, such as a line for System.in. So input methods and
 * the keyboards of phones work. The engine gets each change, and shows it in its own place too. */
import { el, setText } from "./dom.js";
import { _ } from "./texts.js";

/**
 * @param {import("./engine.js").Engine} engine
 * @param {() => void} returnFocus
 */
export function typingBar(engine, returnFocus) {
    /** The most characters that the engine may be holding. */
    let sent = 0;

    /** @param {string} text */
    function mirror(text) {
        engine.send({ type: "text", erase: sent, text });
        sent = Math.max(sent, text.length);
    }

    /** @type {(key: string, control?: boolean) => void} */
    const press = (key, control) => engine.send({ type: "key", key, control });

    /** @param {SubmitEvent} event */
    function submit(event) {
        event.preventDefault();
        mirror(field.value);
        press("Enter");
        field.value = "";
    }

    /** @param {KeyboardEvent} event */
    function onKey(event) {
        const endsInput = event.ctrlKey && event.key === "d";
        if (event.isComposing || (!endsInput && event.key !== "Escape")) return;
        event.preventDefault();
        press(event.key, endsInput);
    }

    /**
     * A field would join the lines.
     * @param {ClipboardEvent} event
     */
    function onPaste(event) {
        const text = field.value + (event.clipboardData?.getData("text/plain") ?? "").replace(/\r\n?/g, "\n");
        if (!text.includes("\n")) return;
        event.preventDefault();
        mirror(text);
        field.value = text.slice(text.lastIndexOf("\n") + 1);
    }

    const name = el("span");
    /** @type {HTMLInputElement} */
    const field = el("input", {
        autocomplete: "off",
        autocapitalize: "off",
        spellcheck: "false",
        enterkeyhint: "send",
        oninput: () => mirror(field.value),
        onkeydown: onKey,
        onpaste: onPaste,
    });
    const end = el("button", { onclick: () => press("d", true) }, () => _("End input"));
    const send = el("button", { type: "submit", class: "primary" }, () => _("Enter"));
    const bar = el("form", { class: "typing no-print", hidden: true, onsubmit: submit }, el("label", {}, name, field), send, end);

    /** @type {Element | null} */
    let earlierFocus = null;

    /** @param {string} purpose */
    function show(purpose) {
        const [wasHidden, hadFocus] = [bar.hidden, bar.contains(document.activeElement)];
        setText(name, purpose);
        end.hidden = purpose !== "System.in";
        bar.hidden = !purpose;
        if (purpose && wasHidden) {
            earlierFocus = document.activeElement;
            if (document.hasFocus()) field.focus({ preventScroll: true });
        } else if (!purpose) {
            field.value = "";
            if (hadFocus && earlierFocus instanceof HTMLElement) earlierFocus.focus({ preventScroll: true });
            if (hadFocus && document.activeElement === document.body) returnFocus();
        }
    }

    engine.on("state", ({ takesText }) => takesText !== undefined && show(takesText));
    engine.on("closed", () => show(""));
    return bar;
}
