// Long lists: a page at a time, narrowed by a search box and a menu.

const wordsOf = (input) => input.value.toLowerCase().split(/\s+/).filter(Boolean);
const hasAll = (text, words) => words.every((word) => text.includes(word));

/**
 * Shows `items` in `box`, `page` at a time, making each node with `draw` when it is first shown.
 * `tools` may hold a search box, which looks in `textOf(item)`, and a menu, which picks by `kindOf(item)`.
 */
function pagedList(box, items, { draw, page, tools, textOf, kindOf, printsAll }) {
  const nodes = new Map();
  const [input, menu] = tools ? [find("input", tools), find("select", tools)] : [];
  const foot = el("p.list-foot");
  let most = page;

  function nodeOf(item) {
    if (!nodes.has(item)) nodes.set(item, draw(item));
    return nodes.get(item);
  }

  function show() {
    const words = input ? wordsOf(input) : [];
    const matches = items.filter(
      (item) =>
        (!menu || !menu.value || kindOf(item) === menu.value) &&
        (!words.length || hasAll(textOf(item).toLowerCase(), words)),
    );
    box.replaceChildren();
    fill(box, matches.slice(0, most).map(nodeOf));
    const left = matches.length - most;
    foot.replaceChildren();
    fill(foot, left > 0 && button(say("page.show_more", { count: left }), showMore));
    fill(foot, !matches.length && say("page.no_match"));
  }

  function showMore() {
    const first = most;
    most *= 4;
    show();
    find("summary", box.children[first])?.focus();
  }

  box.after(foot);
  tools?.addEventListener("input", show);
  // Paper has no button to press.
  if (printsAll) {
    window.addEventListener("beforeprint", () => {
      if (document.body.classList.contains("paper-only")) return;
      most = Infinity;
      show();
    });
  }
  show();
  return {
    /** Brings an item into the page, whatever was searched for, and returns its node. */
    reveal(item) {
      if (!nodeOf(item).isConnected) {
        if (tools) input.value = menu.value = "";
        most = Math.max(most, items.indexOf(item) + 1);
        show();
      }
      return nodeOf(item);
    },
  };
}
