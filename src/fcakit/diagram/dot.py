"""Graphviz's DOT. ``neato -n`` keeps the positions, and ``dot`` makes a layout of its own."""

from fcakit.diagram.scene import BLUE, INK, PAPER, Node, Scene
from fcakit.diagram.text import FONT_SIZE


def dot(scene: Scene) -> str:
    texts: list[list[str]] = [[] for _ in scene.nodes]
    for label in scene.labels:
        lines = [*label.lines]
        if label.kind != "attributes":  # a node has one outer label, so brackets tell them apart
            lines[0] = f"({lines[0]}"
            lines[-1] += ")"
        texts[label.node] += lines
    parts = [
        "digraph lattice {",
        f'  graph [rankdir=BT, fontname="Helvetica", label={_quoted(scene.heading)}];',
        f'  node [shape=circle, label="", style=wedged, fixedsize=true, color="{INK}", '
        f'fontname="Helvetica", fontsize={FONT_SIZE:g}];',
        f'  edge [dir=none, color="{scene.edge_color}"];',
    ]
    for index, (node, lines) in enumerate(zip(scene.nodes, texts, strict=True)):
        fields = [f'pos="{node.x:.1f},{scene.height - node.y:.1f}"', *_look(node)]
        fields += [f"xlabel={_quoted(lines)}"] * bool(lines)
        parts.append(f"  {index} [{', '.join(fields)}];")
    for lower, upper, color in scene.edges:
        marked = f' [color="{color}", penwidth=2.5]' if color else ""
        parts.append(f"  {lower} -> {upper}{marked};")
    return "\n".join([*parts, "}\n"])


def _look(node: Node) -> list[str]:
    plain = node.fill == PAPER
    upper = BLUE if node.attributes and plain else node.fill
    lower = INK if node.objects and plain else node.fill
    ring = [f'color="{node.rings[0][1]}"', "penwidth=3"] if node.rings else []
    return [f"width={node.radius / 36:.3f}", f'fillcolor="{upper};0.5:{lower}"', *ring]


def _quoted(lines: list[str]) -> str:
    """Graphviz reads backslashes and entities even in a plain string."""
    table = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(table) for line in lines) + '"'
