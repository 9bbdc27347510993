const HARMLESS_NAMES = `PATH HOME SHELL USER LOGNAME PWD OLDPWD LANG LANGUAGE LC LC_ALL LC_CTYPE LOCALE TERM COLORTERM TZ TMP
  TMPDIR TEMP DISPLAY WAYLAND EDITOR VISUAL PAGER HOSTNAME SHLVL CI DEBUG XDG PROXY HTTP_PROXY HTTPS_PROXY NO_PROXY NODE NODE_ENV
  NODE_OPTIONS NVM PYTHON PYTHONPATH PYTHONHOME PYENV VIRTUAL VIRTUAL_ENV VENV CONDA JAVA JDK GOPATH GOROOT GOFLAGS GOPROXY
  RUST RUSTUP CUDA OMP LD LD_PRELOAD CC CXX CFLAGS LDFLAGS COLOR NO_COLOR COLUMNS LINES PORT HOST`;
const HARMLESS = new Set(HARMLESS_NAMES.split(/\s+/));

/** Whether a search pattern only names variables that hold no secret, as in `env | grep -E '^(PATH|LANG)='`. */
export function namesHarmlessVariables(pattern: string): boolean {
  return pattern.split(/\\?\||\n/).every((alternative) => {
    const name = alternative.replace(/\\[b()<>]|[\^()=]/g, '').replace(/^_|_$/g, '');
    return (
      HARMLESS.has(name.toUpperCase()) ||
      /^[A-Z_]+_(PATH|HOME|DIR|ROOT|VERSION|HOST|PORT|REGION|LEVEL|MODE|ENV|TIMEOUT)$/.test(name)
    );
  });
}
