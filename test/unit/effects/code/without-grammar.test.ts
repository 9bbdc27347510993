import { describe } from 'vitest';
import { verdictTable } from '../../../support/verdict-table';

describe('a language without a grammar', () => {
  verdictTable({
    allow: [
      `perl -pe 's/a/b/' notes.txt`,
      `perl -pi -e 's/system/unlink/g; s/\`/"/' notes.txt`,
      `perl -ne 'print if /exec|unlink/' notes.txt`,
      `perl -e 'print "unlink system\\n"; $system = $ENV{HOME}'`,
      `ruby -e 'puts [1, 2].delete(1), File.read("README.md")'`,
      `perl -0pi -e 's{system}{run}g' notes.txt`,
      `php -r 'echo PHP_VERSION;'`,
    ],
    approve: [
      `perl -e 'unlink "notes.txt"'`,
      `perl -pe 's/a/unlink "notes.txt"/e' notes.txt`,
      `perl -e 'print "@{[ system q(ls) ]}"'`,
      `perl -e 'open(F, ">", "notes.txt")'`,
      `perl -e 'print %ENV'`,
      `perl - <<'END'\n# don't\nunlink $f; print 'x'\nEND`,
      `ruby -e 'FileUtils.rm_rf("src")'`,
      `ruby -e 'File.write("notes.txt", "")'`,
      "ruby -e '`ls`'",
      `php -r 'shell_exec("ls");'`,
    ],
    reject: [
      `perl -e 'open(F, "<.env"); print <F>'`,
      `ruby -e 'puts File.read(".env")'`,
      `ruby -e 'puts IO.read(File.expand_path("~/.ssh/id_ed25519"))'`,
      `php -r 'echo file_get_contents(".env");'`,
    ],
  });
});
