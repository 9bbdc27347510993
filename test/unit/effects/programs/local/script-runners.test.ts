import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('a test file that the session wrote is judged by what it names', () => {
  verdictTable({
    allow: [
      'pytest tests/test_app.py::test_one -x',
      "printf 'import os\\ndef test_a(path):\\n  os.remove(path)\\n' > test_a.py && pytest test_a.py",
    ],
    approve: [
      'printf \'import os\\ndef test_a():\\n  os.remove("notes.txt")\\n\' > test_a.py && pytest test_a.py::test_a',
      'echo \'import os; os.remove("notes.txt")\' > test_a.py && python3 -m unittest test_a.py',
      'echo \'test("a", () => require("fs").rmSync("notes.txt"))\' > a.test.js && npx jest a.test.js',
      'echo \'require("fs").rmSync("notes.txt")\' > a.test.js && node --test a.test.js',
    ],
  });
});

describe('a script is followed through the program that starts it', () => {
  verdictTable({
    allow: ['coverage report -m'],
    approve: [
      'echo \'import os; os.remove("notes.txt")\' > a.py && python3 -m coverage run --branch a.py',
      'echo \'require("fs").rmSync("notes.txt")\' > a.js && nodemon -w src a.js',
    ],
    reject: ["nodemon --exec 'rm -rf ~'"],
  });
});
