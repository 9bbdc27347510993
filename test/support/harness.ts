export * from '../../sandbox/harness';
