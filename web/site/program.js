/* A program, and the members of an address that stand for one. */
import { _ } from "../page/texts.js";
import { getStored, putOpened } from "./database.js";

/**
 * @import { ProgramFile } from "../page/engine.js"
 *
 * @typedef {object} Program Or a recording.
 * @property {ProgramFile[]} files The first is run, if it can be.
 * @property {string} flags
 * @property {string} args
 *
 * @typedef {Record<"en" | "zh", string>} Phrase
 * @typedef {{name: string, chapter: Phrase, summary: Phrase, view: string, flags: string, source: string}} Demo
 * @typedef {{name: string, chapter: Phrase, summary: Phrase, title: Phrase}} Lesson
 * @typedef {{name: string, title: Phrase, summary: Phrase, lessons: string[]}} Course
 * @typedef {{lessons: Lesson[], courses: Course[], demos: Demo[], heroStep: number}} Gallery
 */

const LONGEST_LINK = 200_000; // characters; some browsers take a million
const LARGEST_UNPACKED = 8 << 20;

/** The members that name a program's files. An address has one of them. */
export const SOURCES = ["java", "code", "demo", "recording", "local"];

/** @param {URLSearchParams} address */
export const namesProgram = (address) => SOURCES.some((name) => address.has(name));

/** The names of recordings and heap dumps, which open by themselves and need no JDK. */
export const RECORDED = /\.(jvms|hprof(\.gz)?(\.\d+)?)$/i;

/** @param {Program} program */
export const isRecording = ({ files }) => files.length === 1 && RECORDED.test(files[0].name);

/**
 * Whether it names a place within the program's folder.
 * @param {string} name
 */
export const isFileName = (name) =>
    name.length < 250 && name.split("/").every((part) => !/^\.{0,2}$|[\\:\p{Cc}\p{Cs}]/u.test(part));

/**
 * A name may neither be there twice, nor be the folder of another.
 * @param {string[]} names
 */
export const areFileNames = (names) =>
    names.every(isFileName) &&
    names.every((name, index) => !names.some((other, at) => at !== index && `${other}/`.startsWith(`${name}/`)));

/** @param {string} source */
export const publicClassOf = (source) => source.match(/^public\s+(?:final\s+)?class\s+([\p{L}\w$]{1,100})/mu)?.[1];

/** @param {string | URL} path */
export async function fetchFile(path) {
    const response = await fetch(path).catch(() => undefined);
    if (!response?.ok)
        throw new Error(_("%s could not be fetched. Check the address and the connection.", String(path)));
    return response;
}

/** @type {Gallery | undefined} */
let gallery;

/** @returns {Promise<Gallery>} */
export const fetchGallery = async () => (gallery ??= await (await fetchFile("gallery.json")).json());

// ---- Files in a link ----

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) =>
    btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
        .replaceAll("+", "-")
        .replaceAll("/", "_")
        .replaceAll("=", "");

/** @param {string} text */
const fromBase64 = (text) =>
    Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));

/**
 * As deflated JSON: [{name, text} or {name, bytes}].
 * @param {ProgramFile[]} files
 */
async function pack(files) {
    const entries = files.map(({ name, data }) =>
        typeof data === "string" ? { name, text: data } : { name, bytes: toBase64(data) },
    );
    const packed = new Blob([JSON.stringify(entries)]).stream().pipeThrough(new CompressionStream("deflate"));
    return toBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
}

/**
 * @param {string} code
 * @returns {Promise<ProgramFile[]>}
 */
async function unpack(code) {
    let size = 0;
    const limit = new TransformStream({
        transform: (chunk, out) => ((size += chunk.length) > LARGEST_UNPACKED ? out.error() : out.enqueue(chunk)),
    });
    try {
        const json = new Blob([fromBase64(code)])
            .stream()
            .pipeThrough(new DecompressionStream("deflate"))
            .pipeThrough(limit);
        /** @type {{name: string, text?: string, bytes: string}[]} */
        const entries = await new Response(json).json();
        if (entries.length === 0 || entries.length > MOST_FILES || !areFileNames(entries.map((entry) => entry.name)))
            throw new RangeError();
        return entries.map(({ name, text, bytes }) => ({
            name,
            data: typeof text === "string" ? text : fromBase64(bytes),
        }));
    } catch (cause) {
        throw new Error(_("This link is damaged, or has been cut short. Ask for the whole of it again."), { cause });
    }
}

export const MOST_FILES = 500;

/**
 * The member of an address that stands for these files. Those too large for a link are kept in this browser.
 * @param {ProgramFile[]} files
 * @returns {Promise<Record<string, string>>}
 */
export async function sourceOf(files) {
    const size = files.reduce((sum, { data }) => sum + (typeof data === "string" ? data.length / 8 : data.length), 0);
    const code = size < LONGEST_LINK ? await pack(files) : undefined;
    return code && code.length < LONGEST_LINK ? { code } : { local: await putOpened(files) };
}

// ---- Reading an address ----

/** @param {string} name */
export async function findDemo(name) {
    const demo = (await fetchGallery()).demos.find((other) => other.name.toLowerCase() === name.toLowerCase());
    if (!demo) throw new Error(_("There is no demo called '%s'. The front page lists them.", name));
    return demo;
}

/** @param {string} path */
async function fetchRecording(path) {
    const url = URL.canParse(path, document.baseURI) ? new URL(path, document.baseURI) : undefined;
    const name = url?.pathname.match(/[^/]+\.jvms$/i)?.[0];
    if (!name || url?.origin !== location.origin)
        throw new Error(_("A link can name only a .jvms file on this site, and '%s' is none.", path));
    return {
        name: isFileName(name) ? name : "run.jvms",
        data: new Uint8Array(await (await fetchFile(path)).arrayBuffer()),
    };
}

/**
 * @param {URLSearchParams} address
 * @returns {Promise<ProgramFile[]>}
 */
async function filesAt(address) {
    const [kind, value] = [...address].find(([name]) => SOURCES.includes(name)) ?? ["java", ""];
    if (kind === "java")
        return [
            {
                name: `${publicClassOf(value) ?? "Main"}.java`,
                data: value.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"),
            },
        ];
    if (kind === "code") return unpack(value);
    if (kind === "recording") return [await fetchRecording(value)];
    const files = await getStored(value);
    if (!files)
        throw new Error(
            _("This address names a file that was opened in another browser, or long ago. Open the file again."),
        );
    return files;
}

/**
 * It rejects with a message for the user.
 * @param {URLSearchParams} address
 * @returns {Promise<Program & {demo?: Demo}>}
 */
export async function programAt(address) {
    const [flags, args] = [address.get("flags") ?? "", address.get("args") ?? ""];
    if (!address.has("demo")) return { files: await filesAt(address), flags, args };
    const demo = await findDemo(address.get("demo") ?? "");
    return {
        files: [{ name: `${demo.name}.java`, data: demo.source }],
        flags: `${demo.flags} ${flags}`.trim(),
        args,
        demo,
    };
}
