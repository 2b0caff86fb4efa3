/* The front page: what jvmscope is, the user's programs, the course and the demos. */
import "./site.css";
import { currentAddress, fragmentOf, note } from "../page/address.js";
import { el, logo, preferenceButtons, showDialog } from "../page/dom.js";
import { preferences } from "../page/preferences.js";
import { _ } from "../page/texts.js";
import { deleteDraft, listDrafts, titleOf } from "./drafts.js";
import { openButton } from "./files.js";
import { fetchGallery } from "./program.js";

/** @import { Child, Text } from "../page/dom.js" */
/** @import { Course, Demo, Gallery, Lesson, Phrase } from "./program.js" */

/** Chapters take these of the theme's tones in turn. */
const TONES = ["accent", "metaspace", "eden", "survivor", "old", "ready", "blocked"];

/** @param {Phrase} phrase */
const inLanguage = (phrase) => () => phrase[preferences.language].replaceAll("`", "");

/**
 * Offline, one that has never been seen leaves its place empty.
 * @param {string} name
 * @param {Text} alt
 */
const cover = (name, alt) =>
    el("img", {
        loading: "lazy",
        alt,
        src: () => `covers/${name}-${preferences.language}-${preferences.isDark ? "dark" : "light"}.svg`,
    });

/**
 * @template {Lesson | Demo} Entry
 * @param {Entry[]} entries
 */
const byChapter = (entries) =>
    [...new Set(entries.map(({ chapter }) => chapter.en))].map((name) =>
        entries.filter(({ chapter }) => chapter.en === name),
    );

/** @type {(title: Text, lead: Text, ...content: Child[]) => HTMLElement} */
const section = (title, lead, ...content) =>
    el("section", {}, el("h2", { tabindex: "-1" }, title), el("p", { class: "lead" }, lead), ...content);

/**
 * @param {Gallery} gallery
 * @param {Course} course
 */
function chaptersOf(gallery, course) {
    const lessons = course.lessons.flatMap((name) => gallery.lessons.filter((lesson) => lesson.name === name));
    const way = course === gallery.courses[0] ? undefined : course.name;
    const entry = (/** @type {Lesson} */ lesson) =>
        el(
            "li",
            {},
            el(
                "a",
                { href: fragmentOf({ lesson: lesson.name, course: way }) },
                el("span", { class: "number" }, String(lessons.indexOf(lesson) + 1)),
                el("b", {}, inLanguage(lesson.title)),
                el("span", {}, inLanguage(lesson.summary)),
            ),
        );
    return byChapter(lessons).map((some, index) => {
        const tone = TONES[index % TONES.length];
        const chapter = el(
            "div",
            { class: "chapter" },
            el("h3", {}, inLanguage(some[0].chapter)),
            el("ul", {}, ...some.map(entry)),
        );
        chapter.style.setProperty("--ink", `var(--${tone})`);
        chapter.style.setProperty("--wash", `var(--${tone}-wash)`);
        return chapter;
    });
}

/**
 * It shows the course that the address names, or else the whole one.
 * @param {Gallery} gallery
 */
function courseSection(gallery) {
    const chapters = el("div");
    /** @type {Course | undefined} */
    let shown;
    const show = (/** @type {string | null} */ name) => {
        const course = gallery.courses.find((each) => each.name === name) ?? shown ?? gallery.courses[0];
        if (course === shown) return;
        shown = course;
        buttons.forEach((button, i) => button.setAttribute("aria-pressed", String(gallery.courses[i] === course)));
        chapters.replaceChildren(
            el("p", { class: "lead" }, inLanguage(course.summary)),
            ...chaptersOf(gallery, course),
        );
    };
    const buttons = gallery.courses.map(({ name, title }, index) => {
        const onclick = () => {
            note({ ...Object.fromEntries(currentAddress()), course: index > 0 ? name : undefined });
            show(name);
        };
        return el("button", { onclick }, inLanguage(title));
    });
    const element = section(
        () => _("The course"),
        () => _("Short lessons, each on a real run. They open at once, and you can leave any slide to explore."),
        el("div", { class: "courses" }, ...buttons),
        chapters,
    );
    return { element, show };
}

