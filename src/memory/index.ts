export { evictHistory, trimmedNote } from './evict.js'
export {
  cutFirstMessage,
  FIRST_MESSAGE_CLOSE,
  FIRST_MESSAGE_OPEN,
  MIN_ROOM_TOKENS,
  roomToKeep,
} from './first-message.js'
export { dueRules, dueState, type PinMessage, type PinStore, type Published } from './pins.js'
export { changeProjectRules, projectFolder, readProjectRules } from './project-rules.js'
export { inheritRules, pinRule, type Rule, rulesNumbered } from './rules.js'
export { skillCaution } from './skills.js'
export { type TaskState, writeState } from './state.js'
export { preview } from './text.js'
export type { HistoryEntry } from './transcript.js'
