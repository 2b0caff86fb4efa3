/* A lesson's screen. Its document is ready-made, and is on show before any C code has loaded. The engine then
 * takes over the pictures, and lets the user explore the program from any stop. */
import "./lesson.css";
import { all, Deck, slideIn } from "../../assets/page/lesson.js";
import { currentAddress, fragmentOf, go, note } from "../page/address.js";
import { messageScreen } from "../page/app.js";
import { el, logo, preferenceButtons } from "../page/dom.js";
import { Player } from "../page/player.js";
import { onPreferences, preferences } from "../page/preferences.js";
import { isKeyTaken } from "../page/stage.js";
import { _ } from "../page/texts.js";
import { LivePictures } from "./pictures.js";

/** @import { Engine } from "../page/engine.js" */
/** @import { Route } from "../page/app.js" */

/**
 * Where lessons come from. Both reject with a message for the user.
 * @typedef {object} Library
 * @property {(lesson: string, language: string) => Promise<Document>} document
 * @property {(lesson: string, name: string) => Promise<Uint8Array>} file
 * @property {string} [home] The address of the list of lessons, if there is more than one.
 */

/** @param {Record<string, string | undefined>} changes */
function addressWith(changes) {
    const { lesson, course, lang, theme } = Object.fromEntries(currentAddress());
    return { lesson, stop: undefined, course, lang, theme, ...changes };
}

/**
 * An exported page has the address that it has without the player.
 * @param {number} number
 */
function noteTurn(number) {
    if (fragmentOf(addressWith({})) === "#") history.pushState(null, "", `#${number}`);
    else go(addressWith({ stop: String(number) }));
}

/**
 * The player is titled after its file.
 * @param {string} title
 * @param {Uint8Array} data
 */
export const recordingNamed = (title, data) => ({
    name: `${title
        .replace(/[^\p{L}\p{N}]+/gu, " ")
        .slice(0, 60)
        .trim()}.jvms`,
    data,
});

/** @param {Deck} deck */
const hasProgram = (deck) => deck.slides.some((slide) => slide.dataset.recording);

/**
 * Makes the link to the next lesson one of the site's, along the course that the address names.
 * @param {HTMLElement} root
 */
function leadOn(root) {
    const usual = root.querySelector("a.following");
    const shorter = all(root, "template[data-course]").find(
        ({ dataset }) => dataset.course === currentAddress().get("course"),
    );
    const lesson = (shorter ?? usual)?.getAttribute("data-lesson");
    const label = (shorter instanceof HTMLTemplateElement ? shorter.content : usual)?.textContent ?? "";
    usual?.remove();
    if (!lesson) return;
    const link = el("a", { class: "primary following", href: fragmentOf(addressWith({ lesson })) }, label);
    root.querySelector("section:last-of-type .onward")?.prepend(link);
}

class LessonScreen {
    element = el("div");

    #engine;
    #library;
    #pictures;
    #styles = new CSSStyleSheet();
    #visit = 0;
    #isShown = false;

    /** @type {{name: string, course: string | null, language: string, title: string, deck: Deck} | undefined} */
    #lesson;

    /** @type {Player | undefined} */
    #player;

