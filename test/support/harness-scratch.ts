export * from '../../sandbox/scratch';
