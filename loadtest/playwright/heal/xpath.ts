/** Runs in the page. Like a browser's "Copy XPath", it starts from the nearest id. */
export function xpathOf(element: Element): string {
  let path = "";
  for (let node: Element | null = element; node; node = node.parentElement) {
    if (node.id) return `//*[@id="${node.id}"]${path}`;
    const tag = node.localName;
    const siblings = [...(node.parentNode?.children ?? [])].filter((sibling) => sibling.localName === tag);
    path = `/${tag}[${String(siblings.indexOf(node) + 1)}]${path}`;
  }
  return path;
}
