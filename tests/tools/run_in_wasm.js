// Usage: node run_in_wasm.js SITE
//
// Runs command lines in the site's module, one after another. Each line of input is {words, folder, copies, stdin}:
// the machine's files and folders in `copies` are first copied to the same paths in the module's memory.
// Each line of output is {status, stdout, stderr, fetched}, or {failure} after which it ends.
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

import { load } from "../../make/web/in_node.js";

function copy(FS, name) {
    if (fs.statSync(name).isDirectory()) {
        FS.mkdirTree(name);
        for (const entry of fs.readdirSync(name)) copy(FS, path.join(name, entry));
    } else {
        FS.mkdirTree(path.dirname(name));
        FS.writeFile(name, fs.readFileSync(name));
    }
}

async function serve(site) {
    let fetched;
    const readJdk = (name) => {
        fetched.push(name);
        return fs.readFileSync(path.join(site, "jdk", name));
    };
    const module = await load(site, readJdk, {});
    for await (const line of readline.createInterface(process.stdin)) {
        const { words, folder, copies, stdin } = JSON.parse(line);
        for (const name of copies) copy(module.FS, name);
        module.FS.chdir(folder);
        fetched = [];
        try {
            console.log(JSON.stringify({ ...module.run(words, stdin), fetched }));
        } catch (error) {
            console.log(
                JSON.stringify({
                    failure: module.failureKind(error),
                    stderr: error.stack,
                }),
            );
            process.exit(1);
        }
    }
}

await serve(process.argv[2]);
