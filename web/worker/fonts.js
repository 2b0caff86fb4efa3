/* Measures the browser's own fonts for the layout, and draws their glyphs for the pixels of a saved file. */
import { fontOf, usePlainGlyphs } from "../page/faces.js";

const MEASURING_SIZE = 200;

const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/** @type {Map<number, number>} */
const advances = new Map();

/**
 * @param {number} face
 * @param {number} size
 */
function useFont(face, size) {
    usePlainGlyphs(context);
    context.font = fontOf(face, size);
}

/**
 * How far a character moves the pen in a font of size 1.
 * @param {number} face
 * @param {number} character
 */
export function advance(face, character) {
    const key = character * 8 + face;
    let width = advances.get(key);
    if (width === undefined) {
        useFont(face, MEASURING_SIZE);
        width = context.measureText(String.fromCodePoint(character)).width / MEASURING_SIZE;
        advances.set(key, width);
    }
    return width;
}

/**
 * As ui/render/fonts.h describes it.
 * @param {number} face
 * @param {number} size
 * @param {number} character
 * @param {number} shift How far the pen stands to the right of a pixel's edge.
 */
export function glyph(face, size, character, shift) {
    const text = String.fromCodePoint(character);
    useFont(face, size);
    const box = context.measureText(text);
    const left = -Math.ceil(box.actualBoundingBoxLeft) - 1;
    const top = -Math.ceil(box.actualBoundingBoxAscent) - 1;
    const width = (context.canvas.width = Math.max(1, Math.ceil(box.actualBoundingBoxRight) + 2 - left));
    const height = (context.canvas.height = Math.max(1, Math.ceil(box.actualBoundingBoxDescent) + 1 - top));
    useFont(face, size); // resizing has reset it
    context.fillText(text, shift - left, -top);
    const coverage = context.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 === 3);
    return { left, top, width, height, coverage };
}
