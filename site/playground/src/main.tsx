import "./locale";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/page.css";
import { render } from "preact";
import { App } from "./app";
import { Library } from "./library/library";
import { isLink } from "./share/link";
import { Workbench } from "./workbench";

const bench = new Workbench(isLink(location.hash) ? { link: location.hash } : "own", new Library());
const begun = bench.begin();
render(<App own={bench} />, document.body);

// The offline copy waits, so as not to compete with the first screen. Without one the page works all the same.
void begun.then(() => navigator.serviceWorker?.register("./service-worker.js")).catch(() => {});
