/* What the build provides. */

/** The catalogue's entries for the texts of these sources. */
declare const CHINESE_TEXTS: Record<string, string>;

/** When the service worker fetches a file: as it is installed, when the page is quiet, or only if it is asked for. */
type Need = "first" | "later" | "optional";
declare const SITE_FILES: Record<string, { hash: string; need: Need }>;

declare module "*.css";

declare module "gifenc" {
    export function GIFEncoder(): {
        writeFrame(colors: Uint8Array, width: number, height: number, options: object): void;
        finish(): void;
        bytes(): Uint8Array;
    };
    export function quantize(pixels: Uint8Array, count: number): number[][];
    export function nearestColorIndex(palette: number[][], color: number[]): number;
}

/** Emscripten's, which src/platform/web/loader.js calls. */
declare function createModule(options: object): Promise<any>;
