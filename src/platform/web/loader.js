/* Starts the module, and gives it what a system would: an environment, pipes, and the JDK's files.
 * It is linked into jvmscope.js, after Emscripten's own code. docs/browser-platform.md describes the interface. */
/* global createModule */
/* exported loadJvmscope */

/**
 * @typedef {"memory" | "network" | "bug"} FailureKind
 *
 * @typedef {object} LoadOptions
 * @property {BufferSource | Response} code The contents of jvmscope.bin.
 * @property {string | URL} [jdkUrl] The folder of the JDK's pack, with its last slash. Without it no program can run.
 * @property {(name: string) => Uint8Array} [readJdk] Reads a file of the pack, in place of fetching it.
 * @property {Record<string, string>} [environment] Variables, besides those that follow the browser.
 * @property {object} [module] Properties for Emscripten's Module, such as `print`, or callbacks for C.
 *
 * @typedef {object} JdkManifest
 * @property {number} chunkSize
 * @property {string} folder Where the chunks are.
 * @property {Record<string, [number, number]>} files The offset and the size of each.
 * @property {[number, number][]} start The number and the stored size of each chunk in start.zst.
 */

/** After this the module cannot be used any more. */
class ModuleFailure extends Error {
    /**
     * @param {FailureKind} kind
     * @param {unknown} [cause]
     */
    constructor(kind, cause) {
        super(`jvmscope has failed: ${kind}`, { cause });
        this.kind = kind;
    }

    /**
     * Why a call into the module has thrown.
     * @param {unknown} error
     * @returns {FailureKind}
     */
    static kindOf(error) {
        if (error instanceof ModuleFailure) return error.kind;
        return /allocat|out of memory/i.test(String(error)) ? "memory" : "bug";
    }
}

/** The JDK's files, in chunks that are fetched when they are first read: see make/web/pack_jdk.js. */
class JdkPack {
    /**
     * @param {any} module
     * @param {LoadOptions} options
     */
    constructor(module, options) {
        this.module = module;
        this.url = options.jdkUrl;
        this.read = options.readJdk ?? ((name) => this.fetchNow(name));
        /** @type {JdkManifest | undefined} */
        this.knownManifest = undefined;
        /** @type {Map<number, Uint8Array>} The chunks that have been fetched, as they are stored. */
        this.stored = new Map();
        /** @type {Map<number, Uint8Array>} Those that were last read, the latest at the end. */
        this.unpacked = new Map();
        this.workspace = 0; // in the module's memory: room for a chunk, and for its stored form
    }

    /**
     * The C code that has come to need it cannot return to the event loop, and a worker may wait.
     * @param {string} name
     */
    fetchNow(name) {
        const request = new XMLHttpRequest();
        request.open("GET", new URL(name, this.url), false);
        request.responseType = "arraybuffer";
        try {
            request.send();
        } catch (error) {
            throw new ModuleFailure("network", error);
        }
        if (request.status !== 200) throw new ModuleFailure("network", `${name}: ${request.status}`);
        return new Uint8Array(request.response);
    }

    /** @returns {JdkManifest} */
    get manifest() {
        return (this.knownManifest ??= JSON.parse(new TextDecoder().decode(this.read("manifest.json"))));
    }

    /** Fetches what compiling and running any program needs, without keeping the worker waiting. */
    async prefetch() {
        const get = async (/** @type {string} */ name) => {
            const response = await fetch(new URL(name, this.url));
            if (!response.ok) throw new ModuleFailure("network", `${name}: ${response.status}`);
            return response;
        };
        this.knownManifest ??= await (await get("manifest.json")).json();
        this.addStart(new Uint8Array(await (await get(`${this.manifest.folder}/start.zst`)).arrayBuffer()));
    }

    /** @param {Uint8Array} bytes */
    addStart(bytes) {
        let offset = 0;
        for (const [number, size] of this.manifest.start)
            this.stored.set(number, bytes.subarray(offset, (offset += size)));
    }

    /** @param {number} number */
    storedChunk(number) {
        const { folder, start } = this.manifest;
        if (!this.stored.has(number)) {
            if (start.some(([other]) => other === number)) this.addStart(this.read(`${folder}/start.zst`));
            else this.stored.set(number, this.read(`${folder}/${number}.zst`));
        }
        return /** @type {Uint8Array} */ (this.stored.get(number));
    }

    /** @param {number} number */
    unpack(number) {
        const { module, workspace } = this;
        const { chunkSize } = this.manifest;
        const stored = this.storedChunk(number);
        const input = workspace + chunkSize;
        if (stored.length > 2 * chunkSize) throw new ModuleFailure("network", `chunk ${number} is too long`);
        module.HEAPU8.set(stored, input);
        if (module._ZSTD_decompress(workspace, chunkSize, input, stored.length) < 0)
            throw new ModuleFailure("network", `chunk ${number} is damaged`);
        return /** @type {Uint8Array} */ (module.HEAPU8.slice(workspace, input));
    }

    /**
     * Loading classes goes to and fro among a few dozen.
     * @param {number} number
     */
    chunk(number) {
        const MOST_UNPACKED = 64;
        const bytes = this.unpacked.get(number) ?? this.unpack(number);
        this.unpacked.delete(number);
        this.unpacked.set(number, bytes);
        const [oldest] = this.unpacked.keys();
        if (this.unpacked.size > MOST_UNPACKED) this.unpacked.delete(oldest);
        return bytes;
    }

