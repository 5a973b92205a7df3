// Reads the data that is embedded in the page.

/** @param {string} id */
export function embeddedText(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id)?.textContent ?? ""), (byte) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/** @typedef {[number, import("./annotations.js").Case]} Numbered A case, after its index in the run. */

/** The cases of a run, in blocks that are unpacked when they are needed. */
export class EmbeddedCases {
  /** @param {string[]} blocks For each block, the first letter of each case's verdict. */
  constructor(blocks) {
    this.blocks = blocks;
    /** @type {Promise<string[]>[]} */
    this.names = [];
  }

  /** @param {number} block */
  async lines(block) {
    return (await embeddedText(`cases-${block}`)).split("\n").slice(0, -1);
  }

  /** @param {number} block */
  namesIn(block) {
    return (this.names[block] ??= this.lines(block).then((lines) => lines.map((line) => JSON.parse(line)[1].name.toLowerCase())));
  }

  /**
   * The block and the row of each case that matches. Those that did not pass come first.
   * @param {string} verdict Empty for any. @param {string} words Part of the name.
   */
  async find(verdict, words) {
    /** @type {[number, number][][]} */
    const [others, passed] = [[], []];
    const sought = words.toLowerCase();
    for (const [block, letters] of this.blocks.entries()) {
      const names = sought && letters ? await this.namesIn(block) : undefined;
      [...letters].forEach((letter, row) => {
        if ((verdict && letter !== verdict[0]) || (names && !names[row].includes(sought))) return;
        (letter === "p" ? passed : others).push([block, row]);
      });
    }
    return others.concat(passed);
  }

  /** @param {[number, number][]} places @returns {Promise<Numbered[]>} */
  async read(places) {
    const blocks = [...new Set(places.map(([block]) => block))];
    const lines = await Promise.all(blocks.map((block) => this.lines(block)));
    return places.map(([block, row]) => JSON.parse(lines[blocks.indexOf(block)][row]));
  }
}
