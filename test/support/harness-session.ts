export * from '../../sandbox/harness-session';
