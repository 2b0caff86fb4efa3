/* The fonts that the worker measures and the page paints with. They are the system's own, so nothing is fetched. */

const CHINESE = '"PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC"';
const SANS = `Inter, "Segoe UI", -apple-system, Roboto, "Helvetica Neue", Arial, ${CHINESE}, sans-serif`;
const MONO = `"JetBrains Mono", Menlo, Consolas, "DejaVu Sans Mono", "Droid Sans Mono", ${CHINESE}, monospace`;

/** @type {[number, string][]} The weight and the families of each Face in ui/draw/text.h. */
const FACES = [
    [400, SANS],
    [500, SANS],
    [600, SANS],
    [400, MONO],
    [700, MONO],
];

/**
 * @param {number} face
 * @param {number} size
 */
export function fontOf(face, size) {
    const [weight, families] = FACES[face];
    return `${weight} ${size}px ${families}`;
}

/**
 * The layout adds up plain advances, and `!=` has to look like what was typed. Any spacing turns ligatures off.
 * @param {CanvasTextDrawingStyles} context
 */
export function usePlainGlyphs(context) {
    context.fontKerning = "none";
    context.letterSpacing = "0.001px";
    context.textRendering = "geometricPrecision";
}
