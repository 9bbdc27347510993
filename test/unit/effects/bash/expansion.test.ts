import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { createProject } from '../../../support/project';

const PRELUDE = `shopt -s extglob\nshow() { printf '<%s>' "$@"; echo; }\n`;

// These scripts really run, so they only print, and write nothing but new files in a scratch project.
const SCRIPTS = {
  quoting: [
    "show a\\ b 'c d' \"e f\" $'g\\th\\x41\\101' $\"i\" '' \"\" a''b \"a\\qb\\$\" \\* '*'",
    "show a\\\nb \"c\\\nd\" $'a\\0b' $'\\u00e9'",
    'x=\'a  b\'; show $x "$x" a$x"c" $x\'\'',
    'x=; show $x "$x" $x"" a$x',
    'x=\' a \'; show b${x}c ""$x""',
    'show a#b #c\nshow d',
    'show "`echo a \\`echo b\\``" "$(echo "a  b")" $(echo "a  b")',
  ],
  braces: [
    'show {a,b}{1,2} x{,y} {a} {} {a,b a,b} {{a,b} {a,{b,c}d} {a,"b c"} {a\\,b,c} "{a,b}" {x{a,b}}',
    'show {1..3} {3..1} {01..10..3} {a..e..2} {-2..1} {1..a} {1..2}{a,b} {,}',
    'ab=1 ac=2 a=3; show $a{b,c} ${a}{b,c} {$a,x} {1..$a}',
    'show {~,~/x}/y',
  ],
  tildes: [
    'show ~ ~/x "~" \\~ ~"/x" a~ ~+ x=~/a --x=~/a',
    'x=~/a:~/b; show $x; y="~"; show $y',
    'HOME=/elsewhere; show ~',
  ],
  globs: [
    'show src/* src/a* *.nothing src/[au]*.ts src/?ey.ts "src"/*.ts \'src/*\' */',
    'show .e* src/[!a]* src/[[:lower:]]pp.ts link-src/a* ./src/../docs/*',
    'x=\'src/*\'; show $x "$x"; set -f; show $x; set +f; show $x',
    'shopt -s nullglob; show *.nothing a',
    'shopt -s dotglob; show *git*',
    'shopt -s nocaseglob; show readme*',
    'shopt -s globstar; show docs/**/*.md',
    'show src/!(app).ts src/@(app|key).ts',
    'show my\\ n* "my "n* my?notes.txt',
  ],
  'word splitting': [
    'IFS=:; x=a:b::c:; show $x',
    "IFS=', '; x=' a , b,,c '; show $x",
    "IFS=; x='a b'; show $x",
    "unset IFS; x='a b'; show $x; show a${IFS}b",
    'show a${IFS}b a$IFS$9b',
    'set -- a \'b c\'; IFS=-; show "$*" "$@" $* x"$@"y',
    'set --; show "$@" "$*" x"$@"',
  ],
  parameters: [
    'x=dir/a.tar.gz; show ${x%.*} ${x%%.*} ${x#*.} ${x##*/} ${#x} ${x:4} ${x:4:1} ${x: -2} ${x:1:-3} ${x%"*"}',
    'x=aXbXc; show ${x/X/-} ${x//X/-} ${x/#a/-} ${x/%c/-} ${x//[ab]} ${x/X*/} ${x//X/&&} ${x//X/"&"} ${x/#/p} ${x//X/\\/}',
    'x=abc; show ${x^} ${x^^} ${x^^[b]} ${x@U} ${x@u}; x=ABC; show ${x,} ${x,,} ${x@L}',
    'unset u; e=; show ${u-d} "${e-d}" ${e:-d} "${u+s}" ${e+s} "${e:+s}" ${u:-a b} "${u:-a b}" ${u:-"a b"} ${u:-~}',
    'unset u; show ${u:=v} $u "${u:?}"',
    'a=b b=c; show ${!a}; set -- p q; n=2; show ${!n} ${!#} $# ${@:2} ${@: -1} ${*:1:1}',
    'x=aaab; show ${x##+(a)} ${x%@(b|ab)} ${x//?(a)b/-}',
    'set -- 1 2 3 4 5 6 7 8 9 ten; show ${10} $10; shift 8; show $@',
    'x=\'a\\tb\'; show "${x@E}"; x="a b"; eval "show ${x@Q}"',
    'true a b; show $_',
  ],
  arrays: [
    'a=(x \'y z\'); a+=(w); show "${a[@]}" ${a[@]} "${a[*]}" ${#a[@]} ${a[1]} $a ${a[-1]} ${!a[@]} "${a[@]:1:1}"',
    "a=([3]=x y [1]=z); show ${a[@]} ${!a[@]}; unset 'a[3]'; show ${a[@]}",
    'a=(a.c b.c); show ${a[@]%.c} "${a[@]/#/-}"; i=0; a[i+1]=q; a[0]+=r; show ${a[@]} ${a[$i]}',
    'declare -A m=([k]=v); m[\'a b\']=w; k=k; show ${m[$k]} "${m[a b]}" ${#m[@]}',
    "declare -a a='(1 2)'; show ${a[1]}; b=(src/*); show ${b[0]}",
    "x=1; declare -n r=x; r=2; show $x $r ${!r}; a=(p q); declare -n s=a; show ${s[1]}; t='a[1]'; show ${!t}",
    'declare -i n=2+3; n+=1; declare -u u=a; declare -l l=B; show $n $u $l',
  ],
  arithmetic: [
    'x=3; show $((x*2+1)) $((x++)) $x $((--x)) $((x>2?1:0)) $((2**10)) $((7/2)) $((-7%3)) $((0x1f+010+2#11)) $((!x)) $((~x))',
    'x=1+2; show $((x*2)) $((y=4,y<<1)) $y $[1+1] $(( $(echo 2) + ${y} ))',
    "let a=1 'b = a + 1'; ((a+=b)); show $a; a=(1 2); show $((a[1]+1)); ((0 && (b=9))); show $b",
  ],
  'control flow': [
    'set -- -v -o a -pb c; while getopts vo:p: x; do show $x $OPTARG; done; shift $((OPTIND - 1)); show $1',
    'for i in a b; do for j in 1 2; do show $i$j; done; done',
    'for i in a b c; do [ $i = b ] && continue; show $i; done; for i in a b; do break; done; show $i',
    'for ((i=0;i<3;i++)); do show $i; done; while ((i>1)); do ((i--)); done; until [ $i -ge 4 ]; do i=$((i+1)); done; show $i',
    'for i in a b; do for j in 1 2; do continue 2; done; show no; done; show $i$j',
    'case a.ts in *.js) show js;; *.ts|*.tsx) show ts;& x) show on;;& a*) show a;; *) show no;; esac',
    'if false; then show a; elif [[ ab == a* && -n x ]]; then show b; else show c; fi',
    'true && show a || show b; false && show c || show d; ! true || show e',
    'x=1; (x=2); x=3 | true; x=4 true; { x=$x$x; }; show $x',
    'f() { local x=2; g; return 1; show no; }; g() { show $x $#; x=3; }; x=1; f a || show $x',
    'f() { if [ $1 -gt 0 ]; then show $1; f $(($1-1)); fi; }; f 5',
    'set -- a b c; while [ $# -gt 0 ]; do show $1; shift; done',
    "eval 'x=1; show $x'; eval show '\"a b\"' c; command echo a; builtin echo b",
    "echo 'x=$1' > fresh.sh; . ./fresh.sh v; show $x",
    '(show a; exit; show b); show c',
    "export x=1; y=2 bash -c 'echo $x $y $0 $1' n a; f() { echo f; }; export -f f; bash -c f",
  ],
  folders: [
    'cd src; pwd; cd ..; show $PWD $OLDPWD; cd - >/dev/null; pwd; cd; pwd',
    'cd link-deep; pwd; pwd -P; cd ..; pwd; cd -P link-deep; pwd',
    'pushd src >/dev/null; pushd ../docs >/dev/null; popd >/dev/null; pwd; pushd >/dev/null; pwd',
  ],
  'input and output': [
    "echo -n a; echo -e 'b\\tc\\0101'; echo -E 'd\\n'; echo -- -n; echo -e 'x\\cy'",
    "printf '%s-%s\\n' a b c; printf '%5s|%-5s|%03d|%x|%c|%.2s|%%|%b\\n' a b 7 255 xyz abc 'a\\tb'; printf '\\x41\\101\\n'; printf -v v %s a b; show $v",
    'read a b <<< \' x  y z \'; show "$a" "$b"; IFS=: read a b c <<< \'p::q:r\'; show "$a" "$b" "$c"; read <<< \' r \'; show "$REPLY"',
    "printf 'a\\nb c\\n' | while read -r l; do show \"$l\"; done; read -ra w <<< 'x y'; show ${w[1]}",
    "printf 'a\\0b\\0' | while IFS= read -r -d '' l; do show $l; done; read l <<< 'a\\ b\\\\'; show \"$l\"",
    'mapfile -t l < <(echo a; echo b); show "${l[@]}"',
    'x=v; cat <<E\n$x \\$x "q" $(echo s) a\\\nb\nE\ncat <<\'E\'\n$x\nE\ncat <<-E\n\ta\n\tE',
    'exec 3> fresh.txt; echo a >&3; exec 3>&-; echo b >> fresh.txt; cat fresh.txt; show "$(< fresh.txt)"',
    '{ echo a; echo b >&2; } 2>&1 >/dev/null; exec 4<<< x; read -u 4 y; show $y',
    'exec {fd}> fresh.txt; echo a >&$fd; cat fresh.txt',
  ],
};

describe.each(Object.entries(SCRIPTS))('the guard works out what bash prints: %s', (_, scripts) => {
  test.each(scripts)('%s', async (script) => {
    const project = createProject();
    try {
      const { analysis } = await project.judgement('bash', { command: `${PRELUDE}report "$(${script}\n)"` });
      const predicted = analysis.effects.flatMap((it) =>
        it.kind === 'run' && it.words[0] === 'report' ? it.words : [],
      );
      const env = { PATH: process.env.PATH, HOME: project.home, LANG: 'C.UTF-8' };
      const printed = execFileSync('bash', ['-c', PRELUDE + script], { cwd: project.workspace, env, encoding: 'utf8' });
      expect(predicted).toEqual(['report', printed.replace(/\n+$/, '')]);
    } finally {
      project.remove();
    }
  });
});
