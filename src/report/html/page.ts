// The one page that serves as a saved report and as the web app. It also runs in the browser.
import { gunzipSync, gzipSync, strFromU8, strToU8 } from "fflate";
import type { Report } from "./model.ts";

/** The built views. */
export interface Viewer {
  readonly script: string;
  /** Of the script, in base64. The page runs no other. */
  readonly sha256: string;
}

export const REPORT_ID = "report";

const escaped = (text: string) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const encode = (report: Report): string =>
  btoa(strFromU8(gzipSync(strToU8(JSON.stringify(report)), { mtime: 0 }), true));

export const decode = (text: string): Report =>
  JSON.parse(strFromU8(gunzipSync(strToU8(atob(text), true))));

/** Mail programs preview a page without its script, so the essentials are there as plain text. */
function summary({ title, finding, provenance }: Report): string {
  const { version, settings, inputs } = provenance;
  const facts = [
    `Reprise ${version}`,
    ...Object.entries(settings).map(([name, value]) => `${name}: ${value}`),
    ...inputs.map(({ role, name, sha256 }) => `${role}: ${name}, SHA-256 ${sha256}`),
  ];
  return `<h1>${escaped(title)}</h1>
<p>${escaped(finding)}</p>
<p>Open this file in a web browser to see and hear the evidence.</p>
<ul>${facts.map((fact) => `<li>${escaped(fact)}</li>`).join("\n")}</ul>`;
}

/** A saved report or, given none, the web app. Only the app may connect, and only to its server. */
export function page({ script, sha256 }: Viewer, report?: Report): string {
  const policy = [
    "default-src 'none'",
    // The app follows the microphone's pitch with a WASM kernel.
    `script-src 'sha256-${sha256}'${report ? "" : " 'wasm-unsafe-eval'"}`,
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    ...(report ? [] : ["connect-src 'self'"]),
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${report ? `${escaped(report.title)} · ` : ""}Reprise</title>
<link rel="icon" href="data:,">
</head>
<body>
<div id="root">${report ? summary(report) : "<p>Reprise needs JavaScript.</p>"}</div>
${report ? `<script id="${REPORT_ID}" type="text/plain">${encode(report)}</script>` : ""}
<script data-sha256="${sha256}">${script}</script>
</body>
</html>
`;
}
