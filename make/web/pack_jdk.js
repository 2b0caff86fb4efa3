// Usage: node pack_jdk.js JDK SITE
//
// Writes SITE/jdk: the JDK's files, unchanged, laid end to end and cut into chunks that are compressed one by one.
// The chunks that compiling and running a small program touches are put together in start.zst.
// src/platform/web/loader.js reads them.
import crypto from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import util from "node:util";
import zlib from "node:zlib";

import { load } from "./in_node.js";

const CHUNK_SIZE = 256 * 1024;
const LEVEL = 12;

// The small files come first, so that they share chunks. Nothing here can use certificates or native libraries.
const CONTENTS = ["release", "conf", "lib/tzdb.dat", "lib/security/default.policy", "lib/modules"];

const FIRST_PROGRAM = `import java.util.*;

public class Main {
    record Point(int x, int y) {}

    public static void main(String[] args) throws Exception {
        List<Point> points = new ArrayList<>(List.of(new Point(new Scanner("1").nextInt(), 2)));
        Map<String, Long> counts = new HashMap<>();
        counts.put("points", points.stream().filter(point -> point.x() > 0).count());
        Thread thread = new Thread(() -> System.out.printf("%s %.1f%n", points + " " + counts, Math.sqrt(2)));
        thread.start();
        thread.join();
    }
}
`;

/**
 * The files at or below a path. Links are followed, and one that leads nowhere is left out.
 * @param {string} root
 * @param {string} name
 * @returns {string[]}
 */
function filesAt(root, name) {
    const status = fs.statSync(path.join(root, name), { throwIfNoEntry: false });
    if (!status?.isDirectory()) return status ? [name] : [];
    return fs
        .readdirSync(path.join(root, name))
        .sort()
        .flatMap((entry) => filesAt(root, `${name}/${entry}`));
}

/** @param {string} jdk */
async function cut(jdk) {
    /** @type {Record<string, [number, number]>} */
    const files = {};
    let offset = 0;
    const whole = Buffer.concat(
        CONTENTS.flatMap((name) => filesAt(jdk, name)).map((name) => {
            const bytes = fs.readFileSync(path.join(jdk, name));
            files[name] = [offset, bytes.length];
            offset += bytes.length;
            return bytes;
        }),
    );
    const { zstdCompress, constants } = /** @type {any} */ (zlib); // the types are those of an older node
    const compress = util.promisify(zstdCompress);
    const params = {
        [constants.ZSTD_c_compressionLevel]: LEVEL,
        [constants.ZSTD_c_checksumFlag]: 1,
    };
    const chunks = await Promise.all(
        Array.from({ length: Math.ceil(whole.length / CHUNK_SIZE) }, (_, number) => {
            const chunk = whole.subarray(number * CHUNK_SIZE, (number + 1) * CHUNK_SIZE);
            return compress(chunk, { params, pledgedSrcSize: chunk.length });
        }),
    );
    return { files, chunks };
}

/**
 * The numbers of the chunks that a first program needs, with a compile error in each language on the way.
 * @param {string} site
 * @param {object} manifest
 * @param {Buffer[]} chunks
 */
async function findStart(site, manifest, chunks) {
    /** @type {number[]} */
    const touched = [];
    const readJdk = (/** @type {string} */ name) => {
        if (name === "manifest.json") return Buffer.from(JSON.stringify({ ...manifest, folder: ".", start: [] }));
        const number = parseInt(path.basename(name));
        touched.push(number);
        return chunks[number];
    };
    const module = await load(site, readJdk, { LANG: "zh_CN.UTF-8" });
    module.FS.writeFile("Main.java", FIRST_PROGRAM);
    const { status, stderr } = module.run(["run", "Main.java"]);
    if (status !== 0) throw new Error(`The module cannot run a program on this JDK: ${stderr}`);
    module.FS.writeFile("Main.java", FIRST_PROGRAM.replace("thread.join", "threat.join"));
    for (const language of ["en", "zh"]) module.run(["run", "--lang", language, "Main.java"]);
    return touched.sort((a, b) => a - b);
}

/**
 * @param {string} jdk
 * @param {string} site
 */
async function pack(jdk, site) {
    const { files, chunks } = await cut(jdk);
    const start = await findStart(site, { chunkSize: CHUNK_SIZE, files }, chunks);
    const stored = new Map([["start.zst", Buffer.concat(start.map((number) => chunks[number]))]]);
    chunks.forEach((chunk, number) => start.includes(number) || stored.set(`${number}.zst`, chunk));

    // No cache can then mix the chunks of two packs.
    const hash = crypto.createHash("sha256");
    stored.forEach((bytes) => hash.update(bytes));
    const folder = hash.digest("hex").slice(0, 12);

    const root = path.join(site, "jdk");
    fs.rmSync(root, { recursive: true, force: true });
    fs.mkdirSync(path.join(root, folder), { recursive: true });
    stored.forEach((bytes, name) => fs.writeFileSync(path.join(root, folder, name), bytes));
    const manifest = {
        chunkSize: CHUNK_SIZE,
        folder,
        files,
        start: start.map((number) => [number, chunks[number].length]),
        stored: [...stored.keys()].map((name) => `${folder}/${name}`),
    };
    fs.writeFileSync(path.join(root, "manifest.json"), JSON.stringify(manifest));
}

await pack(process.argv[2], process.argv[3]);
