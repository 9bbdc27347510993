import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import { language, localize } from '../localize';
import { STOPPED_FOR_GOOD } from '../notifications/stops';

/** The page's script takes this away, so it is seen only if that fails. */
const NOT_LOADED = {
  en: 'The dashboard has not loaded. Calls are still checked, and approvals come as notifications. Reload the window to try again.',
  zh: '面板未能加载。调用仍会被检查，审批将以通知的形式出现。可重新加载窗口后再试。',
};

export const STOPPED_HTML = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'" />
<p role="alert">${localize(STOPPED_FOR_GOOD)}</p>`;

/** The panel's empty page. It may run its one script, and reach nothing but the extension's own files. */
export function pageHtml(webview: vscode.Webview, folder: vscode.Uri): string {
  const nonce = randomBytes(16).toString('base64');
  const address = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const policy = [
    `default-src 'none'`,
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    `base-uri 'none'`,
    `form-action 'none'`,
  ];
  return `<!doctype html>
<html lang="${language === 'zh' ? 'zh-CN' : 'en'}">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}" />
    <meta property="csp-nonce" content="${nonce}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Tool Guard</title>
    <link rel="stylesheet" href="${address('webview.css')}" />
    <script defer nonce="${nonce}" src="${address('webview.js')}"></script>
  </head>
  <body>
    <p class="not-loaded">${localize(NOT_LOADED)}</p>
  </body>
</html>`;
}
