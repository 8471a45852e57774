interface Tree<Leaf> {
  [name: string]: Tree<Leaf> | Leaf;
}

/** Turns `{ 'help.aim': x }` into `{ help: { aim: x } }`. */
export function nest<Leaf>(leaves: Record<string, Leaf>): Tree<Leaf> {
  const root: Tree<Leaf> = {};
  for (const [key, leaf] of Object.entries(leaves)) {
    const path = key.split('.');
    const name = path.pop() as string;
    path.reduce((tree, step) => (tree[step] ??= {}) as Tree<Leaf>, root)[name] = leaf;
  }
  return root;
}
