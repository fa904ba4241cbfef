// The page shows the report that it holds or, holding none, the web app.
import { render } from "preact";
import { decode, REPORT_ID } from "../src/report/html/page.ts";
import { App } from "./app/app.tsx";
import { keepFocusIn } from "./parts/focus.ts";
import app from "./style/app.css?inline";
import base from "./style/base.css?inline";
import batch from "./style/batch.css?inline";
import drawings from "./style/drawings.css?inline";
import views from "./style/views.css?inline";
import { ReportView } from "./views/report.tsx";

const saved = document.getElementById(REPORT_ID)?.textContent;
const report = saved ? decode(saved) : undefined;
// The app saves a report with this very script in it.
const { textContent: script, dataset } = document.currentScript!;
const viewer = { script: script!, sha256: dataset.sha256! };
const root = document.getElementById("root")!;

document.head.append(
  Object.assign(document.createElement("style"), {
    textContent: base + views + batch + drawings + app,
  }),
);
root.replaceChildren();
keepFocusIn(root);
render(
  <>
    <header class="masthead">
      <h1>
        <b>Reprise</b> <span>{report ? report.title : "finds borrowed music"}</span>
      </h1>
      {report && (
        <button type="button" onClick={() => print()}>
          Print
        </button>
      )}
    </header>
    <main>{report ? <ReportView report={report} /> : <App viewer={viewer} />}</main>
  </>,
  root,
);