    /**
     * @param {Engine} engine
     * @param {Library} library
     */
    constructor(engine, library) {
        this.#engine = engine;
        this.#library = library;
        this.#pictures = new LivePictures(engine);
        onPreferences(() => {
            const isOutdated = this.#isShown && this.#lesson?.language !== preferences.language;
            if (isOutdated && !this.#isExploring) this.show(currentAddress()).catch(() => {}); // the old one stays
        });
        document.addEventListener("keydown", (event) => this.#press(event), { capture: true });
    }

    get #isExploring() {
        return this.#player?.element.isConnected ?? false;
    }

    /** @param {URLSearchParams} address */
    async show(address) {
        const visit = ++this.#visit;
        const hadFocus = this.element.contains(document.activeElement);
        const name = address.get("lesson") ?? "";
        const course = address.get("course");
        const { language } = preferences;
        this.#isShown = true;
        if (this.#lesson?.name !== name || this.#lesson.course !== course || this.#lesson.language !== language) {
            const page = await this.#library.document(name, language);
            if (visit !== this.#visit) return;
            this.#lesson?.deck.close();
            this.#lesson = { name, course, language, title: page.title, deck: this.#adopt(page) };
        }
        const { deck, title } = this.#lesson;
        const files = (/** @type {string[]} */ names) =>
            Promise.all(names.map(async (file) => ({ name: file, data: await this.#library.file(name, file) })));
        if (address.has("explore") && hasProgram(deck)) return this.#explore(deck, address, files);

        if (!deck.root.isConnected) this.element.replaceChildren(deck.root);
        document.adoptedStyleSheets = [this.#styles];
        document.title = title;
        deck.show(slideIn(address));
        if (hadFocus && !this.element.contains(document.activeElement)) deck.slide.focus({ preventScroll: true });
        this.#pictures.attach(deck, files);
    }

    hide() {
        this.#visit++;
        this.#isShown = false;
        this.#pictures.detach();
        this.#engine.close();
        this.element.replaceChildren();
        document.adoptedStyleSheets = [];
    }

    /**
     * The slides do without the engine.
     * @param {string} message
     */
    fail(message) {
        if (this.#isExploring) this.element.replaceChildren(messageScreen(message, this.#backButton()));
    }

    /** @param {Document} page */
    #adopt(page) {
        const root = /** @type {HTMLElement} */ (
            document.importNode(/** @type {Node} */ (page.querySelector(".lesson")), true)
        );
        this.#styles.replaceSync(page.querySelector("style")?.textContent ?? "");
        const deck = new Deck(root, noteTurn);
        const home = this.#library.home && fragmentOf({ course: currentAddress().get("course") });
        root.querySelector("main")?.setAttribute("role", "none"); // it is inside the page's own
        root.querySelector(".tools")?.append(...preferenceButtons());
        if (home) root.querySelector("nav")?.prepend(logo(home));
        if (home) root.querySelector("section:last-of-type .onward")?.append(el("a", { href: home }, _("All lessons")));
        for (const button of hasProgram(deck) ? root.querySelectorAll("button.explore") : []) {
            button.removeAttribute("hidden");
            button.addEventListener("click", () => go(addressWith({ stop: String(deck.number), explore: "1" })));
        }
        if (home) leadOn(root);
        return deck;
    }

    // ---- Exploring ----

    #leavePlayer() {
        go(addressWith({ stop: String(slideIn(currentAddress())) }));
    }

    #backButton() {
        const title = () => _("Back to the lesson (E)");
        return el("button", { class: "primary back-to-lesson", title, onclick: () => this.#leavePlayer() }, () =>
            _("Back to the lesson"),
        );
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if (!this.#isExploring || event.key !== "e" || isKeyTaken(event)) return;
        event.preventDefault();
        this.#leavePlayer();
    }

    /**
     * A slide without a program stands for the last one before it that has one, or else for the first.
     * @param {Deck} deck
     * @param {URLSearchParams} address
     * @param {(names: string[]) => Promise<{name: string, data: Uint8Array}[]>} load
     */
    async #explore(deck, address, load) {
        const visit = this.#visit;
        const stop = String(slideIn(address));
        const recorded = deck.slides.filter((slide) => slide.dataset.recording);
        const slide = recorded.filter(({ id }) => Number(id) <= Number(stop)).at(-1) ?? recorded[0];
        const { recording = "", step, view } = slide.dataset;
        const [{ data }] = await load([recording]);
        if (visit !== this.#visit) return;
        const player = (this.#player ??= new Player(this.#engine, {
            tools: [this.#backButton()],
            home: this.#library.home,
        }));
        player.onPlace = ({ at, view, panel }) =>
            this.#isExploring && note(addressWith({ stop, explore: "1", at, view, panel }));
        this.#pictures.detach();
        document.adoptedStyleSheets = [];
        this.element.replaceChildren(player.element);
        player.focus();
        const place = { at: address.get("at") ?? step, view: address.get("view") ?? view, panel: address.get("panel") };
        await player.open(place, [recordingNamed(this.#lesson?.title ?? "", data)]);
    }
}

/**
 * @param {Engine} engine
 * @param {Library} library
 * @returns {Route}
 */
export const lessonRoute = (engine, library) => ({
    matches: (address) => address.has("lesson"),
    screen: () => new LessonScreen(engine, library),
});
