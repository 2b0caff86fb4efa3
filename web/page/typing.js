/* A real text field for whatever the picture asks to have typed, such as a line for System.in. So input methods and
 * the keyboards of phones work. The engine gets each change, and shows it in its own place too. */
import { el, setText } from "./dom.js";
import { _ } from "./texts.js";

/**
 * @param {import("./engine.js").Engine} engine
 * @param {() => void} returnFocus
 */
export function typingBar(engine, returnFocus) {
    let serial = 0;
    let isComposing = false;

    /** @param {{type: string} & Record<string, unknown>} message */
    const send = (message) => engine.send({ ...message, serial: ++serial });

    /** @param {SubmitEvent} event */
    function onSubmit(event) {
        event.preventDefault();
        send({ type: "key", key: "Enter" });
        if (!end.hidden) field.value = ""; // at once, since the next line may be typed straight after
    }

    /** @param {KeyboardEvent} event */
    function onKey(event) {
        const { key, shiftKey } = event;
        const control = event.ctrlKey || event.metaKey;
        const isForPicture = (control ? /^(d|s|Enter)$/ : /^(Escape|ArrowUp|ArrowDown|PageUp|PageDown)$/).test(key);
        if (event.isComposing || !(isForPicture || (key === "Tab" && engine.state.field?.takesTab))) return;
        event.preventDefault();
        send({ type: "key", key, control, shift: shiftKey });
    }

    /**
     * A field would join the lines.
     * @param {ClipboardEvent} event
     */
    function onPaste(event) {
        const text = field.value + (event.clipboardData?.getData("text/plain") ?? "").replace(/\r\n?/g, "\n");
        if (!text.includes("\n")) return;
        event.preventDefault();
        send({ type: "text", text });
        field.value = text.slice(text.lastIndexOf("\n") + 1);
    }

    const name = el("span");
    /** @type {HTMLInputElement} */
    const field = el("input", {
        autocomplete: "off",
        autocapitalize: "off",
        spellcheck: "false",
        enterkeyhint: "send",
        oninput: () => send({ type: "text", text: field.value }),
        oncompositionstart: () => (isComposing = true),
        oncompositionend: () => (isComposing = false),
        onkeydown: onKey,
        onpaste: onPaste,
    });
    const end = el("button", { onclick: () => send({ type: "key", key: "d", control: true }) }, () => _("End input"));
    const enter = el("button", { type: "submit", class: "primary" }, () => _("Enter"));
    const bar = el(
        "form",
        { class: "typing no-print", hidden: true, onsubmit: onSubmit },
        el("label", {}, name, field),
        enter,
        end,
    );

    /** @type {Element | null} */
    let earlierFocus = null;

    function show() {
        const { label = "", text = "", isSelected = false } = engine.state.field ?? {};
        const [wasHidden, hadFocus] = [bar.hidden, bar.contains(document.activeElement)];
        const isAnother = label !== name.textContent;
        const isInStep = isAnother || (engine.state.serial === serial && !isComposing);
        if (isInStep && field.value !== text) field.value = text;
        setText(name, label);
        end.hidden = label !== "System.in";
        bar.hidden = !label;
        if (label && isAnother) {
            if (wasHidden) earlierFocus = document.activeElement;
            if (document.hasFocus()) field.focus({ preventScroll: true });
            if (isSelected) field.select();
        } else if (!label && hadFocus) {
            if (earlierFocus instanceof HTMLElement) earlierFocus.focus({ preventScroll: true });
            if (document.activeElement !== earlierFocus) returnFocus();
        }
    }

    engine.on("state", show);
    engine.on("closed", show);
    return bar;
}
