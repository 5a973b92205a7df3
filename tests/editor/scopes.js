// Tokenises texts with VS Code's TextMate engine. Reads {grammar, texts}, and prints [text, scope] pairs for each text.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const { grammar, texts } = JSON.parse(readFileSync(0, "utf8"));
await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar: async () => grammar });
const engine = await registry.loadGrammar(grammar.scopeName);

function tokenise(text) {
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = engine.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map((token) => [line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1)]);
  });
}

globalThis.console.log(JSON.stringify(texts.map(tokenise)));
