export * from '../../sandbox/scripted-model';
