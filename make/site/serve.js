/* A plain file host, on this machine alone. Usage: node make/site/serve.js FOLDER PORT */
import fs from "node:fs/promises";
import http from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".json": "application/json",
    ".txt": "text/plain; charset=utf-8",
};

/**
 * @param {string} folder
 * @param {{port?: number, prefix?: string, onFile?: (name: string, size: number) => void}} options
 * @returns {Promise<http.Server>}
 */
export function serveFolder(folder, { port = 0, prefix = "/", onFile }) {
    const server = http.createServer(async (request, response) => {
        try {
            const asked = path.posix.normalize(
                decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname),
            );
            if (!asked.startsWith(prefix)) throw new RangeError(asked);
            const name = asked.slice(prefix.length) + (asked.endsWith("/") ? "index.html" : "");
            const contents = await fs.readFile(path.join(folder, name));
            onFile?.(name, contents.length);
            response
                .writeHead(200, { "Content-Type": TYPES[path.extname(name)] ?? "application/octet-stream" })
                .end(contents);
        } catch {
            response.writeHead(404).end();
        }
    });
    return new Promise((resolve, reject) =>
        server.on("error", reject).listen(port, "127.0.0.1", () => resolve(server)),
    );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
    const [folder, port] = process.argv.slice(2);
    await serveFolder(folder, { port: Number(port) }).then(
        () => console.log(`The site is at http://localhost:${port}/ until you press Ctrl+C.`),
        (error) => {
            console.error(`Port ${port} cannot be used (${error.code}). Name another: make serve PORT=8080`);
            process.exitCode = 1;
        },
    );
}
