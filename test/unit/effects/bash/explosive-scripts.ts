const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
const nested = (depth, open, middle, close) => open.repeat(depth) + middle + close.repeat(depth);
const BIG = `x=${'a'.repeat(400_000)}\n`;

/** Scripts that would take the guard's time or memory if it followed them to the end. */
export const EXPLOSIVE = {
  'braces in a row': `echo ${'{a,b}'.repeat(40)}`,
  'ranges in a row': `echo ${'{1..999}'.repeat(5)}`,
  'long words from braces': `echo ${'a'.repeat(300_000)}${'{a,b}'.repeat(12)}`,
  'nested braces': `echo ${nested(20_000, '{a,', 'b', '}')}`,
  'a doubling variable': `x=ab\n${'x=$x$x\n'.repeat(64)}`,
  'a variable appended to itself': `x=ab\n${'x+=$x\n'.repeat(64)}`,
  'a doubling array': `x=(a)\n${'x=("${x[@]}" "${x[@]}")\n'.repeat(64)}`,
  'doubling arguments': `set -- a\n${'set -- "$@" "$@"\n'.repeat(64)}`,
  'a doubling file': `echo a > f\n${'cat f f >> f\n'.repeat(64)}`,
  'a squaring replacement': `x=aaaa\n${'x=${x//a/$x}\n'.repeat(8)}`,
  'a wide printf': `printf '%999999999s' a`,
  'a recursive function': 'f() { f; }; f',
  'a branching recursion': 'f() { [ $1 -gt 0 ] && { f $(($1 - 1)); f $(($1 - 1)); }; }; f 50',
  'functions that each call the last twice': `f0() { :; }\n${lines(40, (i) => `f${i + 1}() { f${i}; f${i}; }`)}\nf40`,
  'a recursive eval': `x='eval "$x"'; eval "$x"`,
  'a script that sources itself': `echo '. ./x.sh' > x.sh; . ./x.sh`,
  'a recursive number': 'x=x+x; echo $((x))',
  'nested loops': nested(12, 'for i in a b c d e f; do ', 'echo $i', '; done'),
  'nested subshells': nested(100, '( ', 'ls', ' )'),
  'nested substitutions': nested(20_000, 'echo $(', 'ls', ')'),
  'nested groups': nested(50_000, '{ ', 'ls', '; }'),
  'nested defaults': `echo ${nested(20_000, '${x:-', 'a', '}')}`,
  'nested arithmetic': `echo $((${nested(100_000, '(', '1', ')')}))`,
  'a long sum': `echo $((${'1+'.repeat(200_000)}1))`,
  'a costly pattern': `${BIG}echo \${x//*a*a*a*b/c}`,
  'a costly extended pattern': `${BIG}[[ $x == +(+(a))b ]]`,
  'a big value used often': BIG + 'y=${x%b}\n'.repeat(20_000),
  'a big input read often': `${BIG}{\n${'mapfile l\n'.repeat(20_000)}} <<< "$x"`,
  'a big function defined often': `g() { f() { : ${'a '.repeat(200_000)}; }; }\n${'g\n'.repeat(100_000)}`,
  'a big word in a loop': `for i in ${'a '.repeat(20_000)}; do : ${'a'.repeat(500_000)}; done`,
  'many commands': 'a;'.repeat(400_000),
};

/** Large scripts that are followed to their end. */
export const ORDINARY = {
  'a 500 KB heredoc': `cat > fresh.txt <<'EOF'\n${'some text, $(and) more\n'.repeat(22_000)}EOF`,
  'a 500 KB heredoc with variables': `x=1; cat > fresh.txt <<EOF\n${'some text with $x in it\n'.repeat(21_000)}EOF`,
  '5,000 commands': lines(5000, (i) => `echo "line ${i}" | grep line >> fresh.log`),
  '5,000 branches': lines(5000, (i) => `if [ -f a${i} ]; then v${i}=1; else v${i}=2; fi`),
  '5,000 lines under a trap': `set -e; trap 'echo bye' EXIT\n${lines(5000, (i) => `v${i}=a; make t${i} || exit`)}`,
  '5,000 chained commands': `${lines(5000, (i) => `v${i}=a && make t${i} &&`)} true`,
  '5,000 functions': lines(5000, (i) => `f${i}() { local a=$1; echo "$a"; }; f${i} x`),
  '5,000 elements': lines(5000, (i) => `a+=(item${i})`),
  '5,000 records': `while read -r a b; do echo "$b"; done <<EOF\n${lines(5000, (i) => `key${i} value`)}\nEOF`,
  '5,000 guarded appends': lines(5000, (i) => `make t${i} && echo "target ${i} is built" >> fresh.log`),
  'a long range': 'for i in {1..100000000}; do echo $i; done',
  'many defaults': `echo ${lines(500, (i) => `"\${V${i}:-a}" \\`)}\n`,
  'many unclosed brackets': `echo ${'['.repeat(100_000)}`,
  'nested loops with unknown ends': nested(4, 'while make; do s=; s=$s$i; i=$((i + 1)); ', 's+=a', '; done'),
};
