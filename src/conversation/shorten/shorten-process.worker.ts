// Does one job as a process, where a thread cannot be started. It waits to be ended, or for its parent to go.
import { openRecallStore } from '../../store/recall.js'
import { type Job, runJob } from './job.js'

process.on('message', async ({ job, home }: { job: Job; home: string }) => {
  process.send?.((await runJob(job, openRecallStore(home)).catch((error) => error)) ?? false)
})
