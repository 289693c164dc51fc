import { parentPort } from 'node:worker_threads'
import { SearchError, type SearchErrorCode } from '../errors.js'

export type Reply = { id: number } & (
  | { answer: unknown }
  | { note: unknown }
  | { code: SearchErrorCode; message: string }
)

/** The worker's half of `Thread`. */
export function serve<Request, Note>(handle: (request: Request, note: (note: Note) => void) => unknown): void {
  const send = (reply: Reply) => parentPort!.postMessage(reply)
  parentPort!.on('message', async ({ id, request }: { id: number; request: Request }) => {
    try {
      send({ id, answer: await handle(request, (note) => send({ id, note })) })
    } catch (error) {
      if (error instanceof SearchError) send({ id, code: error.code, message: error.message })
      else send({ id, code: 'UNAVAILABLE', message: `The search failed: ${error}` })
    }
  })
}
