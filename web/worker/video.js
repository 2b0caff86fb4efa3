/* Encodes a film's frames: GIF by itself, and WebM or MP4 with the browser's codecs. */
import { GIFEncoder, applyPalette, quantize } from "gifenc";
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

/**
 * Pixels come as blue, green, red and 255.
 * @typedef {object} Encoder
 * @property {(pixels: Uint8Array, index: number) => Promise<void> | void} add
 * @property {() => Promise<Uint8Array> | Uint8Array} finish
 */

/** @typedef {{width: number, height: number, fps: number, sampleCount: number}} Settings */

/**
 * The first frames are only samples for the one palette. A frame stores the pixels that have changed, and one in
 * which none have is left out.
 * @param {Settings} settings
 * @returns {Encoder}
 */
function gifEncoder({ width, height, fps, sampleCount }) {
    const gif = GIFEncoder();
    const samples = new Uint8Array(4 * width * height * sampleCount);
    /** @type {number[][]} */
    let palette = [];
    /** @type {Uint8Array | undefined} */
    let shown;
    /** @type {{changes: Uint8Array, start: number} | undefined} */
    let pending;
    let count = 0;

    const hundredths = (/** @type {number} */ frame) => Math.round((100 * frame) / fps);
    function writePending() {
        if (!pending) return;
        gif.writeFrame(pending.changes, width, height, {
            palette: pending.start ? undefined : [...palette.map((color) => color.toReversed()), ...Array(256 - palette.length).fill([0, 0, 0])],
            delay: 10 * (hundredths(count) - hundredths(pending.start)),
            transparent: true,
            transparentIndex: CLEAR,
            dispose: 1,
        });
    }

    return {
        add(pixels, index) {
            if (index < sampleCount) return samples.set(pixels, index * pixels.length);
            if (!shown) palette = quantize(samples, CLEAR);
            const [before, colors] = [shown, applyPalette(pixels, palette)];
            const changes = before ? colors.map((color, at) => (color === before[at] ? CLEAR : color)) : colors;
            if (changes.some((color) => color !== CLEAR)) {
                writePending();
                pending = { changes, start: count };
            }
            shown = colors;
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
    const codec = await getFirstEncodableVideoCodec(isMp4 ? ["avc", "vp9"] : ["vp8", "vp9"], { width, height, bitrate });
    if (!codec) throw new Error(`no codec for ${format}`);
    const target = new BufferTarget();
    const output = new Output({ format: isMp4 ? new Mp4OutputFormat() : new WebMOutputFormat(), target });
    const source = new VideoSampleSource({ codec, bitrate });
    output.addVideoTrack(source, { frameRate: fps });
    await output.start();
    return {
        async add(pixels, index) {
            const timing = { timestamp: index / fps, duration: 1 / fps };
            const sample = new VideoSample(pixels, { format: "BGRX", codedWidth: width, codedHeight: height, ...timing });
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
