import { all, gist, one, showMark } from "./lesson.js";
// Marks a worksheet's answers, and keeps them over a reload. The page has both files in one script, without that line.

/** @typedef {{ answers: string[], markup: string }} Solution */

/**
 * A line of output. Its signs count, but neither case, nor spaces beside a sign, nor quotes around it.
 * @param {string} text
 */
function plainLine(text) {
    return text
        .normalize("NFKC")
        .toLowerCase()
        .replaceAll("−", "-")
        .replace(/[“”]/g, '"')
        .replace(/[‘’]/g, "'")
        .replace(/\s+/g, " ")
        .replace(/ (?![a-z\d])|(?<![a-z\d]) /g, "")
        .replace(/^"(.*)"$/, "$1");
}

/**
 * @param {string | undefined} reply
 * @param {string[]} given
 * @param {string[]} answers
 */
function isRight(reply, given, answers) {
    if (reply === "one" || reply === "some") return given.join("\n") === answers.join("\n");
    const plain = reply === "text" ? plainLine : gist;
    return answers.map(plain).includes(plain(given[0]));
}

/**
 * @param {HTMLElement} element
 * @returns {Solution}
 */
function solutionIn(element) {
    const bytes = Uint8Array.from(atob(element.dataset.solution ?? ""), (character) => character.charCodeAt(0));
    return JSON.parse(new TextDecoder().decode(bytes));
}

function showScore() {
    const score = one(document, ".score");
    const count = (/** @type {string} */ selector) => String(all(document, selector).length);
    score.hidden = false;
    score.textContent = (score.dataset.text ?? "")
        .replace("{right}", count(".reply.right"))
        .replace("{all}", count(".reply"))
        .replace("{first}", count('.reply[data-first="true"]'));
}

/** @param {HTMLFormElement} form */
function enableMarking(form) {
    const explanation = one(/** @type {HTMLElement} */ (form.parentElement), ".solution");
    const verdict = one(form, "output");
    const reveal = one(form, ".reveal");
    const explain = () => {
        // eslint-disable-next-line no-restricted-properties -- it is a part of this page, escaped like the rest
        explanation.innerHTML = solutionIn(explanation).markup;
        explanation.hidden = false;
        reveal.hidden = true;
    };
    one(form, ".marking").hidden = false;
    reveal.addEventListener("click", explain);
    form.addEventListener("input", () => {
        verdict.replaceChildren();
        form.classList.remove("right", "wrong");
        if (form.dataset.first) showScore();
    });
    form.addEventListener("submit", () => {
        const given = new FormData(form).getAll("reply").map(String);
        if (!given.join("").trim()) return;
        const mark = isRight(form.dataset.reply, given, solutionIn(explanation).answers);
        form.dataset.first ??= String(mark);
        verdict.textContent = verdict.dataset[mark ? "right" : "wrong"] ?? "";
        showMark(form, mark);
        showScore();
        if (mark) explain();
        else reveal.hidden = !explanation.hidden;
    });
}

/** They belong to this tab and these questions, so the next student at the machine does not find them. */
function keepAnswers() {
    const fields = /** @type {HTMLInputElement[]} */ (all(document, "input"));
    const key = all(document, "h1, .run, .question")
        .map((each) => each.textContent)
        .join("\n");
    /** @type {(string | boolean)[]} */
    const kept = JSON.parse(sessionStorage.getItem(key) ?? "[]");
    kept.forEach((value, index) => {
        if (fields[index]) Object.assign(fields[index], typeof value === "string" ? { value } : { checked: value });
    });
    document.addEventListener("input", () => {
        const values = fields.map((field) => (field.type === "text" ? field.value : field.checked));
        sessionStorage.setItem(key, JSON.stringify(values));
    });
}

document.addEventListener("submit", (event) => event.preventDefault());
for (const form of document.forms) if (form.querySelector(".marking")) enableMarking(form);
keepAnswers();
