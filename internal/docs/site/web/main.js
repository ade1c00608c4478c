// Starts the page, and shows what each route asks for.

import { nodeById } from "./catalog.js";
import { byId } from "./dom.js";
import { otherPage } from "./home.js";
import { icon, iconButton } from "./icons.js";
import { listenForKeys, showKeys } from "./keys.js";
import { followServer } from "./live.js";
import { NodeView } from "./nodeview.js";
import { restorePlace } from "./place.js";
import { followRoutes, route } from "./route.js";
import { startSearchBox } from "./searchbox.js";
import { index, loadPage } from "./store.js";
import { restoreTheme, toggleTheme } from "./theme.js";
import { Tree } from "./tree.js";

const tree = new Tree();
/** @type {NodeView | undefined} */
let nodeView;

async function showRoute() {
  const asked = route;
  const main = byId("main");
  const node = nodeById.get(asked.node ?? "");
  const wasInGraph = nodeView?.graph.element.contains(document.activeElement);
  main.ariaBusy = "true";
  tree.uncover();
  if (!node) {
    const page = await otherPage(asked);
    if (asked !== route) return;
    nodeView = undefined;
    main.replaceChildren(page);
    main.scrollTop = 0;
    tree.reveal(undefined);
  } else if (node !== nodeView?.node) {
    const page = await loadPage(node.position);
    if (asked !== route) return;
    nodeView = new NodeView(node, page);
    tree.reveal(node);
    main.replaceChildren(nodeView.element);
    main.scrollTop = 0;
  }
  document.title = node ? `${[node.name, asked.column].filter(Boolean).join(".")} · ${index.title}` : index.title;
  await nodeView?.show();
  if (wasInGraph && document.activeElement === document.body) nodeView?.graph.takeKeyboard();
  await restorePlace();
  if (asked === route) main.ariaBusy = "false";
}

restoreTheme();
byId("brand").prepend(icon("brand"));
byId("bar").prepend(iconButton("sidebar", "Hide or show the sidebar", () => tree.toggle()));
byId("tools").append(iconButton("help", "Keys (?)", showKeys), iconButton("theme", "Light or dark", toggleTheme));
startSearchBox();
listenForKeys(() => nodeView);
followRoutes(showRoute);
if (document.body.dataset.version) followServer(document.body.dataset.version);
