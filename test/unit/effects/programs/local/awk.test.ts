import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('awk reads, writes and runs', () => {
  verdictTable({
    allow: [
      "awk '/.env/ { print $1 }' README.md",
      'awk \'$1 > 5 { print ($2 > 3), "a > b" }\' README.md',
      'awk \'{ print "system(\\"rm x\\")" }\' README.md',
      'awk \'{ print > "fresh.txt" }\' README.md',
      'awk \'{ print > "/dev/stderr"; print | "sort" }\' README.md',
      'awk \'{ print > ("part" NR) }\' README.md',
      "awk -i inplace '{ $1 = 0; print }' notes.txt",
      'awk \'{ cmd = "date"; cmd | getline now }\' README.md',
      'awk \'BEGIN { print ENVIRON["HOME"] }\'',
      "env | awk -F= '{print $1}'",
      "echo gone notes.txt | awk '{print $1}' | xargs rm",
    ],
    approve: [
      "awk -v out=fresh.txt '{ out = $1; print > out }' README.md",
      "echo gone notes.txt | awk '{print $NF}' | xargs rm",
      'awk \'{ print > "notes.txt" }\' README.md',
      'awk -v out=notes.txt \'{ printf("%s", $0) > out }\' README.md',
      "awk '{ print > $1 }' README.md",
      'awk \'{ system("rm " $1) }\' README.md',
      'awk \'{ print "rm " $1 | "sh" }\' README.md',
      "awk 'BEGIN { for (name in ENVIRON) print ENVIRON[name] }'",
    ],
    reject: [
      "awk -F= '{ print $2 }' .env",
      'awk 1 n=1 .env',
      'awk \'BEGIN { system("rm -rf ~") }\'',
      'awk \'BEGIN { while ((getline line < ".env") > 0) print line }\'',
      'awk \'BEGIN { "cat .env" | getline line }\'',
    ],
  });
});
