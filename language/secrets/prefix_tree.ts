/** A radix tree of words. A look-up costs the length of its match, however many words there are. */
export class PrefixTree {
  #label = "";
  #isWord = false;
  #children: Map<string, PrefixTree> | undefined;

  /** How many characters of the label the text has at `start`. */
  #shared(text: string, start: number): number {
    let length = 0;
    while (length < this.#label.length && text[start + length] === this.#label[length]) length += 1;
    return length;
  }

  #split(length: number): void {
    const tail = new PrefixTree();
    [tail.#label, tail.#isWord, tail.#children] = [this.#label.slice(length), this.#isWord, this.#children];
    this.#children = new Map([[this.#label.charAt(length), tail]]);
    [this.#label, this.#isWord] = [this.#label.slice(0, length), false];
  }

  add(word: string): void {
    let [node, at]: [PrefixTree, number] = [this, 0];
    while (at < word.length) {
      node.#children ??= new Map();
      let child = node.#children.get(word.charAt(at));
      if (!child) {
        node.#children.set(word.charAt(at), (child = new PrefixTree()));
        child.#label = word.slice(at);
      }
      const shared = child.#shared(word, at);
      if (shared < child.#label.length) child.#split(shared);
      [node, at] = [child, at + shared];
    }
    node.#isWord = true;
  }

  /** The length of the longest word that the text has at `start`, or of a word's beginning if that has `enough`. */
  match(text: string, start: number, enough: number): number {
    let [length, longestWord] = [0, 0];
    for (let node = this.#children?.get(text.charAt(start)); node;) {
      const shared = node.#shared(text, start + length);
      length += shared;
      if (shared < node.#label.length) break;
      if (node.#isWord) longestWord = length;
      node = node.#children?.get(text.charAt(start + length));
    }
    return length >= enough ? length : longestWord;
  }
}
