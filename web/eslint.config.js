import js from "@eslint/js";
import globals from "globals";

const built = { CHINESE_TEXTS: "readonly", SITE_FILES: "readonly", loadJvmscope: "readonly" };

export default [
    js.configs.recommended,
    {
        languageOptions: { globals: { ...globals.browser, ...globals.node, ...built } },
        rules: {
            eqeqeq: "error",
            "prefer-const": "error",
            "no-eval": "error",
            "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
        },
    },
    {
        files: ["web/**", "assets/**"],
        rules: {
            // Text from a link or a program must never become markup.
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
            ],
        },
    },
    { files: ["src/platform/web/*.js"], languageOptions: { sourceType: "script", globals: { loadJvmscope: "off" } } },
];
