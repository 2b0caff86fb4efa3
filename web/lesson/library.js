/* The lessons of a site, each in a folder that `jvmscope lesson -o lessons/NAME/` has filled. */
import { _ } from "../page/texts.js";

/**
 * The name comes from a link, and the document becomes part of the page. So it must not lead out of the folder.
 * @param {string} lesson
 * @param {string} name
 */
async function fetchFile(lesson, name) {
    const unknown = new Error(_("There is no lesson of that name here."));
    if (!/^[^./\\][^/\\]*$/.test(lesson)) throw unknown;
    const response = await fetch(`lessons/${encodeURIComponent(lesson)}/${name}`).catch((cause) => {
        throw new Error(_("A part of jvmscope could not be fetched. Check the connection, and try again."), { cause });
    });
    if (!response.ok) throw unknown;
    return response;
}

/** @type {import("./route.js").Library} */
export const siteLibrary = {
    home: "#",
    file: async (lesson, name) => new Uint8Array(await (await fetchFile(lesson, name)).arrayBuffer()),
    async document(lesson, language) {
        const response = await fetchFile(lesson, `${language}.bin`);
        const inflated = new Response(response.body?.pipeThrough(new DecompressionStream("deflate")));
        const text = await inflated.text().catch(() => ""); // a host may answer with a page of its own
        const page = new DOMParser().parseFromString(text, "text/html");
        if (!page.querySelector(".lesson")) throw new Error(_("There is no lesson of that name here."));
        return page;
    },
};
