import type { MessageSource } from '@deepseek-ai/dsh-llm'
import * as llm from '@deepseek-ai/dsh-llm'
import type { Session, UserMessage } from '@deepseek-ai/dsh-session'
import { OWN_KINDS_FORMAT, type OwnSource, portableSource } from './sources.js'

/** A message of Winnow's, with its source in the shape that this conversation's log can carry through an upgrade. */
export function ownMessage<Source extends OwnSource>(session: Session, text: string, source: Source): UserMessage {
  const logged = session.header.version < OWN_KINDS_FORMAT ? portableSource(source, text) : source
  return llm.createUserMessage({ content: [{ type: 'text', text }], source: logged as MessageSource })
}
