// The connection to the client. What another server said, and what is meant for one, passes it unchanged.
import { Transform, Writable } from 'node:stream'
import { type CallToolResult, type JSONRPCMessage, ProtocolErrorCode } from '@modelcontextprotocol/server'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import { lineSplitter } from '../../gateway/lines.js'
import { markNumbers, restoreNumbers } from '../../gateway/numbers.js'

const SEALED = 'winnow/sealed'

/** Carries a result past the SDK, which would refuse blocks that it does not know and strip fields from the others. */
export function sealed(result: CallToolResult): CallToolResult {
  return { content: [], [SEALED]: result }
}

/** The result, with the fields that the SDK has added for the client's version of the protocol. */
function unsealed(message: JSONRPCMessage): JSONRPCMessage {
  if (!('result' in message && SEALED in message.result)) return message
  const { [SEALED]: inner, content: _empty, ...added } = message.result
  const result = inner as CallToolResult
  return {
    ...message,
    result: { ...result, ...added, _meta: added._meta ? { ...result._meta, ...added._meta } : result._meta },
  }
}

function markedInput(): Transform {
  const split = lineSplitter()
  const input = new Transform({
    transform(chunk, _encoding, done) {
      try {
        for (const line of split(chunk)) this.push(`${markNumbers(line)}\n`)
      } catch (error) {
        return done(error as Error)
      }
      done()
    },
  })
  return process.stdin.on('error', (error) => input.destroy(error)).pipe(input)
}

function restoredOutput(): Writable {
  return new Writable({
    decodeStrings: false,
    write: (line, _encoding, done) => void process.stdout.write(restoreNumbers(line), done),
  })
}

export class ClientTransport extends StdioServerTransport {
  constructor() {
    // `lineSplitter` keeps the limit.
    super(markedInput(), restoredOutput(), { maxBufferSize: Infinity })
  }

  override send(message: JSONRPCMessage): Promise<void> {
    return super.send(unsealed(message)).catch((error) => {
      // It is nested too deeply to be written. The call must end all the same.
      if (!(error instanceof RangeError && 'result' in message)) throw error
      const fault = { code: ProtocolErrorCode.InternalError, message: `the result cannot be sent: ${error.message}` }
      return super.send({ jsonrpc: '2.0', id: message.id, error: fault })
    })
  }
}
