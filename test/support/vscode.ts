export * from '../../sandbox/code-server';
