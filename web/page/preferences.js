/* The language, the theme and the wish for less motion. The address comes first, then the user's last choice, and
 * then the browser's own setting. */
import { currentAddress, note } from "./address.js";
import { recall, remember } from "./storage.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Record<string, string | undefined>} By their names in an address. */
const chosen = { lang: recall("lang"), theme: recall("theme") };

/** @type {Set<() => void>} */
const listeners = new Set();

export const preferences = {
    /** @type {"en" | "zh"} */
    language: "en",
    isDark: false,
    reducesMotion: false,
};

/** @param {() => void} listener Called whenever one has changed. */
export function onPreferences(listener) {
    listeners.add(listener);
}

function settle() {
    const before = JSON.stringify(preferences);
    const known = [chosen.lang ?? "", ...navigator.languages].find((name) => /^(en|zh)(?![a-z])/i.test(name));
    preferences.language = /^zh/i.test(known ?? "") ? "zh" : "en";
    preferences.isDark = chosen.theme ? chosen.theme === "dark" : prefersDark.matches;
    preferences.reducesMotion = prefersStillness.matches;
    document.documentElement.lang = preferences.language === "zh" ? "zh-Hans" : "en";
    document.documentElement.dataset.theme = preferences.isDark ? "dark" : "light";
    if (JSON.stringify(preferences) !== before) for (const listener of listeners) listener();
}

/**
 * What it says holds for this visit, and is not remembered.
 * @param {URLSearchParams} address
 */
export function followAddress(address) {
    for (const name in chosen) chosen[name] = address.get(name) ?? chosen[name];
    settle();
}

/**
 * @param {string} name
 * @param {string} value
 */
function choose(name, value) {
    const address = currentAddress();
    chosen[name] = value;
    remember(name, value);
    if (address.has(name)) note({ ...Object.fromEntries(address), [name]: value });
    settle();
}

export const toggleTheme = () => choose("theme", preferences.isDark ? "light" : "dark");
export const toggleLanguage = () => choose("lang", preferences.language === "zh" ? "en" : "zh");

prefersDark.addEventListener("change", settle);
prefersStillness.addEventListener("change", settle);
followAddress(currentAddress());
