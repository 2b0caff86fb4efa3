/* Builds the document. Text only ever becomes a text node or an attribute, so none is ever taken for markup. */
import { onPreferences, preferences, toggleLanguage, toggleTheme } from "./preferences.js";
import { _ } from "./texts.js";

/**
 * @typedef {string | (() => string)} Text A function is asked again whenever the language or the theme changes.
 * @typedef {Text | Node | false | undefined} Child
 * @typedef {Record<string, Text | boolean | undefined | ((event: any) => unknown)>} Attributes Or listeners, as `onclick`.
 */

/** @type {WeakMap<Node, () => string>} For text nodes and attributes. */
const sources = new WeakMap();

/** @type {Set<WeakRef<Node>>} */
const following = new Set();

onPreferences(() => {
    for (const reference of following) {
        const node = reference.deref();
        if (node) node.nodeValue = sources.get(node)?.() ?? "";
        else following.delete(reference);
    }
});

/**
 * @param {Node} node
 * @param {() => string} source
 */
function follow(node, source) {
    node.nodeValue = source();
    sources.set(node, source);
    following.add(new WeakRef(node));
    return node;
}

/** @param {() => string} source */
export const text = (source) => follow(document.createTextNode(""), source);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function el(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    if (element instanceof HTMLButtonElement) element.type = "button";
    for (const [name, value] of Object.entries(attributes)) {
        if (name.startsWith("on")) {
            element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
        } else if (value !== undefined && value !== false) {
            element.setAttribute(name, typeof value === "string" ? value : "");
            const attribute = /** @type {Attr} */ (element.getAttributeNode(name));
            if (typeof value === "function") follow(attribute, /** @type {() => string} */ (value));
        }
    }
    for (const child of children) if (child) element.append(typeof child === "function" ? text(child) : child);
    return element;
}

/**
 * @param {Node} node
 * @param {string} value
 */
export function setText(node, value) {
    if (node.textContent !== value) node.textContent = value;
}

/**
 * Gives the parent one button for each item. Those that are there are used again, so the focus stays where it is.
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {(button: HTMLButtonElement, item: Item, index: number) => void} update
 */
export function showButtons(parent, items, update) {
    while (parent.children.length > items.length) parent.lastElementChild?.remove();
    while (parent.children.length < items.length) parent.append(el("button"));
    items.forEach((item, index) => update(/** @type {HTMLButtonElement} */ (parent.children[index]), item, index));
}

/**
 * Shows a dialog until it is closed. The browser then gives the focus back.
 * @param {Text} title
 * @param {...Child} content
 */
export function showDialog(title, ...content) {
    const close = () => dialog.close();
    /** @type {HTMLDialogElement} */
    const dialog = el(
        "dialog",
        {
            "aria-label": title,
            onclose: () => dialog.remove(),
            onmousedown: (event) => event.target === dialog && close(),
        },
        el(
            "div",
            { class: "sheet" },
            el("h2", {}, title),
            ...content,
            el("button", { class: "quiet close", "aria-label": () => _("Close"), onclick: close }, "×"),
        ),
    );
    document.body.append(dialog);
    dialog.showModal();
    return dialog;
}

export const preferenceButtons = () => [
    el("button", { class: "quiet", title: () => _("Switch between light and dark"), onclick: toggleTheme }, () =>
        preferences.isDark ? _("Light") : _("Dark"),
    ),
    el(
        "button",
        { class: "quiet", title: () => _("Switch between English and Chinese"), onclick: toggleLanguage },
        () => _("中文"),
    ),
];

/** @param {string} [address] Without one it is no link. */
export const logo = (address) =>
    el(address ? "a" : "span", { class: "logo", href: address }, el("span", { class: "logo-name" }, "jvmscope"));

/**
 * Hands a file to the browser to save.
 * @param {string} name
 * @param {string | Uint8Array} data
 */
export function download(name, data) {
    const MINUTE = 60_000;
    const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (data)], { type: "application/octet-stream" }));
    el("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), MINUTE);
}
