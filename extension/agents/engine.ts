// The entry of dist/engine.js: all that a plugin or hook needs only when no window answers.
export { embeddedGuard } from './embedded-guard';
export { hookGuard } from './hooks/hook-guard';
export * as chatQuestions from './harness/chat-question';
