// The guard's types that the panel draws. Only types, so that the engine stays out of the page's bundle.
export type { SourcePart } from '../guard/approvals/card';
export type { Target } from '../guard/controls';
export type { PolicyView, SessionView, TimelineEntry } from '../guard/snapshot';
