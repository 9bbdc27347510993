import { describe } from 'vitest';
import { verdictTable } from '../../../support/verdict-table';

describe('a module that the session wrote is followed as far as it is called', () => {
  verdictTable({
    reject: [
      "echo 'import shutil; shutil.rmtree(\"/\")' > m.py; python3 -c 'import m'",
      "printf 'import shutil\\ndef go(p): shutil.rmtree(p)\\n' > m.py; python3 -c 'from m import go; go(\"/\")'",
      "mkdir p; echo 'import shutil\ndef go(p): shutil.rmtree(p)' > p/m.py; python3 -c 'from p import m; m.go(\"/\")'",
      "mkdir p; echo 'from .m import go' > p/__init__.py; echo 'import shutil\ndef go(p): shutil.rmtree(p)' > p/m.py; python3 -c 'from p import *; go(\"/\")'",
      "mkdir p; touch p/__init__.py; echo 'import shutil\ndef go(p): shutil.rmtree(p)' > p/m.py; python3 -c 'import p.m; p.m.go(\"/\")'",
      "mkdir p; echo 'from . import m' > p/__init__.py; echo 'import shutil\ndef go(p): shutil.rmtree(p)' > p/m.py; python3 -c 'import p; p.m.go(\"/\")'",
      'echo \'require("fs").rmSync("/",{recursive:true})\' > m.js; node -e \'require("./m")\'',
      'echo \'exports.go = p => require("fs").rmSync(p,{recursive:true})\' > m.js; node -e \'require("./m").go("/")\'',
      'echo \'module.exports = p => require("fs").rmSync(p,{recursive:true})\' > m.js; node -e \'require("./m")("/")\'',
      'echo \'import fs from "fs"; export function go(p){fs.rmSync(p,{recursive:true})}\' > m.mjs; echo \'import {go} from "./m.mjs"; go("/")\' > n.mjs; node n.mjs',
      'echo \'import fs from "fs"; export default function (p: string){fs.rmSync(p,{recursive:true})}\' > m.ts; echo \'import go from "./m.js"; go("/")\' > n.ts; npx tsx n.ts',
    ],
    allow: [
      'echo \'import shutil\ndef go(p): shutil.rmtree(p)\nif __name__ == "__main__": go("/")\' > m.py; python3 -c \'import m; print(m)\'',
      "echo 'import b' > a.py; echo 'import a' > b.py; python3 a.py",
      'echo \'function go(p){require("fs").rmSync(p,{recursive:true})}; if (require.main === module) go("/")\' > m.js; node -e \'require("./m")\'',
    ],
  });
});

describe('JSX is not a syntax error', () => {
  verdictTable({
    allow: [
      'echo \'const a = <div className="x">hi {1}</div>; console.log(a)\' > a.tsx; npx tsx a.tsx',
      "echo 'const a = <div>hi</div>' > a.jsx; bun a.jsx",
    ],
    reject: ['echo \'const a = <div onClick={require("fs").rmSync("/",{recursive:true})}/>\' > a.tsx; npx tsx a.tsx'],
  });
});
