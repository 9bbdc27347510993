// The README as VS Code shows it on the extension's own page. That page drops every link and picture that is not on
// the web, apart from links within the page. So the pages that the README links to follow it, and the links lead there.
import fs from 'node:fs';
import path from 'node:path';

/** Code comes first, so that what looks like a link or a heading inside it is passed over. */
const CODE = /^ *```[^]*?^ *```|`[^`\n]*`/.source;
const LINK = new RegExp(`${CODE}|(!?)\\[((?:[^\\][]|\\[[^\\]]*\\])*)\\]\\(([^)\\s]+)\\)`, 'gm');
const HEADING = new RegExp(`${CODE}|^(#+) (.+)$`, 'gm');

function anchorOf(page, fragment) {
  return `${page.replace(/\W+/g, '-')}${fragment ? `-${fragment}` : ''}`.toLowerCase();
}

/** As GitHub names a heading. */
function slugOf(heading) {
  return heading.replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-');
}

/** What a picture shows, from the Markdown file of the same name, if it has one. */
function inWords(picture) {
  const file = picture.replace(/\.\w+$/, '.md');
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
}

/** `origin` is the URL of the clone's remote. Pictures, and files other than pages, can only be reached on GitHub. */
export function extensionPage(root, origin) {
  const repository =
    /^(?:https:\/\/(?:[^@/]+@)?|(?:ssh:\/\/)?git@)github\.com[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(origin)?.[1];
  const pages = new Set(['README.md']);
  const sections = [];
  for (const page of pages) {
    const relink = (whole, picture, label, target) => {
      if (target === undefined || /^\w+:/.test(target)) return whole;
      const [name, fragment] = target.split('#');
      const file = name ? path.posix.join(path.posix.dirname(page), name) : page;
      if (file.endsWith('.md')) {
        if (fs.existsSync(path.join(root, file))) pages.add(file);
        return `[${label}](#${anchorOf(file, fragment)})`;
      }
      if (!repository) return picture ? inWords(path.join(root, file)) : label;
      return `${picture}[${label}](https://github.com/${repository}/${picture ? 'raw' : 'blob'}/HEAD/${file})`;
    };
    const mark = (whole, level, heading) =>
      level ? `<a id="${anchorOf(page, slugOf(heading))}"></a>\n\n${whole}` : whole;
    const text = fs.readFileSync(path.join(root, page), 'utf8').replace(LINK, relink).replace(HEADING, mark);
    sections.push(`<a id="${anchorOf(page)}"></a>\n\n${text}`);
  }
  return sections.join('\n---\n\n');
}
