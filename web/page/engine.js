/* The page's end of the worker, in which all of the C code runs. So the page never waits for a program, and can
 * always end one. docs/browser.md lists the messages. */
import { onPreferences, preferences } from "./preferences.js";

/**
 * @typedef {{name: string, data: string | Uint8Array}} ProgramFile
 * @typedef {"memory" | "network" | "bug" | "start" | "stopped"} FailureKind
 *
 * @typedef {object} EngineOptions
 * @property {() => Worker} startWorker
 * @property {() => Promise<ArrayBuffer>} code Gives the contents of jvmscope.bin.
 * @property {string} [jdkUrl] Without it, only recordings open.
 */

const PING_PERIOD = 1000; // milliseconds
const PATIENCE = 4; // pings

export class Engine {
    /** @type {Record<string, any>} What the C code has last said about what is open. */
    state = {};

    /** @type {Worker | undefined} */
    #worker;

    /** @type {Promise<void>} Messages wait for this, so that they follow the code. */
    #ready = Promise.resolve();

    /** @type {Map<string, Set<(message: any) => void>>} */
    #listeners = new Map();

    /** @type {{resolve: (value?: undefined) => void, reject: (error: Error) => void}[]} */
    #openings = [];

    /** @type {Promise<boolean> | undefined} */
    #jdk;

    #size = { type: "size", width: innerWidth, height: innerHeight, scale: 1, isCompact: false };
    #isFetchingJdk = false;
    #isOpen = false;
    #hasAnswered = false; // so it has loaded
    #unanswered = 0;
    #options;

    /** @param {EngineOptions} options */
    constructor(options) {
        this.#options = options;
        onPreferences(() => this.send({ type: "preferences", ...preferences }));
        setInterval(() => this.#ping(), PING_PERIOD);
    }

    /**
     * Gives the function that ends the listening.
     * @param {string} type
     * @param {(message: any) => void} listener For "state" it gets the members that have changed.
     */
    on(type, listener) {
        const listeners = this.#listeners.get(type) ?? new Set();
        this.#listeners.set(type, listeners.add(listener));
        return () => void listeners.delete(listener);
    }

    /**
     * @param {string} type
     * @param {unknown} message
     */
    #emit(type, message) {
        for (const listener of [...(this.#listeners.get(type) ?? [])]) listener(message);
    }

    /** Starts the worker, unless it runs. */
    start() {
        if (this.#worker) return;
        const worker = (this.#worker = this.#options.startWorker());
        const fail = (/** @type {FailureKind} */ kind) => worker === this.#worker && this.stop(kind);
        worker.onmessage = ({ data }) => worker === this.#worker && this.#receive(data);
        worker.onerror = (event) => fail(event.message ? "bug" : "network");
        this.#ready = this.#options.code().then(
            (code) => worker.postMessage({ type: "start", code, jdkUrl: this.#options.jdkUrl }),
            () => void fail("network"),
        );
        this.send({ type: "preferences", ...preferences });
        this.send(this.#size);
    }

    /**
     * Ends the worker at once. What has been awaited of it never comes, and the next opening starts another.
     * @param {FailureKind} kind
     */
    stop(kind) {
        this.#terminate();
        this.close();
        this.#emit("failed", kind);
    }

    /** @param {{type: string} & Record<string, unknown>} message */
    send(message) {
        const worker = this.#worker;
        this.#ready.then(() => worker?.postMessage(message));
    }

    /** @param {{width: number, height: number, scale: number, isCompact: boolean}} size In pixels of the screen. */
    resize(size) {
        this.#size = { type: "size", ...size };
        this.send(this.#size);
    }

    /** Whether it is fetching or starting something that the user waits for. */
    isLoading() {
        return this.#isFetchingJdk || this.#openings.length > 0 || (this.#worker !== undefined && !this.#hasAnswered);
    }

    /** Fetches what any program needs of the JDK. False if that fails. */
    fetchJdk() {
        this.start();
        return (this.#jdk ??= new Promise((resolve) => {
            const stopListening = this.on("jdk", ({ isThere }) => {
                stopListening();
                this.#isFetchingJdk = false;
                if (!isThere) this.#jdk = undefined;
                resolve(isThere);
            });
            this.#isFetchingJdk = true;
            this.send({ type: "fetchJdk" });
        }));
    }

    /**
     * Replaces what is open. It rejects with a message for the user.
     * @param {{content: string} & Record<string, unknown>} request
     * @param {ProgramFile[]} [files] They are all that the current folder then has.
     * @returns {Promise<void>}
     */
    open(request, files = []) {
        this.close();
        this.start();
        this.send({ type: "open", request, files });
        return new Promise((resolve, reject) => this.#openings.push({ resolve, reject }));
    }

    /** @param {ProgramFile[]} files They join those of what is open. */
    addFiles(files) {
        this.send({ type: "files", files });
    }

    close() {
        if (this.#unanswered >= PATIENCE) this.#terminate();
        this.send({ type: "close" });
        this.#isOpen = false;
        this.state = {};
        this.#emit("closed", undefined);
    }

    #terminate() {
        this.#worker?.terminate();
        this.#worker = this.#jdk = undefined;
        this.#openings = [];
        this.#hasAnswered = this.#isFetchingJdk = false;
        this.#noteAnswer();
    }

    /** One long native call or collection keeps the worker from its messages. */
    #ping() {
        const worker = this.#worker;
        if (!worker || !this.#hasAnswered) return;
        worker.postMessage({ type: "ping" });
        if (++this.#unanswered === PATIENCE) this.#emit("stuck", true);
    }

    #noteAnswer() {
        if (this.#unanswered >= PATIENCE) this.#emit("stuck", false);
        this.#unanswered = 0;
    }

    /**
     * What was posted before the last opening is about something else.
     * @param {any} message
     */
    #receive(message) {
        const { type } = message;
        this.#hasAnswered = true;
        this.#noteAnswer();
        if (type === "failed") {
            this.stop(message.kind);
        } else if (type === "opened" || type === "refused") {
            const opening = this.#openings.shift();
            this.#isOpen = type === "opened" && this.#openings.length === 0;
            if (type === "opened") opening?.resolve();
            else opening?.reject(new Error(message.text));
        } else if (type === "state") {
            if (this.#isOpen) Object.assign(this.state, message.changes);
            if (this.#isOpen) this.#emit(type, message.changes);
        } else if (type === "frame") {
            if (this.#isOpen) this.#emit(type, message.frame);
        } else {
            this.#emit(type, message);
        }
    }
}
