/* Carries out the commands of app/page/command_canvas.h with Canvas 2D. */
import { fontOf, usePlainGlyphs } from "./faces.js";

/**
 * @typedef {object} Frame
 * @property {ArrayBuffer} words
 * @property {ArrayBuffer} texts
 * @property {number} width In pixels of the screen, like all lengths in it.
 * @property {number} height
 * @property {number} scale How many of those make a CSS pixel.
 */

const [CLIP, BOX, TEXT, LINE, POLYGON, ORIGIN, IMAGE] = [0, 1, 2, 3, 4, 5, 6];
const DASH_GAP = 0.8; // in dashes

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @type {Map<string, HTMLImageElement>} Those of the last frame, by their addresses. */
let images = new Map();

class Painter {
    /** @type {Map<string, HTMLImageElement>} */
    images = new Map();

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {Frame} frame
     */
    constructor(context, frame) {
        this.context = context;
        this.numbers = new Float32Array(frame.words);
        this.colors = new Uint32Array(frame.words);
        this.texts = decoder.decode(frame.texts).split("\0").values();
        this.at = 0;
        this.font = "";
    }

    number() {
        return this.numbers[this.at++];
    }

    /** Empty if it is invisible. */
    color() {
        const word = this.colors[this.at++];
        return word & 0xff ? `#${word.toString(16).padStart(8, "0")}` : "";
    }

    /** @returns {[number, number, number, number]} */
    rect() {
        return [this.number(), this.number(), this.number(), this.number()];
    }

    /** Drops the clip, and with it the font. */
    unclip() {
        this.context.restore();
        this.font = "";
    }

    /**
     * @param {string} color
     * @param {number} width
     * @param {number} dash
     */
    stroke(color, width, dash) {
        const { context } = this;
        context.strokeStyle = color || "transparent";
        context.lineWidth = width;
        if (!dash) return context.stroke();
        context.save();
        context.lineCap = "butt";
        context.setLineDash([dash, dash * DASH_GAP]);
        context.stroke();
        context.restore();
    }

    /** @param {string} color */
    fill(color) {
        this.context.fillStyle = color || "transparent";
        this.context.fill();
    }

    tracePoints() {
        this.context.beginPath();
        for (let count = this.number(); count > 0; count--) this.context.lineTo(this.number(), this.number());
    }

    /**
     * @param {[number, number, number, number]} rect
     * @param {number} radius
     * @param {number} inset
     */
    traceBox([x, y, width, height], radius, inset) {
        this.context.beginPath();
        this.context.roundRect(
            x + inset,
            y + inset,
            width - 2 * inset,
            height - 2 * inset,
            Math.max(0, radius - inset),
        );
    }

    /** A border lies inside its box. */
    box() {
        const [rect, radius, fill, border] = [this.rect(), this.number(), this.color(), this.color()];
        const [width, dash] = [this.number(), this.number()];
        if (fill && !radius) {
            this.context.fillStyle = fill;
            this.context.fillRect(...rect);
        } else if (fill) {
            this.traceBox(rect, radius, 0);
            this.fill(fill);
        }
        if (border && width) {
            this.traceBox(rect, radius, width / 2);
            this.stroke(border, width, dash);
        }
    }

    text() {
        const { context } = this;
        const [x, baseline, width] = [this.number(), this.number(), this.number()];
        const font = fontOf(this.number(), this.number());
        if (font !== this.font) context.font = this.font = font;
        context.fillStyle = this.color() || "transparent";
        context.fillText(this.texts.next().value ?? "", x, baseline, width + 1);
    }

    image() {
        const { context } = this;
        const address = this.texts.next().value ?? "";
        const image = images.get(address) ?? Object.assign(new Image(), { src: address });
        const rect = this.rect();
        this.images.set(address, image);
        context.globalAlpha = this.number();
        if (image.naturalWidth) context.drawImage(image, ...rect);
        context.globalAlpha = 1;
    }

    command() {
        const { context } = this;
        switch (this.number()) {
            case CLIP:
                this.unclip();
                context.save();
                context.beginPath();
                context.rect(...this.rect());
                return context.clip();
            case BOX:
                return this.box();
            case TEXT:
                return this.text();
            case LINE: {
                const [color, width, dash] = [this.color(), this.number(), this.number()];
                this.tracePoints();
                return this.stroke(color, width, dash);
            }
            case POLYGON: {
                const color = this.color();
                this.tracePoints();
                return this.fill(color);
            }
            case IMAGE:
                return this.image();
            case ORIGIN:
                this.unclip();
                context.translate(this.number(), this.number());
                return context.save();
        }
    }
}

/**
 * The canvas takes the frame's size.
 * @param {HTMLCanvasElement} canvas
 * @param {Frame} frame
 */
export function paint(canvas, frame) {
    if (canvas.width !== frame.width || canvas.height !== frame.height) {
        canvas.width = frame.width;
        canvas.height = frame.height;
    }
    canvas.style.width = `${frame.width / frame.scale}px`;
    canvas.style.height = `${frame.height / frame.scale}px`;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.reset();
    usePlainGlyphs(context);
    context.lineJoin = context.lineCap = "round";
    context.save();
    const painter = new Painter(context, frame);
    while (painter.at < painter.numbers.length) painter.command();
    images = painter.images;
    for (const image of images.values()) image.onload = () => images === painter.images && paint(canvas, frame);
}
