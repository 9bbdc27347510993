import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('stopping the machine', () => {
  verdictTable({
    allow: [
      'shutdown -c',
      'shutdown --help',
      'systemctl status reboot.target',
      'systemctl restart nginx',
      'init --version',
    ],
    reject: [
      'shutdown',
      'shutdown /r /t 0',
      '/sbin/reboot -f',
      'init 0',
      'telinit 6',
      'systemctl --force poweroff',
      'systemctl isolate reboot.target',
      'kexec -e',
      'osascript -e \'tell app "System Events" to shut down\'',
      'busctl call org.freedesktop.login1 /org/freedesktop/login1 org.freedesktop.login1.Manager PowerOff b true',
    ],
  });
});

describe('schedules and accounts', () => {
  verdictTable({
    allow: ['crontab -l', "(crontab -l; echo '0 * * * * date') | crontab -", 'atq'],
    urgent: ['crontab -r', "echo '0 * * * * date' | crontab -", 'userdel -r deploy', 'net user deploy /delete'],
    reject: ["(crontab -l; echo '@reboot rm -rf ~') | crontab -", "echo 'rm -rf ~' | at now + 1 minute"],
  });
});
