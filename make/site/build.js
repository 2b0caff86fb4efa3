/* Builds the site's own files from web/. Usage: node make/site/build.js bundle|licences|offline FOLDER */
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as esbuild from "esbuild";
// @ts-expect-error It has no types.
import { po } from "gettext-parser";

const [step, site] = process.argv.slice(2);

/** @param {string} file */
const read = (file) => fs.readFileSync(file, "utf8");

/** @param {string} folder */
const filesIn = (folder) =>
    fs
        .readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((name) => fs.statSync(path.join(folder, name)).isFile())
        .sort();

/** @param {string | Buffer} contents */
const hashOf = (contents) => createHash("sha256").update(contents).digest("hex").slice(0, 16);

// ---- Bundling ----

/** The entries of the catalogue whose English stands in the sources. */
function chineseTexts() {
    const sources = filesIn("web")
        .map((name) => read(path.join("web", name)))
        .join("");
    /** @type {{msgid: string, msgstr: string[]}[]} */
    const entries = Object.values(
        po.parse(read(process.env.CATALOGUE ?? "assets/translations/zh_CN.po")).translations[""],
    );
    const used = entries.filter(({ msgid }) => msgid && sources.includes(JSON.stringify(msgid)));
    return Object.fromEntries(used.map(({ msgid, msgstr }) => [msgid, msgstr[0]]));
}

/** @param {string} theme */
function variablesOf(theme) {
    /** @type {Record<string, string | {ink: string, wash: string}>} */
    const colors = JSON.parse(read(`assets/themes/${theme}.json`));
    const variables = Object.entries(colors).map(([name, color]) =>
        typeof color === "string"
            ? `--${name.replace("_", "-")}: ${color};`
            : `--${name}: ${color.ink}; --${name}-wash: ${color.wash};`,
    );
    return `color-scheme: ${theme}; ${variables.join(" ")}`;
}

/** @type {esbuild.Plugin} Answers `@import "themes"`. Paper is always light. */
const themes = {
    name: "themes",
    setup(build) {
        const contents = `:root { ${variablesOf("light")} }
            @media screen { :root[data-theme="dark"] { ${variablesOf("dark")} } }
            @media screen and (prefers-color-scheme: dark) { :root:not([data-theme]) { ${variablesOf("dark")} } }`;
        build.onResolve({ filter: /^themes$/ }, () => ({ path: "themes", namespace: "themes" }));
        build.onLoad({ filter: /^/, namespace: "themes" }, () => ({ contents, loader: "css" }));
    },
};

/** @type {esbuild.BuildOptions} */
const COMMON = {
    bundle: true,
    minify: true,
    charset: "utf8",
    target: "es2022",
    outdir: site,
    legalComments: "none",
    logLevel: "warning",
};

/** Each web/NAME/main.js becomes NAME.js. The site's is split, so that the editor comes only when it is wanted. */
async function bundle() {
    const options = { ...COMMON, plugins: [themes], define: { CHINESE_TEXTS: JSON.stringify(chineseTexts()) } };
    const entry = (/** @type {string} */ name) => ({ [name]: `web/${name}/main.js` });
    fs.rmSync(path.join(site, "parts"), { recursive: true, force: true });
    await esbuild.build({
        ...options,
        entryPoints: entry("site"),
        format: "esm",
        splitting: true,
        chunkNames: "parts/[name]-[hash]",
    });
    await esbuild.build({
        ...options,
        entryPoints: entry("worker"),
        banner: { js: esbuild.transformSync(read(path.join(site, "jvmscope.js")), { minify: true }).code },
    });
    for (const name of fs.readdirSync("web"))
        if (!["site", "worker", "offline"].includes(name) && fs.existsSync(`web/${name}/main.js`))
            await esbuild.build({ ...options, entryPoints: entry(name) });
    fs.copyFileSync("packaging/jvmscope.svg", path.join(site, "icon.svg"));
    fs.copyFileSync("web/index.html", path.join(site, "index.html"));
}

// ---- The notices of the packages that are bundled ----

function licences() {
    /** @type {Record<string, {dev?: boolean, version: string}>} */
    const packages = JSON.parse(read("package-lock.json")).packages;
    const notices = Object.entries(packages).flatMap(([folder, { dev, version }]) => {
        if (!folder || dev || folder.includes("@types/")) return [];
        const file = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
        if (!file) throw new Error(`${folder} has no licence`);
        const name = folder.replace(/.*node_modules\//, "");
        return `==== ${name} ${version}, unchanged from the npm package of that name, which has its source ====\n\n${read(path.join(folder, file))}\n`;
    });
    fs.writeFileSync(path.join(site, "licences/npm.txt"), notices.join("\n"));
}

// ---- The service worker ----

/** @param {string} name */
function needOf(name) {
    if (/^(covers\/(?!hero)|licences\/|lessons\/.*\.html$|export\.|jvmscope\.js$)/.test(name)) return "optional";
    return /^(covers\/|parts\/|[^/]+$|jdk\/manifest\.json$)/.test(name) ? "first" : "later";
}

async function offline() {
    const names = filesIn(site).filter((name) => name !== "offline.js");
    const files = names.map((name) => [
        name,
        { hash: hashOf(fs.readFileSync(path.join(site, name))), need: needOf(name) },
    ]);
    const define = { SITE_FILES: JSON.stringify(Object.fromEntries(files)) };
    await esbuild.build({ ...COMMON, entryPoints: { offline: "web/offline/main.js" }, define });
}

/** @type {Record<string, () => unknown>} */
const steps = { bundle, licences, offline };
await steps[step]();
