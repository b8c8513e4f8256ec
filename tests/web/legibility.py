"""Measures a page as it is rendered, for what a person could not read or press."""

FLAWS = """() => {
    const [LEAST_TEXT, LEAST_CONTROL, SLACK] = [11, 44, 0.6];
    const flaws = [];
    const root = document.querySelector("dialog[open], :popover-open") ?? document.body;
    const isSeen = (node) => node.checkVisibility({ visibilityProperty: true })
        && ancestorsOf(node).map((outer) => getComputedStyle(outer))
            .every(({ display, clipPath }) => display !== "none" && clipPath !== "inset(50%)");
    const ancestorsOf = (node) => (node ? [node, ...ancestorsOf(node.parentElement)] : []);
    const isIn = (inner, outer) => inner.left >= outer.left - SLACK && inner.right <= outer.right + SLACK
        && inner.top >= outer.top - SLACK && inner.bottom <= outer.bottom + SLACK;
    const meet = (one, other) => one.left + SLACK < other.right && other.left + SLACK < one.right
        && one.top + SLACK < other.bottom && other.top + SLACK < one.bottom;
    const seen = (selector) => [...root.querySelectorAll(selector)].filter(isSeen);

    // What scrolls is reached by scrolling. Anything else must lie within whatever would cut it off.
    const isWhole = (node, box) => {
        for (const outer of ancestorsOf(node)) {
            const { overflowY } = getComputedStyle(outer);
            if (overflowY === "auto") return true;
            const bounds = overflowY !== "visible" || outer.matches("button, .word, .spot");
            if (bounds && !isIn(box, outer.getBoundingClientRect())) return false;
        }
        return isIn(box, new DOMRect(0, 0, visualViewport.width, visualViewport.height));
    };
    const scaleOf = (node) => {
        if (node.getScreenCTM) return Math.hypot(node.getScreenCTM().a, node.getScreenCTM().b);
        return ancestorsOf(node).reduce((total, outer) => {
            const { transform, scale } = getComputedStyle(outer);
            const { a, b } = new DOMMatrix(transform);
            return total * Math.hypot(a, b) * (parseFloat(scale) || 1);
        }, 1);
    };

    const lines = [];
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const [text, node] = [walker.currentNode.data.trim(), walker.currentNode.parentElement];
        if (!text || !isSeen(node)) continue;
        const size = parseFloat(getComputedStyle(node).fontSize) * scaleOf(node);
        if (size < LEAST_TEXT - 0.01) flaws.push(`"${text}" is ${size.toFixed(1)} px`);
        const range = new Range();
        range.selectNode(walker.currentNode);
        // Firefox leaves a picture's scale out of a range's boxes.
        for (const { x, y, width, height } of (node.ownerSVGElement ? node : range).getClientRects()) {
            // A line's box is taller than its letters.
            const box = new DOMRect(x, y + (height - 0.9 * size) / 2, width, 0.9 * size);
            if (!isWhole(node, box)) flaws.push(`"${text}" is cut off`);
            lines.push({ text, node, box });
        }
    }
    const cards = seen(".place .card, .ring").map((node) => (
        { text: node.ariaLabel, node, box: node.getBoundingClientRect() }));
    for (const [index, one] of lines.entries()) {
        for (const other of [...lines.slice(index + 1), ...cards]) {
            const holder = other.node.matches(".ring") ? other.node.parentElement : other.node;
            if (holder.contains(one.node) && cards.includes(other)) continue;
            if (meet(one.box, other.box)) flaws.push(`"${one.text}" overlaps "${other.text}"`);
        }
    }
    for (const { text, node, box } of cards) if (!isWhole(node, box)) flaws.push(`${text} is cut off`);
    for (const control of seen("button, input, select, a")) {
        const [name, box] = [control.ariaLabel ?? control.textContent, control.getBoundingClientRect()];
        if (Math.min(box.width, box.height) < LEAST_CONTROL - 0.01)
            flaws.push(`the control "${name}" is ${box.width} by ${box.height}`);
        if (!isWhole(control.parentElement, box)) flaws.push(`the control "${name}" is cut off`);
        if (control.type === "text" && control.scrollWidth > control.clientWidth)
            flaws.push(`"${control.value}" is cut off in its field`);
    }
    return flaws;
}"""


async def flaws_at(page, sizes):
    found = []
    for width, height in sizes:
        await page.set_viewport_size({"width": width, "height": height})
        found += [f"{width}x{height}: {flaw}" for flaw in await page.evaluate(FLAWS)]
    return found
