/**
 * The nodes that `roots` reach, each after those that it leads to. It keeps its own stack, so a long chain is fine.
 * `follow` gives the node that an edge leads to; `onCycle` gets each edge that leads back to a node still open.
 */
export function postorder<Node, Edge>(
  roots: Iterable<Node>,
  edgesOf: (node: Node) => Iterable<Edge>,
  follow: (edge: Edge, from: Node) => Node | undefined,
  onCycle: (edge: Edge, from: Node) => void = () => {},
): Node[] {
  const order: Node[] = [];
  const finished = new Map<Node, boolean>();
  const stack: { node: Node; edges: Iterator<Edge> }[] = [];
  const enter = (node: Node) => {
    finished.set(node, false);
    stack.push({ node, edges: edgesOf(node)[Symbol.iterator]() });
  };
  for (const root of roots) {
    if (!finished.has(root)) enter(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const step = top.edges.next();
      if (step.done) {
        finished.set(top.node, true);
        order.push(top.node);
        stack.pop();
        continue;
      }
      const next = follow(step.value, top.node);
      if (next === undefined) continue;
      if (!finished.has(next)) enter(next);
      else if (finished.get(next) === false) onCycle(step.value, top.node);
    }
  }
  return order;
}

/** The nodes that `roots` reach, themselves included, nearest first. */
export function reachable<Node>(roots: Iterable<Node>, next: (node: Node) => Iterable<Node>): Set<Node> {
  const found = new Set(roots);
  for (const node of found) for (const neighbour of next(node)) found.add(neighbour);
  return found;
}
