/* The page's own texts. They are in the same catalogue as those of the C code, and the build copies their entries. */
import { preferences } from "./preferences.js";

/**
 * The text in the user's language, with a value for each %s.
 * @param {string} english
 * @param {...(string | number)} values
 */
export function _(english, ...values) {
    const pattern = (preferences.language === "zh" && CHINESE_TEXTS[english]) || english;
    let next = 0;
    return pattern.replace(/%(?:(\d)\$)?s/g, (_all, place) => String(values[place ? place - 1 : next++]));
}
