/* Lays the engine's canvas over the picture that a deck has on show. The way to a stop is then played, panes
 * scroll, and terms explain themselves. Until the canvas is ready, or if it fails, the document's own picture stays. */
import { el } from "../page/dom.js";
import { preferences } from "../page/preferences.js";
import { Stage } from "../page/stage.js";

/** @import { Deck } from "../../assets/page/lesson.js" */
/** @import { Engine, ProgramFile } from "../page/engine.js" */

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
     * @param {() => Promise<ProgramFile[]>} load Gives the files of its pack.
     */
    async attach(deck, load) {
        if (deck === this.#deck) return;
        this.detach();
        this.#deck = deck;
        deck.onPicture = (plays) => this.#ask(plays);
        try {
            this.#engine.start();
            const files = await load();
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

    /** @param {boolean} mayPlay */
    #ask(mayPlay) {
        const deck = this.#deck;
        if (!deck || !this.#isOpen) return;
        const { number, part, picture } = deck;
        const seen = this.#seen;
        this.#lift();
        this.#ticket++;
        if (!picture) return;

        // Another panel of the same stop has nothing to move from.
        const moves = seen !== undefined && (seen.number !== number || seen.part === part);
        const plays = moves && mayPlay && !preferences.reducesMotion;
        picture.append(this.#layer);
        this.#stage.measure();
        deck.slide.classList.toggle("on-the-way", plays);
        if (moves) this.#reveal(deck);
        this.#engine.send({ type: "show", ticket: this.#ticket, slide: number, part, moves, plays });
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
        if (hasFailed) this.#close();
        else this.#reveal(deck);
    }
}
