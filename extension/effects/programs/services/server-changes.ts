import { byNames } from '../../core/by-names';
import { accessOf, type Effect } from '../../core/effect';
import { wordsInName } from '../../core/target';
import { literal } from '../../core/value';
import { changesNothing } from '../dry-run';
import { likelyOperands } from './targets';

const ALWAYS = /^/;
const SERVICE_VERB =
  /^((try-|force-|reload-or-)?(restart|reload)|start|stop|kill|enable|disable|mask|unmask|daemon-reload|graceful|update|scale|delete|resurrect|flush)$/;
const PACKAGE_VERB =
  /^(install|i|ci|add|remove|purge|uninstall|upgrade|dist-upgrade|full-upgrade|autoremove|sync|-S\w*|-R\w*|-i)$/;

/** For programs that change a running server, a word with which they do. */
const CHANGING_WORD = byNames({
  'systemctl service rc-service initctl sv launchctl supervisorctl pm2 forever monit apachectl apache2ctl pg_ctl pg_ctlcluster caddy pumactl':
    SERVICE_VERB,
  'docker podman nerdctl docker-compose podman-compose':
    /^(up|down|restart|start|stop|kill|rm|rmi|pause|update|prune|scale)$/,
  'apt apt-get dnf yum apk zypper pacman dpkg snap npm pnpm yarn pip pip3 uv poetry bundle composer gem': PACKAGE_VERB,
  git: /^(pull|checkout|switch|reset|merge|rebase|restore|apply|revert|cherry-pick|clean)$/,
  nginx: /^-s$/,
  'iptables ip6tables': /^-[ADFIPRX]$/,
  ufw: /^(allow|deny|enable|disable|delete|reset|reload)$/,
  sysctl: /^-[wp]$|=/,
  certbot: /^(renew|certonly|run|delete|revoke)$/,
  crontab: /^(-[er]?|[^-]*[./].*)$/,
  'pkill killall useradd usermod passwd chpasswd mount umount a2ensite a2dissite a2enmod': ALWAYS,
});

const CHANGING_CMDLET =
  /^(iisreset|(restart|stop|start|set|new|remove)-(service|process|website|webapppool|iissite|scheduledtask)|(install|uninstall|update)-\w+)$/;
const SCRATCH = /^\/((var\/)?tmp|dev|proc\/self)(\/|$)/;
const CHANGING_NAME =
  /^(restart|reload|stop|start|update|upgrade|install|setup|fix|cleanup|clean|clear|purge|reset|rotate|rollback|restore|delete|flush)$/;

/** Whether something that happens on another machine changes it, as far as the guard can tell. */
export function changesServer(effect: Effect): boolean {
  if (effect.kind === 'file') return accessOf(effect) !== 'read' && !SCRATCH.test(effect.path);
  if (effect.kind === 'unknown') return effect.subject === 'overwrite' || effect.subject === 'delete';
  if (effect.kind !== 'run') return false;
  const [program = '', ...words] = effect.words;
  if (CHANGING_CMDLET.test(program)) return true;
  if (program === 'kill') return !words.some((it) => /^-[0l]$/.test(it));
  // Git's verbs are common among its other words too.
  const candidates =
    program === 'git'
      ? likelyOperands(words.map(literal))
          .slice(0, 1)
          .map(({ text }) => text)
      : words;
  const word = CHANGING_WORD.get(program);
  if (word && candidates.some((it) => word.test(it))) return !changesNothing(words.map(literal));
  // An init script takes the verb as its only word, and a script of the project has it in its name.
  const script = /^(ba)?sh$/.test(program) ? words[0] : program.includes('.') ? program : undefined;
  const isInitScript =
    words.length === 1 && /^(restart|reload|stop)$/.test(words[0] ?? '') && !/^(echo|grep|man|which)$/.test(program);
  return isInitScript || (script !== undefined && wordsInName(script.slice(-100)).some((it) => CHANGING_NAME.test(it)));
}
