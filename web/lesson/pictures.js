/* Lays the engine's canvas over the picture that a deck has on show. The way to a stop is then played, panes
 * scroll, and terms explain themselves. Until the canvas is ready, or if it fails, the document's own picture stays. */
import { el } from "../page/dom.js";
import { preferences } from "../page/preferences.js";
import { Stage } from "../page/stage.js";

/** @import { Deck } from "../../assets/page/lesson.js" */
/** @import { Engine, ProgramFile } from "../page/engine.js" */

/** @type {() => Promise<void>} */
const afterPainting = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

export class LivePictures {
    #engine;
    #stage;
    #layer;
    #ticket = 0; // of the last picture that was asked for
    #isOpen = false;

    /** @type {Deck | undefined} */
    #deck;

    /** @type {{number: number, part: number} | undefined} What the user sees on the canvas. */
    #seen;

    /** @type {(names: string[]) => Promise<ProgramFile[]>} */
    #load = async () => [];

    /** @type {Map<string, Promise<void>>} The recordings that the engine has, or is about to get. */
    #recordings = new Map();

    /** @param {Engine} engine */
    constructor(engine) {
        this.#engine = engine;
        this.#stage = new Stage(engine, { keys: false });
        this.#layer = el("div", { class: "live", "aria-hidden": "true" }, this.#stage.element);
        engine.on("state", ({ shown }) => this.#isOpen && shown?.ticket === this.#ticket && this.#arrive(shown));
        engine.on("closed", () => this.#close());
    }

    /**
     * @param {Deck} deck
     * @param {(names: string[]) => Promise<ProgramFile[]>} load Gives files of its pack.
     */
    async attach(deck, load) {
        if (deck === this.#deck) return;
        this.detach();
        this.#deck = deck;
        deck.onPicture = (plays) => this.#ask(plays);
        this.#load = load;
        this.#recordings = new Map();
        try {
            await afterPainting();
            if (deck !== this.#deck) return;
            this.#engine.start();
            const files = await load(["pack.json"]);
            if (deck !== this.#deck) return;
            await this.#engine.open({ content: "lesson" }, files);
        } catch (error) {
            console.warn(error);
            return;
        }
        this.#isOpen = deck === this.#deck;
        this.#ask(false);
    }

    detach() {
        this.#close();
        if (this.#deck) this.#deck.onPicture = () => {};
        this.#deck = undefined;
    }

    #close() {
        this.#isOpen = false;
        this.#deck?.slide.classList.remove("on-the-way");
        this.#lift();
    }

    #lift() {
        this.#layer.parentElement?.classList.remove("is-live");
        this.#layer.remove();
        this.#seen = undefined;
    }

    /**
     * Resolves once the engine has what a slide shows. False if that could not be fetched.
     * @param {HTMLElement | undefined} slide
     */
    async #supply(slide) {
        const recordings = this.#recordings;
        const supply = async (/** @type {string} */ name) => {
            const files = await this.#load([name]);
            if (recordings === this.#recordings && this.#isOpen) this.#engine.addFiles(files);
        };
        /** @type {string[]} */
        const names = JSON.parse(slide?.dataset.files ?? "[]");
        for (const name of names) if (!recordings.has(name)) recordings.set(name, supply(name));
        const results = await Promise.allSettled(names.map((name) => recordings.get(name)));
        const failed = names.filter((_name, index) => results[index].status === "rejected");
        for (const name of failed) recordings.delete(name);
        return failed.length === 0;
    }

    /** @param {boolean} mayPlay */
    async #ask(mayPlay) {
        const deck = this.#deck;
        if (!deck || !this.#isOpen) return;
        const { number, part, picture } = deck;
        const seen = this.#seen;
        this.#lift();
        const ticket = ++this.#ticket;
        if (!picture || !(await this.#supply(deck.slide)) || ticket !== this.#ticket || !this.#isOpen) return;

        // Another panel of the same stop has nothing to move from.
        const moves = seen !== undefined && (seen.number !== number || seen.part === part);
        const plays = moves && mayPlay && !preferences.reducesMotion;
        picture.append(this.#layer);
        this.#stage.measure();
        deck.slide.classList.toggle("on-the-way", plays);
        if (moves) this.#reveal(deck);
        this.#engine.send({ type: "show", ticket, slide: number, part, moves, plays });
    }

    /** @param {Deck} deck */
    #reveal({ number, part, picture }) {
        picture?.classList.add("is-live");
        this.#seen = { number, part };
    }

    /** @param {{isOnTheWay: boolean, hasFailed: boolean}} shown */
    #arrive({ isOnTheWay, hasFailed }) {
        const deck = /** @type {Deck} */ (this.#deck);
        deck.slide.classList.toggle("on-the-way", isOnTheWay);
        if (hasFailed) return this.#close();
        this.#reveal(deck);
        this.#supply(deck.slides[deck.number + 1]);
    }
}
