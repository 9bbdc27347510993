import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import { language } from '../localize';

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
  <body></body>
</html>`;
}