    /**
     * @param {string} path
     * @param {number} start
     * @param {number} size
     */
    addFile(path, start, size) {
        const { FS } = this.module;
        const { chunkSize } = this.manifest;
        FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
        const node = FS.create(path, 0o444);
        node.usedBytes = size;
        /** @type {(stream: unknown, buffer: Uint8Array, at: number, length: number, position: number) => number} */
        const read = (_stream, buffer, at, length, position) => {
            const count = Math.max(0, Math.min(length, size - position));
            const isMemory = buffer.buffer === this.module.HEAPU8.buffer; // which unpacking may grow, and so replace
            for (let done = 0; done < count;) {
                const offset = start + position + done;
                const from = offset % chunkSize;
                const part = this.chunk(Math.floor(offset / chunkSize)).subarray(from, from + count - done);
                (isMemory ? this.module.HEAPU8 : buffer).set(part, at + done);
                done += part.length;
            }
            return count;
        };
        node.stream_ops = { llseek: node.stream_ops.llseek, read };
    }

    /**
     * The folder fills when something is first looked for in it.
     * @param {string} path
     */
    mount(path) {
        const { FS } = this.module;
        const folder = FS.mkdir(path);
        const usual = folder.node_ops;
        /** @type {(parent: unknown, name: string) => unknown} */
        const lookup = (parent, name) => {
            const files = Object.entries(this.manifest.files);
            folder.node_ops = usual;
            this.workspace = this.module._malloc(3 * this.manifest.chunkSize);
            if (!this.workspace) throw new ModuleFailure("memory");
            for (const [file, [start, size]] of files) this.addFile(`${path}/${file}`, start, size);
            return FS.lookupNode(parent, name);
        };
        folder.node_ops = { ...usual, lookup };
    }
}

/**
 * Emscripten's pipes do not tell their reader when the writer has closed its end.
 * @param {any} operations
 */
function letPipesEnd(operations) {
    const POLLIN = 1;
    const { poll, read } = operations;
    const hasEnded = (/** @type {any} */ stream) => stream.node.pipe.refcnt === 1 && !poll(stream);
    operations.poll = (/** @type {any} */ stream) => (hasEnded(stream) ? POLLIN : poll(stream));
    operations.read = (/** @type {any[]} */ ...call) => (hasEnded(call[0]) ? 0 : read(...call));
}

/**
 * Files lie outside the module's memory, where a browser ends the page sooner than refuse it more.
 * @param {any} FS
 */
function limitFileSize(FS) {
    const LARGEST_FILE = 512 * 1024 * 1024;
    const ENOSPC = 51;
    for (const name of ["expandFileStorage", "resizeFileStorage"]) {
        const grow = FS.filesystems.MEMFS[name];
        FS.filesystems.MEMFS[name] = (/** @type {unknown} */ node, /** @type {number} */ size) => {
            if (size > LARGEST_FILE) throw new FS.ErrnoError(ENOSPC);
            grow(node, size);
        };
    }
}

/** The browser's language and time zone, as a Unix system names them. */
function browserEnvironment() {
    const { language, region } = new Intl.Locale(navigator.language).maximize();
    return {
        LANG: `${language}${region ? `_${region}` : ""}.UTF-8`,
        TZ: Intl.DateTimeFormat().resolvedOptions().timeZone,
    };
}

/**
 * Java has its own table of zones. GLib, for the dates in a log, gets a zone file with today's offset (RFC 8536).
 * @param {any} FS
 * @param {string} name
 */
function addTimeZone(FS, name) {
    const zone = new DataView(new ArrayBuffer(51));
    zone.setUint32(0, 0x545a6966); // TZif
    zone.setUint32(36, 1); // one kind of time
    zone.setUint32(40, 1); // with an empty abbreviation
    zone.setInt32(44, -60 * new Date().getTimezoneOffset());
    const path = `/usr/share/zoneinfo/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, new Uint8Array(zone.buffer));
}

/**
 * Gives Emscripten's Module, with `prefetchJdk` and `failureKind` added.
 * @param {LoadOptions} options
 * @returns {Promise<any>}
 */
async function loadJvmscope(options) {
    const HOME = "/home/user";
    const JAVA_HOME = "/jdk";
    const packed = options.code instanceof Response ? options.code : new Response(options.code);
    const unpacked = new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")));
    const environment = {
        ...browserEnvironment(),
        HOME,
        JAVA_HOME,
        USER: "user",
        PWD: HOME,
        ...options.environment,
    };
    const module = await createModule({
        ...options.module,
        wasmBinary: await unpacked.arrayBuffer(),
        locateFile: (/** @type {string} */ name) => name, // a blob has no folder to look in, and nothing is fetched
        preRun: [(/** @type {any} */ starting) => Object.assign(starting.ENV, environment)],
    });
    module.FS.mkdirTree(HOME);
    module.FS.chdir(HOME);
    module.FS.writeFile("/proc/mounts", "memory / tmpfs rw 0 0\n"); // where Java looks for a FileStore
    addTimeZone(module.FS, environment.TZ);
    limitFileSize(module.FS);
    letPipesEnd(module.PIPEFS.stream_ops);
    const jdk = new JdkPack(module, options);
    if (options.jdkUrl || options.readJdk) jdk.mount(JAVA_HOME);
    return Object.assign(module, {
        prefetchJdk: () => jdk.prefetch(),
        failureKind: ModuleFailure.kindOf,
    });
}
