/* Encodes a film's frames: GIF by itself, and WebM or MP4 with the browser's codecs. */
import { GIFEncoder, nearestColorIndex, quantize } from "gifenc";
import {
    BufferTarget,
    Mp4OutputFormat,
    Output,
    VideoSample,
    VideoSampleSource,
    WebMOutputFormat,
    getFirstEncodableVideoCodec,
} from "mediabunny";

/** As VideoState in export/web/ffmpeg.c. */
const [BUSY, READY, DONE, FAILED] = [0, 1, 2, 3];

const BITS_PER_PIXEL = 0.15; // of each frame; text needs more than a camera's picture
const CLEAR = 255; // a GIF's colour for a pixel that stays as it was
const EXACT_COLORS = 96;
const SAMPLING_STRIDE = 7; // pixels

/**
 * Pixels come as blue, green, red and 255.
 * @typedef {object} Encoder
 * @property {(pixels: Uint8Array, index: number) => Promise<void> | void} add
 * @property {() => Promise<Uint8Array> | Uint8Array} finish
 */

/** @typedef {{width: number, height: number, fps: number, sampleCount: number}} Settings */

/** The colours of a GIF. Those that cover most of the samples are kept exactly, so flat areas keep theirs. */
class Palette {
    /** For each colour that has been asked for, one more than its index. */
    #known = new Uint8Array(1 << 24);

    /** @param {Uint32Array[]} samples */
    constructor(samples) {
        /** @type {Map<number, number>} */
        const counts = new Map();
        for (const pixels of samples)
            for (let at = 0; at < pixels.length; at += SAMPLING_STRIDE)
                counts.set(pixels[at], (counts.get(pixels[at]) ?? 0) + 1);
        const ranked = [...counts].sort((a, b) => b[1] - a[1]).map(([pixel]) => pixel);
        const blends = quantize(new Uint8Array(Uint32Array.from(ranked).buffer), CLEAR - EXACT_COLORS);
        this.colors = [
            ...ranked.slice(0, EXACT_COLORS).map(Palette.#channelsOf),
            ...blends.map((color) => color.toReversed()),
        ];
    }

    /** @param {number} pixel */
    static #channelsOf = (pixel) => [(pixel >> 16) & 0xff, (pixel >> 8) & 0xff, pixel & 0xff];

    /** @param {number} pixel */
    indexOf(pixel) {
        return (this.#known[pixel & 0xffffff] ||= 1 + nearestColorIndex(this.colors, Palette.#channelsOf(pixel))) - 1;
    }
}

/**
 * The first frames are only samples for the one palette. A frame stores the pixels that have changed, and one in
 * which none have is left out.
 * @param {Settings} settings
 * @returns {Encoder}
 */
function gifEncoder({ width, height, fps, sampleCount }) {
    const gif = GIFEncoder();
    /** @type {Uint32Array[]} */
    const samples = [];
    /** @type {Palette} */
    let palette;
    /** @type {Uint32Array} No pixel is 0, since all are opaque. */
    let shown = new Uint32Array(width * height);
    /** @type {{changes: Uint8Array, start: number} | undefined} */
    let pending;
    let count = 0;

    const hundredths = (/** @type {number} */ frame) => Math.round((100 * frame) / fps);
    function writePending() {
        if (!pending) return;
        gif.writeFrame(pending.changes, width, height, {
            palette: pending.start
                ? undefined
                : Array.from({ length: 256 }, (_, index) => palette.colors[index] ?? [0, 0, 0]),
            delay: 10 * (hundredths(count) - hundredths(pending.start)),
            transparent: true,
            transparentIndex: CLEAR,
            dispose: 1,
        });
    }

    return {
        add(bytes, index) {
            const pixels = new Uint32Array(bytes.buffer);
            if (index < sampleCount) return void samples.push(pixels);
            palette ??= new Palette(samples.splice(0));
            let changes;
            for (let at = 0; at < pixels.length; at++)
                if (pixels[at] !== shown[at])
                    (changes ??= new Uint8Array(pixels.length).fill(CLEAR))[at] = palette.indexOf(pixels[at]);
            if (changes) {
                writePending();
                pending = { changes, start: count };
            }
            shown = pixels;
            count++;
        },
        finish() {
            writePending();
            gif.finish();
            return gif.bytes();
        },
    };
}

/**
 * @param {string} format
 * @param {Settings} settings
 * @returns {Promise<Encoder>}
 */
async function videoEncoder(format, { width, height, fps }) {
    const isMp4 = format === "MP4";
    const bitrate = Math.round(BITS_PER_PIXEL * width * height * fps);
    const codec = await getFirstEncodableVideoCodec(isMp4 ? ["avc", "vp9"] : ["vp8", "vp9"], {
        width,
        height,
        bitrate,
    });
    if (!codec) throw new Error(`no codec for ${format}`);
    const target = new BufferTarget();
    const output = new Output({ format: isMp4 ? new Mp4OutputFormat() : new WebMOutputFormat(), target });
    const source = new VideoSampleSource({ codec, bitrate });
    output.addVideoTrack(source, { frameRate: fps });
    await output.start();
    return {
        async add(pixels, index) {
            const timing = { timestamp: index / fps, duration: 1 / fps };
            const sample = new VideoSample(pixels, {
                format: "BGRX",
                codedWidth: width,
                codedHeight: height,
                ...timing,
            });
            await source.add(sample).finally(() => sample.close());
        },
        async finish() {
            await output.finalize();
            return new Uint8Array(/** @type {ArrayBuffer} */ (target.buffer));
        },
    };
}

/** @param {string} format */
export const canEncode = (format) => format === "GIF" || "VideoEncoder" in globalThis;

/**
 * C cannot await a promise, so it polls the `state`.
 * @param {string} format
 * @param {number} width
 * @param {number} height
 * @param {number} fps
 * @param {number} sampleCount
 */
export function startVideo(format, width, height, fps, sampleCount) {
    const settings = { width, height, fps, sampleCount };
    const encoder = format === "GIF" ? Promise.resolve(gifEncoder(settings)) : videoEncoder(format, settings);
    let count = 0;

    /**
     * @param {(encoder: Encoder) => unknown} work
     * @param {number} state
     */
    function perform(work, state) {
        video.state = BUSY;
        encoder.then(work).then(
            () => (video.state = state),
            (error) => {
                console.warn(error);
                video.state = FAILED;
            },
        );
    }

    const video = {
        state: BUSY,
        /** @type {Uint8Array} */
        bytes: new Uint8Array(),
        add: (/** @type {Uint8Array} */ pixels) => perform((ready) => ready.add(pixels, count++), READY),
        finish: () => perform(async (ready) => (video.bytes = await ready.finish()), DONE),
    };
    perform(() => {}, READY);
    return video;
}
