/* The picture: a canvas that shows the engine's frames and gives it the pointer and the keys. Each button that is
 * painted on it has a real one over it, for the keyboard and for screen readers. */
import { el } from "./dom.js";
import { paint } from "./paint.js";
import { _ } from "./texts.js";

/** @import { Engine } from "./engine.js" */
/** @import { Frame } from "./paint.js" */

/** Where this matches there is room for one panel at a time. The style sheets repeat it. */
export const compactScreen = matchMedia("(max-width: 799px), (max-height: 519px)");

const LINE_HEIGHT = 20; // for a wheel that counts in lines

/**
 * Whether a key belongs to the browser, or to the control that has the focus.
 * @param {KeyboardEvent} event
 */
export function isKeyTaken({ key, target, altKey, ctrlKey, metaKey, isComposing }) {
    const isIn = (/** @type {string} */ selector) => target instanceof Element && target.closest(selector) !== null;
    if (isComposing || altKey || isIn("input, textarea, select, dialog, [contenteditable]")) return true;
    if (ctrlKey || metaKey) return !/^([sez]|Enter)$/i.test(key) && (key !== "c" || String(getSelection()) !== "");
    if (key === " " || key === "Enter") return isIn("button, a, summary");
    if (/^(Arrow|Page|Home|End)/.test(key)) return isIn("[data-scrolls]");
    return key.length > 1 && key !== "Escape" && key !== "Backspace" && key !== "F1";
}

/**
 * A letter that the layout lacks, as Russian has no G, is where an American keyboard has it.
 * @param {KeyboardEvent} event
 */
const nameOfKey = ({ key, code }) => (/^\P{ASCII}$/u.test(key) && /^Key.$/.test(code) ? code.slice(3) : key);

export class Stage {
    #engine;
    #canvas = el("canvas", { role: "img", tabindex: "-1", "aria-label": () => _("The picture of this step") });
    #buttons = el("div", { class: "stage-buttons" });
    #isPaintDue = false;

    /** @type {Frame[]} Those that have come and wait for the screen. */
    #frames = [];

