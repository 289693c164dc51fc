import { compilePattern } from '../pattern/compile.js'
import { helpSweep } from '../resident/sweep.js'
import { pageOfBatches } from '../results/paths.js'
import { serve } from '../threads/serve.js'
import { Executor } from './executor.js'
import type { Task, WorkNote } from './job.js'

const executor = new Executor()

serve<Task, WorkNote>((task, note) => {
  switch (task.kind) {
    case 'greet':
      return undefined
    case 'compile':
      return compilePattern(task.pattern)
    case 'sweep':
      return helpSweep(task.sweep)
    case 'page':
      return pageOfBatches(task.batches, task.page).join('\0')
    case 'work':
      if (task.job) executor.begin(task.job)
      return executor.run(task.work, task.keep, note)
  }
})