/** @param {Demo[]} demos */
function demoShelves(demos) {
    const card = (/** @type {Demo} */ demo) =>
        el(
            "li",
            {},
            el(
                "a",
                { href: fragmentOf({ demo: demo.name }) },
                cover(demo.name, ""),
                el("b", {}, demo.name),
                el("span", {}, inLanguage(demo.summary)),
            ),
        );
    return section(
        () => _("Demos"),
        () => _("Small programs that each show one thing. Step through them, and change them."),
        ...byChapter(demos).flatMap((some) => [
            el("h3", {}, inLanguage(some[0].chapter)),
            el("ul", { class: "cards" }, ...some.map(card)),
        ]),
    );
}

/** @param {HTMLElement} place */
function showDrafts(place) {
    /** @param {import("./drafts.js").Draft} draft */
    function askToDelete(draft) {
        const remove = () => {
            dialog.close();
            deleteDraft(draft.id);
            showDrafts(place);
        };
        const keep = el("button", { onclick: () => dialog.close() }, _("Cancel"));
        const dialog = showDialog(
            titleOf(draft),
            el(
                "div",
                { class: "buttons" },
                keep,
                el("button", { class: "danger", onclick: remove }, _("Delete for good")),
            ),
        );
    }

    const rows = listDrafts().map((draft) => {
        const date = () =>
            new Date(draft.time).toLocaleString(preferences.language, { dateStyle: "medium", timeStyle: "short" });
        return el(
            "li",
            {},
            el("a", { href: fragmentOf({ edit: draft.id }) }, el("b", {}, titleOf(draft)), el("span", {}, date)),
            el(
                "button",
                {
                    class: "quiet",
                    "aria-label": () => `${_("Delete")}: ${titleOf(draft)}`,
                    onclick: () => askToDelete(draft),
                },
                "×",
            ),
        );
    });
    const list = el("ul", { class: "drafts" }, ...rows);
    place.replaceChildren(
        rows.length > 0
            ? section(
                  () => _("Your programs"),
                  () => _("They are kept in this browser, and nowhere else."),
                  list,
              )
            : "",
    );
}

/**
 * @param {Gallery} gallery
 * @param {HTMLElement} lessons
 * @param {HTMLElement} demos
 */
function hero(gallery, lessons, demos) {
    const jump = (/** @type {HTMLElement} */ target, /** @type {Text} */ label) => {
        const onclick = () => {
            target.scrollIntoView({ behavior: preferences.reducesMotion ? "instant" : "smooth" });
            target.querySelector("h2")?.focus({ preventScroll: true });
        };
        return el("button", { onclick }, label);
    };
    return el(
        "section",
        { class: "hero" },
        el("h1", {}, () => _("See what the JVM does with your program")),
        el("p", { class: "lead" }, () =>
            _(
                "Step through any Java program, forwards and back. Watch its frames, its objects and the garbage collector. It all runs in this page, with nothing to install.",
            ),
        ),
        el(
            "div",
            { class: "buttons" },
            el("a", { class: "button primary", href: "#edit" }, () => _("Write a program")),
            jump(lessons, () => _("The course")),
            jump(demos, () => _("Demos")),
            ...openButton(() => _("Open a file or a recording")),
        ),
        el(
            "a",
            { class: "screenshot", href: fragmentOf({ demo: gallery.demos[0].name, at: String(gallery.heroStep) }) },
            cover("hero", () =>
                _("A program's source, bytecode, frames and heap, side by side. Open it at this step."),
            ),
        ),
    );
}

/** @returns {Promise<import("../page/app.js").Screen>} */
export async function homeScreen() {
    const gallery = await fetchGallery();
    const course = courseSection(gallery);
    const [drafts, lessons, demos] = [el("div"), course.element, demoShelves(gallery.demos)];
    const element = el(
        "div",
        { class: "home" },
        el("header", { class: "bar" }, logo(), el("span", { class: "spacer" }), ...preferenceButtons()),
        hero(gallery, lessons, demos),
        drafts,
        lessons,
        demos,
        el(
            "footer",
            { class: "no-print" },
            el("span", {}, () => _("Your programs never leave your browser. After one visit this site works offline.")),
            el("a", { href: "licences/README.txt" }, () => _("Licences")),
        ),
    );

    let place = 0;
    addEventListener("scroll", () => element.isConnected && (place = scrollY));
    return {
        element,
        show() {
            showDrafts(drafts);
            course.show(currentAddress().get("course"));
            scrollTo(0, place);
        },
    };
}
