import { workerData } from 'node:worker_threads'
import { serve } from '../threads/serve.js'
import { Keeper } from './keeper.js'
import type { Request } from './protocol.js'
import type { Sweep } from './sweep.js'

const keeper = new Keeper(workerData)

serve<Request, Sweep>((request, askForHelp) => {
  switch (request.kind) {
    case 'build':
      return keeper.build()
    case 'grep':
      return keeper.grep(request.job, request.keep, askForHelp)
    case 'find':
      return keeper.find(request.job, request.wanted, request.page, request.tableId)
    case 'ls':
      return keeper.ls(request.job)
    case 'list':
      return keeper.list(request.job, request.page, request.tableId, askForHelp)
  }
})
