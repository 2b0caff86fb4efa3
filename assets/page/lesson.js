// Makes slides of a lesson's document: one at a time, with its panels as tabs and its question to be answered.
// It is all that an exported page needs. The site and the player build on it.

const NARROW = matchMedia("(max-width: 999.9px), (max-height: 479.9px)"); // as in lesson.css
const LEAST_SWIPE = 60;

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function all(parent, selector) {
    return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function one(parent, selector) {
    return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * The words and numbers of a typed answer, without case, spaces or punctuation.
 * @param {string} text
 */
export function gist(text) {
    const plain = text.normalize("NFKC").toLowerCase().replaceAll("−", "-");
    return (plain.match(/-?\d+(\.\d+)?|\p{L}+/gu) ?? [plain.trim()]).filter((word) => word !== "and").join(" ");
}

/**
 * @param {HTMLElement} element
 * @param {boolean} isRight
 */
export function showMark(element, isRight) {
    element.classList.toggle("right", isRight);
    element.classList.toggle("wrong", !isRight);
}

/**
 * Marks each reply on the spot, and repeats the last one beside the answer. If that comes several slides later, a mark
 * would give it away, so none is given until it has been on show.
 * @param {HTMLElement} slide
 * @param {HTMLElement[]} slides
 */
function enableQuiz(slide, slides) {
    const reply = one(slide, ".reply");
    const verdict = one(reply, "output");
    const answering = slides[Number(reply.dataset.answering)];
    const given = one(answering, ".given");
    const isLate = answering !== slide.nextElementSibling;
    /** @type {string[]} */
    const spellings = JSON.parse(reply.dataset.spellings ?? "[]");
    /** @type {(text: string, isRight: boolean, why?: Element | null) => void} */
    const mark = (text, isRight, why) => {
        const reason = () => (why instanceof HTMLTemplateElement ? [" ", why.content.cloneNode(true)] : []);
        one(given, "samp").replaceChildren(`${text} ${isRight ? "✓" : "✗"}`, ...(isLate ? reason() : []));
        given.hidden = false;
        showMark(given, isRight);
        if (isLate && !answering.classList.contains("seen")) {
            verdict.textContent = verdict.dataset.noted ?? "";
        } else {
            verdict.replaceChildren(verdict.dataset[isRight ? "right" : "wrong"] ?? "", ...reason());
            showMark(reply, isRight);
        }
    };
    const choices = all(reply, ".choice");
    choices.forEach((choice, index) =>
        choice.addEventListener("click", () => {
            for (const each of choices) each.setAttribute("aria-pressed", String(each === choice));
            const text = choice.textContent ?? "";
            mark(text, text === spellings[0], reply.querySelector(`template[data-choice="${index}"]`));
        }),
    );
    const field = reply.querySelector("input");
    field?.addEventListener("input", () => verdict.replaceChildren());
    one(slide, ".quiz").addEventListener("submit", (event) => {
        event.preventDefault();
        const text = field?.value.trim();
        if (text) mark(text, spellings.map(gist).includes(gist(text)));
    });
}

/**
 * The number in an address such as #3 or #stop=3.
 * @param {URLSearchParams} address
 */
export function slideIn(address) {
    return parseInt(address.get("stop") ?? [...address.keys()][0], 10) || 0;
}

export class Deck {
    /** @type {(mayPlay: boolean) => void} Hears of each picture that comes on show, and if the way there may be played. */
    onPicture = () => {};

    number = -1;
    part = 0; // the whole slide, or a panel counted from 1
    #zoom = { factor: 1, ratio: devicePixelRatio, width: innerWidth };
    #listening = new AbortController();
    /** @type {Touch | undefined} */
    #touch;

    /**
     * @param {HTMLElement} root the document's .lesson
     * @param {(number: number) => void} onTurn hears of each slide that the user turns to
     */
    constructor(root, onTurn) {
        this.root = root;
        this.onTurn = onTurn;
        this.slides = all(root, "section");
        this.last = this.slides.length - 1;
        root.classList.add("presenting");
        one(root, "nav").hidden = false;
        for (const answer of all(root, ".answer")) answer.setAttribute("open", "");
        for (const asked of all(root, ".asked")) asked.tabIndex = -1;
        for (const slide of this.slides) {
            if (slide.querySelector(".reply")) enableQuiz(slide, this.slides);
            all(slide, ".tabs button").forEach((tab, part) => tab.addEventListener("click", () => this.#choose(part)));
        }
        root.querySelector(".show-notes")?.addEventListener("click", () => this.#toggleNotes());
        one(root, ".previous").addEventListener("click", () => this.turn(this.number - 1));
        one(root, ".next").addEventListener("click", () => this.forwards());
        root.addEventListener("click", (event) => this.#click(event));
        root.addEventListener("touchstart", (event) => this.#startTouch(event), { passive: true });
        root.addEventListener("touchend", (event) => this.#endTouch(event));
        const { signal } = this.#listening;
        document.addEventListener("keydown", (event) => this.#press(event), { signal });
        addEventListener("resize", () => this.#followZoom(), { signal });
        NARROW.addEventListener("change", () => this.slide && this.#choose(this.#usualPart()), { signal });
    }

    close() {
        this.#listening.abort();
    }

    get isInSight() {
        return this.root.offsetParent !== null;
    }

    get slide() {
        return this.slides[this.number];
    }

    /** The element of the picture that is on show, if the slide has one. */
    get picture() {
        return all(this.slide, ".picture").at(this.part);
    }

    /**
     * @param {number} number
     * @param {boolean} plays
     */
    show(number, plays = false) {
        number = Math.max(0, Math.min(this.last, number));
        if (number === this.number) return;
        const hadFocus = this.slide?.contains(document.activeElement);
        this.slide?.classList.remove("shown", "on-the-way");
        this.number = number;
        this.slide.classList.add("shown", "seen");
        if (hadFocus) this.slide.focus({ preventScroll: true });
        one(this.root, "main").scrollTo(0, 0);
        one(this.root, "#count").textContent = `${Math.min(number, this.last - 1)} / ${this.last - 1}`;
        // A disabled button would drop the focus.
        one(this.root, ".previous").setAttribute("aria-disabled", String(number === 0));
        one(this.root, ".next").setAttribute("aria-disabled", String(number === this.last));
        const words = all(this.slide, "h1, h2, .summary, .block, .asked, .answer p, .words > p, .question, .point");
        one(this.root, ".announcement").textContent = words.map((each) => each.innerText).join("\n");
        this.#choose(this.#usualPart(), plays);
    }

    /**
     * @param {number} number
     * @param {boolean} plays
     */
    turn(number, plays = false) {
        const before = this.number;
        this.show(number, plays);
        if (this.number !== before) this.onTurn(this.number);
    }

    /** While the way to a slide is being played, this cuts it short. */
    forwards() {
        if (this.slide.classList.contains("on-the-way")) this.#choose(this.part);
        else this.turn(this.number + 1, true);
    }

    /** Those of all slides, on the screen and on paper. */
    #toggleNotes() {
        const isShown = this.root.classList.toggle("with-notes");
        this.root.querySelector(".show-notes")?.setAttribute("aria-pressed", String(isShown));
        for (const notes of all(this.root, ".notes")) notes.toggleAttribute("open", isShown);
    }

    /** On a narrow screen, the first panel with a ring. Failing that, a question starts from the source. */
    #usualPart() {
        if (!NARROW.matches) return 0;
        const tabs = all(this.slide, ".tabs button");
        const ringed = tabs.findIndex((tab) => tab.classList.contains("ringed"));
        if (ringed > 0) return ringed;
        return this.slide.querySelector(".quiz") ? 1 : Math.max(1, tabs.length - 1);
    }

    /** @param {number} part */
    #choose(part, plays = false) {
        this.part = part;
        all(this.slide, ".tabs button").forEach((tab, index) =>
            tab.setAttribute("aria-pressed", String(index === part)),
        );
        all(this.slide, ".picture").forEach((picture, index) => picture.classList.toggle("chosen", index === part));
        const figure = this.slide.querySelector("figure");
        figure?.scrollTo(Number(this.picture?.dataset.ring ?? 0) - figure.clientWidth / 2, 0);
        this.onPicture(plays);
    }

    /** @param {MouseEvent} event */
    #click(event) {
        this.root.classList.remove("blank");
        const target = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
        if (!target || !/^#\d+$/.test(target)) return;
        event.preventDefault();
        const number = Number(target.slice(1));
        this.turn(number, number === this.number + 1);
    }

    /** @param {TouchEvent} event */
    #startTouch(event) {
        const target = /** @type {Element} */ (event.target);
        const figure = target.closest("figure");
        const isPanning = (visualViewport?.scale ?? 1) > 1 || (figure && figure.scrollWidth > figure.clientWidth);
        this.#touch =
            event.touches.length === 1 && !isPanning && !target.matches("input") ? event.touches[0] : undefined;
    }

    /** @param {TouchEvent} event */
    #endTouch(event) {
        if (!this.#touch) return;
        const across = event.changedTouches[0].clientX - this.#touch.clientX;
        const down = event.changedTouches[0].clientY - this.#touch.clientY;
        if (Math.abs(across) < Math.max(LEAST_SWIPE, 2 * Math.abs(down))) return;
        if (across < 0) this.forwards();
        else this.turn(this.number - 1);
    }

    /**
     * A slide that is taller than the window scrolls to its end first.
     * @param {1 | -1} direction
     */
    #scrollOrTurn(direction) {
        for (const area of all(this.root, "main, .shown figure")) {
            const before = area.scrollTop;
            area.scrollBy(0, (direction * area.clientHeight) / 4);
            if (area.scrollTop !== before) return;
        }
        if (direction > 0) this.forwards();
        else this.turn(this.number - 1);
    }

    /** @param {KeyboardEvent} event */
    #commandFor({ key, target }) {
        if (key === "PageDown") return () => this.forwards();
        if (key === "PageUp") return () => this.turn(this.number - 1);
        const control = target instanceof Element ? target.closest("input, select, button, summary, a") : null;
        if (control?.matches("input, select") || (control && (key === " " || key === "Enter"))) return null;
        const parts = all(this.slide, ".picture").length;
        /** @type {[string[], () => void][]} */
        const commands = [
            [["ArrowRight", " ", "Enter"], () => this.forwards()],
            [["ArrowLeft", "Backspace"], () => this.turn(this.number - 1)],
            [["ArrowDown"], () => this.#scrollOrTurn(1)],
            [["ArrowUp"], () => this.#scrollOrTurn(-1)],
            [["Home"], () => this.turn(0)],
            [["End"], () => this.turn(this.last)],
            [["z"], () => parts && this.#choose((this.part + 1) % parts || Number(NARROW.matches))],
            [["n"], () => this.#toggleNotes()],
            [[..."12345678"], () => all(this.slide, ".choice")[Number(key) - 1]?.click()],
            [["e"], () => all(this.root, ".explore:not([hidden])").at(0)?.click()],
            [[".", "b"], () => this.root.classList.add("blank")],
        ];
        return commands.find(([keys]) => keys.includes(key))?.[1];
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if (!this.isInSight || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
        const isBlank = this.root.classList.contains("blank");
        const command = isBlank ? () => this.root.classList.remove("blank") : this.#commandFor(event);
        if (!command) return;
        event.preventDefault();
        command();
    }

    /** A picture that fills the window would undo the browser's zoom. Zooming leaves the window's real size alone. */
    #followZoom() {
        const { factor, ratio, width } = this.#zoom;
        const isZooming = Math.abs((innerWidth * devicePixelRatio) / (width * ratio) - 1) < 0.02;
        const change = isZooming ? devicePixelRatio / ratio : 1;
        this.#zoom = { factor: factor * change, ratio: devicePixelRatio, width: innerWidth };
        this.root.style.setProperty("--zoom", Math.max(1, this.#zoom.factor).toFixed(2));
    }
}

/** For a page with no player. The slide's number is kept in the address, for Back, a reload and a link. */
export function presentAlone() {
    const deck = new Deck(one(document, ".lesson"), (number) => history.pushState(null, "", `#${number}`));
    const follow = () => deck.show(slideIn(new URLSearchParams(location.hash.slice(1))));
    addEventListener("hashchange", follow);
    follow();
}