    /** It fills its parent, and is live while it is in the document. */
    element = el("div", { class: "stage" }, this.#canvas, this.#buttons);

    /**
     * @param {Engine} engine
     * @param {{keys?: boolean}} [options] Whether the keys of the whole document go to the engine.
     */
    constructor(engine, { keys = true } = {}) {
        this.#engine = engine;
        engine.on("frame", (frame) => this.#take(frame));
        engine.on("state", (changes) => this.#show(changes));
        engine.on("closed", () => {
            this.#frames = [];
            this.#canvas.width = 0;
            this.#buttons.replaceChildren();
        });
        new ResizeObserver(() => this.measure()).observe(this.element);
        compactScreen.addEventListener("change", () => this.measure());
        this.#watchScale();
        this.#listenToPointer();
        if (keys) document.addEventListener("keydown", (event) => this.#press(event));
    }

    /** Unless that would take it from the page around a frame. */
    focus() {
        if (document.hasFocus()) this.#canvas.focus({ preventScroll: true });
    }

    /** Tells the engine its size. It does so by itself whenever that changes. */
    measure() {
        const { width, height } = this.element.getBoundingClientRect();
        if (!width || !height) return;
        const scale = devicePixelRatio;
        const isCompact = compactScreen.matches;
        this.#engine.resize({ width: Math.floor(width * scale), height: Math.floor(height * scale), scale, isCompact });
        this.#show(this.#engine.state);
    }

    /** A window may be moved to a sharper screen. */
    #watchScale() {
        const onChange = () => {
            this.measure();
            this.#watchScale();
        };
        matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", onChange, { once: true });
    }

    /**
     * Frames come as often as the screen's, but unevenly. With only the latest, motion would skip now and then.
     * @param {Frame} frame
     */
    #take(frame) {
        if (!this.element.isConnected) return;
        this.#frames = [...this.#frames.slice(-1), frame];
        this.#paintSoon();
    }

    #paintSoon() {
        if (this.#isPaintDue) return;
        this.#isPaintDue = true;
        requestAnimationFrame(() => {
            const frame = this.#frames.shift();
            this.#isPaintDue = false;
            if (this.#frames.length > 0) this.#paintSoon();
            if (frame) paint(this.#canvas, frame);
        });
    }

    /** @param {Record<string, any>} changes */
    #show({ buttons, canClick }) {
        if (canClick !== undefined) this.#canvas.style.cursor = canClick ? "pointer" : "";
        if (buttons) this.#showButtons(buttons);
    }

    /**
     * Others come and go around a button, so it is known by its label. If it goes, the one in its place gets the focus.
     * @param {{label: string, rect: number[]}[]} items
     */
    #showButtons(items) {
        const parent = this.#buttons;
        const unused = [...parent.querySelectorAll("button")];
        const focusIndex = unused.findIndex((button) => button === document.activeElement);
        const focused = unused[focusIndex];
        const buttons = items.map(({ label, rect: [x, y, width, height] }) => {
            const index = unused.findIndex((button) => button.ariaLabel === label);
            const button = index < 0 ? el("button", { "aria-label": label }) : unused.splice(index, 1)[0];
            Object.assign(button.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
            button.onclick = () =>
                this.#engine.send({ type: "pointer", event: "click", x: x + width / 2, y: y + height / 2 });
            return button;
        });
        for (const button of unused) button.remove();
        for (const [index, button] of buttons.entries())
            if (parent.children[index] !== button) parent.insertBefore(button, parent.children[index] ?? null);
        if (focused)
            ((focused.isConnected ? focused : buttons[focusIndex]) ?? this.#canvas).focus({ preventScroll: true });
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if (!this.element.checkVisibility() || event.defaultPrevented || isKeyTaken(event)) return;
        event.preventDefault();
        const control = event.ctrlKey || event.metaKey;
        this.#engine.send({ type: "key", key: nameOfKey(event), shift: event.shiftKey, control });
    }

    #listenToPointer() {
        const canvas = this.#canvas;

        /** @type {(name: string, event: MouseEvent, more?: object) => void} */
        const send = (name, event, more) => {
            if (event instanceof PointerEvent && !event.isPrimary && event.pointerType === "touch") return;
            const isTouch = event instanceof PointerEvent && event.pointerType === "touch";
            const { left, top } = canvas.getBoundingClientRect();
            const [x, y, time] = [event.clientX - left, event.clientY - top, event.timeStamp / 1000];
            this.#engine.send({ type: "pointer", event: name, x, y, time, isTouch, ...more });
        };

        canvas.onpointerdown = (event) => {
            if (event.button === 0) canvas.setPointerCapture(event.pointerId);
            if (event.button === 0 || event.button === 2) send(event.button ? "second" : "down", event);
        };
        canvas.onpointermove = (event) => send("move", event);
        canvas.onpointerup = (event) => send("up", event);
        canvas.onpointercancel = (event) => send("cancel", event);
        canvas.onpointerleave = (event) => send("leave", event);
        // Otherwise Chromium takes a quick drag for a fling, and spends the next tap on stopping that.
        canvas.addEventListener("touchmove", (event) => {
            const scrollsPage = getComputedStyle(canvas).touchAction === "manipulation"; // as a lesson's does
            if (event.touches.length === 1 && !scrollsPage) event.preventDefault();
        });
        canvas.oncontextmenu = (event) => event.preventDefault();
        canvas.onwheel = (event) => {
            if (event.ctrlKey || !this.#engine.state.canScroll) return; // the browser zooms, or scrolls the page
            event.preventDefault();
            const unit = [1, LINE_HEIGHT, canvas.clientHeight][event.deltaMode];
            send("wheel", event, { distance: event.deltaY * unit });
        };
    }
}
