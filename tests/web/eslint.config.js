import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
	property,
	message: "Names must stay text.",
}));
const secureOnly = ["randomUUID", "subtle", "clipboard", "locks", "serviceWorker"].map((property) => ({
	property,
	message: "The page is served over plain HTTP.",
}));

export default [
	js.configs.recommended,
	{ rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "no-shadow": "error" } },
	{
		files: ["server/web/**"],
		languageOptions: { globals: globals.browser },
		rules: { "no-restricted-properties": ["error", ...markup, ...secureOnly] },
	},
	// Tests hand functions to the browser, so they see both sets of globals.
	{ files: ["tests/web/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
