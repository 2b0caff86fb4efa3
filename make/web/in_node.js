// Loads the module under node, as a worker would.
import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";

/**
 * Gives the module, with `run` added.
 * @param {string} site The folder with jvmscope.js and jvmscope.bin.
 * @param {(name: string) => Uint8Array} readJdk
 * @param {Record<string, string>} environment
 */
export async function load(site, readJdk, environment) {
    const script = fs.readFileSync(path.join(site, "jvmscope.js"), "utf8");
    const loadJvmscope = vm.runInThisContext(`(() => {${script}\nreturn loadJvmscope;})()`, "jvmscope.js");
    const module = await loadJvmscope({
        code: fs.readFileSync(path.join(site, "jvmscope.bin")),
        readJdk,
        environment,
    });
    const { FS } = module;

    /**
     * Runs a command line, with files in the place of the console.
     * @param {string[]} words
     * @param {Uint8Array | string} input
     */
    module.run = (words, input = "") => {
        const paths = ["/tmp/stdin", "/tmp/stdout", "/tmp/stderr"];
        paths.forEach((name, descriptor) => {
            FS.close(FS.getStream(descriptor));
            FS.writeFile(name, descriptor === 0 ? input : "");
            FS.open(name, descriptor === 0 ? "r" : "w");
        });
        const status = module.callMain([...words]);
        module._fflush(0);
        const [stdout, stderr] = paths.slice(1).map((name) => Buffer.from(FS.readFile(name)).toString());
        return { status, stdout, stderr };
    };
    return module;
}
